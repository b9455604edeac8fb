// Commands that set a shell's variables, or that only compute text.
import type { Extent } from "../form.js";
import {
  either,
  joined,
  listOf,
  literal,
  MAX_ITEMS,
  NOTHING,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "../values.js";
import { type Frame, setVariable } from "./frame.js";
import { source } from "./modules.js";
import { joinPaths, parentOf, temporaryPath } from "./paths.js";
import { byName, fill } from "./text.js";

type BuiltIn = (args: Value[], frame: Frame, site: Extent) => Value | undefined;

const FOLDER = "the working folder";

export const BUILT_INS = byName<BuiltIn>({
  echo: (args) => joined(args.slice(/^-[neE]+$/.test(args[0]?.text ?? "") ? 1 : 0), " "),
  printf: ([format = NOTHING, ...args], frame) => {
    const filled = (text: Value, values: Value[]): Value =>
      fill(text.with({ text: text.text.replace(/\\n$/, "").replaceAll("\\n", "\n") }), values);
    if (format.text !== "-v") return filled(format, args);
    assign(args[0]?.text ?? "", filled(args[1] ?? NOTHING, args.slice(2)), frame);
    return NOTHING;
  },
  "read mapfile readarray": (args, frame) => {
    const names = operands(args);
    const { text, marks } = frame.input;
    const lines = names.length === 1 ? text.split("\n", MAX_ITEMS).filter(Boolean) : [];
    const line = lines.length > 0 ? withMarks(either(lines.map(literal)), marks) : unknown(marks);
    for (const name of names) assign(name.text, line, frame);
    return NOTHING;
  },
  shift: ([count], frame) => {
    const items = frame.scope.get("$@")?.items?.slice(Number(count?.text ?? 1) || 1);
    if (items) setVariable(frame, frame.scope, "$@", listOf(items));
    return NOTHING;
  },
  set: ([flag, ...items], frame) => {
    if (flag?.text === "--") setVariable(frame, frame.scope, "$@", listOf(items));
    return undefined;
  },
  "source .": ([path = UNKNOWN], frame) => {
    source(path.text, frame);
    return NOTHING;
  },
  "cd pushd": (args, { scope }) => {
    scope.variables.set(FOLDER, operands(args)[0] ?? UNKNOWN);
    return NOTHING;
  },
  // Only the idiom `cd folder && pwd` is followed.
  pwd: (_, { scope }) => {
    const folder = scope.variables.get(FOLDER);
    scope.variables.delete(FOLDER);
    return folder ? joinPaths([folder]) : literal(".");
  },
  dirname: (args) => parentOf(operands(args)[0] ?? UNKNOWN),
  "realpath readlink": (args) => joinPaths(operands(args).slice(0, 1)),
  which: (args) => operands(args)[0],
  "command type": ([flag, program]) => (/^-[vpP]$/.test(flag?.text ?? "") ? program : undefined),
  mktemp: (_, __, site) => temporaryPath(site),
});

function operands(args: Value[]): Value[] {
  return args.filter(({ text }) => !text.startsWith("-"));
}

function assign(name: string, value: Value, frame: Frame): void {
  if (/^\w+$/.test(name)) setVariable(frame, frame.scope.homeOf(`$${name}`), `$${name}`, value);
}
