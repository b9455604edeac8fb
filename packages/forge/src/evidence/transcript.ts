import { isRecord } from "@skillberth/schema";
import { quote } from "shell-quote";

export interface Command {
  text: string;
  /** Known only from a transcript. */
  failed: boolean;
}

export interface Activity {
  commands: Command[];
  /** The agent's tools other than its shell. */
  tools: string[];
  /** How many records are torn or damaged. */
  unread: number;
}

type Item = Record<string, unknown>;

const CALLS =
  /^(tool_use|function_call|custom_tool_call|local_shell_call|function|command_execution)$/;
const RESULTS = /^(tool_result|function_call_output|custom_tool_call_output)$/;
const SHELL_TOOL = /bash|shell|terminal|exec|command/i;
const FAILED_OUTPUT = /(?:"exit_code": ?|^Exit code:? |^Process exited with code )-?[1-9]/m;
const MAX_DEPTH = 8;

/**
 * What an agent ran, from a JSONL transcript in the shape of Claude Code, Codex or the chat APIs.
 * Null if the text is not one. Commands that were only talked about are no tool calls.
 */
export function activityInTranscript(text: string): Activity | null {
  const whole = parsed(text);
  const lines = whole === null ? text.split(/\r\n?|\n/).filter((line) => line.trim() !== "") : [];
  const records =
    whole === null ? lines.filter((line) => /^\s*\{/.test(line)).map(parsed) : [whole];
  const items = records.flatMap((record) => itemsIn(record, 0));
  // A terminal log may well show some JSON, but is not made of it.
  if (items.length === 0 || records.length * 2 < lines.length) return null;

  const commands = new Map<unknown, Command>();
  const tools = new Set<string>();
  for (const item of items) {
    if (isResult(item)) {
      const command = commands.get(item.tool_use_id ?? item.call_id ?? item.tool_call_id);
      if (command) command.failed = hasFailed(item);
      continue;
    }
    const call = isRecord(item.function) ? item.function : item;
    const name = typeof call.name === "string" ? call.name : "shell";
    const command = SHELL_TOOL.test(name) ? commandOf(call) : null;
    if (command)
      commands.set(item.call_id ?? item.id ?? item, { text: command, failed: hasFailed(item) });
    else if (!SHELL_TOOL.test(name)) tools.add(name);
  }
  const unread = records.filter((record) => record === null).length;
  return { commands: [...commands.values()], tools: [...tools], unread };
}

/** Calls and results, however they are wrapped. What lies inside one is data, and is not searched. */
function itemsIn(value: unknown, depth: number): Item[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  if (isRecord(value) && (CALLS.test(String(value.type)) || isResult(value))) return [value];
  return Object.values(value).flatMap((inner) => itemsIn(inner, depth + 1));
}

function isResult({ type, role }: Item): boolean {
  return RESULTS.test(String(type)) || role === "tool";
}

function commandOf(call: Item): string | null {
  const given = call.input ?? call.arguments ?? call.action ?? call;
  const input = typeof given === "string" ? parsed(given) : given;
  const command = isRecord(input) ? (input.command ?? input.cmd) : null;
  if (!Array.isArray(command)) return typeof command === "string" ? command.trim() : null;
  const words = command.map(String);
  const wrapped = words.length === 3 && /^-(l?c|Command)$/.test(words[1] ?? "");
  return wrapped ? (words[2] ?? "").trim() : quote(words);
}

function hasFailed({ is_error, exit_code, output }: Item): boolean {
  if (is_error === true || (typeof exit_code === "number" && exit_code !== 0)) return true;
  return typeof output === "string" && FAILED_OUTPUT.test(output);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
