import { join, posix } from "node:path";
import {
  below,
  createFile,
  describeOmission,
  ENTRY_FILE,
  enforceLimit,
  type GatheredFile,
  isWithin,
  type Omission,
  parentOf,
  type SkillFile,
  selectFiles,
} from "@skillberth/bundle";
import { compareText, type Diagnostic, type Limits, withImpliedHeader } from "@skillberth/schema";
import { type ExportCode, note } from "../codes.js";
import { foldersAbove, wayBetween } from "../scan/reference.js";
import { IGNORED_BY_GIT } from "./ignored.js";
import type { LibraryFiles } from "./library-files.js";
import { Places } from "./resolve.js";
import { secretIn } from "./secrets.js";

/** Below it, files from outside keep the paths that they have in the author's library. */
export const GATHERED_FOLDER = "_deps";
/** Another skill's SKILL.md is given this name, so that no agent finds a second skill. */
const LINKED_ENTRY = "SKILL.linked.md";

/** One file of the export. */
export interface Entry {
  /** Its `path` is its place in the export. */
  file: SkillFile;
  /** Its path in the library, with links followed. */
  from: string;
  /** Null for a file of the skill's own. */
  kind: GatheredFile["kind"] | null;
  neededBy: Set<string>;
  /** The skill's own or a declared dependency's, as opposed to a file that is only referred to. */
  isCore: boolean;
}

export type Arrival = Pick<Entry, "kind" | "isCore">;

/** The files of one export so far, and the rules for where each goes. */
export class Collection {
  readonly entries: Entry[] = [];
  readonly places = new Places();
  readonly diagnostics: Diagnostic[] = [];
  readonly omitted: Omission[] = [];
  /** The skill's folder in the library; null for a one-file skill. */
  readonly folder: string | null;
  /** The library's general tools. */
  readonly toolsFolder: string | undefined;
  /** Whether the author or a rule has kept any file out. */
  hasExclusions = false;

  readonly #byPlace = new Map<string, Entry>();
  readonly #bySource = new Map<string, Entry>();
  /** Library folders that were taken whole, with their places. */
  readonly #folders = new Map<string, string>();
  #bytes = 0;

  constructor(
    readonly library: LibraryFiles,
    /** The skill's folder or one file. */
    readonly path: string,
    readonly limits: Limits,
  ) {
    this.folder = library.locate(path)?.kind === "folder" ? path : null;
    const besideSkills = foldersAbove(path)
      .filter((folder) => folder === "" || library.locate(below(folder, "skills")))
      .map((folder) => below(folder, "tools"));
    const configured = library.configured("tools", path).map((folder) => folder.path);
    this.toolsFolder = (configured.length > 0 ? configured : besideSkills)
      .map(library.locate)
      .find(
        (found) =>
          found?.kind === "folder" && !library.entryOf(found.path) && !isWithin(found.path, path),
      )?.path;
  }

  at(place: string): Entry | undefined {
    return this.#byPlace.get(place);
  }

  copyOf(path: string): Entry | undefined {
    return this.#bySource.get(path);
  }

  isOwn(path: string): boolean {
    return this.folder === null ? path === this.path : isWithin(this.folder, path);
  }

  isGeneralTool(path: string): boolean {
    return this.toolsFolder !== undefined && isWithin(this.toolsFolder, path);
  }

  /** Takes the skill's own files. */
  addOwn(isOutput: (file: SkillFile) => boolean): void {
    if (this.folder === null) this.add(this.#oneFile(), ENTRY_FILE, { kind: null, isCore: true });
    else this.addFolder(this.folder, "", { kind: null, isCore: true }, isOutput);
  }

  /** Agents load no SKILL.md without a header, so the copy of a plain workflow gets one. */
  #oneFile(): SkillFile {
    const { library, path } = this;
    const file = library.read(path);
    if (!library.own.mayLackHeader(join(library.own.scope.root, path))) return file;
    return createFile(path, withImpliedHeader(file.bytes, posix.parse(path).name), file.executable);
  }

  /** Takes a folder's files, less those that are never exported, each of which is reported. */
  addFolder(
    folder: string,
    place: string,
    arrival: Arrival,
    isOutput?: (file: SkillFile) => boolean,
  ): Entry[] {
    const { library, limits } = this;
    const leaveOut = (
      path: string,
      what: string,
      code: ExportCode = what === IGNORED_BY_GIT ? "file-ignored" : "file-left-out",
    ): true => {
      this.hasExclusions = true;
      this.diagnostics.push(
        note(code, `${below(place, path)} was left out: it is ${what}.`, below(place, path)),
      );
      return true;
    };
    const exclude = (path: string, isFolder: boolean): boolean => {
      const reason =
        path.toLowerCase() === "skill.md"
          ? null
          : library.exclusionOf(below(folder, path), isFolder, this.path);
      return reason !== null && leaveOut(path, reason);
    };
    const { files, omitted } = selectFiles(library.source, folder, {
      limits,
      exclude,
      outsideLinks: "omit",
    });
    for (const omission of omitted)
      this.#reportOmission({ ...omission, path: below(place, omission.path) });
    this.#folders.set(folder, place);

    return files
      .sort((left, right) => compareText(left.path, right.path))
      .flatMap(({ path, from }) => {
        const isLinked = from !== below(folder, path);
        const known = arrival.kind !== null && !isLinked ? this.copyOf(from) : undefined;
        if (known) return known;
        const file = library.read(from);
        const secret = secretIn(path, file.bytes) ?? (isLinked ? secretIn(from, file.bytes) : null);
        if (secret) leaveOut(path, secret, "secret-left-out");
        if (secret || (isOutput?.({ ...file, path }) && leaveOut(path, "an earlier export")))
          return [];

        if (arrival.kind !== null)
          return this.add(file, this.#free(renamed(below(place, path)), from), arrival);
        if (this.isOwn(from)) return this.add(file, path, arrival);
        const entry = this.add(file, path.includes("/") ? renamed(path) : path, {
          kind: "symlink",
          isCore: true,
        });
        entry.neededBy.add(path);
        return entry;
      });
  }

  /** Takes one file from outside, or says why it is never exported. */
  addFile(
    path: string,
    arrival: Arrival,
    place = this.placeFor(path),
  ): Entry | { refused: string; isSecret: boolean } {
    const known = this.copyOf(path);
    if (known) return known;
    const excluded = this.library.exclusionOf(path, false, this.path);
    if (excluded) return { refused: excluded, isSecret: false };
    enforceLimit(
      this.limits,
      "skillBytes",
      this.#bytes + this.library.source.facts(path).size,
      this.path,
    );
    const file = this.library.read(path);
    const secret = secretIn(path, file.bytes);
    if (secret) return { refused: secret, isSecret: true };
    if (this.isOwn(path)) return { refused: "left out of the export", isSecret: false };
    return this.add(file, this.#free(renamed(place), path), arrival);
  }

  /** A second copy, at the path that the file has in the library, unless that place is taken. */
  addTwin({ file, from }: Entry): Entry | undefined {
    const place = below(GATHERED_FOLDER, from).normalize("NFC");
    const known = this.at(place);
    if (known) return known.from === from ? known : undefined;
    if (!this.places.isFree(place)) return undefined;
    return this.add({ ...file, path: from }, place, { kind: "import", isCore: false });
  }

  /** `file.path` is where it lies in the library. */
  add(file: SkillFile, place: string, arrival: Arrival): Entry {
    const path = place.normalize("NFC");
    const entry: Entry = {
      ...arrival,
      file: { ...file, path },
      from: file.path,
      neededBy: new Set(),
    };
    this.entries.push(entry);
    this.places.add(path);
    this.#byPlace.set(path, entry);
    // Of a file and a link to it, references mean the file.
    if (!this.#bySource.has(entry.from) || path === this.placeFor(entry.from))
      this.#bySource.set(entry.from, entry);
    this.#bytes += file.bytes.length;
    enforceLimit(
      this.limits,
      "skillFiles",
      this.entries.length,
      `${this.path} with all that it needs`,
    );
    enforceLimit(this.limits, "skillBytes", this.#bytes, `${this.path} with all that it needs`);
    return entry;
  }

  /** Where a file or folder of the library goes, unless that place is taken. */
  placeFor(path: string): string {
    const inside = (folder: string, place: string): string =>
      below(place, path === folder ? "" : wayBetween(folder, path));
    for (const [folder, place] of this.#folders)
      if (isWithin(folder, path)) return inside(folder, place);
    if (this.toolsFolder !== undefined && this.isGeneralTool(path))
      return inside(this.toolsFolder, "tools");
    return below(GATHERED_FOLDER, path);
  }

  #free(place: string, from: string): string {
    let free = place;
    for (let count = 1; !this.places.isFree(free.normalize("NFC")); count++) {
      free = renamed(below(count === 1 ? GATHERED_FOLDER : `${GATHERED_FOLDER}${count}`, from));
    }
    return free;
  }

  #reportOmission(omission: Omission): void {
    const { path, reason } = omission;
    const code =
      reason === "outside-link"
        ? "link-leaves-source"
        : reason === "broken-link"
          ? "reference-broken"
          : "file-left-out";
    this.omitted.push(omission);
    this.diagnostics.push(
      note(code, `${path} was left out: it is ${describeOmission(reason)}.`, path),
    );
  }
}

function renamed(place: string): string {
  return posix.basename(place).toLowerCase() === "skill.md"
    ? below(parentOf(place), LINKED_ENTRY)
    : place;
}
