// The slow half of looking a name up, which reads headers.
import { type Dirent, existsSync, readdirSync, statSync } from "node:fs";
import { sep } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { type Harness, skillsCalled } from "@skillberth/discover";
import { systemCode } from "@skillberth/schema";
import { areSettled, type Stamped, stampOf } from "@skillberth/standing";
import { contains, realPath } from "@skillberth/workspace";
import type { Known, Question } from "./by-name.js";

const MOST_NAMES = 200;

/** The skills of that name, and what may be remembered: null while a file is being written. */
export function search(
  { harness, workspace, name, roots, deciding }: Question,
  current: Known | null,
): { skills: Known["names"][number][1]; known: Known | null } {
  const everything = (): string[] => roots.flatMap(({ path }) => pathsSearched(harness, path, 0));
  const stamped = current ?? stampSettled(() => deciding ?? everything());
  const { skills } = skillsCalled(harness, workspace, name);
  const names = (current?.names ?? []).slice(-MOST_NAMES);
  return { skills, known: stamped && { ...stamped, names: [...names, [name, skills]] } };
}

function stampSettled(list: () => string[]): Stamped | null {
  const readAt = Date.now();
  try {
    const paths = list();
    const stamp = stampOf("", paths);
    return areSettled(paths, readAt) ? { paths, stamp } : null;
  } catch (error) {
    // A link that leads nowhere today may lead to a skill tomorrow.
    if (systemCode(error)) return null;
    throw error;
  }
}

/** Each SKILL.md, present or not, and each folder in which a further one could appear. */
function pathsSearched(harness: Harness, folder: string, depth: number): string[] {
  const entry = folder + sep + ENTRY_FILE;
  const isSkill = depth > 0 && existsSync(entry);
  if (depth === harness.depth || (isSkill && !harness.enters?.skills)) return [entry];

  const isFolder = (child: Dirent): boolean =>
    child.isSymbolicLink() ? leadsDown(folder, child.name) : child.isDirectory();
  const below = readdirSync(folder, { withFileTypes: true })
    .filter(isFolder)
    .flatMap(({ name }) => pathsSearched(harness, folder + sep + name, depth + 1));
  return [folder, ...(isSkill || depth === 0 ? [entry] : []), ...below];
}

/** A link back up would have no end. */
function leadsDown(folder: string, link: string): boolean {
  const path = folder + sep + link;
  return statSync(path).isDirectory() && !contains(realPath(path), realPath(folder));
}
