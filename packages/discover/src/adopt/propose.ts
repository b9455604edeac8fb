// Works out the `library` of a configuration from what a repository holds.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { compareText, hasErrors, SKILL_TYPES, type SkillType, usage } from "@skillberth/schema";
import {
  contains,
  type LibraryConfig,
  libraryKeyOf,
  loadLibraryConfig,
  portableRelative,
  type Scope,
  TEMPLATES_FOLDER,
  type Workspace,
} from "@skillberth/workspace";
import { readEntry } from "../entry.js";
import { type OwnSkill, placesIn, readLibrary } from "../own.js";
import { isAgentHome, OwnFolders } from "../own-folders.js";
import { isClutter, list, type Skipped, walkRoot } from "../walk.js";
import { patternOf, patternsFor } from "./patterns.js";
import { type Candidate, surveyRepository } from "./survey.js";

export interface Proposal {
  /** What was configured already, and what has to be added. */
  library: LibraryConfig;
  /** What that library holds. */
  skills: OwnSkill[];
  /** Each thing that looks like a skill and is not in it. */
  leftOut: Skipped[];
}

type Folders = Map<string, SkillType>;

/** With `chosen`, it takes the skills below those paths, whatever they look like, and no others. */
export function proposeLibrary(
  workspace: Workspace,
  scope: Scope,
  chosen: readonly string[] = [],
): Proposal {
  const { candidates, oneFileFolders, skipped } = surveyRepository(workspace, scope);
  const isChosen = (path: string): boolean => chosen.some((one) => contains(one, path));
  const stated = withoutExclusionsOf(chosen, scope);
  const before = new OwnFolders(scope, stated);
  const isMeant = (path: string, doubt: string | null): boolean =>
    !before.excludes(path) && (chosen.length > 0 ? isChosen(path) : doubt === null);

  const wanted = candidates.filter(({ path, doubt }) => isMeant(path, doubt));
  const ofFiles = oneFileFolders.filter((path) => isMeant(path, doubtAboutFiles(path)));
  const empty = chosen.find(
    (one) => ![...wanted.map(({ path }) => path), ...ofFiles].some((path) => contains(one, path)),
  );
  if (empty) {
    throw usage(
      "no-skills",
      `There is no skill to adopt in ${empty}.`,
      "Name a folder of this project that holds skills, and is no link.",
    );
  }

  let library = withFolders(before, foldersFor(wanted, ofFiles, before));
  // A skill that its folder's search does not reach, as one in `skills/.system`, is named more nearly.
  for (const nearer of [dirname, (path: string) => path]) {
    const own = new OwnFolders(scope, library);
    const reached = new Set(placesIn(own).map(({ path }) => path));
    const missed = wanted.filter(
      ({ path, isNested }) => !reached.has(path) && (!isNested || chosen.includes(path)),
    );
    const folders = missed.map(({ path }) => (isAgents(scope, path) ? path : nearer(path)));
    library = withFolders(own, new Map(folders.map((path) => [path, "skill"])));
  }
  const doubted = candidates.filter((one) => !wanted.includes(one) && !isStated(before, one.path));
  library = withTools(scope, withExclusions(scope, library, doubted));

  const own = new OwnFolders(scope, library);
  const skills = readLibrary(scope, placesIn(own)).map(({ skill }) => skill);
  const isOut = (path: string): boolean => !skills.some((skill) => contains(path, skill.path));
  const reasonFor = (path: string, doubt: string | null): string =>
    before.excludes(path)
      ? "config.json leaves it out"
      : (doubt ?? "it is not below a path that was given");
  const taken = new Set(skills.map(({ path }) => path));
  const leftOut = [
    ...candidates
      .filter(({ path }) => !taken.has(path))
      .map(({ path, doubt }) => ({ path, reason: reasonFor(path, doubt) })),
    ...oneFileFolders
      .filter(isOut)
      .map((path) => ({ path, reason: reasonFor(path, doubtAboutFiles(path)) })),
    ...withoutEntry(own).filter(({ path }) => isOut(path) && !oneFileFolders.includes(path)),
    ...own.refused,
    ...skipped,
  ];
  const distinct = new Map(leftOut.toReversed().map((one) => [one.path, one]));
  return {
    library,
    skills,
    leftOut: [...distinct.values()].sort((a, b) => compareText(a.path, b.path)),
  };
}

/** What the author has configured stays as it is, however it looks. */
function isStated(own: OwnFolders, path: string): boolean {
  return (
    own.holding(path) !== null && (own.isConfigured || own.holding(path)?.configured === false)
  );
}

function isAgents({ root }: Scope, path: string): boolean {
  return portableRelative(root, path).split("/").some(isAgentHome);
}

function typeNamedBy(folder: string): SkillType | undefined {
  const name = basename(folder).toLowerCase().replace(/^_/, "");
  return SKILL_TYPES.find((type) => name === `${type}s`);
}

function doubtAboutFiles(folder: string): string | null {
  const { places } = walkRoot(folder, { flat: true, admits: (_, isFile) => isFile });
  const isUsable =
    typeNamedBy(folder) || places.some((one) => !hasErrors(readEntry(one).diagnostics));
  return isUsable
    ? null
    : `none of its ${places.length} Markdown files has a header with a name and a description`;
}

/** For each skill the folder called `skills` above it, else the one that it shares with others, else its own. */
function foldersFor(
  wanted: readonly Candidate[],
  ofFiles: readonly string[],
  own: OwnFolders,
): Folders {
  const { root, skillsDir } = own.scope;
  const paths = wanted
    .filter(({ path, isNested }) => !isNested && !isAgents(own.scope, path))
    .map(({ path }) => path);
  const folderOf = (path: string): string => {
    if (path === root) return root;
    const names = portableRelative(root, dirname(path)).split("/");
    if (names.includes("skills")) return join(root, ...names.slice(0, names.indexOf("skills") + 1));
    const parent = dirname(path);
    const isShared = paths.some((other) => other !== path && dirname(other) === parent);
    return isShared || (parent !== root && (typeNamedBy(parent) || /skills$/i.test(parent)))
      ? parent
      : path;
  };
  // `skills/` needs no mention, but a configuration that says so is easier to extend.
  const isNew = (path: string): boolean =>
    !own.holding(path) || (!own.isConfigured && contains(skillsDir, path));
  const typeOf = (folder: string): SkillType =>
    (folder !== root && !existsSync(join(folder, ENTRY_FILE)) && typeNamedBy(folder)) || "skill";
  const needsType = (folder: string): boolean =>
    typeOf(folder) !== "skill" && !own.mayLackHeader(join(folder, "any.md"));
  const folders = [
    ...paths.filter(isNew).map(folderOf),
    ...ofFiles.filter((folder) => !own.holding(join(folder, "any.md")) || needsType(folder)),
  ];
  return new Map(folders.map((folder) => [folder, typeOf(folder)]));
}

function withFolders({ config, scope }: OwnFolders, folders: Folders): LibraryConfig {
  let library = config;
  for (const type of SKILL_TYPES) {
    const paths = [...folders.keys()].filter((path) => folders.get(path) === type);
    library = adding(library, libraryKeyOf(type), patternsFor(scope.root, paths));
  }
  return library;
}

function withExclusions(
  scope: Scope,
  library: LibraryConfig,
  doubted: readonly Candidate[],
): LibraryConfig {
  const own = new OwnFolders(scope, library);
  const paths = doubted
    .map(({ path }) => path)
    .filter((path) => path !== scope.root && own.holding(path));
  const outermost = paths.filter(
    (path) => !paths.some((other) => other !== path && contains(other, path)),
  );
  return adding(
    library,
    "skills",
    outermost.map((path) => `!${patternOf(scope.root, path)}`),
  );
}

function withoutExclusionsOf(chosen: readonly string[], scope: Scope): LibraryConfig {
  const lifted = chosen.map((path) => `!${patternOf(scope.root, path)}`);
  const entries = Object.entries(loadLibraryConfig(scope));
  return Object.fromEntries(
    entries.map(([key, patterns]) => [key, patterns.filter((one) => !lifted.includes(one))]),
  );
}

/** General tools lie in a `tools` folder beside the skills, or beside a folder above them. */
function withTools(scope: Scope, library: LibraryConfig): LibraryConfig {
  const own = new OwnFolders(scope, library);
  const found = new Set<string>();
  for (const { path } of own.folders.filter((folder) => existsSync(folder.path))) {
    for (
      let above = dirname(path);
      contains(scope.root, above) && above !== dirname(above);
      above = dirname(above)
    ) {
      const tools = join(above, "tools");
      if (existsSync(tools) && !own.holding(tools)) found.add(tools);
    }
  }
  const isUsual = [...found].every((path) => path === scope.toolsDir);
  return library.tools || isUsual
    ? library
    : adding(library, "tools", patternsFor(scope.root, [...found]));
}

function adding(
  library: LibraryConfig,
  key: keyof LibraryConfig,
  patterns: readonly string[],
): LibraryConfig {
  if (patterns.length === 0) return library;
  return { ...library, [key]: [...new Set([...(library[key] ?? []), ...patterns])] };
}

/** A folder among skills was probably meant as one. */
function withoutEntry({ folders, scope }: OwnFolders): Skipped[] {
  return folders
    .filter(({ path }) => path !== scope.root && !existsSync(join(path, ENTRY_FILE)))
    .flatMap(({ path: folder }) => {
      const entries = list(folder);
      return (entries instanceof Error ? [] : entries)
        .filter(
          (entry) =>
            entry.isDirectory() && !isClutter(entry.name, false) && entry.name !== TEMPLATES_FOLDER,
        )
        .map(({ name }) => ({ path: join(folder, name), reason: "it has no SKILL.md" }));
    });
}
