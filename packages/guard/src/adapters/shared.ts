// Codex and Gemini CLI took the shape of their hooks from Claude Code.
import { statSync } from "node:fs";
import { AGENT_PATIENCE_SECONDS } from "../hook/line.js";
import type { Addition } from "../settings/additions.js";
import { type Gate, type Input, optionalText, type Registration, type Session } from "./adapter.js";

export function hookGroups(
  registrations: readonly Registration[],
  lineFor: (gate: Gate) => string,
  timeout = AGENT_PATIENCE_SECONDS,
): Addition[] {
  return registrations.map(({ gate, event, matcher }) => ({
    kind: "item",
    at: ["hooks", event],
    value: {
      ...(matcher && { matcher }),
      hooks: [{ type: "command", command: lineFor(gate), timeout }],
    },
  }));
}

export function claudeRefusal(reason: string, gate: Gate): object {
  if (gate === "prompt") return { decision: "block", reason };
  return {
    hookSpecificOutput: {
      hookEventName: "PreToolUse",
      permissionDecision: "deny",
      permissionDecisionReason: reason,
    },
  };
}

/** A session is as old as its transcript, if it keeps one. */
export function sessionOf(input: Input): Session | undefined {
  const [id, transcript] = [input.session_id, input.transcript_path].map(optionalText);
  const stats = transcript ? statSync(transcript, { throwIfNoEntry: false }) : undefined;
  return id ? { id, startedAt: stats && (stats.birthtimeMs || stats.mtimeMs) } : undefined;
}
