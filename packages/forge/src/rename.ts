import { findOwnSkill } from "@skillberth/discover";
import type { RenameOptions, Renaming } from "@skillberth/library";
import { authorOf, scopeFor, type Workspace } from "@skillberth/workspace";
import { appendEntry, lifeOf, newEntry, readLedger } from "./ledger.js";
import { withLibrary } from "./library.js";

/** Renames the skill whose entry file is given. If the ledger knows it, its history follows. */
export function renameSkill(
  workspace: Workspace,
  { entry, name, dryRun }: { entry: string; name: string; dryRun?: boolean },
): Promise<Renaming> {
  return withLibrary(workspace, dryRun, (library) =>
    library.rename(entry, name, recordingRenames(workspace)),
  );
}

/** Has a rename add its line to the ledger, if that knows the skill. */
export function recordingRenames(workspace: Workspace): RenameOptions {
  return {
    alongside(transaction, { entry, name: formerly, version, scope: kind }, name) {
      const scope = scopeFor(workspace, kind === "user");
      if (name === formerly || lifeOf(readLedger(scope), formerly).length === 0) return;
      // Of two skills with one name, the ledger speaks of the one that the name finds.
      if (findOwnSkill(workspace, formerly, [scope])?.entry !== entry) return;
      const facts = { name, formerly, version, scored_by: authorOf(workspace, scope) };
      appendEntry(transaction, scope, newEntry(workspace, { event: "skill_renamed", ...facts }));
    },
  };
}
