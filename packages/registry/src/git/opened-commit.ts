import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import { type FileSource, type ListedFile, lfsPointerIn, listedSource } from "@skillberth/bundle";
import {
  closestMatch,
  expected,
  formatBytes,
  type SkillberthError,
  unsafe,
} from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import type { Session } from "../session.js";
import { fetchLargeFile } from "./lfs.js";
import {
  blobSizes,
  type Commit,
  fetchBlobs,
  fetchCommit,
  type Mirror,
  openMirror,
} from "./mirror.js";
import { openObjects } from "./objects.js";
import { localGit } from "./run.js";

/** One commit as a source of files. Its structure is known at once; contents come on need. */
export interface OpenedCommit extends Commit {
  /** A file's size is 0 until it is fetched, and it can be read only inside `withContents`. */
  files: FileSource;
  submodules: string[];
  /** Paths that are not UTF-8, as they appear in `files`. */
  misencoded: string[];
  /** Why a file is still a Git LFS pointer, where the real one could not be had. */
  unfetched(path: string): SkillberthError | undefined;
  /** Those of the files that are not in the cache yet. */
  missing(paths: readonly string[]): string[];
  fetch(paths: readonly string[]): Promise<void>;
  withContents<T>(paths: readonly string[], use: () => T): Promise<T>;
}

interface TreeEntry {
  path: string;
  mode: string;
  id: string;
  misencoded: boolean;
}

const LINK = "120000";
const SUBMODULE = "160000";
const LFS_SETTINGS = ".lfsconfig";

/** The commit that a source's ref means, with the ref and folder that its spelling came to. */
export async function openCommit(
  source: ParsedSource,
  session: Session,
): Promise<{ opened: OpenedCommit; ref: string | undefined; subpath: string }> {
  const mirror = await openMirror(source, session);
  const { hash, ref, subpath } = chooseRef(mirror, source);
  const opened = await session.once(["commit", source.location, hash], async () =>
    readSnapshot(mirror, await fetchCommit(mirror, hash), session),
  );
  return { opened, ref, subpath };
}

/** Refs are matched here and only hashes go to git, so no ref can be read as an option. */
export function chooseRef(
  { refs }: Mirror,
  { ref, subpath, refMayContinue, location }: ParsedSource,
): { hash: string; ref: string | undefined; subpath: string } {
  // A branch named like a hash must not stand in for the commit.
  if (ref && /^([0-9a-f]{40}|[0-9a-f]{64})$/i.test(ref)) {
    return { hash: ref.toLowerCase(), ref, subpath };
  }
  const folders = refMayContinue ? subpath.split("/") : [];
  for (let taken = 0; taken <= folders.length; taken++) {
    const name = [ref ?? "HEAD", ...folders.slice(0, taken)].join("/");
    const spellings = [name, `refs/${name}`, `refs/tags/${name}`, `refs/heads/${name}`];
    const hash = spellings.map((spelling) => refs.get(spelling)).find(Boolean);
    const rest = taken === 0 ? subpath : folders.slice(taken).join("/");
    if (hash) return { hash, ref: ref && name, subpath: rest };
  }
  if (ref && /^[0-9a-f]{7,}$/i.test(ref)) return { hash: ref.toLowerCase(), ref, subpath };

  const names = [...refs.keys()].flatMap(
    (name) => /^refs\/(?:heads|tags)\/(.*)/.exec(name)?.[1] ?? [],
  );
  const near = (ref && closestMatch(ref, names)) ?? names[0];
  throw unsafe(
    "git-ref-missing",
    `${location} has no ${ref ? `branch or tag "${ref}"` : "default branch"}.`,
    `Name a branch, tag or commit after a #${near ? `, such as #${near}` : ""}.`,
  );
}

async function readSnapshot(
  mirror: Mirror,
  commit: Commit,
  session: Session,
): Promise<OpenedCommit> {
  const entries = parseTree(await localGit(mirror, ["ls-tree", "-r", "-z", commit.commit]));
  const blobs = new Map(
    entries.flatMap(({ path, mode, id }) => (mode === SUBMODULE ? [] : [[path, id]])),
  );
  const idsOf = (paths: readonly string[]): string[] =>
    paths.flatMap((path) => blobs.get(path) ?? []);
  const pathsWhere = (test: (entry: TreeEntry) => boolean): string[] =>
    entries.filter(test).map(({ path }) => path);
  const objects = openObjects(mirror);
  session.onClose(objects.close);
  let sizes = await blobSizes(mirror);

  const missing: OpenedCommit["missing"] = (paths) =>
    paths.filter((path) => blobs.has(path) && !sizes.has(blobs.get(path) as string));
  // One at a time, each for all that was asked for while the one before was under way.
  const asked = new Set<string>();
  let fetching: Promise<unknown> = Promise.resolve();
  const fetch: OpenedCommit["fetch"] = async (paths) => {
    if (missing(paths).length === 0) return;
    for (const path of paths) asked.add(path);
    const done = fetching.then(async () => {
      if (missing(paths).length === 0) return;
      const wanted = new Set(idsOf(missing([...paths, ...asked])));
      asked.clear();
      await fetchBlobs(mirror, [...wanted]);
      sizes = await blobSizes(mirror);
    });
    fetching = done.catch(() => {});
    return done;
  };
  const read = async (paths: readonly string[]): Promise<Map<string, Buffer>> => {
    await fetch(paths);
    const ids = [...new Set(idsOf(paths))];
    const { archiveBytes } = mirror.options.config.limits;
    if (ids.reduce((total, id) => total + (sizes.get(id) ?? 0), 0) > archiveBytes) {
      const message = `${mirror.source.location} is over the limit of ${formatBytes(archiveBytes)}.`;
      throw unsafe("limit-exceeded", message, "Raise limits.archiveBytes in config.json.");
    }
    return objects.read(ids);
  };

  const largeSizes = new Map<string, number>();
  const failures = new Map<string, SkillberthError>();
  /** Puts each large file in its pointer's place. One that fails stops only the skills that hold it. */
  const readWhole = async (paths: readonly string[]): Promise<Map<string, Buffer>> => {
    const found = await read(paths);
    let room = mirror.options.config.limits.skillBytes;
    for (const [id, bytes] of found) {
      const pointer = lfsPointerIn(bytes);
      if (!pointer) continue;
      largeSizes.set(id, pointer.size);
      room -= pointer.size;
      // Its size alone now makes reading the skill fail, with the limit's name.
      if (room < 0) continue;
      try {
        await fetch([LFS_SETTINGS]);
        found.set(id, await fetchLargeFile(mirror, pointer, blobs.get(LFS_SETTINGS)));
      } catch (error) {
        failures.set(id, expected(error));
        break;
      }
    }
    return found;
  };

  const links = await read(pathsWhere(({ mode }) => mode === LINK));
  let contents = new Map<string, Buffer>();
  const listing = entries.map(
    ({ path, mode, id }): ListedFile => ({
      path,
      kind: mode === SUBMODULE ? "special" : mode === LINK ? "link" : "file",
      executable: mode === "100755",
      get size() {
        return largeSizes.get(id) ?? sizes.get(id) ?? 0;
      },
      read() {
        const bytes = contents.get(id) ?? links.get(id);
        if (!bytes) throw new Error(`${path} was read before it was fetched`);
        return bytes;
      },
    }),
  );

  const { location } = mirror.source;
  return {
    ...commit,
    files: listedSource({ label: location, name: posix.basename(location, ".git") }, listing),
    submodules: pathsWhere(({ mode }) => mode === SUBMODULE),
    misencoded: pathsWhere(({ misencoded }) => misencoded),
    unfetched: (path) => failures.get(blobs.get(path) ?? ""),
    missing,
    fetch,
    async withContents(paths, use) {
      contents = await readWhole(paths);
      try {
        return use();
      } finally {
        contents = new Map();
      }
    },
  };
}

function parseTree(listing: Buffer): TreeEntry[] {
  const records = listing.toString("latin1").matchAll(/(\d+) \w+ (\w+)\t([^\0]*)\0/g);
  return Array.from(records, ([, mode = "", id = "", name = ""]) => {
    const bytes = Buffer.from(name, "latin1");
    return { path: bytes.toString(), mode, id, misencoded: !isUtf8(bytes) };
  });
}
