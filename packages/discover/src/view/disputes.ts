import { readHeader } from "@skillberth/schema";
import { CHECKED_AGENTS } from "../agents/index.js";
import { fileAmong } from "./files.js";

/** The keys that decide which tools a skill gets, what it runs, and who may invoke it. */
const WEIGHTY_KEYS = [
  ...["allowed-tools", "disallowed-tools", "hooks", "shell", "context", "agent"],
  ...["disable-model-invocation", "user-invocable", "paths"],
];
const MAY_HOLD_ONE = new RegExp(`(?:${WEIGHTY_KEYS.join("|")})["']?\\s*:|\\\\|[*?]\\s*\\w`);

/**
 * The keys on tools, hooks and invocation to which an agent gives another value than Skillberth
 * shows a reviewer, in a SKILL.md that the agent loads.
 * @internal
 */
export function disputedKeys(bytes: Uint8Array): { agent: string; key: string }[] {
  const file = fileAmong([{ path: "SKILL.md", bytes }], "SKILL.md", "skill");
  // No reader goes beyond the first line that is only three hyphens, so most headers need no parse.
  const start = file.text.indexOf("---") + 3;
  const end = file.text.slice(start).search(/\n---\r?\n/);
  const header = end < 0 ? file.text : file.text.slice(0, start + end);
  if (!MAY_HOLD_ONE.test(header.replaceAll("\0", ""))) return [];

  const ours = readHeader(bytes).header.raw;
  return CHECKED_AGENTS.flatMap((agent) => {
    const { fields } = agent.read(file);
    const disputed = fields
      ? WEIGHTY_KEYS.filter((key) => gist(fields[key]) !== gist(ours[key]))
      : [];
    return disputed.map((key) => ({ agent: agent.harness.id, key }));
  });
}

/** A list and a text with the same items grant the same. */
function gist(value: unknown): string {
  return JSON.stringify(value ?? "")
    .replace(/[\s"',[\]\\]+/g, " ")
    .trim();
}
