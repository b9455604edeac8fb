import type { Locked } from "../live/centrals.js";
import type { LiveLibrary } from "../live/live.js";
import type { Rows } from "../live/rows.js";
import type { Pending, Queue } from "../wire.js";

/** Every lock entry, with why it waits for a reviewer if it does. */
export function queueOf({ centrals }: LiveLibrary, rows: Rows): Queue {
  const untrusted = new Set<Locked | null>();
  for (const skill of rows.catalogue.skills) {
    // An edited copy is untrusted too, but those are not the lock's bytes.
    if (rows.has(skill, "untrusted") && !rows.has(skill, "edited"))
      untrusted.add(centrals.lockedAs(skill));
  }

  const skills = centrals.locked.map((locked): Pending => {
    const { name, scope, from, entry, missing } = locked;
    const central = centrals.ofLocked(locked);
    const hasMoved = central?.status === "behind" || central?.status === "diverged";
    let waits: Pending["waits"] = null;
    if (missing) waits = "missing";
    else if (hasMoved && !entry.pinned && !entry.disabled) waits = "changed";
    else if (untrusted.has(locked)) waits = "untrusted";
    const kind = waits === "changed" ? "update" : "locked";
    return { kind, name, scope: scope.kind, from, local: entry.version, central, waits };
  });
  return { skills, checkedAt: centrals.checkedAt };
}
