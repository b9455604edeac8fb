import { posix } from "node:path";
import {
  type FoundSkill,
  findSkills,
  isWithin,
  type LoadedSkill,
  locateSkills,
  resolvePath,
  selectFiles,
} from "@skillberth/bundle";
import { expected, hintOf, type Limits, unsafe } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { type OpenedCommit, openCommit } from "../git/opened-commit.js";
import type { Session } from "../session.js";
import { listPlugins } from "./plugins.js";
import { type Listing, offer } from "./source.js";
import { lacking } from "./submodules.js";
import { findUnlisted } from "./unlisted.js";
import { withWithheld } from "./withheld.js";

/** After this many trips for single skills, one trip for all the others is the cheaper guess. */
const SINGLE_FETCHES = 8;

const fetchCounts = new WeakMap<OpenedCommit, number>();

/** The skills of one commit. Only headers are fetched to list them, and a skill's files to load it. */
export async function listGit(source: ParsedSource, session: Session): Promise<Listing> {
  const { limits } = session.options.config;
  const { opened, ref, subpath: within } = await openCommit(source, session);
  const { files, commit, reachable, submodules, withContents } = opened;
  if (within !== "" && "problem" in resolvePath(files, within)) {
    const message = `${source.location} has no folder "${within}" at ${ref ?? commit}.`;
    throw unsafe("skill-missing", message, "Check the folder and the ref.");
  }

  const headers = headerFiles(opened, within, limits);
  await fetchForOne(opened, headers, limits);
  const { skills, skipped } = await opened.withContents(
    headers.filter((path) => files.facts(path).size <= limits.entryBytes),
    () => findSkills(files, { limits, within }),
  );

  const { id, location } = source;
  const origin = { kind: "git", id, location, ...(ref && { ref }), resolved: commit } as const;
  const unsearched = submodules.filter(
    (path) => isWithin(within, path) && !skills.some(({ folder }) => isWithin(folder, path)),
  );
  const tree = { files, origin: { ...origin, reachable }, limits, withContents };
  const offered = skills.map((found) => ({
    ...offer(found, { ...origin, reachable }, files),
    load: () => load(opened, found, limits),
  }));
  return {
    skills: withWithheld(offered, tree, within),
    unlisted: () => findUnlisted(tree, within),
    skipped: [...skipped, ...unsearched.map((path) => ({ path, reason: "a git submodule" }))],
    warnings: [],
    plugins: async () => ({
      ...(await listPlugins(tree, within)),
      prefetch: (chosen) => opened.fetch(chosen.flatMap(({ needs }) => needs())),
    }),
    prefetch: (chosen) =>
      opened.fetch(chosen.flatMap(({ origin }) => filesOrNone(opened, origin.path, limits))),
  };
}

async function load(opened: OpenedCommit, found: FoundSkill, limits: Limits): Promise<LoadedSkill> {
  const { folder } = found;
  await fetchForOne(opened, filesOf(opened, folder, limits), limits);
  // Only now are sizes known, so the limits are checked again before anything is read.
  const paths = filesOf(opened, folder, limits);
  const misencoded = opened.misencoded.find((path) => paths.includes(path));
  if (misencoded) {
    const message = `The name of ${misencoded} in ${opened.files.label} is not UTF-8.`;
    throw unsafe("path-unsafe", message, "Ask the author to rename the file.");
  }
  const skill = await opened
    .withContents(paths, () => found.load())
    .catch((error: unknown) => {
      const [cause] = paths.flatMap((path) => opened.unfetched(path) ?? []);
      if (!cause || !hasCode(error, "file-stand-in")) throw error;
      const hint = hintOf(cause.code === "source-unreachable" ? error : cause);
      throw unsafe(error.code, `${error.message} ${cause.message}`, hint);
    });
  // In a git tree, the one kind of special file is a submodule.
  const submodules = skill.tree.omitted.filter(({ reason }) => reason === "special-file");
  return lacking(
    skill,
    submodules.map(({ path }) => path),
  );
}

async function fetchForOne(opened: OpenedCommit, paths: string[], limits: Limits): Promise<void> {
  if (opened.missing(paths).length === 0) return;
  const count = (fetchCounts.get(opened) ?? 0) + 1;
  fetchCounts.set(opened, count);
  const others = count > SINGLE_FETCHES ? locateSkills(opened.files, { limits }).locations : [];
  await opened.fetch([
    ...paths,
    ...others.flatMap(({ folder }) => filesOrNone(opened, folder, limits)),
  ]);
}

/** Every file that listing the skills reads. */
function headerFiles({ files }: OpenedCommit, within: string, limits: Limits): string[] {
  const { locations } = locateSkills(files, { limits, within });
  // A BACH export may have no SKILL.md, but one other Markdown file.
  const lone = posix.join(within, "skill");
  const candidates =
    locations.length > 0
      ? locations
      : files.list(lone).map(({ name }) => ({ folder: lone, entry: name }));
  return candidates
    .flatMap(({ folder, entry }) => [posix.join(folder, entry), ...packagingOf(folder)])
    .flatMap((path) => {
      const found = resolvePath(files, path);
      return "kind" in found && found.kind === "file" ? found.path : [];
    });
}

function filesOf({ files }: OpenedCommit, folder: string, limits: Limits): string[] {
  const own = selectFiles(files, folder, { limits }).files.map(({ from }) => from);
  return [...own, ...packagingOf(folder)];
}

/** A skill that cannot be read says so when it is loaded, and must not stop its neighbours. */
function filesOrNone(opened: OpenedCommit, folder: string, limits: Limits): string[] {
  try {
    return filesOf(opened, folder, limits);
  } catch (error) {
    expected(error);
    return [];
  }
}

/** The files that would lie beside this folder if it were part of an unpacked bundle. */
function packagingOf(folder: string): string[] {
  if (posix.basename(folder) !== "skill") return [];
  return ["manifest.json", "signature.json"].map((name) => posix.join(folder, "..", name));
}
