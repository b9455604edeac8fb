import { loadedFrom, type SkillTree } from "@skillberth/bundle";
import type { Identity } from "@skillberth/trust";
import { realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { isUnedited } from "./installed.js";
import type { LockEntry } from "./lock.js";
import { originOf, samePlace } from "./origins.js";
import type { Ownership } from "./ownership.js";
import { readStored, storeFolder } from "./store.js";

/** What the lock and this machine's receipts say of bytes that lie in a skill folder. */
export interface Provenance {
  /** The digest that the lock records if the copy is unedited, else the tree's. */
  digest: string;
  /** One for each thing known of where the bytes came from; a ban on any of them holds. */
  identities: [Identity, ...Identity[]];
  /** Whether this machine admitted these bytes at some time. */
  admitted: boolean;
  /** Only what a receipt bears out, for unedited bytes: the part that may confer trust. */
  proven: Identity & { own: Ownership };
}

export function provenanceOf(
  workspace: Workspace,
  tree: SkillTree,
  folder: string,
  managed: { entry: LockEntry; scope: Scope } | null,
): Provenance {
  const locked = managed?.entry.digest ?? tree.digest;
  const stored = readStored(storeFolder(workspace), locked);
  const digest = isUnedited(tree, locked, () => stored?.tree ?? null) ? locked : tree.digest;
  const { name, header } = loadedFrom(tree, folder);
  const claimed = managed && originOf(managed.entry.source, workspace, managed.scope);
  const aliases = [folder, ...(managed?.entry.name ? [managed.entry.name] : [])];
  const found = { name, aliases, version: header.version, tree, origin: claimed, signer: null };

  const receipts = stored?.receipts ?? [];
  const identities: Provenance["identities"] = [found];
  for (const { origin, signer } of receipts) identities.push({ ...found, origin, signer });
  // An edit does not wash out a ban on the bytes that were installed.
  if (locked !== tree.digest) {
    identities.push({ ...found, tree: stored?.tree ?? { files: [], omitted: [], digest: locked } });
  }

  const receipt = receipts.findLast(({ origin }) => samePlace(origin, claimed));
  const library = scopesOf(workspace).findLast(
    ({ skillsDir }) => receipt?.own === realPath(skillsDir),
  );
  const proven =
    stored && receipt && digest === locked
      ? {
          ...found,
          tree: stored.tree,
          origin: receipt.origin,
          signer: receipt.signer,
          own: library?.kind ?? null,
        }
      : { ...found, origin: null, own: null };
  return { digest, identities, admitted: receipts.length > 0 && claimed !== null, proven };
}
