import type { Locked } from "../live/centrals.js";
import type { LiveLibrary } from "../live/live.js";
import type { Central, Pending, Queue } from "../wire.js";

/** Every lock entry, with why it waits for a reviewer if it does. */
export function queueOf({ centrals }: LiveLibrary): Queue {
  const skills = centrals.locked.map((locked): Pending => {
    const { name, scope, from, entry } = locked;
    const central = centrals.ofLocked(locked);
    const waits = restoreFor(locked) ?? reviewFor(locked, central);
    const kind = waits === "changed" ? "update" : "locked";
    return { kind, name, scope: scope.kind, from, local: entry.version, central, waits };
  });
  return { skills, checkedAt: centrals.checkedAt };
}

/** Why the lock's bytes have yet to be put in place. */
export function restoreFor({ copies }: Locked): "missing" | "stale" | null {
  const states = copies.map(({ state }) => state);
  if (states.includes("missing") || states.includes("unmanaged")) return "missing";
  return states.includes("stale") ? "stale" : null;
}

function reviewFor({ entry, copies }: Locked, central: Central | null): Pending["waits"] {
  const hasMoved = central?.status === "behind" || central?.status === "diverged";
  if (hasMoved && !entry.pinned && !entry.disabled) return "changed";
  // An edited copy is untrusted too, but those are not the lock's bytes.
  const inStep = copies.filter(({ state }) => state === "in-step");
  return inStep.some(({ trust }) => trust === "untrusted") ? "untrusted" : null;
}
