import { below, type GatheredFile, isWithin, selectFiles } from "@skillberth/bundle";
import { SkillberthError } from "@skillberth/schema";
import { foldersAbove, isFirm, type Reference } from "../scan/reference.js";
import { type Arrival, type Collection, type Entry, GATHERED_FOLDER } from "./collection.js";
import { IGNORED_BY_GIT } from "./ignored.js";
import type { Referent } from "./resolve.js";

/** The place that a reference must now lead to, or why it has none. Null leaves it as it is. */
export type Taking =
  { place: string; isOwnTool?: boolean } | { refused: string; isError: boolean } | null;

const FOLDER_LIMITS = { skillFiles: 200, skillBytes: 16 * 1024 * 1024 };

/** Gathers what a reference in `entry` leads to. */
export function take(
  collection: Collection,
  entry: Entry,
  reference: Reference,
  target: Referent,
): Taking {
  if (target.kind === "folder") return takeFolder(collection, entry, reference, target.path);

  const isAmongTools =
    collection.isGeneralTool(entry.from) && collection.isGeneralTool(target.path);
  const namesake = isAmongTools ? collection.at(collection.placeFor(target.path)) : undefined;
  if (namesake?.kind === null) return { place: namesake.file.path, isOwnTool: true };

  const added = collection.addFile(target.path, arrivalBy(reference));
  if ("refused" in added) {
    // Commands and scripts may mean their user's own .env, node_modules or settings.
    const isUsers =
      added.isSecret ||
      added.refused === "installed dependencies" ||
      (added.refused === IGNORED_BY_GIT && !isFirm(reference));
    return { refused: added.refused, isError: !isUsers || reference.kind === "link" };
  }
  const copy = (needsTwin(entry, reference, target, added) && collection.addTwin(added)) || added;
  if (copy.kind !== null && copy !== entry) copy.neededBy.add(entry.file.path);
  return { place: copy.file.path };
}

/**
 * Python finds `app.services.mail.send` only below folders of those names, which the files of the
 * skill `mail`, and of its dependencies, leave behind. So such a module is also copied to its old
 * path, and with it those that it imports as its neighbours.
 */
function needsTwin(entry: Entry, reference: Reference, target: Referent, copy: Entry): boolean {
  const isFoundAt = (path: string): boolean => `/${path}`.endsWith(`/${target.candidate}`);
  if (reference.kind === "module") return isFoundAt(copy.from) && !isFoundAt(copy.file.path);
  return isPythonImport(reference) && entry.file.path === below(GATHERED_FOLDER, entry.from);
}

/** One such as `from . import x`, which has no path that could be respelled. */
function isPythonImport({ kind, from, to }: Reference): boolean {
  return kind === "import" && from === to;
}

/** A link to a folder that is a skill, or too much to copy, means the page that is shown for it. */
export function pageFor(collection: Collection, { kind }: Reference, target: Referent): Referent {
  const { library } = collection;
  if (kind !== "link" || target.kind !== "folder" || collection.isOwn(target.path)) return target;
  const readme = (): string | undefined =>
    folderProblem(collection, target.path)
      ? library.locate(below(target.path, "README.md"))?.path
      : undefined;
  const page = library.entryOf(target.path) ?? readme();
  return page === undefined ? target : { ...target, path: page, kind: "file" };
}

/** The nearest package.json says whether a `.js` file is a module, and what it depends on. */
export function takePackageFile(collection: Collection, entry: Entry): void {
  const found = foldersAbove(entry.from)
    .filter((folder) => !isWithin(folder, collection.path))
    .map((folder) => collection.library.locate(below(folder, "package.json")))
    .find((file) => file?.kind === "file");
  const added = found && collection.addFile(found.path, { kind: "import", isCore: false });
  if (added && "neededBy" in added) added.neededBy.add(entry.file.path);
}

function takeFolder(
  collection: Collection,
  entry: Entry,
  reference: Reference,
  folder: string,
): Taking {
  const { kind } = reference;
  const place = collection.placeFor(folder);
  const isOwn = collection.isOwn(folder);
  const isAbove = !isOwn && isWithin(folder, collection.path);
  if (kind === "search") return { place };
  if (kind === "waypoint" || isPythonImport(reference)) return isAbove ? null : { place };
  // In a command, `..` is mostly about the user's folders.
  if (kind === "mention" && isAbove) return null;
  // A script that finds its own folder is not asking for all that lies there.
  if (kind === "path" && !isAbove && !isOwn && isWithin(folder, entry.from)) return null;

  const isError = isFirm(reference) && kind !== "mention";
  if (!isOwn) {
    const problem = folderProblem(collection, folder);
    if (problem) return { refused: problem, isError };
    for (const added of collection.addFolder(folder, place, arrivalBy(reference)))
      added.neededBy.add(entry.file.path);
  }
  if (collection.places.locate(place)) return { place };
  const isEmpty = collection.library.source.list(folder).length === 0;
  return { refused: isEmpty ? "an empty folder" : "left out", isError: isError && !isEmpty };
}

/** Why a folder is not copied whole, or null. */
function folderProblem({ library, limits, path }: Collection, folder: string): string | null {
  if (isWithin(folder, path)) return "a folder that the skill itself lies in";
  const excluded = library.exclusionOf(folder, true, path);
  if (excluded) return excluded;
  try {
    const options = { limits: { ...limits, ...FOLDER_LIMITS }, outsideLinks: "omit" } as const;
    const { files } = selectFiles(library.source, folder, options);
    return files.some((file) => /\/skill\.md$/i.test(file.path))
      ? "a folder of other skills"
      : null;
  } catch (error) {
    if (!(error instanceof SkillberthError) || error.code !== "limit-exceeded") throw error;
    return "too large a folder to copy unasked";
  }
}

function arrivalBy({ kind }: Reference): Arrival {
  const kinds: Partial<Record<typeof kind, GatheredFile["kind"]>> = {
    link: "link",
    image: "link",
    import: "import",
    module: "import",
  };
  return { kind: kinds[kind] ?? "path", isCore: false };
}
