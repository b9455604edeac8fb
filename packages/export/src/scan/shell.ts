import { forEachChild, parse, type SyntaxNode, type Word, type WordPart } from "unbash";
import {
  anchorIndex,
  folderOf,
  HERE,
  markWaypoints,
  PLUGIN,
  relativeTo,
  SELF,
} from "./anchored.js";
import { toMention } from "./markdown.js";
import { PLUGIN_VARIABLE, type Reference, type Scan } from "./reference.js";

type Command = Extract<SyntaxNode, { type: "Command" }>;

/** Both bash and plain sh can say this. */
const OWN_FOLDER = `$(dirname "\${BASH_SOURCE:-$0}")`;

export function parseShell(text: string): Scan {
  const variables = new Map<string, string | null>([
    ["0", SELF],
    ["BASH_SOURCE", SELF],
    [PLUGIN_VARIABLE, PLUGIN],
  ]);
  const references: Reference[] = [];
  const commands: string[] = [];
  const functions = new Set<string>();
  const sourced = new Set<Word>();
  // Set before any `cd`, such a variable stays right where `dirname "$0"` would not.
  let folderVariable: string | undefined;

  const visitWord = (word: Word): boolean => {
    const value = resultOf(word, variables);
    const start = value === null ? -1 : anchorIndex(value);
    const relative = value === null || start < 0 ? null : relativeTo(value.slice(start));
    const isSourced = sourced.has(word);
    if (value !== null && relative && !/^"?\$\{?\w+\}?"?$/.test(word.text)) {
      const here = folderVariable ? `\${${folderVariable}}` : OWN_FOLDER;
      const spell: Reference["spell"] = ({ fromFile }) =>
        `"${quoted(value.slice(0, start))}${here}/${quoted(fromFile)}${value.endsWith("/") ? "/" : ""}"`;
      references.push({
        kind: isSourced ? "import" : "path",
        from: word.pos,
        to: word.end,
        ...relative,
        spell,
      });
    } else if (
      value === word.value &&
      /^[\w.][\w./@+-]*$/.test(value) &&
      (isSourced || value.includes("/"))
    ) {
      references.push(toMention(value, word.pos + word.text.indexOf(value)));
    }
    return value !== null;
  };

  const visit = (node: SyntaxNode): void => {
    // Positions inside such a script count in other text.
    if (node.type === "Script" && node.source !== undefined) return;
    if (node.type === "Function") functions.add(node.name.value);
    if (node.type === "Command" && node.name) {
      const [first] = wordsOf(node);
      commands.push(node.name.value);
      if (first && /^(?:source|\.)$/.test(node.name.value)) sourced.add(first);
    }
    if (node.type !== "Word" || !visitWord(node)) forEachChild(node, visit);
    if (node.type === "For") variables.set(node.name.value, null);
    if (node.type === "Assignment") {
      const value = node.value.type === "Word" ? resultOf(node.value, variables) : null;
      const agrees = !variables.has(node.name) || variables.get(node.name) === value;
      variables.set(node.name, agrees ? value : null);
      const isTopLevel = /(?:^|\n)(?:readonly |export )?$/.test(
        text.slice(Math.max(node.pos - 12, 0), node.pos),
      );
      if (value === HERE && isTopLevel) folderVariable ??= node.name;
    }
  };

  const script = parse(text);
  visit(script);
  const programs = script.errors
    ? []
    : commands.filter((name) => /^[a-z][a-z\d+-]*[\d.]*$/.test(name) && !functions.has(name));
  return { references: markWaypoints(references), uses: { programs } };
}

function quoted(text: string): string {
  return text.replace(/["$`\\]/g, "\\$&");
}

function wordsOf(command: Command): Word[] {
  return command.args.filter(
    (word): word is Word => word.type === "Word" && !word.value.startsWith("-"),
  );
}

function resultOf(word: Word, variables: ReadonlyMap<string, string | null>): string | null {
  const join = (parts: readonly WordPart[]): string | null => {
    const values = parts.map(partValue);
    const joined = values.includes(null) ? null : values.join("");
    return joined !== null && joined.length < 4096 ? joined : null;
  };
  const partValue = (part: WordPart): string | null => {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
        return part.value;
      case "DoubleQuoted":
        return join(part.parts);
      case "SimpleExpansion":
        return variables.get(part.text.slice(1)) ?? null;
      case "ParameterExpansion": {
        const { operation, parameter, prefix } = part;
        const value = prefix ? null : (variables.get(parameter) ?? null);
        if (
          value === null ||
          !operation ||
          (operation.type === "Default" && !operation.operator.endsWith("+"))
        )
          return value;
        return operation.type === "Remove" && operation.operator + operation.operand.text === "%/*"
          ? folderOf(value)
          : null;
      }
      case "CommandExpansion":
        return part.script ? outputOf(part.script, variables) : null;
      default:
        return null;
    }
  };
  return word.parts ? join(word.parts) : word.value;
}

/** What `dirname x`, `realpath x` or `cd x && pwd` prints. */
function outputOf(
  script: SyntaxNode,
  variables: ReadonlyMap<string, string | null>,
): string | null {
  const commands: Command[] = [];
  const collect = (node: SyntaxNode): void => {
    if (node.type === "Command") commands.push(node);
    else forEachChild(node, collect);
  };
  collect(script);
  const [first] = commands;
  const [word] = first ? wordsOf(first) : [];
  const value = word ? resultOf(word, variables) : null;
  if (value === null || anchorIndex(value) !== 0) return null;
  const names = commands.map(({ name }) => name?.value).join(" ");
  if (names === "dirname") return folderOf(value);
  return /^(?:realpath|readlink|cd pwd)$/.test(names) ? folderOf(value, 0) : null;
}
