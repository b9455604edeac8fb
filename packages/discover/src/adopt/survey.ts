// Looks through a repository for skills, and tells its author's from the rest. Writes nothing.
import { existsSync, lstatSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Git, portableRelative, type Scope, type Workspace } from "@skillberth/workspace";
import { isNote, readEntry } from "../entry.js";
import { isAgentHome, isVendored } from "../own-folders.js";
import { type Place, type Skipped, walkRoot } from "../walk.js";

/** A skill that was found, with why it does not look like the author's own, if it does not. */
export interface Candidate {
  path: string;
  /** It is part of another skill, and goes wherever that does. */
  isNested: boolean;
  doubt: string | null;
}

export interface RepositorySurvey {
  candidates: Candidate[];
  /** The folders called `skills`, and those directly in one, that hold one-file skills. */
  oneFileFolders: string[];
  skipped: Skipped[];
}

const TEMPLATES = /^_?templates?$/i;
const NOT_FOR_USE = /^_*(?:examples?|samples?|fixtures?|tests?|testdata|dist|build|out)_*$/i;
const ONE_FILE_FOLDER = /^_?(?:workflows|services)$/i;

export function surveyRepository({ env }: Workspace, { root }: Scope): RepositorySurvey {
  const folders: string[] = [];
  const { places, skipped } = walkRoot(root, {
    self: true,
    // What a link leads to is found where it lies, or is not in this repository.
    admits: (path) => !lstatSync(path).isSymbolicLink() && folders.push(path) > 0,
    // In a repository, Codex's `.system` is where those skills are written.
    entersClutter: ({ path }) => [path, dirname(path)].some((one) => basename(one) === ".system"),
  });
  const skills = new Set(places.map(({ path }) => path));
  const isNested = (path: string): boolean =>
    foldersBetween(root, dirname(path)).some((above) => skills.has(above));
  const oneFileFolders = folders.filter(
    (path) =>
      !skills.has(path) && !isNested(path) && !doubtAbout(root, path) && holdsOneFileSkills(path),
  );

  const ignored = new Git(root, env).ignored(places.map(({ entry }) => entry));
  const originals = new Originals(root);
  const candidates = places.map((place) => ({
    path: place.path,
    isNested: isNested(place.path),
    doubt:
      doubtAbout(root, place.path) ??
      (ignored.has(place.entry) ? "git ignores it" : originals.doubtAbout(place)),
  }));
  return { candidates, oneFileFolders, skipped };
}

function doubtAbout(root: string, path: string): string | null {
  const names = portableRelative(root, path).split("/");
  const above = names.slice(0, -1);
  // Below `skills`, a word such as "testing" or "build" is a subject.
  const shelf = names.indexOf("skills");
  const outside = shelf < 0 ? above : names.slice(0, shelf);

  if (foldersBetween(root, path).some((folder) => existsSync(join(folder, ".git")))) {
    return "it is in a clone or a submodule";
  }
  if (names.some(isAgentHome))
    return "it is in an agent's folder, where installers put others' skills";
  if (above.some(isVendored)) return "it is a vendored copy";
  const isTemplate = names.some(
    (name, at) => TEMPLATES.test(name) && (shelf < 0 || at < shelf || name[0] === "_"),
  );
  if (isTemplate) return "it is a template";
  return outside.some((name) => NOT_FOR_USE.test(name))
    ? "it is an example, a fixture or built output"
    : null;
}

function holdsOneFileSkills(folder: string): boolean {
  const isShelf = [folder, dirname(folder)].some((one) => basename(one) === "skills");
  if (!isShelf) return false;
  const { places } = walkRoot(folder, { flat: true, admits: (_, isFile) => isFile });
  if (ONE_FILE_FOLDER.test(basename(folder))) return places.length > 0;
  return places.some((place) => !isNote(place, readEntry(place).diagnostics));
}

/** From `path` up to, and without, `root`. */
function foldersBetween(root: string, path: string): string[] {
  return path.length > root.length ? [path, ...foldersBetween(root, dirname(path))] : [];
}

/** Plugins often carry copies of skills. Places come shallowest first, so the first is the original. */
class Originals {
  readonly #byFolderName = new Map<string, Place[]>();

  constructor(private readonly root: string) {}

  doubtAbout(place: Place): string | null {
    if (place.inSkill) return null;
    const namesakes = this.#byFolderName.get(basename(place.path)) ?? [];
    const original = namesakes.find((one) => isSame(one, place));
    if (original)
      return `its SKILL.md is a copy of that in ${portableRelative(this.root, original.path)}`;
    this.#byFolderName.set(basename(place.path), [...namesakes, place]);
    return null;
  }
}

function isSame(left: Place, right: Place): boolean {
  const { bytes } = readEntry(left);
  return bytes.length > 0 && bytes.equals(readEntry(right).bytes);
}
