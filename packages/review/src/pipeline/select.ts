import { posix } from "node:path";
import { closestMatch, groupBy, listSome, unsafe, usage } from "@skillberth/schema";
import { folderKey } from "@skillberth/standing";
import { withoutSecrets } from "@skillberth/workspace";
import type { Offer, OpenedSource } from "./sources.js";

const MAX_NAMES_SHOWN = 30;
const MAX_CAUSES_SHOWN = 3;

/** The offers that `wanted` names: by name, else by path, else by folder. None, or `*`, is all. */
export function selectOffers(
  text: string,
  source: OpenedSource,
  wanted: readonly string[] = [],
): Offer[] {
  const { offers, preselected, skipped } = source;
  const names = [...preselected, ...wanted];
  const isAll = names.length === 0 || names.includes("*");
  if (isAll && offers.length > 0) return offers;
  if (isAll) throw noSkills(text, skipped);

  const find = finderIn(source);
  const selected = singleNames(names, find).flatMap((name) => {
    const found = find(name);
    if (found) return found;
    throw notOffered(text, source, name);
  });
  return [...new Set(selected)];
}

export function finderIn({
  offers,
  named,
}: Pick<OpenedSource, "offers" | "named">): (name: string) => Offer[] | undefined {
  const keys: ((offer: Offer) => string)[] = [
    ({ name }) => name,
    ({ origin }) => origin.path,
    ({ origin }) => posix.basename(origin.path),
  ];
  const indexes = keys.map((keyOf) => groupBy(offers, (offer) => folderKey(keyOf(offer))));
  const [byName, byPath, byFolder] = indexes;
  return (name) => {
    const order = name.startsWith("./") ? [byPath, byName, byFolder] : indexes;
    const found = order.map((index) => index?.get(keyOfTyped(name))).find(Boolean);
    return name === "" ? undefined : (named?.get(name) ?? found);
  };
}

/** A comma separates, as it does between agents, unless it is part of a name. */
export function singleNames(names: readonly string[], find: (name: string) => unknown): string[] {
  return names.flatMap((name) => (find(name) ? name : name.split(/\s*,\s*/)));
}

export function keyOfTyped(name: string): string {
  return folderKey(name.replace(/^\.(\/|$)|\/$/g, ""));
}

function notOffered(text: string, { offers, skipped }: OpenedSource, name: string): Error {
  const key = keyOfTyped(name);
  const cause = skipped.find(
    ({ path }) =>
      `${key}/`.startsWith(`${folderKey(path)}/`) || folderKey(posix.basename(path)) === key,
  );
  if (cause) {
    const message = `${cause.path} in ${labelOf(text)} was skipped: ${cause.reason.replace(/\.$/, "")}.`;
    return unsafe(
      "skill-skipped",
      message,
      "Name the place where it really lies, or tell the source's owner.",
    );
  }
  if (offers.length === 0) return noSkills(text, skipped);
  const near = closestMatch(name, namesOf(offers));
  const hint = near ? `Did you mean ${near}?` : `It has: ${listNames(offers)}.`;
  const unread = skipped
    .map(({ path, reason }) => `${path} (${reason})`)
    .slice(0, MAX_CAUSES_SHOWN);
  const doubt = unread.length > 0 ? ` These were not searched: ${unread.join("; ")}.` : "";
  return usage("skill-not-found", `${labelOf(text)} has no skill called "${name}".${doubt}`, hint);
}

export function noSkills(text: string, [first]: OpenedSource["skipped"]): Error {
  const unread = first ? ` ${first.path || "It"} could not be searched: ${first.reason}.` : "";
  return unsafe(
    "no-skills",
    `${labelOf(text)} holds no skill: no folder in it has a SKILL.md.${unread}`,
    "Check the source. A skill is a folder with a SKILL.md file.",
  );
}

export function listNames(offers: readonly { name: string }[]): string {
  return listSome(namesOf(offers), MAX_NAMES_SHOWN);
}

/** A typed source without the credentials that a URL may hold. */
export function labelOf(text: string): string {
  const url = text.replace(/^[\w-]+\+/, "");
  return url.includes("://") ? (URL.canParse(url) ? withoutSecrets(url) : "The source") : text;
}

function namesOf(offers: readonly { name: string }[]): string[] {
  return [...new Set(offers.map(({ name }) => name))];
}
