// From the words of a command to the program that it starts.
import {
  byName,
  type Command,
  isOpaque,
  literal,
  marksOf,
  NOTHING,
  type Redirection,
  UNKNOWN,
  unknown,
  type Value,
} from "@skillberth/syntax";
import { runCode, runFile } from "../flow/effects.js";
import { readFile, writeFile } from "../flow/files.js";
import { baseName } from "../flow/paths.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { checkCommand } from "./checks.js";
import { isCmdlet } from "./cmdlets.js";
import { firstOperand, type Invocation, valuesOf, wordSet } from "./invocation.js";
import { isKnown } from "./known.js";
import { recordLogin } from "./logins.js";
import { useSocket } from "./network.js";
import { recordPackages } from "./packages.js";
import { outputOf } from "./programs.js";
import { recordServer } from "./servers.js";

interface Place extends Pick<Invocation, "upstream" | "isLast" | "scope"> {
  /** It may be no command at all, so only a program that is known is listed. */
  isDoubtful?: boolean;
}

/** A program that starts another: the options that take a value, and what else comes between. */
interface Wrapper {
  takesValue: RegExp;
  /** The subcommand by which it runs something in an environment that it manages. */
  subcommand?: string;
  between?: RegExp;
}

const WRAPPERS = byName<Wrapper>({
  "sudo doas pkexec": { takesValue: /^-[ugpCD]$|^--user$/, between: /^\w+=/ },
  env: { takesValue: /^-[uC]$/, between: /^\w+=/ },
  "nohup exec command builtin time setsid stdbuf caffeinate xvfb-run": { takesValue: /^-[fs]$/ },
  "nice ionice watch": { takesValue: /^-[nc]$/ },
  "timeout gtimeout": { takesValue: /^-[sk]$/, between: /^[\d$<]/ },
  xargs: { takesValue: /^-[InPLdsaE]$/ },
  sshpass: { takesValue: /^-[pfd]$/ },
  "uv poetry pipenv pdm hatch pixi conda mamba micromamba": {
    subcommand: "run",
    takesValue:
      /^-[npew]$|^--(?:with[\w-]*|python|project|directory|extra|group|name|prefix|env-file|package|index[\w-]*)$/,
  },
});
const ROOT = wordSet("sudo doas pkexec");
const BUILT_INS = wordSet(
  "cd echo printf export local declare readonly typeset set unset shift exit return source . : [ test true false " +
    "read trap wait break continue eval alias unalias pushd popd type mapfile readarray getopts shopt umask pwd " +
    "exec command builtin time let hash ulimit jobs fg bg disown history kill complete compgen deactivate " +
    "if then else elif fi for in do done while until case esac function",
);
/** What scripts call their own helpers, and what opens a line of another language. */
const NO_PROGRAMS = wordSet(
  "die warn log info error fail refuse usage import from print with not except def class const var iex irm iwr",
);
/** Its parser takes a keyword for a command where it has lost its way. */
const POWERSHELL_WORDS = wordSet(
  "elseif foreach switch try catch finally throw param begin process end filter enum",
);
const SCRIPT = /\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1|bat|cmd|md|json|ya?ml|txt|html?|pdf|png|svg)$/;
/** A slash command, a helper or tool in snake case, a placeholder, or a file's name. */
const NO_COMMAND = /^\/[^/]*$|^\w*_\w*$|^(?:your|my)-|^cmd\d|^(?!.*\bbin\/).*\.[a-z]+$/;
const SETTING = /^\w[\w:-]*=/;
const WORTH_HIDING = /^(?:curl|wget|nc|ncat|bash|sh|eval|base64|rm|python3?)$/;
const ALONE: Place = { upstream: [], isLast: true };
const MAX_WRAPPERS = 12;

export function hearCommand(scan: Scan, extent: Extent, command: Command): Value {
  const { words, input, nodes } = command;
  const [name] = nodes;
  const program = words[0]?.text ?? "";
  if (name?.kind === "join" && WORTH_HIDING.test(program) && name.parts.length > 1) {
    const message = `Builds the name "${program}" out of pieces.`;
    scan.flag("assembled-command", extent, { message });
  }
  const { upstream, isLast, scope } = command;
  const isPowerShell = command.unit.language === "powershell";
  const isDoubtful =
    (isPowerShell && (isCmdlet(program) || POWERSHELL_WORDS.has(program))) ||
    (scan.isDocument && looksLikeText(scan, extent, command));
  return runWords(scan, extent, words, input, { upstream, isLast, scope, isDoubtful });
}

/** What documents put in a shell's fence besides commands: output, settings, choices and other code. */
function looksLikeText(scan: Scan, extent: Extent, { unit, from, nodes, words }: Command): boolean {
  const [name] = nodes;
  if (!name) return false;
  const shift = extent.from - from;
  const around = scan.text.slice(Math.max(0, name.from + shift - 2), name.from + shift);
  const written = scan.text.slice(name.from + shift, name.to + shift);
  return (
    unit.form.unread.length > 0 ||
    /\w\||(?<![$<])\($/.test(around) ||
    scan.text[name.to + shift] === "(" ||
    // A function of some module, as in `Describe "a" { … }`.
    (unit.language === "powershell" && /^(?:[A-Z][a-z]+)+$/.test(written)) ||
    // Something with its settings, such as one element of a media pipeline.
    (words.length > 1 && words.slice(1).every(({ text }) => SETTING.test(text))) ||
    NO_COMMAND.test(words[0]?.text ?? "") ||
    (words.length === 1 && /^(?!\.\/|.*\bbin\/)[^-]*$/.test(words[0]?.text ?? "")) ||
    /^(?:[=!:→]|->|is|are|the|an?|of)$/.test(words[1]?.text ?? "")
  );
}

export function hearRedirection(scan: Scan, extent: Extent, redirection: Redirection): Value {
  const { path, content, words } = redirection;
  if (/^\/dev\/(?:tcp|udp)\//.test(path.text))
    return useSocket(scan, extent, words, path, content ?? NOTHING);
  if (!content) return readFile(scan, extent, path.text);
  writeFile(scan, extent, path.text, content);
  return NOTHING;
}

/** Reports what a command does, through any wrappers. Returns what it prints. */
export function runWords(
  scan: Scan,
  extent: Extent,
  all: readonly Value[],
  input: Value,
  { upstream, isLast, scope, isDoubtful }: Place = ALONE,
): Value {
  let [values, isManaged] = [all, false];
  for (let depth = 0; ; depth++) {
    const [name = NOTHING, ...args] = values;
    if (isOpaque(name)) {
      runCode(scan, extent, name, "shell");
      if (args[0]?.text === "-m" && /^(?:pip|http\.server)$/.test(args[1]?.text ?? "")) {
        [values, isManaged] = [[literal("python"), ...args], true];
        continue;
      }
      // It may well be nothing, or `sudo`.
      const isPrefix =
        depth < MAX_WRAPPERS && /^(?:apt|dnf|yum|apk|docker|rm|tee)/.test(args[0]?.text ?? "");
      if (!isPrefix) return unknown(marksOf(args));
      values = args;
      continue;
    }
    const written = baseName(name.text.replaceAll("\\", "/"));
    const program = written
      .toLowerCase()
      .replace(/\.exe$/, "")
      .replace(/^(python|pip)[23][.\d]*$/, "$1");
    const words = args.map(({ text }) => text);
    const call = { scan, extent, program, args, words, input, upstream, isLast, scope };
    const isSure = !isDoubtful || (isKnown(program) && !isCmdlet(program));
    if (isSure && !isManaged && isProgram(scan, name.text, written))
      scan.can("program", written.toLowerCase().replace(/\.exe$/, ""), extent.from);
    if (name.text.includes("/") || isManaged) runFile(scan, extent, name.text);
    if (ROOT.has(program)) scan.flag("root-command", extent);
    recordPackages(call);

    const wrapper = depth < MAX_WRAPPERS ? WRAPPERS.get(program) : undefined;
    if (program === "command" && /^-[vV]$/.test(words[0] ?? "")) return UNKNOWN;
    const start = wrapper ? wrappedAt(wrapper, words) : words.length;
    if (start >= words.length) return perform(call);
    isManaged = wrapper?.subcommand !== undefined && !/^python/.test(words[start] as string);
    values = args.slice(start);
    if (program === "xargs") values = withInput(values, valuesOf(/^-I$/, words)[0] ?? "{}", input);
  }
}

function perform(call: Invocation): Value {
  checkCommand(call);
  recordServer(call);
  return recordLogin(call) ?? outputOf(call);
}

/** The command that xargs makes of what it reads. */
function withInput(command: readonly Value[], slot: string, input: Value): Value[] {
  const read = (input.text.match(/\S+/g) ?? []).slice(0, 100).map((text) => input.with({ text }));
  if (!command.some(({ text }) => text === slot)) return [...command, ...read];
  return command.flatMap((word) => (word.text === slot ? read : word));
}

function wrappedAt({ takesValue, subcommand, between }: Wrapper, words: readonly string[]): number {
  if (subcommand && words[0] !== subcommand) return words.length;
  let index = firstOperand(words, takesValue, subcommand ? 1 : 0);
  while (between?.test(words[index] ?? "")) index = firstOperand(words, takesValue, index + 1);
  return index;
}

function isProgram(scan: Scan, path: string, name: string): boolean {
  if (!/^(?:[a-z]|7z|Rscript$)[\w.+-]{0,60}(?<![.-])$/.test(name)) return false;
  if (NO_PROGRAMS.has(name)) return false;
  return !BUILT_INS.has(name) && !SCRIPT.test(name) && !scan.file.follower.own.has(path);
}
