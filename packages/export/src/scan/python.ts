import { markWaypoints } from "./anchored.js";
import { PLUGIN_VARIABLE, type Reference, type Scan, type Scanner } from "./reference.js";

const CLIMBS = /\.\.[/"']|parents\[|pardir|\.parent\b[\s\S]*\.parent\b|dirname[\s\S]*dirname/;
// The first two only keep an import that is quoted in a string from being taken for one.
const IMPORT =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|^[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+(?:\([^)]*\)|(?:[\w.,* \t]|\\\r?\n)+))/gm;
const RUNS_PROGRAM =
  /\b(?:subprocess\.\w+\(\s*[[(]?|shutil\.which\(|os\.system\()\s*f?["']([a-z][\w.+-]*)["' ]/g;

export const pythonScanner: Scanner = {
  skim(text, thorough) {
    const computes = text.includes("__file__") && (thorough || CLIMBS.test(text));
    if (computes || text.includes(PLUGIN_VARIABLE) || /sys\.path.*\.\./.test(text)) return null;
    if (/[;:][ \t]*(?:from [\w.]+ )?import /.test(text)) return null;
    const imports = [...text.matchAll(IMPORT)].flatMap(({ 0: whole, 1: statement, index }) => {
      const end = index + whole.length;
      return statement === undefined ? [] : importsOf(text, end - statement.length, end);
    });
    return withUses(text, imports);
  },

  async parse(text) {
    const { parsePython } = await import("./python-paths.js");
    const { imports, paths } = parsePython(text);
    const modules = imports.flatMap(({ from, to }) => importsOf(text, from, to));
    return withUses(text, [...markWaypoints(paths), ...modules]);
  },
};

function withUses(text: string, references: Reference[]): Scan {
  const programs = [...text.matchAll(RUNS_PROGRAM)].map((match) => match[1] as string);
  return { references, uses: { programs: ["python3", ...programs] } };
}

/** One reference for each file that an import statement may load, packages included. */
function importsOf(text: string, from: number, to: number): Reference[] {
  const statement = text.slice(from, to).replace(/#.*|[()\\]/g, " ");
  const [, dots = "", base, list = ""] =
    /^(?:from\s*(\.*)\s*([\w.]*)\s+)?import\s+([\s\S]*)/.exec(statement) ?? [];
  const names = list.split(",").flatMap((item) => /^\s*([\w.]+)/.exec(item)?.[1] ?? []);
  const up = "../".repeat(Math.max(dots.length - 1, 0));
  const dotted = base === undefined ? names : [base, ...names.map((name) => `${base}.${name}`)];

  const paths = dotted.flatMap((name) => {
    const parts = name.split(".").filter(Boolean);
    return parts.map((_, index) => up + parts.slice(0, index + 1).join("/"));
  });
  return [...new Set(paths)].map((path): Reference => {
    const shared = {
      anchor: "file",
      from,
      to: from,
      path,
      candidates: [`${path}/__init__.py`, `${path}.py`],
    } as const satisfies Partial<Reference>;
    if (dots === "")
      return {
        ...shared,
        kind: "module",
        spell: (way) => searchFirst(text, from, way.fromFile, way.candidate),
      };
    // What follows `import` may be a name in the module, and a package needs no __init__.py.
    const optional = path !== up + base?.replaceAll(".", "/");
    const candidates = optional ? shared.candidates : [...shared.candidates, path];
    return { ...shared, candidates, kind: "import", optional, spell: () => null };
  });
}

/** A statement, to stand before an import, that puts the module's new folder on the search path. */
function searchFirst(text: string, at: number, way: string, module: string): string | null {
  if (!`/${way}`.endsWith(`/${module}`)) return null;
  const folder = JSON.stringify(way.slice(0, -module.length - 1) || ".");
  const statement = `import os as _os, sys as _sys; _sys.path.insert(0, _os.path.join(_os.path.dirname(_os.path.abspath(__file__)), ${folder}))`;
  const indent = text.slice(text.lastIndexOf("\n", at) + 1, at);
  if (indent.trim() !== "") return `${statement}; `;
  return `${statement}${text.includes("\r\n") ? "\r\n" : "\n"}${indent}`;
}
