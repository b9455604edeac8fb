// The words for a skill's standing, the same in every command.
import type { SkillSource, State } from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";
import { style } from "./terminal.js";

export const STATE_MEANINGS: Record<State, string> = {
  own: "written in an own library",
  "in-step": "what the lock wants",
  edited: "changed since it was installed",
  stale: "the lock has moved on; `skillberth install` follows it",
  missing: "in the lock, and not here; `skillberth install` restores it",
  removed: "no longer in the lock; `skillberth install` takes it away",
  unmanaged: "not installed by Skillberth",
};

export function stateWord(state: State | null): string {
  if (state === null) return style.dim("unknown");
  return ["own", "in-step", "unmanaged"].includes(state) ? state : style.yellow(state);
}

export function trustWord(trust: TrustClass | null): string {
  if (trust === null) return style.dim("-");
  if (trust === "blacklisted") return style.red(trust);
  return trust === "untrusted" ? style.yellow(trust) : trust;
}

/** For a column: the place, without its scheme or the path within it. */
export function shortSource(source: SkillSource | null): string {
  if (!source || source.kind === "adopted") return "";
  if (source.kind === "own") return source.path;
  return source.location.replace(/^\w+:\/\/(github\.com\/)?|\.git$/g, "");
}
