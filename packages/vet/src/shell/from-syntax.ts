import { fieldOf, type SyntaxNode } from "../grammars.js";
import { type Command, resolveEscapes, type Script, variablePart, type Word } from "./syntax.js";

const SUBSTITUTIONS = new Set(["command_substitution", "process_substitution"]);

/** The commands in a bash syntax tree. `text` is the whole text that its positions point into. */
export function scriptOf(node: SyntaxNode, text: string): Script {
  const { type, from, to, children } = node;
  const within = (parent: SyntaxNode): Script =>
    parent.children.flatMap((child) => scriptOf(child, text));
  const simple = (words: Word[]): Command => ({ from, to, words, redirects: [] });

  switch (type) {
    case "command": {
      const command = simple([]);
      const script = [[command]];
      for (const child of children) {
        if (child.type.endsWith("_redirect")) addRedirect(script, child, text);
        else command.words.push(wordOf(child, text));
      }
      return script;
    }
    case "variable_assignment":
      return [[simple([wordOf(node, text)])]];
    case "declaration_command":
      return [[simple([["export"], ...children.map((child) => wordOf(child, text))])]];
    case "pipeline":
      return [children.flatMap((child) => stagesOf(child, text))];
    case "redirected_statement": {
      const body = fieldOf(node, "body");
      const isList = body?.type === "list";
      const script = isList ? within(body) : [body ? stagesOf(body, text) : [simple([])]];
      for (const child of children) if (child !== body) addRedirect(script, child, text);
      return script;
    }
    case "for_statement": {
      const values = children.filter(({ field }) => field === "value");
      const name = children[0] ? text.slice(children[0].from, children[0].to) : "_";
      const words = [["for"], [name], ["in"], ...values.map((value) => wordOf(value, text))];
      return [[simple(words)], ...within(fieldOf(node, "body") ?? node)];
    }
    // A variable that is only tested is still read.
    case "simple_expansion":
    case "expansion":
      return [[simple([[":"], wordOf(node, text)])]];
    default:
      return within(node);
  }
}

/** A statement as part of a pipeline. */
function stagesOf(node: SyntaxNode, text: string): Command[] {
  const body = scriptOf(node, text);
  const [only] = body;
  return only && body.length === 1
    ? only
    : [{ from: node.from, to: node.to, words: [], redirects: [], body }];
}

/** The grammar hangs a redirect on a whole list or pipeline; it belongs to the last command. */
function addRedirect(script: Script, node: SyntaxNode, text: string): void {
  const pipeline = script.at(-1);
  const command = pipeline?.at(-1);
  if (!pipeline || !command) return;
  command.to = Math.max(command.to, node.to);
  if (node.type !== "heredoc_redirect") {
    const [target, ...words] = node.children.filter(({ type }) => type !== "file_descriptor");
    const reads = /^\d?</.test(text.slice(node.from, node.from + 2));
    const operator = node.type === "herestring_redirect" ? "<<" : reads ? "<" : ">";
    if (target) command.redirects.push({ operator, target: wordOf(target, text) });
    for (const word of words) command.words.push(wordOf(word, text));
    return;
  }
  // The rest of a here-document's first line is parsed as its children.
  for (const child of node.children) {
    if (child.type === "heredoc_body")
      command.redirects.push({ operator: "<<", target: wordOf(child, text) });
    else if (child.type.endsWith("_redirect")) addRedirect([[command]], child, text);
    else if (child.type === "pipeline")
      for (const stage of stagesOf(child, text)) pipeline.push(stage);
    else if (child.field === "argument") command.words.push(wordOf(child, text));
    else for (const next of scriptOf(child, text)) script.push(next);
  }
}

function wordOf(node: SyntaxNode, text: string): Word {
  const { type, from, to, children } = node;
  const source = text.slice(from, to);
  if (SUBSTITUTIONS.has(type)) {
    const script = children.flatMap((child) => scriptOf(child, text));
    // `$(<file)` is a read with no command.
    if (script.length === 0 && children[0]) {
      script.push([{ from, to, words: [["cat"]], redirects: [] }]);
      addRedirect(script, children[0], text);
    }
    return [{ script }];
  }
  if (type === "simple_expansion" || type === "expansion") {
    const nested = source.includes("$(") ? children.flatMap((child) => wordOf(child, text)) : [];
    return [
      variablePart(source.trim().replace(/^\$\{?|\}$/g, "")),
      ...nested.filter((part) => typeof part !== "string"),
    ];
  }
  if (type === "raw_string") return [source.slice(1, -1)];
  if (type === "ansi_c_string") return [resolveEscapes(source.slice(2, -1))];
  if (type === "word") return [source.replace(/\\(.)/gs, "$1")];
  if (type === "string_content") return [source.replace(/\\(["$`\\])/g, "$1")];

  // Text between children is literal: the `=` of an assignment, or a here-document's lines.
  const quote = type === "string" ? 1 : 0;
  const word: Word = [];
  let at = from + quote;
  for (const child of children) {
    if (child.from > at) word.push(text.slice(at, child.from));
    for (const part of wordOf(child, text)) word.push(part);
    at = child.to;
  }
  if (to - quote > at) word.push(text.slice(at, to - quote));
  return word;
}
