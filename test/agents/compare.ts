import { realpathSync } from "node:fs";
import type { HarnessView, Sighting } from "@skillberth/discover";
import type { Listed } from "./rig/listings.js";

export interface Comparison {
  /** One for each SKILL.md, and for each entry of the listing that none explains. */
  cases: number;
  disagreements: string[];
}

const squeezed = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

const isSameFile = (left: string, right: string) => realpathSync(left) === realpathSync(right);

/** A skill agrees when it is listed or not as predicted, with the predicted name and description. */
export function compare(
  view: HarnessView,
  listing: readonly Listed[],
  { files, builtIn }: { files: number; builtIn: ReadonlySet<string> },
): Comparison {
  const unclaimed = new Set(listing);
  const claim = (test: (entry: Listed) => boolean) => {
    const entry = [...unclaimed].find(test);
    return entry && unclaimed.delete(entry) ? entry : undefined;
  };
  const predicted = view.sightings.filter(({ listed }) => listed !== "nothing");
  const agreed = new Set(predicted.filter((one) => claim((entry) => isEntryFor(one, entry))));

  // Where an agent may keep either of two namesakes, one of them in the listing is all there can be.
  const listedNames = new Set([...agreed].map(({ name }) => name));
  const isEither = ({ name }: Sighting) => view.agent === "opencode" && listedNames.has(name);

  const disagreements: string[] = [];
  for (const one of predicted.filter((it) => !agreed.has(it) && !isEither(it))) {
    const actual = claim(({ name, path }) => (path ? path === one.path : name === one.name));
    disagreements.push(`${one.path}: predicted ${told(one)}, but ${told(actual)}`);
  }
  let unexplained = 0;
  for (const entry of [...unclaimed].filter(({ name }) => !builtIn.has(name))) {
    const one = view.sightings.find(({ name, path }) => path === entry.path || name === entry.name);
    if (!one) unexplained++;
    disagreements.push(`${one?.path ?? entry.path}: predicted ${one?.status}, but ${told(entry)}`);
  }
  return { cases: files + unexplained, disagreements };
}

function isEntryFor(one: Sighting, entry: Listed): boolean {
  if (entry.name !== one.name || !isSameFile(one.path, entry.path ?? one.path)) return false;
  if (one.description == null || entry.description === null) {
    return (one.description ?? null) === entry.description;
  }
  return squeezed(one.description) === squeezed(entry.description);
}

function told(entry: Pick<Sighting, "name" | "description"> | undefined): string {
  if (!entry) return "not listed";
  const { name, description } = entry;
  if (description == null) return `"${name}" by name`;
  return `"${name}" as ${JSON.stringify(description.slice(0, 60))} (${description.length})`;
}
