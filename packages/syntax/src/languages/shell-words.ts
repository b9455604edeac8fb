import {
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from "unbash";
import { type Extent, type Node, nameAt, nodeAt, textAt, unknownAt } from "../form.js";

/** What lowering a word needs from the script that it stands in. */
export interface Words {
  at(node: { pos: number; end: number }): Extent;
  script(script: ParsedScript, around: Extent): Node;
  /** Literal text as it was written. */
  restore(text: string): string;
}

/** A word among a command's arguments, where what is not quoted may become several. */
export function argumentOf(word: Word, words: Words): Node {
  const [only, second] = word.parts ?? [];
  const value = wordOf(word, words);
  if (!only || second) return value;
  const splits = /^(?:Simple|Parameter|Command)Expansion$/.test(only.type);
  const isEach = /^"\$(?:@|\{@(?::\d+)?\}|\{\w+\[@\](?:\+.*)?\})"$/.test(word.text);
  return splits || isEach ? nodeAt(value, { kind: "spread", value }) : value;
}

export function wordOf(word: Word, words: Words): Node {
  const extent = words.at(word);
  return word.parts
    ? partsOf(word.parts, extent, words)
    : textAt(extent, words.restore(word.value));
}

export function partsOf(parts: readonly WordPart[], extent: Extent, words: Words): Node {
  const flat = parts.flatMap((part): readonly WordPart[] =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  );
  const lowered = flat.map((part) => partOf(part, words));
  const [only] = lowered;
  if (lowered.length === 1 && only?.kind === "text") return textAt(extent, only.text);
  return nodeAt(extent, { kind: "join", parts: lowered });
}

function partOf(part: WordPart, words: Words): Node {
  const extent = words.at(part);
  switch (part.type) {
    case "SimpleExpansion":
      return variable(part.text.slice(1), extent);
    case "ParameterExpansion":
      return expansion(part, extent, words);
    case "CommandExpansion":
    case "ProcessSubstitution":
      return part.script
        ? nodeAt(extent, { kind: "output", body: words.script(part.script, extent) })
        : unknownAt(extent);
    case "LocaleString":
    case "DoubleQuoted":
      return partsOf(part.parts, extent, words);
    case "ArithmeticExpansion":
      return unknownAt(extent, substitutionsIn(part, words));
    case "Glob":
    case "ExtendedGlob":
      return after(
        substitutionsIn(part, words),
        textAt(extent, words.restore("value" in part ? part.value : part.text)),
      );
    case "BraceExpansion": {
      const options = part.text.slice(1, -1).split(",");
      return options.length > 1 && /^[\w.,/-]+$/.test(options.join())
        ? nodeAt(extent, { kind: "either", options: options.map((one) => textAt(extent, one)) })
        : after(substitutionsIn(part, words), textAt(extent, part.text));
    }
    default:
      return textAt(extent, words.restore(part.value));
  }
}

/** What `$(…)` runs within a part whose own value is not worked out. */
function substitutionsIn(node: SyntaxNode, words: Words, found: Node[] = []): Node[] {
  if (!("script" in node)) forEachChild(node, (child) => void substitutionsIn(child, words, found));
  else if (node.script) {
    const extent = words.at(node);
    found.push(nodeAt(extent, { kind: "output", body: words.script(node.script, extent) }));
  }
  return found;
}

function after(effects: Node[], value: Node): Node {
  return effects.length === 0 ? value : nodeAt(value, { kind: "block", body: [...effects, value] });
}

function variable(name: string, extent: Extent): Node {
  if (name === "0" || name === "BASH_SOURCE") return nameAt(extent, "__file__");
  const all = nodeAt(extent, { kind: "variable", name: "@" });
  if (name === "@") return all;
  if (name === "*") return method(all, "join", [textAt(extent, " ")]);
  if (/^\d+$/.test(name))
    return nodeAt(extent, { kind: "member", object: all, key: textAt(extent, `${+name - 1}`) });
  return nodeAt(extent, { kind: "variable", name });
}

function expansion(part: ParameterExpansionPart, extent: Extent, words: Words): Node {
  const { parameter, prefix, index, operation } = part;
  let value = variable(parameter, extent);
  if (prefix)
    return nodeAt(extent, { kind: "test", parts: [value, ...substitutionsIn(part, words)] });
  if (index?.text === "*") value = method(value, "join", [textAt(extent, " ")]);
  else if (index && index.text !== "@" && parameter !== "BASH_SOURCE")
    value = nodeAt(extent, { kind: "member", object: value, key: wordOf(index, words) });

  if (operation?.type === "Default") {
    if (operation.operator.endsWith("?")) return after(substitutionsIn(operation, words), value);
    const operand = wordOf(operation.operand, words);
    if (operation.operator.endsWith("+"))
      return nodeAt(extent, { kind: "block", body: [value, operand] });
    const options = operation.operand.text === "" ? [value] : [value, operand];
    const chosen = nodeAt(extent, { kind: "either", options });
    if (!operation.operator.endsWith("=")) return chosen;
    return nodeAt(extent, { kind: "assign", target: value, value: chosen, local: false });
  }
  if (operation?.type === "Remove") {
    const removed = operation.operator + operation.operand.text;
    if (removed === "%/") return value;
    const callee = nameAt(extent, "path.dirname");
    if (removed === "%/*")
      return nodeAt(extent, { kind: "call", callee, args: [value], named: [] });
  }
  return operation ? unknownAt(extent, [value, ...substitutionsIn(operation, words)]) : value;
}

function method(object: Node, name: string, args: Node[]): Node {
  const callee = nodeAt(object, { kind: "member", object, key: textAt(object, name) });
  return nodeAt(object, { kind: "call", callee, args, named: [] });
}
