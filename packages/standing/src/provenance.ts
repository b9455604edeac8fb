// Where bytes came from. A lock only claims that, which is enough for a ban to hold. Trust needs a
// route that this machine saw for itself.
import { loadedFrom, type SkillTree } from "@skillberth/bundle";
import { type Identity, pluginIdentity } from "@skillberth/trust";
import { type Origin, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { asDigested } from "./found.js";
import type { LockEntry } from "./lock/entry.js";
import { folderOf, originOf, samePlace } from "./origins.js";
import { libraryOf, type Ownership, ownershipIn } from "./ownership.js";
import { type Arrival, arrivalsFor, storedTree } from "./store.js";

/** One way by which bytes are known to have come here. */
export interface Route {
  origin: Origin | null;
  signer: string | null;
  own: Ownership;
  /** The files that links brought in, from the origin's root. Trust in a folder must cover them too. */
  linked?: readonly string[];
}

/** What the lock and this machine's own records say of bytes that lie in a skill folder. */
export interface Provenance {
  /** The digest that the lock records if the copy is unedited, else the tree's. */
  digest: string;
  /** One for each thing known of where the bytes came from; a ban on any of them holds. */
  identities: Identity[];
  /** Whether this machine itself saw the bytes come from where our lock says. */
  admitted: boolean;
  /** Only what this machine bears out, for unedited bytes: the part that may confer trust. */
  proven: Identity & { own: Ownership };
  /** Every such route, newest first. */
  routes: Route[];
}

/** `claimed` is where a lock says that it came from: ours, unless another installer's is given. */
export function provenanceOf(
  workspace: Workspace,
  tree: SkillTree,
  folder: string,
  managed: { entry: LockEntry; scope: Scope } | null,
  claimed = managed && originOf(managed.entry.source, workspace, managed.scope),
  ownershipOf = ownershipIn(workspace),
): Provenance {
  const locked = managed?.entry.digest ?? tree.digest;
  const stored =
    locked === tree.digest
      ? { tree, arrivals: arrivalsFor(workspace, tree) }
      : storedTree(workspace, locked);
  const arrivals = stored?.arrivals ?? [];
  const seen = routesOf(workspace, arrivals, claimed, ownershipOf);

  const { name, header } = loadedFrom(tree, folder);
  const aliases = [folder, ...(managed?.entry.name ? [managed.entry.name] : [])];
  const found = { name, aliases, version: header.version };
  // An edit does not wash out a ban on the bytes that were installed.
  const trees = locked === tree.digest ? [tree] : [tree, stored?.tree ?? emptyTree(locked)];
  const origins = seen.length > 0 ? seen.map(({ origin }) => origin) : [claimed];
  const signers = [...new Set([null, ...arrivals.map(({ signer }) => signer)])];
  const plugins = managed ? pluginsOf(managed.entry, claimed) : [];
  const identities = trees.flatMap((one) =>
    origins.flatMap((origin) =>
      signers.map((signer) => ({ ...found, tree: one, origin, signer, plugins })),
    ),
  );

  const intact = asDigested(workspace, tree, locked);
  const routes = intact ? [...seen, ...signedRoute(arrivals)] : [];
  return {
    digest: intact ? locked : tree.digest,
    identities,
    admitted: managed !== null && claimed !== null && seen.length > 0,
    proven: { ...found, tree: intact ?? tree, ...(routes[0] ?? NO_ROUTE) },
    routes,
  };
}

/** The plugins that a lock says a skill was taken out of, as bans know them. */
export function pluginsOf({ plugins = [] }: LockEntry, claimed: Origin | null): Identity[] {
  return plugins.map(({ name, version = null, digest = "" }) =>
    pluginIdentity({ name, version, origin: claimed }, emptyTree(digest)),
  );
}

export const NO_ROUTE: Route = { origin: null, signer: null, own: null };

/** The arrivals that agree with a claim, newest first. With no claim, any may be these bytes'. */
export function routesOf(
  workspace: Workspace,
  arrivals: readonly Arrival[],
  claimed: Origin | null,
  ownershipOf: (path: string) => Ownership,
): (Route & Pick<Arrival, "name" | "version">)[] {
  const ownerOf = ({ own, origin }: Arrival): Ownership => {
    if (own === null) return null;
    const library = scopesOf(workspace).find(({ kind }) => own === libraryOf(workspace, kind));
    // It is only as own as the folder that it came from still is.
    return library && ownershipOf(folderOf(origin)) === library.kind ? library.kind : null;
  };
  return arrivals
    .filter(({ origin }) => claimed === null || samePlace(origin, claimed))
    .map((arrival) => ({
      ...arrival,
      signer: arrival.signer ?? signerAmong(arrivals),
      own: ownerOf(arrival),
    }))
    .reverse();
}

/** A signature speaks of the bytes, wherever they were met. */
export function signerAmong(arrivals: readonly Arrival[]): string | null {
  return arrivals.find(({ signer }) => signer)?.signer ?? null;
}

function signedRoute(arrivals: readonly Arrival[]): Route[] {
  const signer = signerAmong(arrivals);
  return signer ? [{ ...NO_ROUTE, signer }] : [];
}

/** Stands for bytes that cannot be had, so that the bans which need none can still be tried. */
export function emptyTree(digest: string): SkillTree {
  return { files: [], omitted: [], digest };
}
