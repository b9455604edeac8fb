import { sha256 } from "@skillberth/bundle";
import { expandFolder, readSettings, type Settings, section } from "@skillberth/discover";
import { realPath } from "@skillberth/workspace";
import { isOurLine } from "../hook/line.js";
import {
  type Adapter,
  type Obstacle,
  optionalText,
  type Registration,
  recordAt,
  textAt,
} from "./adapter.js";
import { claudeRefusal, hookGroups } from "./shared.js";

const CONFIG = "$CODEX_HOME/config.toml";

const registrations: Registration[] = [
  { gate: "files", event: "PreToolUse", matcher: "Bash" },
  // A typed $name puts the skill into the prompt, with no tool call.
  { gate: "prompt", event: "UserPromptSubmit" },
];

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  registrations,
  file: { project: ".codex/hooks.json", user: "$CODEX_HOME/hooks.json" },
  additions: (lineFor) => hookGroups(registrations, lineFor),
  managedFile: "/etc/codex/hooks.json",
  usesByReading: true,

  read(input, gate) {
    // It may be given a skill and then read it in parts, all for one prompt.
    const id = optionalText(input.turn_id);
    if (gate === "files") return { tool: recordAt(input, "tool_input"), id };
    return { names: mentionsIn(textAt(input, "prompt")), id };
  },
  refusal: claudeRefusal,
  probe: (name) => ({ gate: "prompt", input: { prompt: `$${name}` } }),

  async unapproved(workspace, scope) {
    const { parse } = await import("smol-toml");
    const configFile = expandFolder(CONFIG, workspace);
    const config = readSettings(configFile, [], parse);
    const obstacles: Obstacle[] = [];

    const { hooks, codex_hooks: formerKey } = section(config.features);
    if ((hooks ?? formerKey) === false) {
      const reason = `features.hooks is false in ${configFile}.`;
      obstacles.push({ reason, remedy: "Remove that setting." });
    }
    const { trust_level: trust } = section(section(config.projects)[scope.root]);
    if (scope.kind === "project" && trust !== "trusted") {
      obstacles.push({
        reason: "Codex skips the hooks of a project that you have not trusted.",
        remedy: "Start Codex in the project, and answer that you trust it.",
      });
    }
    const file = expandFolder(codex.file[scope.kind], workspace, scope);
    const approvals = section(section(config.hooks).state);
    const isApproved = ([key, hash]: [string, string]): boolean => {
      const { trusted_hash: trusted, enabled } = section(approvals[key]);
      return trusted === hash && enabled !== false;
    };
    if (!approvalsNeededBy(file).every(isApproved)) {
      obstacles.push({
        reason: "Codex skips a new or changed hook until you approve it.",
        remedy: "In Codex, type /hooks and trust both hooks that run skillberth.",
      });
    }
    return obstacles;
  },
  offSwitch: ({ entry }) => ({
    file: CONFIG,
    addition: {
      kind: "text",
      value: `\n[[skills.config]] # refused by Skillberth's guard\npath = ${JSON.stringify(realPath(entry))}\nenabled = false\n`,
    },
  }),
};

/** `$name`, or the link `[$name](path)` that its editor writes, whose path decides. */
function mentionsIn(prompt: string): string[] {
  const linked = prompt.matchAll(/\[\$[\w:-]+\]\s*\([^)]*?([^/\\)]+)[/\\]SKILL\.md\s*\)/g);
  const named = prompt.matchAll(/\$([\w-]+(?::[\w-]+)*)/g);
  return [...new Set([...named, ...linked].map(([, name]) => name as string))];
}

/** For each hook of ours in a file: the key of its approval, and the hash that Codex records. */
export function approvalsNeededBy(file: string): [key: string, hash: string][] {
  const events = section(readSettings(file, []).hooks);
  const listOf = (value: unknown): Settings[] => [value].flat().map(section);
  return registrations.flatMap(({ event }) => {
    const name = event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
    return listOf(events[event]).flatMap(({ matcher, hooks }, group) =>
      listOf(hooks).flatMap(({ command, timeout, type }, index): [string, string][] => {
        if (!isOurLine(command)) return [];
        const handler = { async: false, command, timeout, type };
        const identity = JSON.stringify({ event_name: name, hooks: [handler], matcher });
        return [[`${file}:${name}:${group}:${index}`, `sha256:${sha256(identity)}`]];
      }),
    );
  });
}
