// Follows references outward from the skill, breadth first.
//
// Whatever the skill or a declared dependency refers to is gathered, and so is whatever a gathered
// script imports. A document that is only linked to is different: were all its links followed, one
// link to a README would bring a whole repository. Its links are followed within an allowance, and
// never into a further skill. The rest are pointed at a note that says what is missing.
import { below, type GatheredFile, isWithin, selectFiles } from "@skillberth/bundle";
import { decodeText, isMarkdown, positionsIn, SkillberthError } from "@skillberth/schema";
import { type ExportCode, note } from "../codes.js";
import { isFirm, parentOf, type Reference, type Scan } from "../scan/reference.js";
import { isTooLargeToScan, type Scans } from "../scan/scan-file.js";
import type { Collection, Entry } from "./collection.js";
import { foldersAbove } from "./library.js";
import { ModuleFinder } from "./modules.js";
import { type Bases, basesFor, resolveReference, type Target } from "./resolve.js";

/** A reference that the source resolves, and that the export has to honour. */
export interface Tie {
  reference: Reference;
  target: Target;
  /** Where it must lead in the export; null when it was cut. */
  place: string | null;
}

export interface Followed {
  entry: Entry;
  scan: Scan;
  bases: Bases;
  ties: Tie[];
  /** The references that lead nowhere in the source. */
  unresolved: Reference[];
  /** References that were already reported, as their paths. */
  reported: Set<string>;
}

const ONWARD_ALLOWANCE = { files: 25, bytes: 256 * 1024 };
const FOLDER_LIMITS = { skillFiles: 200, skillBytes: 16 * 1024 * 1024 };

export async function followReferences(collection: Collection, scans: Scans): Promise<Followed[]> {
  const walk = new Walk(collection, scans);
  const followed: Followed[] = [];
  while (followed.length < collection.entries.length) {
    // A whole wave is scanned first, since one script may set the search path for another.
    const wave: Followed[] = [];
    for (const entry of collection.entries.slice(followed.length))
      wave.push(await walk.scan(entry));
    for (const item of wave) walk.follow(item);
    followed.push(...wave);
  }
  return followed;
}

class Walk {
  readonly #modules: ModuleFinder;
  readonly #hasDependencies: boolean;
  readonly #allowance = { ...ONWARD_ALLOWANCE };
  /** The other skills that the core files refer to. */
  readonly #entered = new Set<string | undefined>([undefined]);

  constructor(
    readonly collection: Collection,
    readonly scans: Scans,
  ) {
    this.#modules = new ModuleFinder(collection);
    this.#hasDependencies = collection.entries.some(({ kind }) => kind !== null);
  }

  async scan(entry: Entry): Promise<Followed> {
    const { collection } = this;
    const { library, folder } = collection;
    const { file, from, kind } = entry;
    const isOwn = kind === null || kind === "symlink";
    const seenAt = isOwn && folder !== null ? below(folder, file.path) : from;
    const bases: Bases = {
      file: [...new Set([parentOf(from), parentOf(seenAt)])],
      skill: isOwn ? (folder ?? undefined) : library.skillOf(from),
      plugin: library.pluginOf(seenAt),
      declaredPlugin: library.declaredPluginOf(seenAt),
    };
    const staysPut = this.#staysPut(entry);
    const thorough =
      !staysPut ||
      this.#hasDependencies ||
      collection.hasExclusions ||
      bases.declaredPlugin !== undefined;
    const isHarmless = (reference: Reference): boolean => {
      const target = collection.places.resolve(reference, file.path);
      if (target) return staysPut && !collection.at(target.path)?.kind;
      return (
        !isFirm(reference) && !reference.path.startsWith("..") && !this.#resolve(reference, bases)
      );
    };
    const scan = await this.scans.of(file, thorough, ({ references }) =>
      references.every(isHarmless),
    );

    if (isTooLargeToScan(file)) {
      collection.diagnostics.push(
        note(
          "file-not-scanned",
          `${file.path} is too large to be searched for imports.`,
          file.path,
        ),
      );
    }
    bases.search = this.#modules.register(scan.references, bases);
    return { entry, scan, bases, ties: [], unresolved: [], reported: new Set() };
  }

  follow(item: Followed): void {
    const { entry, scan, bases } = item;
    const staysPut = this.#staysPut(entry);
    const found: Omit<Tie, "place">[] = [];
    for (const reference of scan.references) {
      if (staysPut && this.#isSettled(entry, reference)) continue;
      const target = this.#resolve(reference, bases);
      if (target) found.push({ reference, target: this.#narrow(reference, target) });
      else if (!this.#reportIfBeyondRoot(item, reference)) item.unresolved.push(reference);
    }

    const isLinkedDocument = !entry.isCore && isMarkdown(entry.from);
    const cut = isLinkedDocument ? this.#ration(found) : new Set<Reference>();
    for (const { reference, target } of found) {
      const place = cut.has(reference)
        ? null
        : this.#take(item, reference, target, isLinkedDocument);
      if (place !== undefined) item.ties.push({ reference, target, place });
    }
    if (entry.kind !== null && /\.[jt]sx?$/.test(entry.from)) this.#takePackageFile(entry);
  }

  #staysPut({ file, from }: Entry): boolean {
    return (
      this.collection.folder !== null &&
      from.normalize("NFC") === below(this.collection.folder, file.path).normalize("NFC")
    );
  }

  /** A reference between two files that both stay where they are needs no thought. */
  #isSettled(entry: Entry, reference: Reference): boolean {
    const target = this.collection.places.resolve(reference, entry.file.path);
    if (!target) return false;
    const other = this.collection.at(target.path);
    if (other?.kind && other.isCore) other.neededBy.add(entry.file.path);
    return true;
  }

  #resolve(reference: Reference, bases: Bases): Target | null {
    return reference.kind === "module"
      ? this.#modules.find(reference, bases)
      : resolveReference(reference, bases, this.collection.library.locate);
  }

  /** A link to a folder that is a skill, or that is too much to copy, means the page that shows for it. */
  #narrow({ kind }: Reference, target: Target): Target {
    const { library } = this.collection;
    if (kind !== "link" || target.kind !== "folder" || this.collection.isOwn(target.path))
      return target;
    const readme = this.#folderProblem(target.path)
      ? library.locate(below(target.path, "README.md"))
      : null;
    const page = library.entryOf(target.path) ?? readme?.path;
    return page === undefined ? target : { ...target, path: page, kind: "file" };
  }

  /** The references of a linked document that are not followed. Links go first, and all or none. */
  #ration(found: readonly Omit<Tie, "place">[]): Set<Reference> {
    const { collection } = this;
    const cut = new Set<Reference>();
    for (const kind of ["link", "mention"]) {
      const fresh = found.filter(
        ({ reference, target }) =>
          reference.kind === kind &&
          !collection.copyOf(target.path) &&
          !collection.isOwn(target.path),
      );
      const near = fresh.filter(
        ({ target }) =>
          target.kind === "file" && this.#entered.has(this.#otherSkillOf(target.path)),
      );
      const paths = new Set(near.map(({ target }) => target.path));
      const bytes = [...paths].reduce(
        (total, path) => total + collection.library.source.facts(path).size,
        0,
      );
      const fits = paths.size <= this.#allowance.files && bytes <= this.#allowance.bytes;
      if (fits) {
        this.#allowance.files -= paths.size;
        this.#allowance.bytes -= bytes;
      }
      for (const { reference, target } of fresh)
        if (!fits || !paths.has(target.path)) cut.add(reference);
    }
    return cut;
  }

  #otherSkillOf(path: string): string | undefined {
    const skill = this.collection.library.skillOf(path);
    return skill === undefined || isWithin(skill, this.collection.path) ? undefined : skill;
  }

  /** Gathers a target. Gives its place; null to cut the reference; nothing to leave it alone. */
  #take(
    item: Followed,
    reference: Reference,
    target: Target,
    mayCut: boolean,
  ): string | null | undefined {
    const { collection } = this;
    const { entry } = item;
    const arrival = { kind: gatheredAs(reference), isCore: false };
    const refuse = (why: string, isError: boolean): null | undefined => {
      if (mayCut) return null;
      const message = `${reference.path} is not in the export: it is ${why}.`;
      this.#report(item, reference, isError ? "reference-lost" : "reference-not-gathered", message);
    };

    if (target.kind === "folder") {
      const place = collection.placeFor(target.path);
      const isPassedThrough =
        reference.kind === "waypoint" ||
        reference.kind === "search" ||
        (reference.kind === "import" && reference.from === reference.to);
      const isAbove = isWithin(target.path, collection.path) && !collection.isOwn(target.path);
      if (isPassedThrough) return isAbove && reference.kind !== "search" ? undefined : place;
      if (collection.isOwn(target.path)) {
        return collection.places.locate(place)
          ? place
          : refuse(
              "empty or left out",
              reference.kind === "link" && collection.library.source.list(target.path).length > 0,
            );
      }
      // `..` in a command is mostly about the user's folders; a script's own folder is no request for all of it.
      if (
        reference.kind === "mention"
          ? isAbove
          : reference.kind === "path" && !isAbove && isWithin(target.path, entry.from)
      )
        return undefined;
      const problem = this.#folderProblem(target.path);
      if (problem) return refuse(problem, isFirm(reference) && reference.kind !== "mention");
      for (const added of collection.addFolder(target.path, place, arrival))
        added.neededBy.add(entry.file.path);
      return collection.places.locate(place) ? place : refuse("an empty folder", false);
    }

    const own =
      collection.isGeneralTool(entry.from) && collection.isGeneralTool(target.path)
        ? collection.at(collection.placeFor(target.path))
        : undefined;
    if (own?.kind === null) {
      this.#report(
        item,
        reference,
        "own-tool-wins",
        `${reference.path} now means the skill's own ${own.file.path}.`,
      );
      return own.file.path;
    }
    const added = collection.addFile(target.path, arrival);
    if ("refused" in added) {
      // Scripts look for their user's own .env, and manage without one.
      const isExpected = added.isSecret || added.refused === "installed dependencies";
      return refuse(added.refused, !isExpected || reference.kind === "link");
    }
    if (added.kind !== null && added !== entry) added.neededBy.add(entry.file.path);
    if (!mayCut) this.#entered.add(this.#otherSkillOf(target.path));
    return added.file.path;
  }

  /** Why a folder is not copied whole, or null. */
  #folderProblem(folder: string): string | null {
    const { library, limits, path } = this.collection;
    if (isWithin(folder, path)) return "a folder that the skill itself lies in";
    const excluded = library.exclusionOf(folder, true);
    if (excluded) return excluded;
    try {
      const { files } = selectFiles(library.source, folder, {
        limits: { ...limits, ...FOLDER_LIMITS },
        outsideLinks: "omit",
      });
      return files.some((file) => /\/skill\.md$/i.test(file.path))
        ? "a folder of other skills"
        : null;
    } catch (error) {
      if (error instanceof SkillberthError && error.code === "limit-exceeded")
        return "too large a folder to copy unasked";
      throw error;
    }
  }

  /** The nearest package.json says whether a `.js` file is a module, and what it depends on. */
  #takePackageFile(entry: Entry): void {
    const { collection } = this;
    const folders = foldersAbove(entry.from).filter((folder) => !isWithin(folder, collection.path));
    const found = folders
      .map((folder) => collection.library.locate(below(folder, "package.json")))
      .find(Boolean);
    const added =
      found?.kind === "file"
        ? collection.addFile(found.path, { kind: "import", isCore: false })
        : null;
    if (added && "neededBy" in added) added.neededBy.add(entry.file.path);
  }

  #reportIfBeyondRoot(item: Followed, reference: Reference): boolean {
    const { library } = this.collection;
    if (
      reference.kind === "module" ||
      reference.kind === "waypoint" ||
      /^[./]*$/.test(reference.path)
    )
      return false;
    if (!isFirm(reference) && !reference.path.startsWith("..")) return false;
    const tried = basesFor(reference, item.bases)
      .slice(0, 1)
      .flatMap((base) =>
        (reference.candidates ?? [reference.path]).map((path) => below(base, path)),
      );
    if (!tried.some((path) => library.liesBeyond(path))) return false;
    const isNeeded =
      (isFirm(reference) || reference.kind === "search") &&
      (item.entry.isCore || !isMarkdown(item.entry.from));
    const message = `${reference.path} lies outside ${library.source.label}, and nothing is gathered from there.`;
    this.#report(
      item,
      reference,
      isNeeded ? "reference-outside-root" : "reference-not-gathered",
      message,
    );
    return true;
  }

  #report(
    { entry: { file }, reported }: Followed,
    reference: Reference,
    code: ExportCode,
    message: string,
  ): void {
    if (reported.has(reference.path)) return;
    reported.add(reference.path);
    const at = positionsIn(decodeText(file.bytes).text)(reference.from);
    this.collection.diagnostics.push(note(code, message, file.path, at));
  }
}

function gatheredAs({ kind }: Reference): GatheredFile["kind"] {
  if (kind === "link" || kind === "image") return "link";
  if (kind === "import" || kind === "module") return "import";
  return "path";
}
