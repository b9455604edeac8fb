// The front of the package. Only reading is imported up front, so that `list` and `search` do not
// wait for the rest to load.

import type { HarnessView } from "@skillberth/discover";
import type { Workspace } from "@skillberth/workspace";
import type { Catalogue } from "./catalogue/catalogue.js";
import { type Glimpse, glimpseOf } from "./catalogue/glimpse.js";
import { readCatalogue } from "./catalogue/read.js";
import type { Description } from "./describe.js";
import type { Checkup, Explanation } from "./explain.js";
import type { Gate, Inspection } from "./serve/gate.js";
import type { LoadOptions, ServedSkill } from "./serve/load.js";
import { byUse, type Menu, type MenuOptions, menuOf } from "./serve/menu.js";
import { type Shelf, warnOfSkipped } from "./shelf.js";
import type { Skill } from "./skill.js";
import { Store } from "./store/store.js";
import { type DayOfUse, loadsByDay } from "./usage/counts.js";
import type { UsageImport } from "./usage/import.js";
import { type WatchOptions, watchLibrary } from "./watch.js";
import type { AnnotateResult } from "./write/annotate.js";
import type { Changes } from "./write/annotations.js";
import type { Move, MoveOptions } from "./write/archive.js";
import type { Renamed, RenameOptions, Renaming } from "./write/rename.js";
import type { SaveRequest, SaveResult } from "./write/save.js";
import type { ScopeOption } from "./write/shared.js";
import type { SyncOptions, SyncResult } from "./write/sync.js";

export interface LibraryOptions {
  /** Write nothing: no index, count, snapshot or skill. */
  dryRun?: boolean;
  /** Told once of each fault that was worked around, such as a corrupt database. */
  onWarning?(message: string): void;
  /** Called for each skill that has to be read. A server may return a promise, to get a turn. */
  onIndex?(): unknown;
}

export function openLibrary(workspace: Workspace, options: LibraryOptions = {}): Library {
  return new Library(workspace, options);
}

/** Every skill that can be seen from a workspace. Each call looks at the files afresh. */
export class Library {
  /** What `onWarning` was told. */
  readonly warnings: string[] = [];
  readonly #shelf: Shelf;
  readonly #onWarning: LibraryOptions["onWarning"];

  constructor(
    workspace: Workspace,
    { dryRun = false, onWarning, onIndex = () => {} }: LibraryOptions,
  ) {
    const warn = (message: string): void => this.warn(message);
    this.#onWarning = onWarning;
    this.#shelf = { workspace, dryRun, warn, onIndex, store: new Store(workspace, dryRun, warn) };
  }

  read(): Promise<Catalogue> {
    return readCatalogue(this.#shelf);
  }

  /** The first few headers of a library that has no index yet, in a fraction of the time. */
  glimpse(limit: number): Glimpse | null {
    return glimpseOf(this.#shelf, limit);
  }

  /** Calls back now, and whenever a skill's files, a count, a lock or a policy changes. Returns `stop`. */
  watch(onChange: (catalogue: Catalogue) => void, options: WatchOptions = {}): () => void {
    return watchLibrary(this.#shelf, onChange, options);
  }

  /** Loads by day, of one skill or of all. */
  usage(skill?: Skill): DayOfUse[] {
    const { store, workspace } = this.#shelf;
    return store.use((database) => (database ? loadsByDay(database, workspace, skill) : []));
  }

  /** One skill's standing, files and use. It serves nothing, and counts no use. */
  async describe(name: string): Promise<Description> {
    const { describeSkill } = await import("./describe.js");
    const description = await describeSkill(this.#shelf, await this.read(), name);
    return { ...description, usage: this.usage(description) };
  }

  /** Returns a function that reads a skill's files and judges them by the present locks and policy. */
  async inspector(): Promise<(skill: Skill) => Inspection> {
    const gate = await this.#gate();
    return (skill) => gate.inspect(skill);
  }

  /** The first `limit` of `skills` that a model may be told of. By default of all, most used first. */
  async offered(skills?: readonly Skill[], limit = Number.POSITIVE_INFINITY): Promise<Skill[]> {
    const gate = await this.#gate();
    const offered: Skill[] = [];
    for (const skill of skills ?? (await this.#servable()).toSorted(byUse)) {
      if (offered.length >= limit) break;
      if (gate.offers(skill)) offered.push(skill);
    }
    return offered;
  }

  async menu(options: MenuOptions = {}): Promise<Menu> {
    const [skills, gate] = await Promise.all([this.#servable(), this.#gate()]);
    return menuOf(
      skills.filter((skill) => gate.lists(skill)),
      (skill) => gate.offers(skill),
      options,
    );
  }

  /** Serves a skill and counts one use. Throws when policy refuses it. */
  async load(name: string, options: LoadOptions = {}): Promise<ServedSkill> {
    return (await import("./serve/load.js")).loadSkill(this.#shelf, name, options);
  }

  /** What each agent makes of its folders. Without ids: the configured and the detected agents. */
  async views(agents: readonly string[] = []): Promise<HarnessView[]> {
    return (await (await import("./explain.js")).readViews(this.#shelf, agents)).views;
  }

  async why(name: string, agents: readonly string[] = []): Promise<Explanation> {
    return (await import("./explain.js")).explain(this.#shelf, name, agents);
  }

  async doctor(
    agents: readonly string[] = [],
    options: { needs?: boolean } = {},
  ): Promise<Checkup> {
    return (await import("./explain.js")).checkUp(this.#shelf, agents, options);
  }

  async save(request: SaveRequest): Promise<SaveResult> {
    return (await import("./write/save.js")).saveSkill(this.#shelf, request);
  }

  /** Changes an own skill's header, or records the change beside any other skill. */
  async annotate(name: string, changes: Changes, seen?: string): Promise<AnnotateResult> {
    return (await import("./write/annotate.js")).annotateSkill(this.#shelf, name, changes, seen);
  }

  /** Renames the header and the folder of an own or unmanaged skill, which is given by its entry file. */
  async rename(entry: string, name: string, options: RenameOptions = {}): Promise<Renaming> {
    return (await import("./write/rename.js")).renameSkill(this.#shelf, entry, name, options);
  }

  /** @internal */
  async renameHeaders(
    change: (renamed: Renamed) => Promise<void>,
    options: RenameOptions,
  ): Promise<string[]> {
    return (await import("./write/rename.js")).renameHeaders(this.#shelf, change, options);
  }

  async archive(name: string, options: MoveOptions = {}): Promise<Move> {
    return (await import("./write/archive.js")).archiveSkill(this.#shelf, name, options);
  }

  async archived(options: ScopeOption = {}): Promise<Move[]> {
    return (await import("./write/archive.js")).listArchive(this.#shelf.workspace, options);
  }

  /** The own skills that are gone and have a snapshot. */
  async deleted(options: ScopeOption = {}): Promise<Move[]> {
    const { listDeleted, moveOf } = await import("./write/restore.js");
    return listDeleted(this.#shelf, options).map(moveOf);
  }

  /** Brings a skill back from the archive or, if it was deleted, from its snapshot. */
  async restore(name: string, options: MoveOptions = {}): Promise<Move> {
    return (await import("./write/restore.js")).restoreSkill(this.#shelf, name, options);
  }

  async sync(options: SyncOptions = {}): Promise<SyncResult> {
    return (await import("./write/sync.js")).syncLibrary(this.#shelf, options);
  }

  async importUsage(agents: readonly string[] = []): Promise<UsageImport> {
    return (await import("./usage/import.js")).importUsage(this.#shelf, agents);
  }

  /** Reports a fault that was worked around, unless it has been reported already. */
  warn(message: string): void {
    if (this.warnings.includes(message)) return;
    this.warnings.push(message);
    this.#onWarning?.(message);
  }

  close(): void {
    this.#shelf.store.close();
  }

  async #servable(): Promise<readonly Skill[]> {
    const catalogue = await this.read();
    warnOfSkipped(this.#shelf, catalogue);
    return catalogue.skills;
  }

  async #gate(): Promise<Gate> {
    return (await import("./serve/gate.js")).Gate.open(this.#shelf);
  }
}
