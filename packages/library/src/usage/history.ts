// Picks skill loads out of agents' transcripts. Neither format is documented or stable, so each
// reader takes the few fields that it knows and ignores the rest.
import { isRecord } from "@skillberth/schema";

export interface LoadEvent {
  /** The same in each copy of the event: resuming or forking a conversation copies its lines. */
  id: string;
  name: string;
  /** The SKILL.md that was read, where the transcript says. */
  path: string | null;
  cwd: string | null;
  time: string | null;
}

type Line = Record<string, unknown>;

/** Is fed one transcript's lines in order, and then asked for its events. */
export interface TranscriptReader {
  /** A line without this is not worth parsing. */
  telltale: RegExp;
  add(line: Line): void;
  events: Map<string, LoadEvent>;
}

/** A load is a call of the Skill tool that did not fail, or a slash command. */
export function claudeCodeReader(): TranscriptReader {
  const events = new Map<string, LoadEvent>();
  const add = (line: Line): void => {
    const time = text(line.timestamp);
    const note = (id: string | null, typed: string | null): void => {
      const name = typed?.trim().replace(/^\//, "");
      const key = id ?? text(line.uuid) ?? `${text(line.sessionId)} ${time} ${name}`;
      if (name) events.set(key, { id: key, name, path: null, cwd: text(line.cwd), time });
    };
    for (const block of blocksOf(record(line.message).content)) {
      if (block.type === "tool_use" && block.name === "Skill") {
        const { skill, command } = record(block.input);
        note(text(block.id), text(skill) ?? text(command));
      } else if (block.type === "tool_result" && block.is_error === true) {
        events.delete(text(block.tool_use_id) ?? "");
      } else if (line.type === "user" && line.isMeta !== true) {
        note(null, SLASH_COMMAND.exec(text(block.text) ?? "")?.[1] ?? null);
      }
    }
  };
  return { telltale: /"Skill"|command-name|"is_error"/, add, events };
}

/** A load is a skill that Codex put into the prompt, or whose SKILL.md it printed. One a turn. */
export function codexReader(): TranscriptReader {
  const events = new Map<string, LoadEvent>();
  let cwd: string | null = null;
  let turn: string | null = null;

  const add = (line: Line): void => {
    const payload = isRecord(line.payload) ? line.payload : line;
    const time = text(line.timestamp);
    const note = (name: string | undefined, path: string | undefined): void => {
      if (!name) return;
      const id = `${turn ?? text(payload.call_id) ?? time} ${name}`;
      if (!events.has(id)) events.set(id, { id, name, path: path ?? null, cwd, time });
    };

    if (line.type === "session_meta" || line.type === "turn_context") {
      cwd = text(payload.cwd) ?? cwd;
      if (line.type === "turn_context") turn = text(payload.turn_id) ?? time;
    } else if (payload.type === "message" && payload.role === "user") {
      for (const block of blocksOf(payload.content)) {
        const [, name, path] = INJECTED_SKILL.exec(text(block.text) ?? "") ?? [];
        note(name?.trim(), path?.trim());
      }
    } else if (TOOL_CALLS.has(payload.type)) {
      for (const step of commandsOf(payload).flatMap((command) => command.split(/&&|[;|\n]/))) {
        if (!PRINTS_A_FILE.test(step)) continue;
        for (const [path, name] of step.matchAll(ENTRY_PATH)) note(name, path);
      }
    }
  };
  return { telltale: /SKILL\.md|<skill>|\\u003cskill|"turn_context"|"session_meta"/, add, events };
}

const SLASH_COMMAND = /^\s*(?:<command-message>[^<]*<\/command-message>\s*)?<command-name>([^<]+)</;
const INJECTED_SKILL = /^\s*<skill>\s*<name>([^<]+)<\/name>(?:\s*<path>([^<]+)<)?/;
const PRINTS_A_FILE = /^\s*(?:cat|head|nl|bat|type|Get-Content|sed\s+-n)\s[^>]*$/;
const ENTRY_PATH = /(?<=[\s"'])(?:[^\s"']*[/\\])?([^\s"'/\\]+)[/\\]SKILL\.md/g;
const TOOL_CALLS = new Set<unknown>(["function_call", "local_shell_call", "custom_tool_call"]);
/** As in `tools.exec_command({cmd: "…"})`, with any of JavaScript's quotes. */
const SCRIPTED_COMMAND = /\b(?:cmd|command)["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\]){0,4096})\1/gs;

/** The `exec` tool takes a script, which runs its commands by calling the other tools. */
function commandsOf(call: Line): string[] {
  if (call.type !== "custom_tool_call") return [commandOf(call)];
  const script = call.name === "exec" ? (text(call.input) ?? "") : "";
  return Array.from(script.matchAll(SCRIPTED_COMMAND), ([, , quoted = ""]) =>
    quoted.replace(/\\(.)/gs, (_, escaped) => (escaped === "n" ? "\n" : escaped)),
  );
}

function commandOf(call: Line): string {
  let input = record(call.action);
  try {
    if (typeof call.arguments === "string") input = record(JSON.parse(call.arguments));
  } catch {
    // The model wrote arguments that are not JSON, so nothing ran.
  }
  const words = [input.cmd ?? input.command].flat().filter((word) => typeof word === "string");
  return /^-(?:l?c|command)$/i.test(words.at(-2) ?? "") ? (words.at(-1) ?? "") : words.join(" ");
}

function blocksOf(content: unknown): Line[] {
  return typeof content === "string" ? [{ text: content }] : [content].flat().map(record);
}

function record(value: unknown): Line {
  return isRecord(value) ? value : {};
}

function text(value: unknown): string | null {
  return typeof value === "string" ? value : null;
}
