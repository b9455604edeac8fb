// Finds entry files by listing folders and calling stat; no file is opened here.
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { sep } from "node:path";
import { entryNameAmong, omissionReason, SUPPORT_FOLDERS } from "@skillberth/bundle";
import { compareText, DEFAULT_LIMITS, isMissing, messageOf } from "@skillberth/schema";
import { ARCHIVE_FOLDER, TEMPLATES_FOLDER } from "@skillberth/workspace";

/** A place where a skill lies. Nothing in it has been read. */
export interface Place {
  /** The skill's folder, or its one file. */
  path: string;
  /** Its SKILL.md as it is spelled on disk, or the one file. */
  entry: string;
  flat: boolean;
  /** The folders from the root down to the skill, then its own name without `.md`. */
  trail: string[];
  /** Which part of it is a symbolic link. */
  link: "folder" | "entry" | null;
  /** Changes whenever the entry file may have. Null when it cannot be looked at. */
  stamp: string | null;
  /** When the entry file last changed, in milliseconds. */
  changed: number;
}

/** A path that could not be searched. */
export interface Skipped {
  path: string;
  reason: string;
}

export interface WalkOptions {
  /** Whether `<name>.md` files are skills, as they are in a library of our own. */
  flat?: boolean;
  /** Whether the root may itself be a skill. */
  self?: boolean;
}

const PRUNED: ReadonlySet<string> = new Set([
  ...[".venv", ".tox", ".nox", "site-packages", "bower_components", "__pypackages__"],
  ...[".cache", ".hub", ".archive", ".trash", ARCHIVE_FOLDER],
  // Codex's bundled skills are a root of their own.
  ".system",
]);

/** Names such as README.md and CHANGELOG.md speak of a folder; they are not skills in it. */
const FOLDER_NOTES =
  /^(?:[._].*|(?:readme|changelog|license|contributing|agents|claude|index)(?:[._].*)?\.md)$/i;

/** The skills below a root, strongest first: flat files, then shallow before deep. */
export function walkRoot(
  root: string,
  { flat = false, self = false }: WalkOptions = {},
): { places: Place[]; skipped: Skipped[] } {
  const places: Place[] = [];
  const skipped: Skipped[] = [];
  const followed = new Set<string>();

  const add = (path: string, entry: string, trail: string[], link: Place["link"]): void => {
    const stats = look(entry);
    const [stamp, changed] = stats instanceof Error ? [null, 0] : [stampOf(stats), stats.ctimeMs];
    places.push({ path, entry, flat: path === entry, trail, link, stamp, changed });
  };

  /** The real path of a link to a folder that is worth entering. */
  const follow = (path: string, from: string, inSkill: boolean): string | null => {
    const stats = look(path);
    if (stats instanceof Error) {
      const reason = isMissing(stats) ? "a link to nothing" : causeOf(stats);
      if (!inSkill) skipped.push({ path, reason });
      return null;
    }
    // A link inside a skill brings in its resources, not further skills.
    if (inSkill || !stats.isDirectory()) return null;
    const real = realOrSame(path);
    const loops = `${from}${sep}`.startsWith(real.endsWith(sep) ? real : real + sep);
    if (loops || followed.has(real)) {
      const reason = loops ? "a link that loops" : "a second link to a folder already searched";
      skipped.push({ path, reason });
      return null;
    }
    followed.add(real);
    return real;
  };

  const search = (folder: string, real: string, trail: string[], at: Descent): void => {
    const entries = list(folder);
    if (entries instanceof Error) {
      if (!isMissing(entries)) skipped.push({ path: folder, reason: causeOf(entries) });
      return;
    }
    const files = entries.filter((entry) => !entry.isDirectory());
    const names = files.map(({ name }) => name);
    if (names.includes("pyvenv.cfg")) return;

    const entryName = entryNameAmong(names);
    const isSkill = entryName !== undefined && (trail.length > 0 || self);
    if (isSkill) {
      const entryLinked = files[names.indexOf(entryName)]?.isSymbolicLink();
      const link = entryLinked ? "entry" : at.linked ? "folder" : null;
      add(folder, folder + sep + entryName, trail, link);
    } else if (entryName !== undefined) {
      const reason = "it lies directly in the skills folder, and needs a folder of its own";
      skipped.push({ path: folder + sep + entryName, reason });
    }

    const inSkill = at.inSkill || isSkill;
    for (const entry of entries) {
      const { name } = entry;
      const linked = entry.isSymbolicLink();
      const path = folder + sep + name;
      if (!entry.isDirectory() && name.endsWith(".md")) {
        if (!flat || inSkill || name === entryName || isFolderNote(name)) continue;
        add(path, path, [...trail, name.slice(0, -3)], linked ? "entry" : null);
      } else if ((linked || entry.isDirectory()) && !isPruned(name, inSkill)) {
        if (flat && trail.length === 0 && name === TEMPLATES_FOLDER) continue;
        const target = linked ? follow(path, real, inSkill) : real + sep + name;
        if (target === null) continue;
        if (trail.length < DEFAULT_LIMITS.depth) {
          search(path, target, [...trail, name], { inSkill, linked });
        } else {
          skipped.push({ path, reason: `more than ${DEFAULT_LIMITS.depth} folders deep` });
        }
      }
    }
  };

  const stats = look(root);
  if (!(stats instanceof Error)) {
    search(root, realOrSame(root), [], { inSkill: false, linked: false });
  } else if (!isMissing(stats)) {
    skipped.push({ path: root, reason: causeOf(stats) });
  }
  places.sort(
    (a, b) =>
      Number(b.flat) - Number(a.flat) ||
      a.trail.length - b.trail.length ||
      compareText(a.path, b.path),
  );
  return { places, skipped };
}

interface Descent {
  inSkill: boolean;
  /** Whether the last step was through a link. */
  linked: boolean;
}

/** A system error without its code and path, such as "permission denied". */
export function causeOf(error: unknown): string {
  return messageOf(error)
    .replace(/^E[A-Z]+: /, "")
    .replace(/, \w+ '.*$/s, "");
}

export function isFolderNote(name: string): boolean {
  return FOLDER_NOTES.test(name);
}

/** The path with links resolved, or as it is when that cannot be done. */
export function realOrSame(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

function isPruned(name: string, inSkill: boolean): boolean {
  if (inSkill && SUPPORT_FOLDERS.has(name)) return true;
  // Skillberth stages its writes under this prefix.
  return PRUNED.has(name) || omissionReason(name) !== null || name.startsWith(".skillberth");
}

/** The change time is in it because, unlike the modification time, no tool can set it back. */
function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

export function look(path: string): Stats | Error {
  try {
    return statSync(path);
  } catch (error) {
    return error as Error;
  }
}

export function list(folder: string): Dirent[] | Error {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return error as Error;
  }
}
