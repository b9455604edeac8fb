// The rules for a harness that has not been run: it is taken to read headers strictly.
import type { Harness } from "../harness/harness.js";
import type { Agent, Reading } from "./agent.js";
import type { SkillFile } from "./skill-file.js";

/** Faults that Skillberth reads past, but that leave a strict reader without a header. */
const UNREADABLE_ELSEWHERE = new Set([
  "encoding-utf16",
  "line-endings-cr",
  "header-not-first",
  "key-case",
]);

export function assumed(harness: Harness): Agent {
  const note = "Its folders are those that installers use; its other rules are assumed.";
  return { harness, read: readStrictly, notes: harness.documented ? [] : [note] };
}

export function readStrictly(file: SkillFile): Reading {
  const { name, description, diagnostics } = file.source.ours();
  const fault = diagnostics.find(
    ({ severity, code }) => severity === "error" || UNREADABLE_ELSEWHERE.has(code),
  );
  if (!fault) return { name, description, obstacle: null };
  const { line, message, remedy, advice } = fault;
  const reason = `Line ${line}: ${message}`;
  return {
    name,
    description,
    obstacle: { status: "broken", reason, remedy, ...(advice && { advice }) },
  };
}
