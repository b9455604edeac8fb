// biome-ignore-all lint/suspicious/noTemplateCurlyInString: they are the shell's
// The command line that stands in an agent's settings. It is plain sh, because it has three jobs
// that Node cannot do: not to start Node for a command that is nowhere near a skill, to find
// Skillberth, and to refuse when Skillberth is missing, crashes or hangs, where agents would go ahead.
//
// It holds no single quote, and reads no usual variable: Gemini CLI pastes those in, unquoted.
import { commandLine, next } from "@skillberth/schema";
import type { Adapter, Gate } from "../adapters/adapter.js";

export type Mode = "refuse" | "warn";

export interface LineOptions {
  mode: Mode;
  /** A hook for every project should not prefer a program that any one of them can bring. */
  prefers: "project" | "path";
}

const PATIENCE_SECONDS = 20;
/** Longer than ours, since an agent that tires of waiting goes ahead. */
export const AGENT_PATIENCE_SECONDS = 60;

const NO_ANSWER = `Skillberth guards the skills here and did not answer, so this one is refused: tell the user, who can install the skillberth package or look for the cause with ${commandLine(next("guard-status"))}.`;

const INPUT = 'printf %s "$ask"';

/** Succeeds if the tool's arguments speak of skills, or any word leads below a SKILL.md or a link. */
const NEAR_A_SKILL = [
  'near() { case ${ask#*\\"tool} in *skills*|*SKILL*) return;; esac',
  `for way in "$(pwd)" $(${INPUT} | tr -cs "[:alnum:]_./*?-" " "); do way=$way/`,
  'while [ "$way" != "${way%/*}" ]; do way=${way%/*}',
  '[ -f "$way/SKILL.md" ] || [ -L "$way" ] && return; done; done; false; }; near',
].join("; ");

/** Errs toward asking Node. An agent with no skill tool shows us every prompt. */
function worthAsking({ usesByReading }: Adapter, gate: Gate): string | undefined {
  if (gate === "files") return NEAR_A_SKILL;
  return usesByReading ? `${INPUT} | grep -q "[$]"` : undefined;
}

const AGENT_FOLDER =
  "(\\.(claude|agents|codex|gemini|github|copilot)|opencode)/((plugins|extensions)/[^ ]*/)?skills?[^a-z-]";
/** `$deploy`, but not `$HOME` or `$5`. */
const MENTION = "[$][A-Za-z][a-z0-9-]";

/** Errs toward a working shell: it decides when Node could not. */
function atStake({ usesByReading }: Adapter, gate: Gate): string | undefined {
  if (gate === "files") return AGENT_FOLDER;
  return usesByReading ? MENTION : undefined;
}

export function hookLine(adapter: Adapter, gate: Gate, { mode, prefers }: LineOptions): string {
  const filter = worthAsking(adapter, gate);
  const words = ["guard", "hook", adapter.id, gate, ...(mode === "warn" ? ["--warn"] : [])];
  const steps = [
    "ask=$(cat)",
    ...(filter ? [`${filter} || exit 0`] : []),
    ...findProgram(adapter, prefers),
    ...runWithDeadline(`${INPUT} | "$cli" ${words.join(" ")}`),
    ...(mode === "warn" ? ["exit 0"] : ["[ $end = 0 ] && exit", ...refuse(adapter, gate)]),
  ];
  return `sh -c '${steps.join("; ")}'`;
}

/** Also one that another release wrote. */
export function isOurLine(text: unknown): boolean {
  return typeof text === "string" && /skillberth.* guard hook [\w-]+ /s.test(text);
}

/** For a person: each of our lines in a text, cut down to the command that it runs. */
export function withShortHookLines(text: string): string {
  return text.replace(
    /sh -c 'ask=\$\(cat\);[^']*? (guard hook [\w -]+) &[^']*'/g,
    "sh -c '… skillberth $1 …'",
  );
}

function findProgram({ startVariable }: Adapter, prefers: LineOptions["prefers"]): string[] {
  const local = '"$up/node_modules/.bin/skillberth"';
  return [
    startVariable ? `up=\${${startVariable}:-$(pwd)}` : "up=$(pwd)",
    `until [ -x ${local} ] || [ "$up" = "\${up%/*}" ]; do up=\${up%/*}; done`,
    prefers === "project"
      ? `cli=${local}; [ -x "$cli" ] || cli=skillberth`
      : `cli=$(command -v skillberth) || cli=${local}`,
  ];
}

/** Leaves the exit status in `$end`, and no process behind. */
function runWithDeadline(command: string): string[] {
  const watchdog = `trap "kill \\$!; exit" TERM; sleep ${PATIENCE_SECONDS} & wait $! && kill -9 $job`;
  return [
    `${command} & job=$!`,
    `(${watchdog}) >/dev/null 2>&1 & dog=$!`,
    "wait $job; end=$?; kill $dog 2>/dev/null",
  ];
}

function refuse(adapter: Adapter, gate: Gate): string[] {
  const pattern = atStake(adapter, gate);
  const asJson = JSON.stringify(JSON.stringify(adapter.refusal(NO_ANSWER, gate)));
  return [
    ...(pattern ? [`${INPUT} | grep -qE "${pattern}" || exit 0`] : []),
    adapter.ignoresStderr ? `echo ${asJson}` : `echo "${NO_ANSWER}" >&2; exit 2`,
  ];
}
