import { decodeText, readHeader } from "@skillberth/schema";
import { CHECKED_AGENTS } from "../agents/index.js";
import { fileAmong } from "./files.js";

/** The keys that decide which tools a skill gets, what it runs, and who may invoke it. */
const GRANTS = ["allowed-tools", "hooks", "shell", "agent"];
const RESTRICTIONS = [
  "disallowed-tools",
  "context",
  "disable-model-invocation",
  "user-invocable",
  "paths",
];
const WEIGHTY_KEYS = [...GRANTS, ...RESTRICTIONS];
const OPENING_FENCE = /^\uFEFF?---[^\S\n]*\n/;
const MAY_HOLD_ONE = new RegExp(`(?:${WEIGHTY_KEYS.join("|")})["']?\\s*:|\\\\|[*?]\\s*\\w`);

/**
 * The keys on tools, hooks and invocation to which an agent gives another value than Skillberth
 * shows a reviewer, in a SKILL.md that the agent loads.
 * @internal
 */
export function disputedKeys(bytes: Uint8Array): { agent: string; key: string }[] {
  const file = fileAmong([{ path: "SKILL.md", bytes }], "SKILL.md", "skill");
  const header = widestHeaderIn(decodeText(bytes).text);
  if (!MAY_HOLD_ONE.test(header)) return [];

  const ours = readHeader(bytes).header.raw;
  // A reviewer sees such a key in the file, though Skillberth could not read it.
  const isLost = (key: string): boolean => !(key in ours) && header.includes(`\n${key}:`);
  return CHECKED_AGENTS.flatMap((agent) => {
    const { fields } = agent.read(file);
    if (!fields) return [];
    // Saved so that the agent finds no header, a skill gains nothing, but may shed a restriction.
    const seesNoHeader = Object.keys(fields).length === 0 && !OPENING_FENCE.test(file.text);
    const disputed = (seesNoHeader ? RESTRICTIONS : WEIGHTY_KEYS).filter(
      (key) => isLost(key) || gist(fields[key]) !== gist(ours[key]),
    );
    return disputed.map((key) => ({ agent: agent.harness.id, key }));
  });
}

/** No reader goes beyond the first line that is only three hyphens, so most files need no parse. */
function widestHeaderIn(text: string): string {
  const start = /^\s*---/.exec(text)?.[0].length;
  if (start === undefined) return "";
  const length = text.slice(start).search(/\n---\r?\n/);
  return text.slice(start, length < 0 ? undefined : start + length);
}

/** A list and a text with the same items grant the same. */
function gist(value: unknown): string {
  return JSON.stringify(value ?? "")
    .replace(/[\s"',[\]\\]+/g, " ")
    .trim();
}
