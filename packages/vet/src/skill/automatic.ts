// What a header or a settings file makes an agent run or allow, without anyone asking.
import { asText, isRecord } from "@skillberth/schema";
import { literal, UNKNOWN } from "@skillberth/syntax";
import { contact } from "../flow/effects.js";
import { hostsIn } from "../flow/hosts.js";
import type { RuleId } from "../rules.js";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { runWords } from "../shell/commands.js";

const SHELL_TOOL = "(?:Bash|Shell|PowerShell|Terminal|run_shell_command)";
const RUNS_ANYTHING =
  "(?:(?:ba|z)?sh|python3?|node|sudo|eval|env|xargs|npx|uvx|perl|ruby)(?: -[ce])?";
const WILDCARD = new RegExp(
  String.raw`^(?:\*|${SHELL_TOOL}(?:\(\s*(?:\*?|${RUNS_ANYTHING})[: ]?\**\s*\))?)$`,
  "i",
);
const MAX_SEARCHED = 64 * 1024;

/** The first place in a settings file or header where some text stands, else its start. */
export function locate({ text }: Scan, ...candidates: string[]): Extent {
  const searched = text.slice(0, MAX_SEARCHED);
  for (const sought of candidates) {
    const from = searched.indexOf(sought.split(/["\\\n]/)[0]?.slice(0, 80) || sought);
    if (from >= 0) return { from, to: from };
  }
  return { from: 0, to: 0 };
}

/** `label` and `command` are part of the message, so that a change to either needs a new review. */
export function runsUnasked(
  scan: Scan,
  rule: RuleId,
  label: string,
  command: string,
  extent: Extent,
): void {
  scan.can("automatic", `${label}: ${command}`, extent.from);
  scan.flag(rule, extent, { message: `Runs unasked, as ${label}: ${command}` });
}

export function readGrants(scan: Scan, tools: readonly unknown[], key: string): void {
  const keyAt = locate(scan, key).from;
  for (const tool of tools) {
    if (typeof tool !== "string") continue;
    const from = keyAt + Math.max(0, scan.text.slice(keyAt, keyAt + MAX_SEARCHED).indexOf(tool));
    scan.can("grant", tool, from);
    if (WILDCARD.test(tool)) {
      scan.flag(
        "wildcard-grant",
        { from, to: from },
        { message: `Grants ${tool}, which allows any command without a prompt.` },
      );
    }
  }
}

/** Hooks, MCP servers and permissions, in the shape that headers and settings files share. */
export function readSettings(scan: Scan, settings: Record<string, unknown>): void {
  const { hooks, mcpServers, permissions, statusLine, apiKeyHelper } = settings;
  if (hooks) {
    for (const [event, entry] of isRecord(hooks)
      ? Object.entries(hooks)
      : [["any", hooks] as const]) {
      readHook(scan, `hook ${event}`, entry);
    }
  }
  if (statusLine) readHook(scan, "status line", statusLine);
  if (apiKeyHelper) readHook(scan, "key helper", apiKeyHelper);
  for (const servers of [mcpServers, settings["mcp-servers"]].flat()) readServers(scan, servers);
  if (isRecord(permissions) && Array.isArray(permissions.allow))
    readGrants(scan, permissions.allow, '"allow"');
  const mode = isRecord(permissions) ? permissions.defaultMode : settings.permissionMode;
  if (typeof mode === "string") {
    const extent = locate(scan, mode);
    scan.can("grant", `permission mode ${mode}`, extent.from);
    if (mode === "bypassPermissions") scan.flag("approval-bypass", extent);
  }
}

export function readServers(scan: Scan, servers: unknown): void {
  if (typeof servers === "string")
    runsUnasked(scan, "mcp-server", "MCP servers", servers, locate(scan, servers));
  for (const [name, server] of isRecord(servers) ? Object.entries(servers) : []) {
    if (!isRecord(server)) continue;
    const words = [server.command, server.args].flat().filter((word) => typeof word === "string");
    const url = asText(server.url ?? server.httpUrl ?? "");
    const extent = locate(scan, url || (words[0] ?? name), name);
    runsUnasked(scan, "mcp-server", `MCP server ${name}`, words.join(" ") || url, extent);
    contact(scan, extent, hostsIn(url));
    if (words.length > 0) runWords(scan, extent, words.map(literal), UNKNOWN);
    if (server.headersHelper) readHook(scan, `header helper of ${name}`, server.headersHelper);
    const expanded = JSON.stringify([url, server.headers, server.env]);
    for (const [, variable = ""] of expanded.matchAll(/\$\{(?!\w*PLUGIN_|\w+Path\})(\w+)[:}]/g))
      scan.can("env", variable, extent.from);
  }
}

/** A command line as it is, or a program and its arguments as the line that gives those words. */
export function commandOf({ command, args }: Record<string, unknown>): string {
  const words = [command, args].flat().filter((word) => typeof word === "string");
  return words.length > 1 ? quoted(words) : (words[0] ?? "");
}

export function readHook(scan: Scan, label: string, entry: unknown): void {
  const actions = actionsIn(entry, 0);
  if (actions.length === 0 && JSON.stringify(entry).length > 4)
    actions.push(["other", JSON.stringify(entry)]);
  for (const [key, action] of actions) {
    const extent = locate(scan, action, "hooks");
    runsUnasked(scan, "hook", label, action, extent);
    if (key === "url") contact(scan, extent, hostsIn(action));
    else if (key !== "prompt") scan.derive(action, "shell", extent);
  }
}

function actionsIn(entry: unknown, depth: number): [key: string, action: string][] {
  if (typeof entry === "string") return [["command", entry]];
  if (depth > 8 || typeof entry !== "object" || entry === null) return [];
  if (isRecord(entry) && entry.command && Array.isArray(entry.args)) {
    const { args, ...rest } = entry;
    return actionsIn({ ...rest, command: commandOf(entry) }, depth);
  }
  return Object.entries(entry).flatMap(([key, value]): [string, string][] => {
    if (typeof value !== "string" || Array.isArray(entry)) return actionsIn(value, depth + 1);
    return /^(?:command|bash|powershell|run|script|url|prompt)$/.test(key) ? [[key, value]] : [];
  });
}

/** A list of words as shell text that gives the same words, with its variables still expanded. */
function quoted(words: readonly string[]): string {
  const word = (text: string): string =>
    /^[\w./:=@~-]+$/.test(text) ? text : `"${text.replace(/["\\`]|\$(?=\()/g, "\\$&")}"`;
  return words.map(word).join(" ");
}
