import { posix } from "node:path";
import { closestMatch, unsafe, usage } from "@skillberth/schema";
import { folderKey } from "@skillberth/standing";
import { withoutSecrets } from "@skillberth/workspace";
import type { Offer, OpenedSource } from "./sources.js";

const MAX_NAMES_SHOWN = 30;

/** The offers that `wanted` names: by name, else by path, else by folder. None, or `*`, is all. */
export function selectOffers(
  text: string,
  { offers, preselected, skipped }: OpenedSource,
  wanted: readonly string[] = [],
): Offer[] {
  if (offers.length === 0) {
    const [first] = skipped;
    const unread = first ? ` ${first.path || "It"} could not be searched: ${first.reason}.` : "";
    throw unsafe(
      "no-skills",
      `${labelOf(text)} holds no skill: no folder in it has a SKILL.md.${unread}`,
      "Check the source. A skill is a folder with a SKILL.md file.",
    );
  }
  const names = [...preselected, ...wanted];
  if (names.length === 0 || names.includes("*")) return offers;

  const keys: ((offer: Offer) => string)[] = [
    ({ name }) => name,
    ({ origin }) => origin.path,
    ({ origin }) => posix.basename(origin.path),
  ];
  const indexes = keys.map((keyOf) => {
    const index = new Map<string, Offer[]>();
    for (const offer of offers) {
      const key = folderKey(keyOf(offer));
      index.set(key, [...(index.get(key) ?? []), offer]);
    }
    return index;
  });
  const find = (name: string): Offer[] | undefined =>
    indexes.map((index) => index.get(folderKey(name.replace(/^\.\/|\/$/g, "")))).find(Boolean);
  // A comma separates, as it does between agents, unless it is part of a name.
  const single = names.flatMap((name) => (find(name) ? name : name.split(/\s*,\s*/)));
  const selected = single.flatMap((name) => {
    const found = name === "" ? undefined : find(name);
    if (found) return found;
    const near = closestMatch(name, namesOf(offers));
    const hint = near ? `Did you mean ${near}?` : `It has: ${listNames(offers)}.`;
    throw usage("skill-not-found", `${labelOf(text)} has no skill called "${name}".`, hint);
  });
  return [...new Set(selected)];
}

export function listNames(offers: readonly Offer[]): string {
  const more = offers.length - MAX_NAMES_SHOWN;
  const shown = namesOf(offers).slice(0, MAX_NAMES_SHOWN).join(", ");
  return more > 0 ? `${shown} and ${more} more` : shown;
}

/** A typed source without the credentials that a URL may hold. */
export function labelOf(text: string): string {
  const url = text.replace(/^[\w-]+\+/, "");
  return url.includes("://") ? (URL.canParse(url) ? withoutSecrets(url) : "The source") : text;
}

function namesOf(offers: readonly Offer[]): string[] {
  return offers.map(({ name }) => name);
}
