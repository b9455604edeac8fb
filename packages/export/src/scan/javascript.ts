import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/javascript";
import { folderOf, HERE, joinFrom, markWaypoints, PLUGIN, SELF } from "./anchored.js";
import {
  asText,
  type ComputedPath,
  childrenOf,
  computedPaths,
  createEvaluation,
  type Dialect,
  type Evaluation,
  interpolate,
  type Value,
} from "./expressions.js";
import { PLUGIN_VARIABLE, type Reference, type Scan } from "./reference.js";

const EXTENSIONS = [".js", ".mjs", ".cjs", ".json", ".ts", ".mts", ".cts", ".tsx", ".jsx", ".d.ts"];
const PACKAGE = /^(?:npm:)?((?:@[\w.-]+\/)?\w[\w.-]*)(?:[/@]|$)/;
const LOCATIONS = new Map([
  ["__dirname", HERE],
  ["__filename", SELF],
  ["import.meta.dirname", HERE],
  ["import.meta.filename", SELF],
  ["import.meta.url", SELF],
  [`process.env.${PLUGIN_VARIABLE}`, PLUGIN],
]);

/** `dialect` is what the file's extension allows beyond JavaScript: "ts", "jsx" or both. */
export function parseJavaScript(text: string, dialect: string): Scan {
  const tree = parser.configure({ dialect }).parse(text);
  const evaluation = createEvaluation(tree, text, dialectFor(text));
  const imports: Reference[] = [];
  const npm: string[] = [];
  const programs = ["node"];
  let isModule = false;

  tree.iterate({
    enter({ name, node }) {
      isModule ||= /^(?:ImportDeclaration|ExportDeclaration|ImportMeta)$/.test(name);
      if (
        name === "CallExpression" &&
        /^(?:\w*(?:child|cp)\w*\.)?(?:spawn|execFile|exec)(?:Sync)?$/i.test(
          evaluation.textOf(node.firstChild),
        )
      ) {
        const command = evaluation.resultOf(childrenOf(node.lastChild)[0])?.text ?? "";
        programs.push(...(/^[a-z][\w.+-]*(?= |$)/.exec(command) ?? []));
      }
      const specifier = specifierOf(node, evaluation);
      const path = evaluation.resultOf(specifier)?.text;
      if (!specifier || path === undefined || isBuiltin(path)) return;
      if (/^\.\.?(?:\/|$)/.test(path))
        imports.push(toImport(specifier, path, text[specifier.from]));
      else npm.push(...(PACKAGE.exec(path)?.slice(1) ?? []));
    },
  });
  const computed = computedPaths(tree, evaluation).map((path) => toPath(path, isModule));
  return { references: [...imports, ...markWaypoints(computed)], uses: { npm, programs } };
}

function specifierOf(node: SyntaxNode, { textOf }: Evaluation): SyntaxNode | null | undefined {
  switch (node.name) {
    case "ImportDeclaration":
      return node.getChild("String");
    case "ExportDeclaration":
      return node.getChild("from") && node.getChild("String");
    case "DynamicImport":
      return childrenOf(node)[1];
    case "CallExpression": {
      const loads = /^(?:require|require\.resolve|import\.meta\.resolve)$/.test(
        textOf(node.firstChild),
      );
      return loads ? childrenOf(node.lastChild)[0] : null;
    }
    default:
      return null;
  }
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

function toImport({ from, to }: SyntaxNode, path: string, opening = '"'): Reference {
  const spell: Reference["spell"] = ({ fromFile, candidate }) => {
    // The author's ending is kept, since TypeScript wants `.js` for a `.ts` file.
    const ending = candidate.startsWith(path)
      ? candidate.slice(path.length)
      : posix.extname(candidate);
    const kept = candidate.startsWith(path) ? "" : posix.extname(path);
    const way =
      ending && fromFile.endsWith(ending) ? fromFile.slice(0, -ending.length) + kept : fromFile;
    const quoted = JSON.stringify(/^\.\.?(?:\/|$)/.test(way) ? way : `./${way}`);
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

function toPath({ node, type, anchor, path, slash }: ComputedPath, isModule: boolean): Reference {
  const spell: Reference["spell"] = ({ fromFile }) => {
    if (type === "url") {
      const url = encodeURI(fromFile).replace(/[#?]/g, encodeURIComponent) + (slash ? "/" : "");
      return `new URL(${JSON.stringify(url)}, import.meta.url)`;
    }
    const tail = JSON.stringify(`/${fromFile}${slash ? "/" : ""}`);
    return `(${isModule ? "import.meta.dirname" : "__dirname"} + ${tail})`;
  };
  return {
    kind: "path",
    anchor,
    path,
    candidates: [...completions(path), path],
    from: node.from,
    to: node.to,
    spell,
  };
}

function dialectFor(source: string): Dialect {
  return {
    binding(node) {
      const { name, parent } = node;
      if (name === "VariableName") {
        return parent?.name === "AssignmentExpression" && node.nextSibling ? { value: null } : null;
      }
      if (name !== "VariableDefinition") return null;
      const next =
        node.nextSibling?.name === "TypeAnnotation"
          ? node.nextSibling.nextSibling
          : node.nextSibling;
      return {
        value:
          parent?.name === "VariableDeclaration" && next?.name === "Equals"
            ? next.nextSibling
            : null,
      };
    },

    evaluate(node, evaluation) {
      const { textOf, textsOf, resultOf } = evaluation;
      switch (node.name) {
        case "VariableName":
        case "MemberExpression":
          return asText(LOCATIONS.get(textOf(node)));
        case "String":
        case "TemplateString": {
          const holes = node
            .getChildren("Interpolation")
            .map((hole) => ({ node: hole, value: resultOf(hole.firstChild?.nextSibling) }));
          return interpolate({ from: node.from + 1, to: node.to - 1, source }, holes);
        }
        case "BinaryExpression": {
          const [left, operator, right] = childrenOf(node);
          return left && right && textOf(operator) === "+"
            ? asText(textsOf([left, right])?.join(""))
            : null;
        }
        case "NewExpression":
          return textOf(node.getChild("VariableName")) === "URL"
            ? url(textsOf(childrenOf(node.lastChild)))
            : null;
        case "CallExpression":
          return call(node, evaluation);
        default:
          return null;
      }
    },
  };
}

function url(texts: string[] | null): Value | null {
  const [path, base] = texts ?? [];
  if (path === undefined || /^\w+:/.test(path)) return null;
  const text =
    base === undefined ? path : joinFrom([base.endsWith("/") ? base : folderOf(base), path]);
  return { text: /(?:^|\/)\.\.?$/.test(path) ? `${text}/` : text, type: "url" };
}

function call(node: SyntaxNode, { textOf, textsOf }: Evaluation): Value | null {
  const name =
    /^(?:(?:\w+|require\(["'][\w:]+["']\))\.)?(join|resolve|normalize|dirname|fileURLToPath)$/.exec(
      textOf(node.firstChild),
    )?.[1];
  const texts = name ? textsOf(childrenOf(node.lastChild)) : null;
  if (!texts) return null;
  const joined = name === "resolve" ? joinFrom(texts) : posix.join(...texts);
  return asText(name === "dirname" ? folderOf(joined) : joined);
}
