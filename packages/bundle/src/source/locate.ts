import { compareText, DEFAULT_LIMITS, type Limits, SkillberthError } from "@skillberth/schema";
import { below, isWithin } from "../paths.js";
import { describeOmission, omissionReason } from "../selection.js";
import { entryNameAmong } from "../tree.js";
import { resolvePath } from "./links.js";
import type { FileSource, FolderEntry } from "./source.js";

export interface SkillLocation {
  /** The skill's folder within the source, with links followed. */
  folder: string;
  /** SKILL.md as it is spelled there. */
  entry: string;
}

/** A part of a source that could not be searched. */
export interface SkippedPath {
  path: string;
  reason: string;
}

export interface LocateOptions {
  limits?: Limits;
  /** Search only this folder of the source. Links may still reach the rest of it. */
  within?: string;
  /** Also report skills inside skills, as recursive harnesses see them. */
  nested?: boolean;
  /** Every SKILL.md, also among samples, templates and retired skills. */
  everywhere?: boolean;
}

/** Folders of a skill in which another SKILL.md is a sample, not a skill. */
export const SUPPORT_FOLDERS: ReadonlySet<string> = new Set([
  "assets",
  "examples",
  "references",
  "scripts",
  "templates",
]);

const SHELVED_FOLDERS: ReadonlySet<string> = new Set(["_archive", "_templates"]);
/** Skillberth's own records: what looks like a skill there is a draft, a backup or a cache. */
const STATE_FOLDER = ".skillberth";

/** Whether a search passes over a folder of this name. */
export function isShelf(name: string): boolean {
  return name === STATE_FOLDER || SHELVED_FOLDERS.has(name);
}

/**
 * Finds the folders that hold a SKILL.md. One inside a skill is that skill's resource, except
 * where the source itself is a skill and also has `skills/` or `.<agent>/skills/`.
 */
export function locateSkills(
  source: FileSource,
  { limits = DEFAULT_LIMITS, within = "", nested = false, everywhere = false }: LocateOptions = {},
): { locations: SkillLocation[]; skipped: SkippedPath[] } {
  const locations: SkillLocation[] = [];
  const skipped: SkippedPath[] = [];
  const seen = new Set<string>();

  const list = (folder: string): FolderEntry[] => {
    try {
      return source.list(folder).filter(({ name }) => omissionReason(name) === null);
    } catch (error) {
      if (!(error instanceof SkillberthError)) throw error;
      skipped.push({ path: folder, reason: error.message });
      return [];
    }
  };

  /** `top` lasts while each folder so far has held only the next, as archives' wrappers do. */
  const search = (folder: string, depth: number, top: boolean, inSkill: boolean): void => {
    if (seen.has(folder)) return;
    seen.add(folder);
    if (depth > limits.depth) {
      skipped.push({ path: folder, reason: `more than ${limits.depth} folders deep` });
      return;
    }
    const entries = list(folder);
    const entry = entryNameAmong(
      entries.flatMap(({ name, kind }) => (kind === "folder" ? [] : name)),
    );
    if (entry) locations.push({ folder, entry });

    for (const { name, kind } of entries) {
      if (kind !== "folder" && kind !== "link") continue;
      const path = below(folder, name);
      if (entry && (top || !nested) && !everywhere) {
        const shelf = name === "skills" ? path : name.startsWith(".") ? `${path}/skills` : null;
        const found = top && shelf ? resolvePath(source, shelf) : null;
        if (found && "kind" in found && found.kind === "folder") {
          search(found.path, depth + 1, false, false);
        }
        continue;
      }
      if ((entry || inSkill) && SUPPORT_FOLDERS.has(name) && !everywhere) continue;
      if (name === STATE_FOLDER) continue;
      if (SHELVED_FOLDERS.has(name) && !everywhere) {
        skipped.push({ path, reason: "it holds retired skills or templates; name it to use it" });
        continue;
      }

      const found = kind === "link" ? resolvePath(source, path) : { path, kind };
      if ("problem" in found) {
        if (!entry && !inSkill) skipped.push({ path, reason: describeOmission(found.problem) });
      } else if (found.kind === "folder" && !isWithin(found.path, folder)) {
        search(found.path, depth + 1, top && entries.length === 1, inSkill || entry !== undefined);
      }
    }
  };

  const start = resolvePath(source, within);
  if ("kind" in start && start.kind === "folder") search(start.path, 0, true, false);
  return { locations: locations.sort((a, b) => compareText(a.folder, b.folder)), skipped };
}
