import type { PluginLayout } from "@skillberth/bundle";
import { asText, isRecord } from "@skillberth/schema";
import { findInlineCommands, PROMPT_FILE } from "../detect/markup.js";
import type { Scan } from "../scan/scan.js";
import {
  commandOf,
  locate,
  readHook,
  readServers,
  readSettings,
  runsUnasked,
} from "../skill/automatic.js";

type Component = PluginLayout["components"][number];

const READERS: Partial<Record<Component["kind"], (scan: Scan, component: Component) => void>> = {
  hook: (scan, { name, value }) => readHook(scan, `hook ${name}`, value),
  "mcp-server": (scan, { name, value }) => readServers(scan, { [name]: value }),
  "lsp-server": (scan, { name, value }) => runsInBackground(scan, `language server ${name}`, value),
  monitor: (scan, { name, value }) => runsInBackground(scan, `monitor ${name}`, value),
  setting: readSetting,
  command: readPrompt,
  agent: readPrompt,
  program(scan, { name }) {
    scan.can("automatic", `on PATH: ${name}`, 0);
    scan.flag("path-program", { from: 0, to: 0 }, { message: `Puts ${name} on the agent's PATH.` });
  },
};

const PROMPTS: readonly Component["kind"][] = ["command", "agent", "rule", "output-style"];

export function readComponent(scan: Scan, component: Component): void {
  scan.file.isPrompt ||= PROMPTS.includes(component.kind);
  READERS[component.kind]?.(scan, component);
}

export function runsInBackground(scan: Scan, label: string, definition: unknown): void {
  const command = isRecord(definition) ? commandOf(definition) : "";
  if (command === "") return;
  const extent = locate(scan, command, command.split(" ")[0] ?? "");
  runsUnasked(scan, "background-command", label, command, extent);
  scan.derive(command, "shell", extent);
}

function readSetting(scan: Scan, { name, value }: Component): void {
  if (name === "subagentStatusLine") readHook(scan, "status line", value);
  else if (name !== "agent") readSettings(scan, { [name]: value });
  else runsUnasked(scan, "main-agent", "the main agent", asText(value), locate(scan, 'agent":'));
}

/** A manifest can put a prompt in any folder, or hold its text. */
function readPrompt(scan: Scan, { name, value }: Component): void {
  if (value === undefined) {
    // The usual folders are read this way in any skill.
    findInlineCommands(scan, !PROMPT_FILE.test(scan.file.path));
  } else if (isRecord(value) && typeof value.content === "string") {
    scan.derive(value.content, "markdown", locate(scan, name));
    const prompt = scan.derived.at(-1);
    if (prompt?.text === value.content) findInlineCommands(prompt, true);
  }
}
