import { loadedFrom, type SkillTree } from "@skillberth/bundle";
import type { Identity } from "@skillberth/trust";
import { realPath, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { isUnedited } from "./installed.js";
import type { LockEntry } from "./lock.js";
import { originOf, samePlace } from "./origins.js";
import type { Ownership } from "./ownership.js";
import { storedTree } from "./store.js";

/** What the lock and this machine's receipts say of bytes that lie in a skill folder. */
export interface Provenance {
  /** The digest that the lock records if the copy is unedited, else the tree's. */
  digest: string;
  /** One for each thing known of where the bytes came from; a ban on any of them holds. */
  identities: Identity[];
  /** Whether this machine itself saw the bytes come from where our lock says. */
  admitted: boolean;
  /** Only what a receipt bears out, for unedited bytes: the part that may confer trust. */
  proven: Identity & { own: Ownership };
}

/** `claimed` is where a lock says that it came from: ours, unless another installer's is given. */
export function provenanceOf(
  workspace: Workspace,
  tree: SkillTree,
  folder: string,
  managed: { entry: LockEntry; scope: Scope } | null,
  claimed = managed && originOf(managed.entry.source, workspace, managed.scope),
): Provenance {
  const locked = managed?.entry.digest ?? tree.digest;
  const stored = storedTree(workspace, locked);
  const digest = isUnedited(tree, locked, () => stored?.tree ?? null) ? locked : tree.digest;
  const { name, header } = loadedFrom(tree, folder);
  const aliases = [folder, ...(managed?.entry.name ? [managed.entry.name] : [])];
  const found = { name, aliases, version: header.version, tree, origin: claimed, signer: null };

  // The same bytes may have come to this machine by several routes. With no claim, any may be theirs.
  const receipts = (stored?.receipts ?? []).filter(
    ({ origin }) => claimed === null || samePlace(origin, claimed),
  );
  const witnessed = receipts.map(({ origin, signer }) => ({ ...found, origin, signer }));
  // A signature still speaks of the bytes when the bundle or the project has moved since.
  const signers = new Set([null, ...(stored?.receipts ?? []).map(({ signer }) => signer)]);
  const routes =
    witnessed.length > 0 ? witnessed : [...signers].map((signer) => ({ ...found, signer }));
  // An edit does not wash out a ban on the bytes that were installed.
  const trees = locked === tree.digest ? [tree] : [tree, stored?.tree ?? emptyTree(locked)];
  const identities = trees.flatMap((one) => routes.map((route) => ({ ...route, tree: one })));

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
  return { digest, identities, admitted: managed !== null && receipt !== undefined, proven };
}

/** Stands for bytes that cannot be had, so that the bans which need none can still be tried. */
export function emptyTree(digest: string): SkillTree {
  return { files: [], omitted: [], digest };
}
