import { parentOf } from "@skillberth/bundle";
import type { Reference } from "../scan/reference.js";
import type { Collection } from "./collection.js";
import { isStandardModule } from "./known-names.js";
import { type Bases, type Referent, resolveReference } from "./resolve.js";

/** Works out which file of the library a Python import loads, if any. */
export class ModuleFinder {
  /** `sys.path` belongs to the process, so what one script adds serves all that it imports. */
  readonly #searched = new Set<string>();
  readonly #own: Set<string>;

  constructor(readonly collection: Collection) {
    this.#own = moduleNamesIn(
      collection.entries.filter(({ kind }) => kind === null).map(({ file }) => file.path),
    );
  }

  /** Notes, and returns, the folders that one file adds to the search path. */
  register(references: readonly Reference[], bases: Bases): string[] {
    const searches = references.filter(({ kind }) => kind === "search");
    const folders = searches.flatMap(
      (search) => resolveReference(search, bases, this.collection.library.locate)?.path ?? [],
    );
    for (const folder of folders) this.#searched.add(folder);
    return folders;
  }

  find(reference: Reference, bases: Bases): Referent | null {
    const { collection } = this;
    const { library, toolsFolder } = collection;
    const top = reference.path.split("/", 1)[0] as string;
    const search = [...(bases.search ?? [])];
    if (!isStandardModule(top)) {
      search.push(...this.#searched, ...(bases.skill === undefined ? [] : [bases.skill]));
      // Authors often put the general tools on PYTHONPATH, which leaves no trace in the script.
      if (toolsFolder !== undefined && top === "tools") search.push(parentOf(toolsFolder));
      else if (toolsFolder !== undefined && !this.#own.has(top)) search.push(toolsFolder);
    }
    const target = resolveReference(reference, { ...bases, search }, library.locate);
    // Between the skill's own files, whatever made the import work still does.
    const isOwnAffair =
      target &&
      collection.isOwn(target.base) &&
      collection.copyOf(target.path) &&
      bases.skill === collection.folder;
    return isOwnAffair ? null : target;
  }
}

/** Every name that some search path could import from these files. */
export function moduleNamesIn(paths: readonly string[]): Set<string> {
  return new Set(
    paths.flatMap((path) => (path.endsWith(".py") ? path.slice(0, -3).split("/") : [])),
  );
}
