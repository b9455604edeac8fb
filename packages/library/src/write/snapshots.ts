// The last known files of each own skill, from which a deleted one is brought back. A snapshot is
// a folder with a record and a tree of the store, and is swapped as a whole.
import { mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { entryFileOf, readFolder, type SkillTree, sha256 } from "@skillberth/bundle";
import type { DiscoveredSkill, OwnSkill } from "@skillberth/discover";
import {
  type DocumentFormat,
  formatDocument,
  type Limits,
  messageOf,
  SkillberthError,
  unsafe,
} from "@skillberth/schema";
import { holdTree, readFound, readStored, withoutLinkedOut } from "@skillberth/standing";
import {
  checkoutOf,
  isPresent,
  keptFolder,
  loadConfig,
  namesIn,
  type Previewable,
  portableRelative,
  readDocument,
  type Scope,
  scopesOf,
  type Transaction,
  transactAt,
  type Workspace,
} from "@skillberth/workspace";
import { ownKeyOf } from "../checkout.js";
import type { Shelf } from "../shelf.js";

interface Stored {
  formatVersion: 1 | 2;
  name: string;
  /** The skill's entry file: absolute in version 1, and since then relative to `skills/`. */
  entry: string;
  digest: string;
  takenAt: string;
}

/** Its `entry` is where that file would lie now. */
export interface Snapshot extends Stored {
  scope: Scope;
  folder: string;
}

type Subject = Pick<DiscoveredSkill, "name" | "dir" | "entry" | "flat" | "scope">;

/** A folder of a library's snapshots. */
interface Rack {
  folder: string;
  /** For version 1, which filed them by absolute path: where `skills/` lay then. */
  skillsDir?: string;
}

const FORMAT: DocumentFormat<Stored> = { name: "snapshot", version: 2 };
const RECORD = "snapshot.json";

/**
 * Returns how many had changed. A skill that cannot be copied is reported and costs no other.
 * It writes nothing in the project, so a command that only reads may call it.
 */
export async function takeSnapshots(shelf: Shelf, skills: readonly Subject[]): Promise<number> {
  const { workspace } = shelf;
  let taken = 0;
  for (const scope of scopesOf(workspace)) {
    const its = skills.filter((skill) => skill.scope === scope.kind);
    if (its.length === 0 || ownKeyOf(workspace, scope) === null) continue;
    try {
      taken += await changeSnapshots(shelf, scope, (transaction) =>
        stageSnapshots(shelf, scope, its, transaction),
      );
    } catch (error) {
      shelf.warn(`No snapshot was taken in ${scope.skillsDir}: ${messageOf(error)}`);
    }
  }
  return taken;
}

export function subjectOf(skill: Pick<OwnSkill, "name" | "entry" | "flat" | "scope">): Subject {
  return { ...skill, dir: dirname(skill.entry), scope: skill.scope.kind };
}

export function listSnapshots({ workspace, warn }: Shelf, scope: Scope): Snapshot[] {
  return racksOf(workspace, scope).flatMap((rack) =>
    namesIn(rack.folder).flatMap((name) => {
      const folder = join(rack.folder, name);
      const stored = readRecord(folder, warn);
      if (!stored) return [];
      const within = rack.skillsDir ? relative(rack.skillsDir, stored.entry) : stored.entry;
      return { ...stored, entry: resolve(scope.skillsDir, within), scope, folder };
    }),
  );
}

/** Its files, checked against its digest. */
export function readSnapshot(workspace: Workspace, snapshot: Snapshot): SkillTree {
  const { formatVersion, name, folder, digest } = snapshot;
  const tree =
    formatVersion === 1
      ? readLooseFiles(snapshot, loadConfig(workspace).limits)
      : readStored(folder, digest)?.tree;
  if (tree?.digest === digest) return tree;
  throw unsafe(
    "snapshot-corrupt",
    `The snapshot of ${name} no longer has the digest that it was taken with.`,
    `Copy what you can use from ${folder} by hand.`,
  );
}

export function dropSnapshots(
  shelf: Shelf,
  scope: Scope,
  entries: readonly string[],
): Promise<void> {
  return changeSnapshots(shelf, scope, (transaction) => {
    const racks = racksOf(shelf.workspace, scope);
    const folders = entries.flatMap((entry) => racks.map((rack) => folderIn(rack, scope, entry)));
    for (const folder of folders.filter(isPresent)) transaction?.takeAway(folder);
  });
}

async function changeSnapshots<T>(
  { workspace, dryRun }: Shelf,
  scope: Scope,
  stage: Previewable<T>,
): Promise<T> {
  if (dryRun) return stage(null);
  return transactAt(workspace, keptFolder(workspace, scope, "snapshots"), stage);
}

function stageSnapshots(
  { workspace, warn }: Shelf,
  scope: Scope,
  skills: readonly Subject[],
  transaction: Transaction | null,
): number {
  const { limits } = loadConfig(workspace);
  const [present, ...earlier] = racksOf(workspace, scope);

  const stageOne = (skill: Subject): boolean => {
    const tree = withoutLinkedOut(
      skill.dir,
      readFound(skill.flat ? skill.entry : skill.dir, limits),
    );
    // An editor that died while saving leaves an empty file, which must not replace the last good one.
    if (entryFileOf(tree)?.bytes.length === 0) return false;
    const folder = folderIn(present, scope, skill.entry);
    const previous = readDocument(FORMAT, join(folder, RECORD));
    if (previous?.digest === tree.digest && readStored(folder, tree.digest)) return false;
    if (!transaction) return true;

    const staged = transaction.scratchNear(present.folder);
    const record: Stored = {
      formatVersion: 2,
      name: skill.name,
      entry: portableRelative(scope.skillsDir, skill.entry),
      digest: tree.digest,
      takenAt: workspace.now().toISOString(),
    };
    // Private, because a skill's folder may hold an .env file.
    mkdirSync(staged, { mode: 0o700 });
    holdTree(workspace, tree, staged);
    writeFileSync(join(staged, RECORD), formatDocument(record));
    const replaced = [folder, ...earlier.map((rack) => folderIn(rack, scope, skill.entry))];
    for (const old of replaced.filter(isPresent)) transaction.takeAway(old);
    transaction.move(staged, folder);
    return true;
  };

  return skills.filter((skill) => {
    try {
      return stageOne(skill);
    } catch (error) {
      warn(`No snapshot of ${skill.name} was taken: ${messageOf(error)}`);
      return false;
    }
  }).length;
}

/** The checkout's own, then those of version 1 from wherever the library has lain. */
function racksOf(workspace: Workspace, scope: Scope): [Rack, ...Rack[]] {
  const present = keptFolder(workspace, scope, "snapshots");
  const { rebaseShared } = checkoutOf(workspace, scope);
  const byPath = namesIn(dirname(present)).filter((name) => /^[0-9a-f]{16}$/.test(name));
  const earlier = byPath.flatMap((name) => {
    const folder = join(dirname(present), name);
    const skillsDir = name === hashOf(scope.skillsDir) ? scope.skillsDir : libraryOfRack(folder);
    return skillsDir && rebaseShared(skillsDir) === scope.skillsDir ? { folder, skillsDir } : [];
  });
  return [{ folder: present }, ...earlier];
}

/** Version 1 names a rack by the hash of its library, which lies above each entry file in it. */
function libraryOfRack(folder: string): string | null {
  for (const name of namesIn(folder)) {
    const entry = readRecord(join(folder, name), () => {})?.entry ?? "";
    for (let above = entry; above !== dirname(above); above = dirname(above)) {
      if (hashOf(above) === basename(folder)) return above;
    }
  }
  return null;
}

function folderIn({ folder, skillsDir }: Rack, scope: Scope, entry: string): string {
  const within = portableRelative(scope.skillsDir, entry);
  return join(folder, hashOf(skillsDir ? join(skillsDir, within) : within));
}

function readRecord(folder: string, warn: Shelf["warn"]): Stored | null {
  try {
    return readDocument(FORMAT, join(folder, RECORD));
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    warn(error.message);
    return null;
  }
}

/** Version 1 kept the files in a folder that is named for the start of their digest. */
function readLooseFiles({ folder, digest }: Snapshot, limits: Limits): SkillTree | null {
  const files = join(folder, digest.replace("sha256:", "").slice(0, 16));
  return isPresent(files) ? readFolder(files, { limits }) : null;
}

function hashOf(path: string): string {
  return sha256(path).slice(0, 16);
}
