import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  below,
  createFile,
  describeOmission,
  entryNameAmong,
  type FileSource,
  folderSource,
  isWithin,
  omissionReason,
  parentOf,
  type Resolution,
  resolvePath,
  type SkillFile,
} from "@skillberth/bundle";
import { isAgentHome, OwnFolders } from "@skillberth/discover";
import { type Header, readHeader } from "@skillberth/schema";
import { portableRelative, projectAt, STATE_FOLDER } from "@skillberth/workspace";
import { foldersAbove } from "../scan/reference.js";
import { IGNORE_FILE, IgnoreLists } from "./ignored.js";
import type { Located } from "./resolve.js";

const MAX_RESOLUTIONS = 20_000;

type Kind = ReturnType<FileSource["kindOf"]>;

/**
 * The author's files below a gathering root, whose paths are relative to it. Each folder is listed
 * once, so one library must not outlive a change to the files.
 */
export class LibraryFiles {
  readonly source: FileSource;
  /** Where the project at the root keeps its skills and tools. */
  readonly own: OwnFolders;
  readonly #root: string;
  readonly #ignored: IgnoreLists;
  readonly #resolutions = new Map<string, Resolution>();
  readonly #entryNames = new Map<string, string | undefined>();
  readonly #headers = new Map<string, Header>();

  constructor(root: string) {
    this.#root = root;
    this.own = new OwnFolders(projectAt(root));
    this.source = withListings(folderSource(root));
    this.#ignored = new IgnoreLists(root, (path) => {
      const file = this.locate(path);
      return file?.kind === "file" ? this.source.read(file.path) : null;
    });
  }

  /** What a path leads to, with links followed. */
  readonly locate = (path: string): Located | null => {
    const found = this.#resolve(path);
    return "kind" in found && found.kind !== "special" ? (found as Located) : null;
  };

  /** Whether a path that cannot be located leads to something all the same, beyond the root. */
  liesBeyond(path: string): boolean {
    const found = this.#resolve(path);
    if (!("problem" in found) || found.problem !== "outside-link") return false;
    return existsSync(join(this.#root, path));
  }

  /** The folders that the configuration names, those that share most of their path with `near` first. */
  configured(what: "skills" | "tools", near: string): { path: string; type: string }[] {
    const { folders, tools, config } = this.own;
    const named =
      what === "skills"
        ? folders.filter(({ configured }) => configured)
        : (config.tools ? tools : []).map((path) => ({ path, type: "tool" }));
    const above = foldersAbove(near);
    const distance = (path: string): number => above.findIndex((one) => isWithin(one, path));
    return named
      .map(({ path, type }) => ({ path: portableRelative(this.#root, path), type }))
      .filter(({ path }) => this.locate(path)?.kind === "folder")
      .sort((left, right) => distance(left.path) - distance(right.path));
  }

  read(path: string): SkillFile {
    return createFile(path, this.source.read(path), this.source.facts(path).executable);
  }

  headerOf(file: string): Header {
    const header = this.#headers.get(file) ?? readHeader(this.source.read(file)).header;
    this.#headers.set(file, header);
    return header;
  }

  /** The folder's SKILL.md, if it is a skill. */
  entryOf(folder: string): string | null {
    // Asked of the same few folders for every file that is gathered.
    if (!this.#entryNames.has(folder)) {
      this.#entryNames.set(
        folder,
        entryNameAmong(this.source.list(folder).map(({ name }) => name)),
      );
    }
    const name = this.#entryNames.get(folder);
    const found = name === undefined ? null : this.locate(below(folder, name));
    return found?.kind === "file" ? found.path : null;
  }

  /** The folder of the nearest skill that a file lies in. */
  skillOf(file: string): string | undefined {
    return foldersAbove(file).find((folder) => this.entryOf(folder) !== null);
  }

  /** The nearest folder above a file that has a plugin manifest. */
  declaredPluginOf(file: string): string | undefined {
    return foldersAbove(file).find((folder) =>
      this.locate(below(folder, ".claude-plugin/plugin.json")),
    );
  }

  /** What `CLAUDE_PLUGIN_ROOT` is for a file. A plugin needs no manifest, only a `skills/` folder. */
  pluginOf(file: string): string | undefined {
    const skills = foldersAbove(file).find((folder) => /(?:^|\/)skills$/.test(folder));
    return this.declaredPluginOf(file) ?? (skills === undefined ? undefined : parentOf(skills));
  }

  /** Why a path is not in the export of `skill`, by name alone. */
  exclusionOf(path: string, isFolder: boolean, skill: string): string | null {
    const names = path.split("/");
    const omitted = names.map(omissionReason).find(Boolean);
    if (omitted) return describeOmission(omitted);
    if (names.at(-1) === IGNORE_FILE) return "the list of files to leave out";
    if (names.at(-1) === STATE_FOLDER || names.at(-2) === STATE_FOLDER)
      return "Skillberth's own data";
    // A repository that is itself a skill must not ship the skills that are installed in it.
    if (isFolder && isAgentHome(path) && this.own.holding(this.#root)) return "an agent's folder";
    return this.#ignored.reasonFor(path, isFolder, skill);
  }

  #resolve(path: string): Resolution {
    const known = this.#resolutions.get(path);
    if (known) return known;
    const found = resolvePath(this.source, path);
    if (this.#resolutions.size > MAX_RESOLUTIONS) this.#resolutions.clear();
    this.#resolutions.set(path, found);
    return found;
  }
}

/** Answers from listings, which is faster, and makes letter case count on every platform. */
function withListings(source: FileSource): FileSource {
  const listings = new Map<
    string,
    { entries: ReturnType<FileSource["list"]>; kinds: Map<string, Kind> }
  >();
  const listing = (folder: string): NonNullable<ReturnType<typeof listings.get>> => {
    let known = listings.get(folder);
    if (!known) {
      const entries = source.list(folder);
      known = { entries, kinds: new Map(entries.map(({ name, kind }) => [name, kind])) };
      listings.set(folder, known);
    }
    return known;
  };
  return {
    ...source,
    list: (folder) => listing(folder).entries,
    kindOf(path) {
      const name = path.slice(path.lastIndexOf("/") + 1);
      const { kinds } = listing(parentOf(path));
      // macOS lists decomposed names, and opens them by either spelling.
      const decomposed = !kinds.has(name) && kinds.has(name.normalize("NFD"));
      return decomposed ? source.kindOf(path) : (kinds.get(name) ?? null);
    },
  };
}
