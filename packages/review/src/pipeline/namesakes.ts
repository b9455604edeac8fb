// Several folders of a source can hold a skill of one name. They are copies of one skill, one build
// of it for each agent, or different skills, and among different skills only the user chooses.

import { HARNESSES, type Harness } from "@skillberth/discover";
import { advise, blank, groupBy, type Hint, next, suggestName, unsafe } from "@skillberth/schema";
import { folderKey, isFolderName } from "@skillberth/standing";
import { publishedAmong } from "./published.js";
import { keyOfTyped } from "./select.js";
import type { Offer } from "./sources.js";

export interface Copy {
  offer: Offer;
  digest: string;
  /** The words of its path that name an agent, and that its namesakes' paths do not all have. */
  labels: string[];
  /** Its path without those. */
  rest: string;
}

export const SHARED = "universal";
const LABELS = new Map(HARNESSES.map((harness) => [harness.id, labelsOf(harness)]));
const KNOWN = new Set([...LABELS.values()].flat());

/** The offers that would fill one folder, together. */
export function byFolder(offers: readonly Offer[]): Offer[][] {
  const folderOf = ({ name }: Offer): string =>
    folderKey(isFolderName(name) ? name : (suggestName(name) ?? name));
  return [...groupBy(offers, folderOf).values()];
}

/** A name means the skill that is published under it, if there is one. */
export async function meantAmong(namesakes: Offer[]): Promise<Offer[]> {
  const { published } = namesakes.length > 1 ? await publishedAmong(namesakes) : { published: [] };
  return published.length > 0 ? published : namesakes;
}

/** Throws `name-collision` where one of the `typed` words could mean different skills. */
export async function unambiguous(
  offers: readonly Offer[],
  typed: readonly string[],
): Promise<Offer[]> {
  const words = typed.flatMap((word) => [word, ...word.split(/\s*,\s*/)]).map(keyOfTyped);
  const isByPath = ({ name, origin }: Offer): boolean =>
    words.includes(folderKey(origin.path)) && folderKey(origin.path) !== folderKey(name);
  const chosen: Offer[] = [];
  for (const namesakes of byFolder(offers)) {
    const meant = await meantAmong(namesakes.filter((offer) => !isByPath(offer)));
    const copies = meant.length > 1 ? await readCopies(meant) : [];
    if (differ(copies) && !areBuilds(copies)) throw collisionOf(meant);
    chosen.push(...namesakes.filter(isByPath), ...meant);
  }
  return chosen;
}

export function differ(copies: readonly Copy[]): boolean {
  return new Set(copies.map(({ digest }) => digest)).size > 1;
}

/** Going by their paths alone, before anything is fetched. */
export function lookLikeBuilds(namesakes: readonly Offer[]): boolean {
  return areBuilds(labelled(namesakes));
}

export async function readCopies(namesakes: readonly Offer[]): Promise<Copy[]> {
  const copies: Copy[] = [];
  for (const { offer, ...copy } of labelled(namesakes)) {
    const skill = await offer.load();
    copies.push({
      ...copy,
      offer: { ...offer, load: async () => skill },
      digest: skill.tree.digest,
    });
  }
  return copies;
}

/** Until it is read, each counts as different from the others. */
function labelled(namesakes: readonly Offer[]): Copy[] {
  const wordsOf = ({ origin }: Offer): string[] =>
    origin.path.toLowerCase().split("/").slice(0, -1);
  const isLabel = (word: string, index: number, path: string[]): boolean =>
    (KNOWN.has(word) || (word.startsWith(".") && /^skills?$/.test(path[index + 1] ?? ""))) &&
    !namesakes.every((other) => wordsOf(other).includes(word));
  return namesakes.map((offer) => ({
    offer,
    digest: offer.origin.path,
    labels: wordsOf(offer).filter(isLabel),
    rest: [offer.origin.id, ...wordsOf(offer).filter((...word) => !isLabel(...word))].join("/"),
  }));
}

/** Builds lie side by side, in paths that differ only by an agent's name, and no agent has two. */
export function areBuilds(copies: readonly Copy[]): boolean {
  const shelves = copies.flatMap(({ labels, rest }) => (labels.length > 0 ? rest : []));
  const sideBySide = shelves.some((shelf, index) => shelves.indexOf(shelf) < index);
  const hasTwo = ({ id }: Harness): boolean =>
    new Set(buildsFor(id, copies).map(({ digest }) => digest)).size > 1;
  return sideBySide && !HARNESSES.some(hasTwo);
}

export function buildsFor(agent: string, copies: readonly Copy[]): Copy[] {
  return copies.filter(({ labels }) => labels.some((word) => LABELS.get(agent)?.includes(word)));
}

/** As in `claude-code`, `claude` and `.claude`. */
function labelsOf({ id, project }: Harness): string[] {
  if (id === SHARED) return [".agents", "agents", SHARED];
  const names = [id, id.replace(/^github-|-(code|cli|agent)$/, "")];
  const own = project.map(topOf).find((top) => top !== ".agents" && top.startsWith("."));
  return [...names, ...names.map((name) => `.${name}`), ...(own ? [own] : [])];
}

export function topOf(folder: string): string {
  return folder.split("/")[0] as string;
}

export function collisionOf(namesakes: readonly Offer[], hint?: Hint): Error {
  const byPath = next("repeat", { skill: blank("path") });
  return unsafe(
    "name-collision",
    `The source has different skills called ${namesakes[0]?.name}, at ${pathsOf(namesakes)}. None was taken.`,
    hint ?? advise`Choose one with ${byPath}.`,
  );
}

export function pathsOf(offers: readonly Offer[]): string {
  return offers.map(({ origin }) => JSON.stringify(origin.path || ".")).join(", ");
}
