import { findOwnSkill } from "@skillberth/discover";
import type { Renaming } from "@skillberth/library";
import { authorOf, scopeFor, type Workspace } from "@skillberth/workspace";
import { appendEntry, lifeOf, newEntry, readLedger } from "./ledger.js";
import { withLibrary } from "./library.js";

/** Renames the skill whose entry file is given. If the ledger knows it, its history follows. */
export function renameSkill(
  workspace: Workspace,
  { entry, name, dryRun }: { entry: string; name: string; dryRun?: boolean },
): Promise<Renaming> {
  return withLibrary(workspace, dryRun, (library) =>
    library.rename(entry, name, {
      alongside(transaction, { name: formerly, version, scope: kind }) {
        const scope = scopeFor(workspace, kind === "user");
        // Of two skills with one name, the ledger speaks of the one that the name finds.
        const isMeant = findOwnSkill(workspace, formerly, [scope])?.entry === entry;
        if (name === formerly || !isMeant) return;
        if (lifeOf(readLedger(scope), formerly).length === 0) return;
        const facts = { name, formerly, version, scored_by: authorOf(workspace, scope) };
        appendEntry(transaction, scope, newEntry(workspace, { event: "skill_renamed", ...facts }));
      },
    }),
  );
}
