import { readFile, runCode, runFile, writeFile } from "../flow/effects.js";
import { baseName } from "../flow/paths.js";
import {
  HOLE,
  isOpaque,
  joined,
  kept,
  literal,
  taintsOf,
  UNKNOWN,
  unknown,
  type Value,
  variableTaints,
  withTaints,
} from "../flow/values.js";
import type { Scan } from "../scan/scan.js";
import { checkCommand } from "./checks.js";
import { type Invocation, wordSet } from "./invocation.js";
import { useSocket } from "./network.js";
import { recordPackages } from "./packages.js";
import { outputOf } from "./programs.js";
import type { Command, Part, Script, Word } from "./syntax.js";

const NOTHING = literal("");
const ASSIGNMENT = /^([A-Za-z_]\w{0,99})\+?=/;
const KEYWORDS = wordSet("if then elif else while until do ! { $ time");
const DECLARATIONS = wordSet("export local declare readonly typeset");
const ROOT = wordSet("sudo doas pkexec");
const WRAPPERS = wordSet("env nohup exec command builtin nice timeout xargs setsid stdbuf");
const BUILTINS = wordSet(
  "cd echo printf export local declare readonly typeset set unset shift exit return source . : [ test true false " +
    "read trap wait break continue fi done esac case function in eval alias pushd popd type mapfile getopts shopt umask",
);
const SHELL_OWN =
  /^(?:_.*|PWD|OLDPWD|IFS|RANDOM|SECONDS|LINENO|REPLY|OPT(?:ARG|IND)|E?UID|PPID|OSTYPE|PIPESTATUS|FUNCNAME|BASH\w*|ARGUMENTS)$/;
const WORTH_HIDING = /^(?:curl|wget|nc|ncat|bash|sh|eval|base64|rm|python3?)$/;

/** Follows values through a script, and reports what its commands do. Returns what it prints. */
export function evaluateShell(scan: Scan, script: Script, input = NOTHING): Value {
  const outputs = script.map((pipeline) => {
    const from = pipeline[0]?.from ?? 0;
    let stream = input;
    pipeline.forEach((command, index) => {
      scan.markCommand(command.from);
      // A finding quotes the pipeline that led to it, within reason.
      const start = command.from - from < 2000 ? from : command.from;
      stream = run(
        scan,
        start === command.from ? command : { ...command, from: start },
        stream,
        pipeline.slice(Math.max(0, index - 2), index),
        index === pipeline.length - 1,
      );
    });
    return stream;
  });
  return joined(outputs, "\n");
}

function run(
  scan: Scan,
  command: Command,
  piped: Value,
  upstream: Command[],
  last: boolean,
): Value {
  // PowerShell's `$name = command`.
  const assigned = command.words[0]?.[0];
  if (
    command.words[1]?.[0] === "=" &&
    typeof assigned === "object" &&
    "variable" in assigned &&
    command.words.length < 100
  ) {
    const value = run(scan, { ...command, words: command.words.slice(2) }, piped, upstream, false);
    scan.variables.set(assigned.variable, kept(value));
    return value;
  }
  const values = command.words.map((word) => expand(scan, word, command.from));
  const redirects = command.redirects.map(({ operator, target }) => ({
    operator,
    target: expand(scan, target, command.from),
  }));
  let input = piped;
  for (const { operator, target } of redirects) {
    if (operator === "<<") input = target;
    if (operator === "<") input = withTaints(readFile(scan, command, target.text), target.taints);
  }

  const start = skipPreamble(scan, command, values);
  const name = values[start];
  const args = values.slice(start + 1);
  const program = baseName(name?.text ?? "")
    .toLowerCase()
    .replace(/\.exe$/, "");
  const words = args.map(({ text }) => text);
  const call: Invocation = { scan, extent: command, program, args, words, input, upstream, last };

  let output = command.body ? evaluateShell(scan, command.body, input) : NOTHING;
  if (name) output = invoke(call, name, command.words[start] as Word);
  for (const { operator, target } of redirects) {
    if (/^\/dev\/(?:tcp|udp)\//.test(target.text)) useSocket(call, target.text, output);
    else if (operator === ">" && !/^(?:\d|-|\/dev\/null)$/.test(target.text)) {
      writeFile(scan, command, target.text, output);
    }
  }
  return output;
}

/** Records assignments and wrappers such as `sudo`, and returns the index of the program. */
function skipPreamble(scan: Scan, command: Command, values: readonly Value[]): number {
  let wrapper = "";
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Value;
    const { text } = value;
    const name = baseName(text);
    if (assign(scan, value) || KEYWORDS.has(text)) continue;
    if (wrapper === "command" && /^-[vV]$/.test(text)) return values.length;
    if (wrapper && (/^-|^\d+[smh]?$/.test(text) || values[index - 1]?.text === "-u")) continue;
    if (ROOT.has(name)) {
      scan.can("program", name, command.from);
      scan.flag("root-command", command);
    } else if (!WRAPPERS.has(name) || index === values.length - 1) return index;
    wrapper = name;
  }
  return values.length;
}

function invoke(call: Invocation, name: Value, spelling: Word): Value {
  const { scan, extent, program, args, words, input } = call;
  if (DECLARATIONS.has(program)) for (const value of args) assign(scan, value);
  if (program === "for" || program === "read") {
    const taints = program === "read" ? input.taints : taintsOf(args);
    const only = program === "for" ? joined(args.slice(2), " ").text : HOLE;
    for (const variable of program === "for" ? words.slice(0, 1) : words) {
      scan.variables.set(variable, kept({ text: only, taints }));
    }
    return NOTHING;
  }
  if (isOpaque(name)) {
    runCode(scan, extent, name, "shell");
    return unknown(taintsOf(args));
  }

  const isDefinition = scan.text[extent.from + program.length] === "(";
  if (isDefinition) scan.variables.set(`function:${program}`, UNKNOWN);
  const isProgram = /^[a-z][\w.+-]{0,60}$/.test(baseName(name.text)) && !BUILTINS.has(program);
  if (isProgram && !scan.variables.has(`function:${program}`))
    scan.can("program", program, extent.from);
  if (name.text.includes("/")) runFile(scan, extent, name.text);
  if (WORTH_HIDING.test(name.text) && spelling.filter((part) => part !== "").length > 1) {
    scan.flag("assembled-command", extent, {
      message: `Builds the name "${program}" out of pieces.`,
    });
  }
  checkCommand(call);
  recordPackages(call);
  return outputOf(call);
}

function assign(scan: Scan, { text, taints }: Value): boolean {
  const match = ASSIGNMENT.exec(text);
  if (!match) return false;
  const [assignment, name = ""] = match;
  scan.variables.set(name, kept({ text: text.slice(assignment.length), taints }));
  return true;
}

function expand(scan: Scan, word: Word, at: number): Value {
  if (word.length === 1) return expandPart(scan, word[0] as Part, at);
  return joined(word.map((part) => expandPart(scan, part, at)));
}

function expandPart(scan: Scan, part: Part, at: number): Value {
  if (typeof part === "string") return literal(part);
  if ("script" in part) return kept(evaluateShell(scan, part.script));
  const { variable, fallback } = part;
  const known = scan.variables.get(variable);
  // `export API_KEY=your-key` in a document stands for the user's real one.
  if (known)
    return known.taints.length > 0 || !/^[A-Z]/.test(variable)
      ? known
      : withTaints(known, variableTaints(variable));
  if (variable === "HOME") return literal("~");
  const isEnvironment = /^[A-Z][A-Z\d_]+$/.test(variable) && !SHELL_OWN.test(variable);
  if (isEnvironment) scan.can("env", variable, at);
  return { text: fallback || HOLE, taints: isEnvironment ? variableTaints(variable) : [] };
}
