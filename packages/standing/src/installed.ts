import { createFile, digestOf, type SkillTree } from "@skillberth/bundle";
import { isBinary } from "@skillberth/schema";
import { loadConfig, type Scope, type Workspace } from "@skillberth/workspace";
import { type LockEntry, readLock } from "./lock.js";
import { readOccupant } from "./occupant.js";
import { getTree } from "./store.js";
import { Targets } from "./targets.js";

export interface InstalledCopy {
  /** The skill's folder in an agent's folder. In link mode, the link. */
  path: string;
  /** `unreadable` is something that is not the skill's folder at all, or is over a limit. */
  state: "intact" | "edited" | "missing" | "unreadable";
  /** What is there now. */
  tree: SkillTree | null;
}

export interface InstalledSkill {
  /** The folder's name, which is its key in the lock. */
  name: string;
  entry: LockEntry;
  /** Where agents find it. None while it is disabled. */
  paths: string[];
  /** Reads each of `paths` and compares it with the lock. */
  inspect(): InstalledCopy[];
}

/** The skills that a scope's lock manages. No skill is read until `inspect` is called. */
export function listInstalled(workspace: Workspace, scope: Scope): InstalledSkill[] {
  const targets = new Targets(workspace, scope);
  const { limits } = loadConfig(workspace, scope);

  return [...readLock(scope)].map(([name, entry]) => {
    const paths = targets.pathsOf(name, entry);
    const inspect = (): InstalledCopy[] =>
      paths.map((path) => {
        let found = readOccupant(path, limits);
        if (found.kind === "link") found = readOccupant(found.target, limits);
        if (found.kind !== "folder") {
          return { path, state: found.kind === "nothing" ? "missing" : "unreadable", tree: null };
        }
        const intact = isUnedited(found.tree, entry.digest, () => getTree(workspace, entry.digest));
        return { path, state: intact ? "intact" : "edited", tree: found.tree };
      });
    return { name, entry, paths, inspect };
  });
}

/**
 * Whether a folder still holds the bytes of `digest`, but for line endings, which git changes on
 * checkout. The baseline is asked for only when the digest alone cannot tell.
 */
export function isUnedited(
  tree: SkillTree,
  digest: string,
  baseline: () => SkillTree | null,
): boolean {
  if (tree.digest === digest) return true;
  const normal = digestWithLineFeeds(tree);
  if (normal === digest) return true;
  const original = baseline();
  return original !== null && normal === digestWithLineFeeds(original);
}

function digestWithLineFeeds({ files }: SkillTree): string {
  return digestOf(
    files.map((file) => {
      if (isBinary(file.bytes) || !file.bytes.includes("\r\n")) return file;
      const text = file.bytes.toString("latin1").replaceAll("\r\n", "\n");
      return createFile(file.path, Buffer.from(text, "latin1"));
    }),
  );
}
