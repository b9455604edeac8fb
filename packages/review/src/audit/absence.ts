import { advise, next } from "@skillberth/schema";
import type { Account, Standing } from "@skillberth/standing";
import { listQuarantine, type Quarantined } from "../quarantine/quarantine.js";
import { type AuditIssue, notice, problem } from "./checks.js";

/** Why each folder that the lock wants is not there, by path. Git is asked once for them all. */
export function explainAbsences(
  account: Account,
  missing: readonly Standing[],
): Map<string, AuditIssue> {
  if (missing.length === 0) return new Map();
  const quarantined = listQuarantine(account.workspace);
  const unrestored = new Set(
    account.scopes.flatMap((placements) => {
      const mine = missing.filter(({ scope }) => scope === placements.scope);
      return placements.neverRestored(mine.map(({ path }) => path));
    }),
  );
  return new Map(
    missing.map((standing) => {
      const item = quarantined.find(({ from }) => from === standing.path);
      return [standing.path, absence(standing, item, unrestored.has(standing.path))];
    }),
  );
}

function absence(
  { name, scope }: Standing,
  item: Quarantined | undefined,
  isUnrestored: boolean,
): AuditIssue {
  const drop = advise`take it out of the lock with ${next("remove", { subject: name, scope })}`;
  if (item) {
    const message = `It is in the lock, and in quarantine since ${item.date.slice(0, 10)}.`;
    const back = next("unquarantine", { subject: item.id });
    return notice("quarantined", message, advise`Put it back with ${back}, or ${drop}.`);
  }
  const hint = advise`Restore it with ${next("install-locked", { scope })}, or ${drop}.`;
  return isUnrestored
    ? notice("missing", "Git ignores this folder, and it has not been restored here.", hint)
    : problem("missing", "It is in the lock, but not on disk.", hint);
}
