// The skills that a source has gained since all of it was installed.
import {
  describeWait,
  mapAhead,
  type Offer,
  type OpenedSource,
  type Pipeline,
  publishedAmong,
  type Sources,
} from "@skillberth/review";
import { advise, blank, expected, type SkillberthError, usage, wordHint } from "@skillberth/schema";
import {
  describeSource,
  followedBy,
  isDeclined,
  type LockDocument,
  type LockEntry,
} from "@skillberth/standing";
import { parseVersionTag } from "@skillberth/versions";
import { isDeleted } from "../central.js";
import { admitAll } from "../plan/admit-all.js";
import type { Planner } from "../plan/planner.js";
import { installAlone } from "../plan/unasked.js";

export interface Gained {
  /** An installed skill of the same source, with the agents of them all. New ones are like it. */
  fellow: LockEntry;
  offers: Offer[];
  prefetch: OpenedSource["prefetch"];
}

/** Lists each source that one of `entries` follows whole. A set's are never taken past its range. */
export async function findAdditions(
  sources: Sources,
  document: LockDocument,
  entries: readonly LockEntry[],
  revision: "latest" | "newest",
): Promise<{ gained: Gained[]; warnings: string[]; firstError?: SkillberthError }> {
  const fellows = new Map<string, LockEntry>();
  for (const entry of entries.filter(({ allOf }) => allOf !== undefined)) {
    const key = [followedBy(entry), entry.source.location, entry.source.ref, entry.allOf].join(
      "\0",
    );
    const agents = new Set([...(fellows.get(key)?.agents ?? []), ...entry.agents]);
    fellows.set(key, { ...entry, agents: [...agents] });
  }
  const found: Awaited<ReturnType<typeof findAdditions>> = { gained: [], warnings: [] };
  const seen = new Set<string>();

  const list = (fellow: LockEntry): Promise<OpenedSource | null> =>
    sources.around(
      withoutOwnTag(fellow),
      fellow.set === undefined ? revision : "latest",
      fellow.allOf,
    );
  for await (const [fellow, result] of mapAhead([...fellows.values()], list)) {
    if (result.status === "rejected") {
      const error = expected(result.reason);
      if (isDeleted(error)) continue;
      found.firstError ??= error;
      found.warnings.push(
        `Whether ${fellow.source.location} has new skills is not known: ${error.message}`,
      );
    } else if (result.value?.offers.length) {
      const { published } = await publishedAmong(result.value.offers);
      const offers = published.filter((it) => isNew(it, fellow, document) && !seen.has(it.name));
      for (const { name } of offers) seen.add(name);
      if (offers.length > 0) found.gained.push({ fellow, offers, prefetch: result.value.prefetch });
    }
  }
  return found;
}

/** Plans the new skills, each under policy. Those named in `decline` are noted as unwanted. */
export async function planAdditions(
  planner: Planner,
  pipeline: Pipeline,
  names: readonly string[],
  { decline = [], latest, only }: { decline?: readonly string[]; latest?: boolean; only?: string },
): Promise<void> {
  const lock = planner.outcome();
  const document = { ...planner.placements.document, lock };
  // The skill that was pruned may have been a source's last, and its successor is still wanted.
  const pruned = (name: string): LockEntry[] =>
    [planner.lock.get(name) ?? []].flat().filter(({ set }) => set === undefined);
  const entries = names.flatMap((name) => lock.get(name) ?? pruned(name));
  const revision = latest ? "newest" : "latest";
  const { gained, warnings: unknown } = await findAdditions(
    pipeline.sources,
    document,
    entries,
    revision,
  );
  planner.warnings.push(...unknown);
  checkDeclined(decline, gained, document);

  const isOpen = ({ name }: Offer): boolean => name === (only ?? name) && !planner.hasFailed(name);
  for (const { fellow, offers, prefetch } of gained) {
    const wanted: Offer[] = [];
    for (const offer of offers.filter(isOpen)) {
      if (decline.includes(offer.name)) {
        planner.following.decline(followedBy(fellow) as string, offer.name);
        planner.leave(offer.name, "declined", "declined, and will not be offered again");
      } else if (lock.has(planner.spell(offer.name))) {
        planner.warnings.push(nameTaken(planner, offer, fellow));
      } else if (offer.tooYoung) {
        planner.leave(offer.name, "waiting", `new, but ${describeWait(offer.tooYoung)}`);
      } else wanted.push(offer);
    }
    const { agents, mode, allOf, set, source } = fellow;
    const warnings = [`It is new at ${describeSource({ ...source, path: allOf ?? "" })}.`];
    await prefetch(wanted);
    const wish = {
      agents,
      mode,
      warnings,
      following: { allOf, set },
    };
    await admitAll(planner, pipeline, wanted, wish, { isAsked: false });
  }
}

function nameTaken({ scope }: Planner, offer: Offer, { source }: LockEntry): string {
  const install = installAlone(offer, scope, { as: blank("name") });
  return wordHint(
    advise`${source.location} has a new skill ${offer.name}, whose name is taken here. Use ${install}, or decline it.`,
  );
}

function isNew({ name, source }: Offer, fellow: LockEntry, document: LockDocument): boolean {
  const isIt = ([folder, entry]: [string, LockEntry]): boolean => {
    const isNamesake = (entry.name ?? folder) === name;
    // A set may take one skill from another source than the rest.
    if (fellow.set !== undefined && entry.set === fellow.set && isNamesake) return true;
    return (
      entry.source.location === source.location && (isNamesake || entry.source.path === source.path)
    );
  };
  return (
    ![...document.lock].some(isIt) && !isDeclined(document, [followedBy(fellow) as string, name])
  );
}

/** One skill's own tags say nothing of where the others are. */
function withoutOwnTag(entry: LockEntry): LockEntry {
  const isOwn = parseVersionTag(entry.source.tag ?? "")?.prefix;
  return isOwn ? { ...entry, source: { ...entry.source, tag: undefined } } : entry;
}

function checkDeclined(
  decline: readonly string[],
  gained: readonly Gained[],
  { declined }: LockDocument,
): void {
  const names = gained.flatMap(({ offers }) => offers.map(({ name }) => name));
  const known = [...names, ...declined.map(([, name]) => name)];
  const stray = decline.find((name) => !known.includes(name));
  if (stray === undefined) return;
  const hint = names.length > 0 ? `These are: ${names.join(", ")}.` : "There is none at present.";
  throw usage("skill-not-found", `"${stray}" is no new skill of a followed source.`, hint);
}
