import { statSync } from "node:fs";
import { basename, dirname, join, parse, posix } from "node:path";
import {
  type FileSource,
  folderSource,
  locateSkills,
  openPath,
  type SkillLocation,
  type SkippedPath,
} from "@skillberth/bundle";
import { compareText, isMarkdown, type Limits, usage } from "@skillberth/schema";
import { portableRelative, realPath, TYPE_FOLDERS } from "@skillberth/workspace";

/** A skill below a path that an author named. */
export interface SkillAtPath {
  /** Its folder or, for a one-file skill, its file. Within an archive this continues the archive's path. */
  path: string;
  /** The entry file on disk; null within an archive. */
  file: string | null;
  /** What its name has to equal; null where it has no folder of its own. */
  folderName: string | null;
  source: FileSource;
  location: SkillLocation;
}

export interface SkillsAtPath {
  skills: SkillAtPath[];
  skipped: SkippedPath[];
}

/** What SKILL.md becomes where an editor adds its own ending, or as a folder. */
const NEAR_ENTRY = /^skill\.(md|md\.txt|md\.md|markdown|txt)$/i;

/** The skills that a path stands for: a skill, its SKILL.md, a one-file skill, a tree or an archive. */
export async function skillsAtPath(path: string, limits: Limits): Promise<SkillsAtPath> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const hint = "Name a skill's folder, or a folder that holds skills.";
    throw usage("path-missing", `${path} does not exist.`, hint);
  }
  if (stats.isDirectory()) return inFolder(realPath(path), limits);
  if (!isMarkdown(path)) return inArchive(path, limits);
  const { source, within } = onDisk(realPath(dirname(path)));
  return { skills: [located(source, { folder: within, entry: basename(path) })], skipped: [] };
}

function inFolder(folder: string, limits: Limits): SkillsAtPath {
  const { source, within } = onDisk(folder);
  const workflows: SkillLocation[] = [];
  const misnamed = new Map<string, SkippedPath>();
  const watching: FileSource = {
    ...source,
    list(listed) {
      const name = posix.basename(listed);
      const entries = source.list(listed);
      for (const { name: entry } of name === TYPE_FOLDERS.workflow ? entries : []) {
        if (isMarkdown(entry) && !/^(readme|skill)\./i.test(entry))
          workflows.push({ folder: listed, entry });
      }
      const isEntry = ({ name, kind }: (typeof entries)[number]): boolean =>
        name.toLowerCase() === "skill.md" && kind !== "folder";
      const near = entries.find(({ name }) => NEAR_ENTRY.test(name));
      if (near && !entries.some(isEntry)) {
        const path = posix.join(listed, near.name);
        misnamed.set(path, { path, reason: "agents read only a file called SKILL.md" });
      }
      return entries;
    },
  };

  const { locations, skipped } = locateSkills(watching, { limits, within, nested: true });
  return {
    skills: [...locations, ...workflows]
      .map((location) => located(source, location))
      .sort((left, right) => compareText(left.path, right.path)),
    skipped: [...skipped, ...misnamed.values()].map(({ path, reason }) => ({
      path: join(source.label, path),
      reason,
    })),
  };
}

async function inArchive(archive: string, limits: Limits): Promise<SkillsAtPath> {
  const source = await openPath(archive, { limits });
  const { locations, skipped } = locateSkills(source, { limits });
  const skills = locations.map((location) => {
    const name = posix.basename(location.folder);
    // A bundle keeps every skill in a folder called `skill`.
    const folderName = name === "" || name === "skill" ? null : name;
    return { path: join(archive, location.folder), file: null, folderName, source, location };
  });
  return { skills, skipped };
}

/** Rooted at the top of the disk: an author's links may lead anywhere, and are only looked at. */
function onDisk(folder: string): { source: FileSource; within: string } {
  const { root } = parse(folder);
  const disk = folderSource(root);
  // Each path is followed name by name from the top, so the same folders come up again and again.
  const folders = new Set<string>();
  const kindOf: FileSource["kindOf"] = (path) => {
    const kind = folders.has(path) ? "folder" : disk.kindOf(path);
    if (kind === "folder") folders.add(path);
    return kind;
  };
  return { source: { ...disk, kindOf }, within: portableRelative(root, folder) };
}

function located(source: FileSource, location: SkillLocation): SkillAtPath {
  const folder = join(source.label, location.folder);
  const file = join(folder, location.entry);
  const oneFile = location.entry.toLowerCase() !== "skill.md";
  const folderName = oneFile ? parse(file).name : basename(folder);
  return { path: oneFile ? file : folder, file, folderName, source, location };
}
