import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { AnchoredPath, Extent, Facts } from "@skillberth/syntax";
import { placeOf, type Reference, type Scan } from "./reference.js";
import { markWaypoints } from "./waypoints.js";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".json", ".ts", ".mts", ".cts", ".tsx", ".jsx", ".d.ts"];
const PACKAGE = /^(?:npm:)?((?:@[\w.-]+\/)?\w[\w.-]*)(?:[/@]|$)/;
const RELATIVE = /^\.\.?(?:\/|$)/;
const STARTS_PROGRAM = /^(?:child_process\.)?(?:spawn|execFile|exec)(?:Sync)?$/;
const MODULE_SYNTAX = /^[ \t]*(?:import[ {*"']|export )|\bimport\.meta\b/m;

export function javascriptScan({ imports, calls, paths }: Facts, text: string): Scan {
  const own = imports
    .filter(({ module }) => RELATIVE.test(module))
    .map(({ module, at }, _, all): Reference => {
      const reference = toImport(at, module, text[at.from]);
      // Where one expression stands for several modules, no string can take its place.
      const isShared = all.some((other) => other.at.from === at.from && other.module !== module);
      return isShared ? { ...reference, spell: () => null } : reference;
    });
  const npm = imports.flatMap(({ module }) =>
    isBuiltin(module) ? [] : (PACKAGE.exec(module)?.[1] ?? []),
  );
  const programs = calls
    .filter(({ name }) => STARTS_PROGRAM.test(name))
    .flatMap(({ args }) => /^[a-z][\w.+-]*(?= |$)/.exec(args[0]?.text ?? "") ?? []);
  const computed = markWaypoints(paths.map((path) => toPath(path, text)));
  return { references: [...own, ...computed], uses: { npm, programs: ["node", ...programs] } };
}

/** What Node, TypeScript and bundlers would try for a specifier. */
function completions(path: string): string[] {
  const stem = path.replace(/\/$/, "");
  return [
    stem,
    ...(/\.[cm]?jsx?$/.test(stem)
      ? [stem.replace(/js(x?)$/, "ts$1"), stem.replace(/js$/, "tsx")]
      : []),
    ...EXTENSIONS.map((extension) => stem + extension),
    ...EXTENSIONS.map((extension) => `${stem}/index${extension}`),
  ];
}

function toImport({ from, to }: Extent, path: string, opening = '"'): Reference {
  const spell: Reference["spell"] = ({ fromFile, candidate }) => {
    // The author's ending is kept, since TypeScript wants `.js` for a `.ts` file.
    const ending = candidate.startsWith(path)
      ? candidate.slice(path.length)
      : posix.extname(candidate);
    const kept = candidate.startsWith(path) ? "" : posix.extname(path);
    const way =
      ending && fromFile.endsWith(ending) ? fromFile.slice(0, -ending.length) + kept : fromFile;
    const quoted = JSON.stringify(RELATIVE.test(way) ? way : `./${way}`);
    return opening === "'" && !way.includes("'") ? `'${quoted.slice(1, -1)}'` : quoted;
  };
  // A folder comes last: with no index file, its package.json names the entry.
  return {
    kind: "import",
    anchor: "file",
    from,
    to,
    path,
    candidates: [...completions(path), path],
    spell,
  };
}

function toPath(computed: AnchoredPath, text: string): Reference {
  const { type, path } = computed;
  const slash = computed.endsInSlash ? "/" : "";
  const spell: Reference["spell"] = ({ fromFile }) => {
    if (type === "url") {
      const url = encodeURI(fromFile).replace(/[#?]/g, encodeURIComponent) + slash;
      return `new URL(${JSON.stringify(url)}, import.meta.url)`;
    }
    const here = MODULE_SYNTAX.test(text) ? "import.meta.dirname" : "__dirname";
    return `(${here} + ${JSON.stringify(`/${fromFile}${slash}`)})`;
  };
  return { ...placeOf(computed), kind: "path", candidates: [...completions(path), path], spell };
}
