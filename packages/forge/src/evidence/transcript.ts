// Agents agree on no transcript format, but on its parts: a call has a tool's name, an id and
// arguments, and a result has that id and some sign of failure. Each part has several spellings.
import { isRecord } from "@skillberth/schema";
import { parse, quote } from "shell-quote";

export interface Command {
  text: string;
  /** Known only from a transcript. */
  failed: boolean;
}

export interface Activity {
  commands: Command[];
  /** The agent's tools other than its shell. */
  tools: string[];
  /** How many records are damaged, or start a command whose text cannot be told. */
  unread: number;
}

type Item = Record<string, unknown>;

const CALLS =
  /^(tool_use|toolCall|function(_call)?|custom_tool_call|local_shell_call|command_execution)$/;
const RESULTS = /^(tool_result|(function|custom_tool|local_shell)_call_output)$/;
const SHELL_TOOL = /bash|shell|terminal|(?<![a-z])exec(?![a-z])|command/i;
const SHELL = /(^|[/\\])((ba|z|da)?sh|pwsh|powershell)(\.exe)?$/i;
const EXIT_STATUS = /(?:^Exit code:? |^Process exited with code |<exited with exit code )(-?\d+)/im;
/** Codex can call its shell from a script. Only a command that is one plain string is known. */
const SCRIPTED_CALL =
  /\btools\.(?:exec_command|shell_command)\((?:\s*\{\s*"?(?:cmd|command)"?\s*:\s*("(?:[^"\\\n]|\\.){0,8000}"|'[^'\\\n]*'|`[^`\\$]*`)\s*[,}])?/g;
/** How Claude Code records a command that the user ran with `!`. */
const TYPED_BY_USER = /^<bash-input>(.*)<\/bash-input>\s*$/s;
const MAX_DEPTH = 8;

/**
 * What ran, from the transcript of an agent or a chat API. Null if the text is not one. Commands
 * that were only talked about are no tool calls.
 */
export function activityInTranscript(text: string): Activity | null {
  const whole = parsed(text);
  const lines = whole === null ? text.split(/\r\n?|\n/).filter((line) => line.trim() !== "") : [];
  const records =
    whole === null ? lines.filter((line) => /^\s*\{/.test(line)).map(parsed) : [whole];
  const items = records.flatMap((record) => itemsIn(record, 0));
  // A terminal log may well show some JSON, but is not made of it.
  if (items.length === 0 || records.length * 2 < lines.length) return null;

  // A call can be recorded more than once, as it is asked for, starts and ends.
  const calls = new Map<unknown, { texts: (string | null)[]; failed: boolean }>();
  const tools = new Set<string>();
  for (const item of items) {
    if (isResult(item)) {
      const call = calls.get(idOf(item));
      if (call) call.failed = hasFailed(item);
      continue;
    }
    const call = isRecord(item.function) ? item.function : item;
    const name = String(call.name ?? call.tool_name ?? call.toolName ?? "shell");
    if (!SHELL_TOOL.test(name)) tools.add(name);
    else calls.set(idOf(item), { texts: commandsOf(call), failed: hasFailed(item) });
  }
  const all = [...calls.values()].flatMap(({ texts, failed }) =>
    texts.map((text) => (text === null ? null : { text: text.trim(), failed })),
  );
  return {
    commands: all.flatMap((command) => (command?.text ? command : [])),
    tools: [...tools],
    unread: [...records, ...all].filter((entry) => entry === null).length,
  };
}

/** Calls and results, however they are wrapped. What lies inside one is data, and is not searched. */
function itemsIn(value: unknown, depth: number): Item[] {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return [];
  if (isRecord(value)) {
    const { type, role, content, data, toolCalls } = value;
    if (CALLS.test(String(type)) || isResult(value)) return [value];
    // Copilot.
    if (type === "tool.execution_start" && isRecord(data)) return [data];
    if (type === "tool.execution_complete" && isRecord(data)) return [{ ...data, role: "tool" }];
    // Gemini's saved sessions, where a call holds its own result.
    if (Array.isArray(toolCalls)) return toolCalls.filter(isRecord);
    const typed = role === "user" && typeof content === "string" && TYPED_BY_USER.exec(content);
    if (typed) return [{ command: typed[1] }];
  }
  return Object.values(value).flatMap((inner) => itemsIn(inner, depth + 1));
}

function isResult({ type, role }: Item): boolean {
  return RESULTS.test(String(type)) || role === "tool" || role === "toolResult";
}

function idOf(item: Item): unknown {
  const { tool_use_id, call_id, tool_call_id, tool_id, toolCallId, id } = item;
  return tool_use_id ?? call_id ?? tool_call_id ?? tool_id ?? toolCallId ?? id ?? item;
}

/** Null stands for a command that was computed while the agent's script ran. */
function commandsOf(call: Item): (string | null)[] {
  const given = call.input ?? call.arguments ?? call.parameters ?? call.args ?? call.action ?? call;
  const input = typeof given === "string" ? (parsed(given) ?? given) : given;
  if (typeof input === "string") {
    return [...input.matchAll(SCRIPTED_CALL)].map(([, literal]) => {
      if (literal === undefined) return null;
      return literal.startsWith('"') ? (parsed(literal) as string | null) : literal.slice(1, -1);
    });
  }
  const command = isRecord(input) ? (input.command ?? input.cmd) : null;
  if (Array.isArray(command)) return [unwrapped(command) ?? quote(command.map(String))];
  if (typeof command !== "string") return [];
  return [(call.type === "command_execution" && unwrapped(wordsOf(command))) || command];
}

/** The script in `bash -lc <script>`, which is how Codex starts every command. */
function unwrapped(words: readonly unknown[]): string | null {
  const [shell, flag, script] = words;
  const wraps = words.length === 3 && SHELL.test(String(shell));
  return wraps && /^-(l?c|Command)$/.test(String(flag)) && typeof script === "string"
    ? script
    : null;
}

function wordsOf(command: string): unknown[] {
  try {
    return parse(command, (name) => `$${name}`);
  } catch {
    return [];
  }
}

function hasFailed(item: Item): boolean {
  const { is_error, isError, success, status, exit_code, output, result } = item;
  if (is_error === true || isError === true || success === false) return true;
  if (/^(error|failed|cancelled|declined)$/.test(String(status))) return true;
  if (typeof exit_code === "number") return exit_code !== 0;

  const reply = Array.isArray(result) ? result[0]?.functionResponse?.response : result;
  const text = isRecord(reply) ? (reply.output ?? reply.content) : output;
  if (typeof text !== "string") return false;
  const wrapped = parsed(text);
  if (isRecord(wrapped)) {
    const { exit_code: code } = isRecord(wrapped.metadata) ? wrapped.metadata : wrapped;
    return typeof code === "number" && code !== 0;
  }
  return (EXIT_STATUS.exec(text)?.[1] ?? "0") !== "0";
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
