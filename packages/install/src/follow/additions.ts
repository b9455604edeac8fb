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
import { expected, type SkillberthError, usage } from "@skillberth/schema";
import {
  describeSource,
  followedBy,
  isDeclined,
  type Lock,
  type LockEntry,
} from "@skillberth/standing";
import { parseVersionTag } from "@skillberth/versions";
import { isDeleted } from "../central.js";
import { admitAll } from "../plan/admit-all.js";
import type { Planner } from "../plan/planner.js";

export interface Gained {
  /** An installed skill of the same source, which the new ones are installed like. */
  fellow: LockEntry;
  offers: Offer[];
  prefetch: OpenedSource["prefetch"];
}

/** Lists each source that one of `entries` follows whole. */
export async function findAdditions(
  sources: Sources,
  lock: Lock,
  entries: readonly LockEntry[],
  revision: "latest" | "newest",
): Promise<{ gained: Gained[]; errors: [location: string, error: SkillberthError][] }> {
  const followed = entries.filter(({ allOf }) => allOf !== undefined);
  const fellows = new Map(
    followed.map((it) => [
      [followedBy(it), it.source.location, it.source.ref, it.allOf].join("\0"),
      it,
    ]),
  );
  const found: Awaited<ReturnType<typeof findAdditions>> = { gained: [], errors: [] };
  const seen = new Set<string>();

  const list = (fellow: LockEntry): Promise<OpenedSource | null> =>
    sources.around(withoutOwnTag(fellow), revision, fellow.allOf);
  for await (const [fellow, result] of mapAhead([...fellows.values()], list)) {
    if (result.status === "rejected") {
      const error = expected(result.reason);
      if (!isDeleted(error)) found.errors.push([fellow.source.location, error]);
    } else if (result.value?.offers.length) {
      const { published } = await publishedAmong(result.value.offers);
      const offers = published.filter((it) => isNew(it, fellow, lock) && !seen.has(it.name));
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
  decline: readonly string[] = [],
): Promise<void> {
  const lock = Object.assign(planner.outcome(), { declined: planner.lock.declined });
  const entries = names.flatMap((name) => lock.get(name) ?? []);
  const { gained, errors } = await findAdditions(pipeline.sources, lock, entries, "latest");
  for (const [location, { message }] of errors) {
    planner.warnings.push(`Whether ${location} has new skills is not known: ${message}`);
  }
  checkDeclined(decline, gained, lock);

  for (const { fellow, offers, prefetch } of gained) {
    const wanted: Offer[] = [];
    for (const offer of offers.filter(({ name }) => !planner.hasFailed(name))) {
      if (decline.includes(offer.name)) {
        planner.declined.push([followedBy(fellow) as string, offer.name]);
        planner.leave(offer.name, "declined", "declined, and will not be offered again");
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
    await admitAll(planner, pipeline, wanted, wish, { damage: "fail" });
  }
}

function isNew({ name, source }: Offer, fellow: LockEntry, lock: Lock): boolean {
  const isHere = ([folder, entry]: [string, LockEntry]): boolean =>
    (entry.name ?? folder) === name ||
    (entry.source.location === source.location && entry.source.path === source.path);
  return ![...lock].some(isHere) && !isDeclined(lock, [followedBy(fellow) as string, name]);
}

/** One skill's own tags say nothing of where the others are. */
function withoutOwnTag(entry: LockEntry): LockEntry {
  const isOwn = parseVersionTag(entry.source.tag ?? "")?.prefix;
  return isOwn ? { ...entry, source: { ...entry.source, tag: undefined } } : entry;
}

function checkDeclined(decline: readonly string[], gained: readonly Gained[], lock: Lock): void {
  const names = gained.flatMap(({ offers }) => offers.map(({ name }) => name));
  const known = [...names, ...Object.values(lock.declined ?? {}).flat()];
  const stray = decline.find((name) => !known.includes(name));
  if (stray === undefined) return;
  const hint = names.length > 0 ? `These are: ${names.join(", ")}.` : "There is none at present.";
  throw usage("skill-not-found", `"${stray}" is no new skill of a followed source.`, hint);
}
