import {
  type AnchoredPath,
  type Facts,
  type Form,
  type Import,
  type Node,
  withReader,
} from "@skillberth/syntax";
import { PLUGIN_VARIABLE, placeOf, type Reference, type Scan } from "./reference.js";
import { markWaypoints } from "./waypoints.js";

const STARTS_PROGRAM = /^(?:subprocess\.\w+|shutil\.which|os\.system)$/;
// The first two only keep an import that is quoted in a string from being taken for one.
const IMPORT_LINE =
  /"""[\s\S]*?"""|'''[\s\S]*?'''|^[ \t]*((?:from[ \t]+[\w.]+[ \t]+)?import[ \t]+(?:\([^)]*\)|(?:[\w.,* \t]|\\\r?\n)+))/gm;
const PROGRAM_AS_WRITTEN =
  /\b(?:subprocess\.\w+\(\s*[[(]?|shutil\.which\(|os\.system\()\s*f?["']([a-z][\w.+-]*)["' ]/g;
const LOADS_OR_STARTS = /\b(?:import |sys\.path|addsitedir|subprocess\.|which\(|system\()/;
const ASSIGNED = /\b\w+(?=(?::[^=\n]{1,80})? *=[^=])/g;
const MAX_NAMES = 200;

export function pythonScan({ imports, calls, paths, searched }: Facts, text: string): Scan {
  // New text inside an f-string would have to mind its quotes.
  const others = paths.filter(
    ({ from, isInterpolated }) => !isInterpolated && searched.every((one) => one.from !== from),
  );
  const computed = markWaypoints([
    ...searched.map((path) => toPath(path, "search", text)),
    ...others.map((path) => toPath(path, "path", text)),
  ]);
  const statements = imports.filter(({ bindings }) => bindings.length > 0);
  const started = calls
    .filter(({ name }) => STARTS_PROGRAM.test(name))
    .flatMap(
      ({ args: [first] }) =>
        /^[a-z][\w.+-]*(?= |$)/.exec((first?.items?.[0] ?? first)?.text ?? "") ?? [],
    );
  return {
    references: [
      ...computed,
      ...statements
        .toSorted((left, right) => left.from - right.from)
        .flatMap((one) => modulesOf(one, text)),
    ],
    uses: { programs: [...programsWrittenIn(text), ...started] },
  };
}

/** Most functions and classes name no path, module or program, and need not be evaluated. */
export function withoutIdleDefinitions(form: Form, text: string): Form {
  const anchored = new Set(["__file__", PLUGIN_VARIABLE]);
  const usesAnchor = (code: string): boolean => [...anchored].some((name) => code.includes(name));
  const isDefinition = ({ kind }: Node): boolean => kind === "function" || kind === "class";
  for (const node of form.body) {
    const code = text.slice(node.from, node.to);
    if (anchored.size > MAX_NAMES) return form;
    if ((isDefinition(node) && !code.includes("global ")) || !usesAnchor(code)) continue;
    for (const [name] of code.matchAll(ASSIGNED)) anchored.add(name);
  }
  const body = form.body.filter((node) => {
    const code = text.slice(node.from, node.to);
    return !isDefinition(node) || LOADS_OR_STARTS.test(code) || usesAnchor(code);
  });
  return { ...form, body };
}

/** For a file that computes no path of interest, only the lines that import are parsed. */
export function skimPython(text: string): Promise<Scan> {
  return withReader((read) => {
    const references = [...text.matchAll(IMPORT_LINE)]
      .flatMap(({ 0: whole, 1: statement, index }) => {
        const to = index + whole.length;
        return statement
          ? read("python", text, { within: { from: to - statement.length, to } }).body
          : [];
      })
      .flatMap((node) => (node.kind === "import" ? modulesOf(node, text) : []));
    return { references, uses: { programs: programsWrittenIn(text) } };
  });
}

function programsWrittenIn(text: string): string[] {
  return ["python3", ...[...text.matchAll(PROGRAM_AS_WRITTEN)].map((match) => match[1] as string)];
}

function toPath(computed: AnchoredPath, kind: "search" | "path", text: string): Reference {
  const { from, type } = computed;
  const spell: Reference["spell"] = ({ fromFile }) => {
    const imported = (pattern: RegExp): boolean => pattern.test(text.slice(0, from));
    const hasPath = imported(/^from pathlib import .*\bPath\b(?! as)/m);
    const os = imported(/^import (?:\w+, *)*os\b(?! as)/m) ? "os" : '__import__("os")';
    if (type === "text" && !hasPath) {
      const here = `${os}.path.dirname(${os}.path.abspath(__file__))`;
      return `${os}.path.normpath(${os}.path.join(${here}, ${JSON.stringify(fromFile)}))`;
    }
    const names = fromFile.split("/").filter((name) => name !== ".");
    const down = names.filter((name) => name !== "..");
    const start = `${hasPath ? "Path" : '__import__("pathlib").Path'}(__file__).resolve().parents[${names.length - down.length}]`;
    const whole =
      down.length === 0 ? start : `${start}.joinpath(${JSON.stringify(down.join("/"))})`;
    return type === "text" ? `str(${whole})` : whole;
  };
  return { ...placeOf(computed), kind, spell };
}

/** One reference for each file that an import may load, packages included. */
function modulesOf({ module, bindings, from }: Omit<Import, "unit">, text: string): Reference[] {
  const base = module.replace(/^\.+/, "");
  const dots = module.slice(0, module.length - base.length);
  const up = "../".repeat(Math.max(dots.length - 1, 0));
  const names = bindings.flatMap(({ imported }) => (imported && imported !== "*" ? imported : []));
  const dotted = [base, ...names.map((name) => `${base}.${name}`)];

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
    const optional = path !== up + base.replaceAll(".", "/");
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
