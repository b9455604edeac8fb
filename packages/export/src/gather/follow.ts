// Follows references outward from the skill, breadth first.
//
// Whatever the skill or a declared dependency refers to is gathered, and so is whatever a gathered
// script imports. A document that is only linked to is different: were all its links followed, one
// link to a README would bring a whole repository. Its links are followed within an allowance, and
// never into a further skill. The rest are pointed at a note that says what is missing.
import { below, isWithin, parentOf } from "@skillberth/bundle";
import { decodeText, isMarkdown, positionsIn } from "@skillberth/schema";
import { type ExportCode, note } from "../codes.js";
import { isFirm, type Reference, type Scan } from "../scan/reference.js";
import type { Scans } from "../scan/scan-file.js";
import type { Collection, Entry } from "./collection.js";
import { ModuleFinder } from "./modules.js";
import { type Bases, basesFor, type Referent, resolveReference } from "./resolve.js";
import { pageFor, type Taking, take, takePackageFile } from "./take.js";

/** A reference that the source resolves, and that the export has to honour. */
export interface Tie {
  reference: Reference;
  target: Referent;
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
const CUT: Taking = { refused: "beyond the allowance", isError: false };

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

    if (scan.isUnread) {
      collection.diagnostics.push(
        note(
          "file-not-scanned",
          `${file.path} is too large or does not parse, so not all of it was searched for imports.`,
          file.path,
        ),
      );
    }
    bases.search = this.#modules.register(scan.references, bases);
    return { entry, scan, bases, ties: [], unresolved: [], reported: new Set() };
  }

  follow(item: Followed): void {
    const { collection } = this;
    const { entry, scan, bases } = item;
    const staysPut = this.#staysPut(entry);
    const found: Omit<Tie, "place">[] = [];
    for (const reference of scan.references) {
      if (staysPut && this.#isSettled(entry, reference)) continue;
      const target = this.#resolve(reference, bases);
      if (target) found.push({ reference, target: pageFor(collection, reference, target) });
      else if (!this.#reportIfBeyondRoot(item, reference)) item.unresolved.push(reference);
    }

    const isLinkedDocument = !entry.isCore && isMarkdown(entry.from);
    const cut = isLinkedDocument ? this.#ration(found) : new Set<Reference>();
    for (const { reference, target } of found) {
      const taking = cut.has(reference) ? CUT : take(collection, entry, reference, target);
      if (taking === null) continue;
      if ("place" in taking) {
        item.ties.push({ reference, target, place: taking.place });
        if (!isLinkedDocument) this.#entered.add(this.#otherSkillOf(target.path));
        const message = `${reference.path} now means the skill's own ${taking.place}.`;
        if (taking.isOwnTool) this.#report(item, reference, "own-tool-wins", message);
      } else if (isLinkedDocument) {
        item.ties.push({ reference, target, place: null });
      } else {
        const message = `${reference.path} is not in the export: it is ${taking.refused}.`;
        this.#report(
          item,
          reference,
          taking.isError ? "reference-lost" : "reference-not-gathered",
          message,
        );
      }
    }
    if (entry.kind !== null && /\.[jt]sx?$/.test(entry.from)) takePackageFile(collection, entry);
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

  #resolve(reference: Reference, bases: Bases): Referent | null {
    return reference.kind === "module"
      ? this.#modules.find(reference, bases)
      : resolveReference(reference, bases, this.collection.library.locate);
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
