// The one answer to where a scope's own skills and general tools lie. Lying there does not prove who
// wrote a skill: `standing` also asks whether it was installed, cloned or linked.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ENTRY_FILE, omissionReason } from "@skillberth/bundle";
import { compareText, isMarkdown, SKILL_TYPES, type SkillType } from "@skillberth/schema";
import {
  ARCHIVE_FOLDER,
  type LibraryConfig,
  libraryKeyOf,
  loadLibraryConfig,
  placeOf,
  portableRelative,
  type Scope,
  STATE_FOLDER,
  TEMPLATES_FOLDER,
  TYPE_FOLDERS,
} from "@skillberth/workspace";
import picomatch from "picomatch/posix.js";
import { HARNESSES } from "./harness/table.js";
import { isClutter, list, type Place, realOrSame, type Skipped, type WalkOptions } from "./walk.js";

/** A folder of own skills, or one skill that the configuration names by itself. */
export interface OwnFolder {
  path: string;
  /** The type of its skills whose headers name none. */
  type: SkillType;
  /** False for `skills/`, which needs no configuration. */
  configured: boolean;
}

/** Installers and agents write below these, so no pattern may stand for what lies there. */
const AGENT_HOMES: ReadonlySet<string> = new Set(
  HARNESSES.flatMap(({ project }) => project)
    .map((folder) => folder.split("/", 1)[0] as string)
    .filter((name) => name.startsWith(".")),
);
const VENDORED = /^_?(?:vendor(?:ed)?|third[-_]?party)$/i;
const ONE_FILE_TYPES: readonly SkillType[] = ["workflow", "service"];

/** It lists folders when it is made, so make a new one for each request. */
export class OwnFolders {
  /** `skills/` first. A folder that is named in full is here even if it does not exist yet. */
  readonly folders: readonly OwnFolder[];
  /** The folders of general tools; `tools/` unless others are configured. */
  readonly tools: readonly string[];
  readonly isConfigured: boolean;
  /** What the configuration names and may not. */
  readonly refused: Skipped[] = [];
  readonly #byPath = new Map<string, OwnFolder>();
  readonly #exclusions: ((path: string) => boolean)[] = [];

  constructor(
    readonly scope: Scope,
    readonly config: LibraryConfig = loadLibraryConfig(scope),
  ) {
    this.isConfigured = Object.keys(config).length > 0;
    this.#byPath.set(scope.skillsDir, { path: scope.skillsDir, type: "skill", configured: false });
    for (const type of SKILL_TYPES) {
      for (const path of this.#expand(config[libraryKeyOf(type)])) {
        const isKnown = path === scope.skillsDir;
        if (!isKnown) this.#byPath.set(path, { path, type, configured: true });
      }
    }
    const tools = this.#expand(config.tools).filter((path) => !this.excludes(path));
    this.tools = tools.length > 0 ? tools : [scope.toolsDir];
    this.folders = [...this.#byPath.values()].filter(({ path }) => !this.excludes(path));
    // A folder that is a link is also met under its real path.
    for (const folder of this.folders) {
      const real = realOrSame(folder.path);
      if (!this.holding(real) && !this.#byPath.has(real)) this.#byPath.set(real, folder);
    }
  }

  /** The innermost of the folders that takes in `path`, or null. Links are not followed. */
  holding(path: string): OwnFolder | null {
    const way: string[] = [];
    for (let above = path; ; above = dirname(above)) {
      const folder = this.#byPath.get(above);
      if (folder) return this.#reaches(folder, way) && !this.excludes(path) ? folder : null;
      if (above === dirname(above)) return null;
      way.unshift(basename(above));
    }
  }

  /** The type of a skill at `path` whose header names none. */
  typeAt(path: string): SkillType {
    const byParent = SKILL_TYPES.find((type) => TYPE_FOLDERS[type] === basename(dirname(path)));
    return byParent ?? this.holding(path)?.type ?? "skill";
  }

  /** Whether a file lies where plain Markdown is a skill, with its name and title for a header. */
  mayLackHeader(path: string): boolean {
    if (!isMarkdown(path) || basename(path).toLowerCase() === "skill.md") return false;
    const folder = this.#byPath.get(dirname(path));
    return folder
      ? ONE_FILE_TYPES.includes(folder.type)
      : basename(dirname(path)) === TYPE_FOLDERS.workflow;
  }

  /** Where a new skill goes: beside the others of its type, if they all lie in one folder. */
  placeFor(type: SkillType, name: string): string {
    const usual = placeOf(this.scope, type, name);
    const [only, ...others] = this.folders.filter(
      (folder) =>
        folder.type === type &&
        existsSync(folder.path) &&
        !existsSync(join(folder.path, ENTRY_FILE)),
    );
    return only?.configured && others.length === 0 ? join(only.path, basename(usual)) : usual;
  }

  /** Where skills that leave a folder are kept. */
  archiveOf({ path }: OwnFolder): string {
    return join(path, ARCHIVE_FOLDER);
  }

  /** @internal How to search one of the folders for the skills that belong to any. */
  searchOf({ path, configured }: OwnFolder): WalkOptions {
    if (!this.isConfigured) return { flat: true };
    return {
      flat: path !== this.scope.root,
      self: configured,
      admits: (found, isFile) => this.#admits(found, isFile),
      annotate: (found) => this.#factsAt(found),
    };
  }

  #factsAt(path: string): Pick<Place, "type" | "mayLackHeader"> {
    const type = this.typeAt(path);
    return type === "skill" ? {} : { type, mayLackHeader: this.mayLackHeader(path) };
  }

  /** Other people's trees are full of documents with headers, so there one-file skills lie at the top. */
  #admits(path: string, isFile: boolean): boolean {
    const folder = this.holding(path);
    if (!folder?.configured || !isFile) return folder !== null;
    return dirname(path) === folder.path || this.mayLackHeader(path);
  }

  #reaches({ path, configured }: OwnFolder, way: readonly string[]): boolean {
    if (way.slice(0, -1).includes("node_modules")) return false;
    if (!configured) return true;
    if (way.some(isInstalledInto) || way.slice(0, -1).some(isVendored)) return false;
    // Anything may be unpacked somewhere in a project, so its top is searched one level deep.
    const isTop = path === this.scope.root;
    return !isTop || existsSync(join(path, ...way.slice(0, 1), ENTRY_FILE));
  }

  /** Whether a `!` pattern leaves the path out. */
  excludes(path: string): boolean {
    if (this.#exclusions.length === 0) return false;
    const within = portableRelative(this.scope.root, path).normalize("NFC");
    return within !== "" && this.#exclusions.some((matches) => matches(within));
  }

  #expand(patterns: readonly string[] = []): string[] {
    return patterns.flatMap((pattern) => {
      const parts = pattern
        .normalize("NFC")
        .replace(/^!/, "")
        .split("/")
        .filter((part) => part !== "" && part !== ".");
      if (pattern.startsWith("!")) {
        this.#exclusions.push(picomatch([...parts, "**"].join("/"), { dot: true }));
        this.#exclusions.push(picomatch(parts.join("/") || ".", { dot: true }));
        return [];
      }
      const isExact = !parts.some(isGlob);
      const paths = isExact
        ? [parts.reduce(asOnDisk, this.scope.root)]
        : foldersMatching(this.scope.root, parts);
      return paths.filter((path) => this.#mayBeNamed(path, isExact));
    });
  }

  #mayBeNamed(path: string, isExact: boolean): boolean {
    const names = portableRelative(this.scope.root, path).split("/");
    const isOneSkill = isExact && existsSync(join(path, ENTRY_FILE));
    const barrier = names.find(
      (name) => isInstalledInto(name) && !(isOneSkill && isAgentHome(name)),
    );
    if (barrier === undefined) return true;
    const remedy = isAgentHome(barrier) ? "; name each own skill there in full" : "";
    const reason = `config.json calls it own, but others' skills are installed below ${barrier}${remedy}`;
    this.refused.push({ path, reason });
    return false;
  }
}

/** Whether a folder of this name holds an agent's settings and the skills installed for it. */
export function isAgentHome(name: string): boolean {
  return AGENT_HOMES.has(name.toLowerCase());
}

/** Whether a folder of this name holds copies of other people's work. */
export function isVendored(name: string): boolean {
  return VENDORED.test(name);
}

export function isGlob(part: string): boolean {
  return /[*?[{]/.test(part);
}

function isInstalledInto(name: string): boolean {
  return isAgentHome(name) || name === STATE_FOLDER || omissionReason(name) !== null;
}

/** A configuration is shared between systems, which store an accent in one character or in two. */
function asOnDisk(folder: string, name: string): string {
  const paths = [name, name.normalize("NFD")].map((spelling) => join(folder, spelling));
  return paths.find(existsSync) ?? join(folder, name);
}

/** A wildcard stands for no link, hidden folder, dependency, template or vendored copy. */
export function foldersMatching(folder: string, [part, ...rest]: readonly string[]): string[] {
  if (part === undefined) return existsSync(folder) ? [folder] : [];
  if (!isGlob(part)) return foldersMatching(asOnDisk(folder, part), rest);
  const entries = list(folder);
  const matches = picomatch(part);
  const below = (entries instanceof Error ? [] : entries)
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name)
    .filter((name) => !isClutter(name, false) && !isVendored(name) && name !== TEMPLATES_FOLDER)
    .filter((name) => matches(name.normalize("NFC")))
    .sort(compareText)
    .map((name) => join(folder, name));
  if (part !== "**") return below.flatMap((path) => foldersMatching(path, rest));
  return [
    ...foldersMatching(folder, rest),
    ...below.flatMap((path) => foldersMatching(path, [part, ...rest])),
  ];
}
