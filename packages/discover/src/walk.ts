// Finds entry files by listing folders and calling stat; no file is opened here.
import { type Dirent, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { sep } from "node:path";
import { entryNameAmong, omissionReason, SUPPORT_FOLDERS } from "@skillberth/bundle";
import {
  compareText,
  DEFAULT_LIMITS,
  isMissing,
  messageOf,
  type SkillType,
} from "@skillberth/schema";
import { ARCHIVE_FOLDER, STATE_FOLDER, TEMPLATES_FOLDER } from "@skillberth/workspace";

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
  /** Whether it lies below another skill's SKILL.md. */
  inSkill?: boolean;
  /** Whether it lies in an archive, a dependency, a cache or another skill's support folder. */
  inClutter?: boolean;
  /** The type that the configuration gives to skills there. */
  type?: SkillType;
  /** Whether the configuration says that plain Markdown there is a skill. */
  mayLackHeader?: boolean;
}

/** Where a folder lies below its root. */
export type Position = Required<Pick<Place, "path" | "trail" | "inSkill" | "inClutter">>;

/** A path that could not be searched. */
export interface Skipped {
  path: string;
  reason: string;
}

/** Each leads to nothing, or to what was searched by another way. */
const IDLE_LINKS = {
  broken: "a link to nothing",
  loop: "a link that loops",
  second: "a second link to a folder already searched",
};

export function mayHideSkills({ reason }: Skipped): boolean {
  return !Object.values(IDLE_LINKS).includes(reason);
}

export interface WalkOptions {
  /** Whether `<name>.md` files are skills, as they are in a library of our own. */
  flat?: boolean;
  /** Whether the root may itself be a skill. */
  self?: boolean;
  /** Asked of each folder of clutter. Without it none is entered. */
  entersClutter?: ((folder: Position) => boolean) | undefined;
  /** Asked of each folder, and of each `.md` file that could be a skill. Without it all count. */
  admits?: ((path: string, isFile: boolean) => boolean) | undefined;
  /** What the configuration says of a place. */
  annotate?(path: string): Pick<Place, "type" | "mayLackHeader">;
}

const CLUTTER: ReadonlySet<string> = new Set([
  ...[".venv", ".tox", ".nox", "site-packages", "bower_components", "__pypackages__"],
  ...[".cache", ".hub", ".archive", ".trash", ARCHIVE_FOLDER, STATE_FOLDER],
  // Codex's bundled skills are a root of their own.
  ".system",
]);

/** Names such as README.md and CHANGELOG.md speak of a folder; they are not skills in it. */
const FOLDER_NOTES =
  /^(?:[._].*|(?:readme|changelog|license|contributing|agents|claude|index)(?:[._].*)?\.md)$/i;

/** A link can lead to a whole disk, so the search of clutter ends somewhere, and says so. */
const MAX_CLUTTER_FOLDERS = 100_000;

/** A killed command of the first release may have left a folder with this prefix. */
const STAGING_PREFIX = ".skillberth-";

/** The skills below a root, strongest first: flat files, then shallow before deep. */
export function walkRoot(
  root: string,
  options: WalkOptions = {},
): { places: Place[]; skipped: Skipped[] } {
  const walk = new Walk(options);
  walk.run(root);
  const places = walk.places.sort(
    (a, b) =>
      Number(a.inClutter) - Number(b.inClutter) ||
      Number(b.flat) - Number(a.flat) ||
      a.trail.length - b.trail.length ||
      compareText(a.path, b.path),
  );
  return { places, skipped: walk.skipped };
}

/** A folder that is about to be searched. */
interface Step extends Position {
  /** The real path of the folder above it. */
  above: string;
  linked: boolean;
}

class Walk {
  readonly places: Place[] = [];
  readonly skipped: Skipped[] = [];
  readonly #followed = new Set<string>();
  /** A folder is searched under only one link: the shallowest, and in clutter last of all. */
  readonly #links: Step[] = [];
  readonly #clutter: Step[] = [];
  readonly #options: WalkOptions;

  constructor(options: WalkOptions) {
    this.#options = options;
  }

  run(root: string): void {
    const stats = look(root);
    if (stats instanceof Error) {
      if (!isMissing(stats)) this.skipped.push({ path: root, reason: causeOf(stats) });
      return;
    }
    const top = { path: root, trail: [], inSkill: false, inClutter: false };
    this.#search({ ...top, above: root, linked: false }, realOrSame(root));

    this.#links.sort((left, right) => left.trail.length - right.trail.length);
    for (const step of this.#links) this.#enter(step);

    let searched = 0;
    for (const step of this.#clutter) {
      if (++searched > MAX_CLUTTER_FOLDERS) {
        const reason = `the search of ${root} stopped here, after ${MAX_CLUTTER_FOLDERS} folders`;
        this.skipped.push({ path: step.path, reason });
        break;
      }
      this.#enter(step);
    }
  }

  #enter(step: Step): void {
    const real = step.linked ? this.#follow(step) : step.above + sep + step.trail.at(-1);
    if (real === null) return;
    if (step.trail.length <= DEFAULT_LIMITS.depth) {
      this.#search(step, real);
    } else {
      const reason = `more than ${DEFAULT_LIMITS.depth} folders deep`;
      this.skipped.push({ path: step.path, reason });
    }
  }

  /** The real path of a link to a folder that is worth entering. */
  #follow({ path, above, inClutter }: Step): string | null {
    // Dependencies are full of such links, and no skill is lost behind one.
    const pass = (reason: string): null => {
      if (!inClutter) this.skipped.push({ path, reason });
      return null;
    };
    const stats = look(path);
    if (stats instanceof Error) return pass(isMissing(stats) ? IDLE_LINKS.broken : causeOf(stats));
    if (!stats.isDirectory()) return null;
    const real = realOrSame(path);
    if (`${above}${sep}`.startsWith(real.endsWith(sep) ? real : real + sep)) {
      return pass(IDLE_LINKS.loop);
    }
    if (this.#followed.has(real)) return pass(IDLE_LINKS.second);
    this.#followed.add(real);
    return real;
  }

  #search(step: Step, real: string): void {
    const { flat = false, self = false, entersClutter, admits } = this.#options;
    const { path: folder, trail } = step;
    const entries = list(folder);
    if (entries instanceof Error) {
      if (!isMissing(entries)) this.skipped.push({ path: folder, reason: causeOf(entries) });
      return;
    }
    const files = entries.filter((entry) => !entry.isDirectory());
    const names = files.map(({ name }) => name);
    const entryName = entryNameAmong(names);
    const isSkill = entryName !== undefined && (trail.length > 0 || self);
    if (isSkill) {
      const entryLinked = files[names.indexOf(entryName)]?.isSymbolicLink();
      const link = entryLinked ? "entry" : step.linked ? "folder" : null;
      this.#add(step, folder + sep + entryName, link);
    } else if (entryName !== undefined) {
      const reason = "it lies directly in the skills folder, and needs a folder of its own";
      const path = folder + sep + entryName;
      this.skipped.push({ path, reason });
      // Some agents load it all the same. It stands for itself, not for the folder of skills.
      if (entersClutter?.(step)) this.#add({ ...step, path, inClutter: true }, path, null);
    }

    const inSkill = step.inSkill || isSkill;
    const holdsClutter = step.inClutter || names.includes("pyvenv.cfg");
    for (const entry of entries) {
      const { name } = entry;
      const linked = entry.isSymbolicLink();
      const path = folder + sep + name;
      if (flat && !inSkill && !holdsClutter && !entry.isDirectory() && name.endsWith(".md")) {
        if (name === entryName || isFolderNote(name) || admits?.(path, true) === false) continue;
        const file = { ...step, path, trail: [...trail, name.slice(0, -3)] };
        this.#add(file, path, linked ? "entry" : null);
      } else if (linked || entry.isDirectory()) {
        const inClutter =
          holdsClutter ||
          isClutter(name, inSkill) ||
          // A link inside a skill is there to bring in its resources.
          (linked && inSkill) ||
          (flat && trail.length === 0 && name === TEMPLATES_FOLDER);
        if ((inClutter && !entersClutter) || admits?.(path, false) === false) continue;
        const next = { path, trail: [...trail, name], inSkill, inClutter, above: real, linked };
        if (inClutter) {
          if (entersClutter?.(next)) this.#clutter.push(next);
        } else if (linked) this.#links.push(next);
        else this.#enter(next);
      }
    }
  }

  #add({ path, trail, inSkill, inClutter }: Position, entry: string, link: Place["link"]): void {
    const stats = look(entry);
    const [stamp, changed] = stats instanceof Error ? [null, 0] : [stampOf(stats), stats.ctimeMs];
    const flat = path === entry;
    const place = { path, entry, flat, trail, link, stamp, changed, inSkill, inClutter };
    this.places.push(Object.assign(place, this.#options.annotate?.(path)));
  }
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

/** Whether a folder of this name holds things that their owner does not mean as skills. */
export function isClutter(name: string, inSkill: boolean): boolean {
  if (inSkill && SUPPORT_FOLDERS.has(name)) return true;
  return CLUTTER.has(name) || name.startsWith(STAGING_PREFIX) || omissionReason(name) !== null;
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
