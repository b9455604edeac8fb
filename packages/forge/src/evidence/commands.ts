import { posix } from "node:path";
import { parse } from "shell-quote";
import type { ReadEvidence } from "./evidence.js";
import { masked } from "./secrets.js";
import { commandsInShellLog } from "./shell-log.js";
import { activityInTranscript } from "./transcript.js";

/** What the evidence shows to have run, with secrets masked. */
export interface CommandsRun {
  commands: string[];
  /** Commands that failed and never succeeded. */
  failed: string[];
  /** Programs, then the agent's own tools. */
  tools: string[];
  /** How many records of transcripts could not be read. */
  unread: number;
}

const LOOKING_AROUND = /^(clear|cls|exit|logout|history|pwd|ll|ls( -\w+)?|dir)$/;

const BUILT_IN = new Set(
  "cd export set unset echo printf source . exit test [ [[ true false alias read pushd popd wait trap eval for case fi done esac function local return".split(
    " ",
  ),
);
/** Words after which a command still begins. */
const PREFIX =
  /^(?:\w+=.*|-.*|sudo|env|time|nice|nohup|exec|command|if|then|elif|else|while|until|do|!|\{|\})$/;
const SEPARATORS = new Set(["|", "||", "&&", ";", "&", "|&", "("]);

export function workIn(files: readonly ReadEvidence[]): CommandsRun {
  const activities = files.map(
    ({ text, evidence }) =>
      activityInTranscript(text) ?? {
        commands: commandsInShellLog(text, evidence.path).map((line) => ({
          text: line,
          failed: false,
        })),
        tools: [],
        unread: 0,
      },
  );
  const all = activities
    .flatMap(({ commands }) => commands)
    .filter(({ text }) => !LOOKING_AROUND.test(text))
    .map(({ text, failed }) => ({ text: masked(text), failed }));
  // Running a command again later, as after an edit, is a step of its own.
  const commands = all
    .flatMap(({ text, failed }) => (failed ? [] : text))
    .filter((text, index, list) => text !== list[index - 1]);
  const worked = new Set(commands);
  const failed = [...new Set(all.map(({ text }) => text))].filter((text) => !worked.has(text));
  const agentTools = activities
    .flatMap(({ tools }) => tools)
    .map((name) => `The agent's ${name} tool`);
  return {
    commands,
    failed,
    tools: [...new Set([...commands.flatMap(programsIn), ...agentTools])],
    unread: activities.reduce((total, { unread }) => total + unread, 0),
  };
}

/** Only a command's first line counts: what follows may be a here-document or a quoted script. */
function programsIn(command: string): string[] {
  const [line = ""] = command.replace(/\\\n|(?<=[|&])\n/g, " ").split("\n");
  const programs: string[] = [];
  let atStart = true;
  for (const token of tokensOf(line)) {
    if (typeof token !== "string") {
      atStart = "op" in token && SEPARATORS.has(token.op);
    } else if (atStart && !PREFIX.test(token)) {
      if (/^[\w./~+-]+$/.test(token) && !BUILT_IN.has(token)) programs.push(posix.basename(token));
      atStart = false;
    }
  }
  return programs;
}

function tokensOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // It refuses some of bash's substitutions; the first word is still worth having.
    return line.split(/\s/, 1);
  }
}
