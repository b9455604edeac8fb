import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";
import { folderOf, joinFrom, PLUGIN, relativeTo, SELF } from "./anchored.js";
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
import { excerptOf, type Stretch } from "./python-excerpt.js";
import { PLUGIN_VARIABLE, type Reference } from "./reference.js";

const BINDS =
  /^(?:ParamList|ForStatement|WithStatement|UpdateStatement|NamedExpression|.*ComprehensionExpression)$/;
const EXTENDS_SEARCH = /(?:sys\.path\.(?:insert|append)|site\.addsitedir)$/;

/** Where a Python file's import statements stand, and the paths that it computes. */
export function parsePython(text: string): {
  imports: Stretch[];
  paths: Reference[];
} {
  const excerpt = excerptOf(text);
  const tree = parser.parse(excerpt.text);
  const evaluation = createEvaluation(tree, excerpt.text, dialectFor(excerpt.text));
  const imports: Stretch[] = [];
  const searched: ComputedPath[] = [];

  tree.iterate({
    enter({ name, node }) {
      if (name === "ImportStatement") imports.push(excerpt.inFile(node));
      for (const folder of searchFoldersIn(node, evaluation)) {
        const path = evaluation.resultOf(folder)?.text ?? "";
        // A bare `../x` is right only from one working folder, so it is tried as a command's would be.
        const relative = path.startsWith("../")
          ? { anchor: "any" as const, path }
          : relativeTo(path);
        if (relative) searched.push({ node: folder, type: "text", ...relative });
      }
    },
  });
  const others = computedPaths(tree, evaluation).filter(({ node }) =>
    searched.every((search) => search.node.from !== node.from),
  );
  return {
    imports,
    paths: [
      ...searched.map((path) => toReference(text, excerpt.inFile(path.node), path, "search")),
      ...others.map((path) => toReference(text, excerpt.inFile(path.node), path, "path")),
    ],
  };
}

function searchFoldersIn(node: SyntaxNode, { textOf }: Evaluation): SyntaxNode[] {
  if (node.name === "CallExpression") {
    return EXTENDS_SEARCH.test(textOf(node.firstChild)) ? childrenOf(node.lastChild).slice(-1) : [];
  }
  const assigns =
    /^(?:Assign|Update)Statement$/.test(node.name) &&
    textOf(node.firstChild).startsWith("sys.path");
  const list = assigns
    ? (node.getChild("ArrayExpression") ??
      node.getChild("BinaryExpression")?.getChild("ArrayExpression"))
    : null;
  return childrenOf(list);
}

function toReference(
  text: string,
  { from, to }: Stretch,
  { type, anchor, path }: ComputedPath,
  kind: "search" | "path",
): Reference {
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
  return { kind, anchor, path, from, to, spell };
}

function dialectFor(source: string): Dialect {
  return {
    binding(node) {
      const { parent, nextSibling } = node;
      if (parent?.name !== "AssignStatement")
        return BINDS.test(parent?.name ?? "") ? { value: null } : null;
      if (!nextSibling) return null;
      return { value: parent.getChild(",") ? null : parent.lastChild };
    },

    evaluate(node, evaluation) {
      const { textOf, resultOf } = evaluation;
      switch (node.name) {
        case "VariableName":
          return textOf(node) === "__file__" ? asText(SELF) : null;
        case "String":
        case "FormatString": {
          const opening = /^[rfu]*["'](?!["']{2})/i.exec(textOf(node))?.[0];
          if (!opening) return null;
          const holes = node
            .getChildren("FormatReplacement")
            .map((hole) => ({ node: hole, value: resultOf(childrenOf(hole)[0]) }));
          return interpolate({ from: node.from + opening.length, to: node.to - 1, source }, holes);
        }
        case "BinaryExpression":
          return binary(node, evaluation);
        case "MemberExpression":
          return member(node, evaluation);
        case "CallExpression":
          return call(node, evaluation);
        default:
          return null;
      }
    },
  };
}

function asPath(text: string): Value {
  return { text, type: "path" };
}

function binary(node: SyntaxNode, { textOf, textsOf }: Evaluation): Value | null {
  const [left, operator, right] = childrenOf(node);
  const sign = textOf(operator);
  const sides = left && right && (sign === "/" || sign === "+") ? textsOf([left, right]) : null;
  return sides && (sign === "/" ? asPath(joinFrom(sides)) : asText(sides.join("")));
}

function member(node: SyntaxNode, { textOf, resultOf }: Evaluation): Value | null {
  const owner = node.firstChild;
  const last = textOf(node.lastChild);
  if (last === "pardir") return asText("..");
  if (last.slice(2, -2) === PLUGIN_VARIABLE && textOf(owner).endsWith("environ"))
    return asText(PLUGIN);

  const indexed = /^\[\d+\]$/.test(last) && textOf(owner?.lastChild) === "parents";
  const base = indexed ? resultOf(owner?.firstChild) : last === "parent" ? resultOf(owner) : null;
  return base && asPath(folderOf(base.text, indexed ? Number(last.slice(1, -1)) + 1 : 1));
}

function call(node: SyntaxNode, { textOf, textsOf, resultOf }: Evaluation): Value | null {
  const callee = node.firstChild;
  const inputs = childrenOf(node.lastChild);
  const isMethod = callee?.name === "MemberExpression";
  const name = textOf(isMethod ? callee.lastChild : callee);

  if (name === "getenv" || (name === "get" && textOf(callee).endsWith("environ.get"))) {
    return resultOf(inputs[0])?.text === PLUGIN_VARIABLE ? asText(PLUGIN) : null;
  }
  if (/^(?:resolve|absolute|as_posix|joinpath|with_name)$/.test(name)) {
    const base = isMethod ? resultOf(callee.firstChild) : null;
    const more = inputs.length === 0 ? [] : textsOf(inputs);
    if (!base || !more) return null;
    const text = joinFrom([name === "with_name" ? folderOf(base.text) : base.text, ...more]);
    return name === "as_posix" ? asText(text) : asPath(text);
  }
  const texts = /^(?:Path|PurePath|str|fspath|abspath|realpath|normpath|dirname|join)$/.test(name)
    ? textsOf(inputs)
    : null;
  if (!texts) return null;
  const joined = joinFrom(texts);
  if (name.endsWith("Path")) return asPath(joined);
  return asText(name === "dirname" ? folderOf(joined) : joined);
}
