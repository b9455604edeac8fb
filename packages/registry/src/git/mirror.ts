// The cache holds one bare, partial repository for each remote. Beside git's own files it has
// `advertised`, the remote's refs as last seen, and `commits/<hash>` for each commit that was
// fetched, which says whether the commit was reachable. These two let it answer when offline.
import { existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { messageOf, systemCode, unsafe } from "@skillberth/schema";
import {
  type ParsedSource,
  readIfPresent,
  withMutex,
  writeAtomically,
} from "@skillberth/workspace";
import { notCached } from "../failures.js";
import type { Session } from "../session.js";
import { localGit, type Repository, remoteGit } from "./run.js";

export interface Mirror extends Repository {
  /** Each ref's commit, with tags peeled. */
  refs: ReadonlyMap<string, string>;
}

export interface Commit {
  commit: string;
  reachable: boolean;
}

const FETCH = [
  "fetch",
  "--progress",
  "--no-tags",
  "--no-write-fetch-head",
  "--recurse-submodules=no",
];
const TEMPORARY = "skillberth-git-";
const DAY_MS = 24 * 60 * 60 * 1000;
const NO_BLOBS = "--filter=blob:none";
/** git's own spelling of an unlimited depth. */
const WHOLE_HISTORY = 2 ** 31 - 1;
const OWN_REF = /^refs\/(heads|tags)\//;
const OWN_REFSPECS = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

/** Mirrors whose branches and tags this command has fetched in full. */
const deepened = new WeakSet<Mirror>();

export function openMirror(source: ParsedSource, session: Session): Promise<Mirror> {
  return session.once(["mirror", source.location], async () => {
    // A repository on this machine needs no network.
    const offline = session.options.offline && !source.id.startsWith("file:");
    const options = { ...session.options, offline };
    const folder = folderFor(source, session, Boolean(options.dryRun && !offline));
    const repository = { folder, source, options };
    const listing = offline ? readIfPresent(join(folder, "advertised")) : await greet(repository);
    if (listing === null) throw notCached(source.location);

    const refs = new Map<string, string>();
    for (const [, id, name] of listing.toString().matchAll(/^([0-9a-f]{40,64})\t([^^\n]+)/gm)) {
      refs.set(name as string, id as string);
    }
    return { ...repository, refs };
  });
}

/** Makes a commit and its trees available, and finds out whether the remote vouches for it. */
export async function fetchCommit(mirror: Mirror, hash: string): Promise<Commit> {
  const recorded = (commit: string): string => join(mirror.folder, "commits", commit);
  if (mirror.options.offline) {
    const known = existsSync(recorded("")) ? readdirSync(recorded("")) : [];
    const [commit, ...others] = known.filter((name) => name.startsWith(hash));
    if (!commit || others.length > 0)
      throw notCached(`Commit ${hash} of ${mirror.source.location}`);
    return { commit, reachable: String(readIfPresent(recorded(commit))) === "reachable" };
  }

  return withRepository(mirror, async () => {
    const isTip = [...mirror.refs].some(([name, id]) => id === hash && OWN_REF.test(name));
    const isHere = deepened.has(mirror) || existsSync(recorded(hash));
    if (isTip && !isHere) await fetchTrees(mirror, 1, [hash]);
    const found = isTip ? { commit: hash, reachable: true } : await searchHistory(mirror, hash);
    writeAtomically(recorded(found.commit), found.reachable ? "reachable" : "unreachable");
    return found;
  });
}

/** The newest `most` commits, up to `commit`, that changed a folder. Offline there are none. */
export async function changesTo(
  mirror: Mirror,
  commit: string,
  folder: string,
  most: number,
): Promise<string[]> {
  if (mirror.options.offline) return [];
  return withHistory(mirror, async () => {
    const paths = folder === "" ? [] : [`:(literal)${folder}`];
    const commits = await localGit(mirror, ["rev-list", `-${most}`, commit, "--", ...paths]);
    return commits.toString().match(/\w+/g) ?? [];
  });
}

/** Runs `work` once every branch and tag is here in full. Offline, it makes do with the cache. */
export function withHistory<T>(mirror: Mirror, work: () => Promise<T>): Promise<T> {
  if (mirror.options.offline) return work();
  return withRepository(mirror, async () => {
    if (!deepened.has(mirror)) await deepen(mirror);
    return work();
  });
}

export function fetchBlobs(mirror: Mirror, ids: readonly string[]): Promise<unknown> {
  if (mirror.options.offline) throw notCached(`Part of ${mirror.source.location}`);
  // Negotiation would tell the server that we hold the commit, and so everything in it.
  const args = ["-c", "fetch.negotiationAlgorithm=noop", ...FETCH, NO_BLOBS, "--stdin", "origin"];
  return withRepository(mirror, () => remoteGit(mirror, args, `${ids.join("\n")}\n`));
}

/** The size of every blob that is in the cache. */
export async function blobSizes(mirror: Mirror): Promise<Map<string, number>> {
  const args = ["cat-file", "--batch-all-objects", "--batch-check", "--unordered", "--buffer"];
  const lines = (await localGit(mirror, args)).toString().matchAll(/^(\w+) blob (\d+)$/gm);
  return new Map(Array.from(lines, ([, id, size]) => [id as string, Number(size)]));
}

function folderFor(source: ParsedSource, session: Session, temporary: boolean): string {
  if (!temporary) return join(session.cacheDir, "git", sha256(source.id).slice(0, 24));
  sweepTemporary();
  const parent = mkdtempSync(join(tmpdir(), TEMPORARY));
  session.onClose(() => rmSync(parent, { recursive: true, force: true, maxRetries: 3 }));
  return join(parent, "git");
}

/** A dry run that is interrupted leaves its copy behind. None lasts a day. */
function sweepTemporary(): void {
  try {
    for (const name of readdirSync(tmpdir()).filter((it) => it.startsWith(TEMPORARY))) {
      const path = join(tmpdir(), name);
      const { uid, mtimeMs } = lstatSync(path);
      const isOurs = uid === (process.getuid?.() ?? uid);
      if (isOurs && Date.now() - mtimeMs > DAY_MS) rmSync(path, { recursive: true, force: true });
    }
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

/** Asks the remote for its refs, and starts the cached repository if there is none. */
function greet(repository: Repository): Promise<Buffer> {
  const advertised = join(repository.folder, "advertised");
  return withRepository(repository, async () => {
    const isNew = !existsSync(advertised);
    const create = async (format: string): Promise<void> => {
      rmSync(repository.folder, { recursive: true, force: true });
      mkdirSync(repository.folder, { recursive: true });
      await localGit(repository, ["init", "--bare", "--template=", `--object-format=${format}`]);
    };
    try {
      if (isNew) await create("sha1");
      const listing = await remoteGit(repository, ["ls-remote", "origin"]);
      if (listing.length === 0) {
        const message = `${repository.source.location} has no commits.`;
        throw unsafe("git-ref-missing", message, "Commit the skill, and push it.");
      }
      if (isNew && listing.indexOf("\t") === 64) await create("sha256");
      writeAtomically(advertised, listing);
      return listing;
    } catch (error) {
      if (isNew) rmSync(repository.folder, { recursive: true, force: true });
      throw error;
    }
  });
}

async function fetchTrees(mirror: Mirror, depth: number, refspecs: string[]): Promise<void> {
  const wanted = ["--prune", "origin", ...refspecs];
  try {
    await remoteGit(mirror, [...FETCH, NO_BLOBS, `--depth=${depth}`, ...wanted]);
  } catch (error) {
    if (!messageOf(error).includes("does not support shallow")) throw error;
    // A static web server can only hand over everything. While git takes it for one that serves
    // objects on need, each fetch starts another without end.
    await localGit(mirror, ["config", "--remove-section", "remote.origin"]);
    await remoteGit(mirror, [...FETCH, ...wanted]);
  }
}

async function deepen(mirror: Mirror): Promise<void> {
  await fetchTrees(mirror, WHOLE_HISTORY, OWN_REFSPECS);
  deepened.add(mirror);
}

/** Hosts serve a fork's commits under its parent's name, so being served proves nothing. */
async function searchHistory(mirror: Mirror, hash: string): Promise<Commit> {
  const search = async (): Promise<string[]> => {
    const history = await localGit(mirror, ["rev-list", "--branches", "--tags"]);
    return history.toString().match(new RegExp(`^${hash}\\w*`, "gm")) ?? [];
  };
  // Only a hit is final: a shallow fetch since then may have cut the history short again.
  const known = deepened.has(mirror) ? await search() : [];
  const [commit, ...others] = known.length > 0 ? known : await deepen(mirror).then(search);
  if (commit && others.length === 0) return { commit, reachable: true };

  const missing = unsafe(
    "git-ref-missing",
    `${mirror.source.location} has no ${commit ? "single " : ""}commit ${hash}.`,
    "Give the full hash of a commit that was pushed, or a branch or tag.",
  );
  if (hash.length < 40) throw missing;
  await fetchTrees(mirror, 1, [hash]).catch((error: unknown) => {
    throw /not our ref|unadvertised|find remote ref/.test(messageOf(error)) ? missing : error;
  });
  if (String(await localGit(mirror, ["cat-file", "-t", hash])).trim() !== "commit") throw missing;
  return { commit: hash, reachable: false };
}

/** With the mutex held, a lock file of git's can only have been left by a killed process. */
function withRepository<T>({ folder }: Repository, work: () => Promise<T>): Promise<T> {
  return withMutex(`${folder}.lock`, () => {
    const names = existsSync(folder) ? readdirSync(folder, { recursive: true }).map(String) : [];
    for (const name of names) {
      if (name.endsWith(".lock")) rmSync(join(folder, name), { force: true });
    }
    return work();
  });
}
