import { basename } from "node:path";
import {
  createFile,
  createTree,
  ENTRY_FILE,
  entryFileOf,
  readFolder,
  type SkillTree,
} from "@skillberth/bundle";
import { type DiscoveredSkill, readRegularFile } from "@skillberth/discover";
import { formatBytes, type Limits, messageOf, SkillberthError } from "@skillberth/schema";

/** Reads all of a skill. A flat file becomes the SKILL.md of a tree of its own. */
export function treeOf(
  { dir, entry, flat }: Pick<DiscoveredSkill, "dir" | "entry" | "flat">,
  limits: Limits,
): SkillTree {
  const tree = flat ? createTree([]) : readFolder(dir, { limits, outsideLinks: "omit" });
  if (entryFileOf(tree)) return tree;
  // Agents follow a SKILL.md that is a link out of its folder, so that is what has to be judged.
  const name = flat ? ENTRY_FILE : basename(entry);
  const file = createFile(name, readWhole(entry, limits));
  return createTree(
    [...tree.files, file],
    tree.omitted.filter(({ path }) => path !== name),
  );
}

function readWhole(path: string, { entryBytes }: Limits): Buffer {
  try {
    const bytes = readRegularFile(path, entryBytes + 1);
    if (bytes.length > entryBytes)
      throw new Error(`it is over the limit of ${formatBytes(entryBytes)}`);
    return bytes;
  } catch (error) {
    throw new SkillberthError({
      kind: "unsafe",
      code: "skill-unreadable",
      message: `${path} cannot be read: ${messageOf(error)}.`,
      hint: "Check the file, or raise limits.entryBytes in config.json.",
      cause: error,
    });
  }
}
