// Commands. A cmdlet that only computes, or that is the language's own control flow, is lowered to
// what it means. Any other stays a command, under its full name.
import { byName } from "../evaluate/text.js";
import {
  type Extent,
  type Node,
  nameAt,
  nodeAt,
  type Redirect,
  textAt,
  unknownAt,
} from "../form.js";
import { fieldOf, type Syntax } from "../grammar.js";
import type { Lowering, Rule } from "./lowering.js";
import { bareWord, callOf, environmentVariable, inputAt, typeNamed } from "./powershell-words.js";

/** A cmdlet's arguments, sorted. */
interface Given extends Extent {
  operands: Node[];
  /** Without the dash. A switch has itself as its value. */
  flags: Map<string, Node>;
}

type Meaning = (given: Given) => Node | undefined;

const FULL_NAMES = byName({
  "% foreach": "foreach-object",
  "? where": "where-object",
  "cat gc type": "get-content",
  "cd sl chdir set-location push-location": "cd",
  "cp copy cpi": "copy-item",
  "mv move mi": "move-item",
  "rm del erase rd ri rmdir": "remove-item",
  "ls dir gci": "get-childitem",
  "write write-output": "echo",
  "start saps": "start-process",
  ac: "add-content",
  gi: "get-item",
  icm: "invoke-command",
  iex: "invoke-expression",
  irm: "invoke-restmethod",
  iwr: "invoke-webrequest",
  ni: "new-item",
  select: "select-object",
  sort: "sort-object",
});
const CMDLET = /^[a-z]+-[a-z]+$/;
const SWITCH =
  /^(?:append|compress|force|leaf|nonewline|nonewwindow|parent|passthru|raw|recurse|resolve|wait)$/;

/** What an expression gives is printed. */
export function printed(node: Node): Node {
  if (node.kind === "output") return node.body;
  const isStatement = /^(?:assign|block|maybe|loop|function|return|test|nothing|command)$/;
  return isStatement.test(node.kind)
    ? node
    : nodeAt(node, { kind: "command", words: [], redirects: [], body: node });
}

export function outputOf(body: Node): Node {
  return nodeAt(body, { kind: "output", body });
}

/** The first of some flags that is given, else the next operand. */
function take({ flags, operands }: Given, ...names: string[]): Node | undefined {
  return names.map((name) => flags.get(name)).find(Boolean) ?? operands.shift();
}

function pathOf(given: Given): Node {
  return take(given, "path", "literalpath", "filepath") ?? inputAt(given);
}

function itemsOf(node: Node | undefined): Node[] {
  return node ? [nodeAt(node, { kind: "spread", value: node })] : [];
}

const each: Meaning = (given) => {
  const block = take(given, "process", "parallel");
  if (block?.kind !== "function") return unknownAt(given, [inputAt(given)]);
  const [target, over] = [nameAt(given, "$_"), inputAt(given)];
  return nodeAt(given, { kind: "loop", target, over, body: block.body });
};

const write: Meaning = (given) => {
  const redirects: Redirect[] = [{ operator: ">", target: pathOf(given) }];
  const body = take(given, "value", "inputobject") ?? inputAt(given);
  return nodeAt(given, { kind: "command", words: [], redirects, body });
};

/** `env:` is the environment, and `env:NAME` one of its variables. */
const environment: Meaning = (given) => {
  const path = given.flags.get("path") ?? given.operands[0];
  const name = path?.kind === "text" ? /^env:\/?(\w*)\*?$/i.exec(path.text)?.[1] : undefined;
  if (name === undefined) return undefined;
  return name ? environmentVariable(given, name) : nameAt(given, "ENV");
};

const MEANINGS = byName<Meaning>({
  "foreach-object": each,
  "where-object sort-object": inputAt,
  "select-object out-string convertto-json convertfrom-json convertto-securestring": (given) =>
    unknownAt(given, [inputAt(given), ...given.operands, ...given.flags.values()]),
  "join-path": (given) =>
    callOf(given, nameAt(given, "path.join"), [
      pathOf(given),
      take(given, "childpath") ?? unknownAt(given),
      ...given.operands,
    ]),
  "split-path": (given) =>
    given.flags.has("leaf")
      ? unknownAt(given, [pathOf(given)])
      : callOf(given, nameAt(given, "path.dirname"), [pathOf(given)]),
  "resolve-path convert-path": pathOf,
  "get-location": (given) => textAt(given, "."),
  "new-object": (given) => {
    const type = take(given, "typename", "comobject");
    if (type?.kind !== "text") return undefined;
    const args = take(given, "argumentlist");
    return callOf(
      given,
      typeNamed(type, type.text),
      args?.kind === "list" ? args.items : args ? [args] : [],
    );
  },
  "start-process": (given) => {
    const words = [pathOf(given), ...itemsOf(take(given, "argumentlist"))];
    return nodeAt(given, { kind: "command", words, redirects: [] });
  },
  "invoke-command start-job": (given) => {
    const block = take(given, "scriptblock");
    return block && callOf(given, block, itemsOf(take(given, "argumentlist")));
  },
  "set-content add-content out-file": write,
  "get-childitem get-item get-content": environment,
});

export const command: Rule = (node, l) => {
  const elements = fieldOf(node, "command_elements") ?? { ...node, children: [] };
  const args = argumentsIn(elements, l);
  const redirects = redirectsIn(elements, l);
  const program = l.field(node, "command_name");
  const run = (words: Node[], body?: Node): Node =>
    nodeAt(node, { kind: "command", words, redirects, body });
  if (l.textOf(node.children[0]) === ".") return run([textAt(node, "."), program, ...args]);
  if (program.kind !== "text") return run([program, ...args]);

  const written = program.text.includes("/") ? program.text : program.text.toLowerCase();
  const name = FULL_NAMES.get(written) ?? written.replace(/\.(?:exe|cmd)$/, "");
  const meaning = MEANINGS.get(name)?.(sorted(node, args));
  if (meaning) return redirects.length > 0 ? run([], meaning) : meaning;
  if (CMDLET.test(name)) {
    for (const arg of args)
      if (arg.kind === "text" && /^-\w+$/.test(arg.text)) arg.text = arg.text.toLowerCase();
    return run([textAt(program, name), ...args]);
  }
  // A program is given each item of a list as a word of its own.
  const words = args.flatMap((arg) =>
    arg.kind === "list" || arg.kind === "name" ? itemsOf(arg) : arg,
  );
  return run([textAt(program, name), ...words]);
};

/** Elements with no separator between them are one word. */
function argumentsIn({ children }: Syntax, l: Lowering): Node[] {
  const words: Syntax[][] = [[]];
  for (const child of children) {
    if (child.type === "command_argument_sep") words.push([]);
    else if (child.type !== "redirection") words.at(-1)?.push(child);
  }
  return words.flatMap((parts) => wordOf(parts, l));
}

function wordOf(parts: readonly Syntax[], l: Lowering): Node[] {
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return [];
  const extent = { from: first.from, to: last.to };
  if (first === last) return [l.one(first)];
  if (!/["'(]/.test(l.textOf(extent))) return [bareWord(extent, l)];
  return [nodeAt(extent, { kind: "join", parts: l.all(parts) })];
}

export function redirectsIn({ children }: Syntax, l: Lowering): Redirect[] {
  return children
    .filter(({ type }) => type === "redirection")
    .flatMap(({ children: [sign, file] }) => {
      const [target] = file ? argumentsIn(file, l) : [];
      if (!target || target.kind === "nothing") return [];
      return { operator: /^[1*]?>/.test(l.textOf(sign)) ? ">" : "2>", target };
    });
}

function sorted({ from, to }: Extent, args: readonly Node[]): Given {
  const given: Given = { from, to, operands: [], flags: new Map() };
  let flag: string | undefined;
  for (const arg of args) {
    const name =
      arg.kind === "text" ? /^-([a-z]+)$/i.exec(arg.text)?.[1]?.toLowerCase() : undefined;
    if (name ?? flag) given.flags.set((name ?? flag) as string, arg);
    else given.operands.push(arg);
    flag = name && !SWITCH.test(name) ? name : undefined;
  }
  return given;
}
