// Bytes that wait and lie in no agent's folder. A request, a lock entry or a review names them by
// their digest, and whatever is fetched for one has to have that digest.
import { componentsOf, layoutOf, loadedFrom } from "@skillberth/bundle";
import { advise, blank, expected, next, SkillberthError, unsafe } from "@skillberth/schema";
import { describeSource, getTree, type LockedSource, originOf } from "@skillberth/standing";
import {
  approvalsOf,
  isPlugin,
  type Policy,
  type Review,
  reviewsOf,
  unfinishedReviews,
} from "@skillberth/trust";
import type { Sources } from "../pipeline/sources.js";
import type { Lead, Reading, Unread, Why } from "./model.js";
import { readOffer, sourceLeads } from "./offers.js";
import { isSettled, readRequests, sourceOf } from "./requests.js";
import type { Site } from "./site.js";
import { soonAfter } from "./why.js";

interface Pointer {
  name: string;
  digest: string;
  /** As claimed. Without one, a ban on any version of the name would pass for an answer. */
  version: string | null;
  /** Null when only reading the bytes can tell whether they wait. */
  why: Why | null;
  source: LockedSource | null;
  /** Reads what goes by that name there. Absent when nothing says where that is. */
  find?(): Promise<Reading[]>;
}

export async function pointedLeads(site: Site, unread: Unread[]): Promise<Lead[]> {
  const policy = await site.policy();
  const now = site.options.workspace.now();
  const pinned = [...requested(site, unread), ...locked(site)];
  const open = pinned.filter((pointer) => !isSettled(policy, pointer, now));
  // A request and the lock know the commit and the folder, where a review knows only the source.
  const places = new Map(pinned.filter(({ find }) => find).map((one) => [one.digest, one]));
  const unfinished = reviewed(site, policy, now).map((pointer) => ({
    ...(places.get(pointer.digest) ?? pointer),
    why: pointer.why,
  }));
  return [...open, ...unfinished].map((pointer) => ({
    name: pointer.name,
    points: pointer,
    read: async () => ({ ...(await read(site, pointer)), occasion: pointer.why ?? "unreviewed" }),
  }));
}

function requested(site: Site, unread: Unread[]): Pointer[] {
  const { scope } = site.options;
  const filed = readRequests(scope, (name, error) =>
    unread.push({ name, digest: null, why: null, error }),
  );
  return filed.map(({ path, request }) => {
    const { name, digest, version, selfContained } = request;
    const source = sourceOf(request, scope);
    const pointer: Pointer = { name, digest, version, why: "requested", source };
    if (!source) return pointer;
    const find = (): Promise<Reading[]> =>
      readPinned(site, name, { source, digest, selfContained }).catch((error) => {
        throw asOfRequest(expected(error), path);
      });
    return { ...pointer, find };
  });
}

/** The advice that comes with a source that is gone is meant for a lock entry. */
function asOfRequest(error: SkillberthError, path: string): SkillberthError {
  if (error.code !== "source-missing" && error.code !== "source-invalid") return error;
  const hint = `Have the install repeated, or delete ${path} to withdraw the request.`;
  return unsafe(error.code, error.message, hint);
}

/** A pull request may add to the lock, and bring no review. */
function locked(site: Site): Pointer[] {
  return [...site.lock]
    .filter(([, { disabled }]) => !disabled)
    .map(([folder, entry]) => ({
      name: entry.name ?? folder,
      digest: entry.digest,
      version: entry.version,
      why: null,
      source: entry.source,
      find: () => readPinned(site, folder, entry),
    }));
}

/** The scope's own reviews that lack a signature or run out soon, unless a later version has one. */
function reviewed(site: Site, policy: Policy, now: Date): Pointer[] {
  const isOvertaken = ({ name, digest, date }: Review): boolean => {
    const [latest] = reviewsOf(policy, name);
    return !!latest && latest.digest !== digest && Date.parse(latest.date) > Date.parse(date);
  };
  const reviews = unfinishedReviews(policy, now, soonAfter(now)).filter((it) => !isOvertaken(it));
  const readNamed = readerByName(site, new Set(reviews.map(({ name }) => name)));
  return reviews.map(({ name, digest, version, source }) => ({
    name,
    digest,
    version,
    why: approvalsOf(policy, digest, now).needed > 0 ? "second-signature" : "lapsing",
    source: null,
    find: source === undefined ? undefined : () => readNamed(source, name),
  }));
}

async function readPinned(
  site: Site,
  name: string,
  entry: Parameters<Sources["reopen"]>[1],
): Promise<Reading[]> {
  const { sources } = await site.pipeline();
  return [await readOffer(site, await sources.reopen(name, entry, "pinned"))];
}

/** Each source is searched once. It may have several skills of one name. */
function readerByName(
  site: Site,
  names: ReadonlySet<string>,
): (source: string, name: string) => Promise<Reading[]> {
  const searches = new Map<string, Promise<Lead[]>>();
  return async (text, name) => {
    const search = searches.get(text) ?? sourceLeads(site, { text, only: names });
    searches.set(text, search);
    const leads = (await search).filter((lead) => lead.name === name);
    if (leads.length === 0) {
      const hint = advise`Get a copy, and name it: ${reviewElsewhere(site)}.`;
      throw unsafe("skill-not-found", `${text} no longer has ${name}.`, hint);
    }
    const readings = await Promise.all(leads.map((lead) => lead.read()));
    return readings.filter((reading) => reading !== null);
  };
}

/** From the source, since that also shows where the bytes are from; failing that, from the cache. */
async function read(site: Site, pointer: Pointer): Promise<Omit<Reading, "occasion">> {
  const { workspace, scope } = site.options;
  const { name, digest, source } = pointer;
  const fetched = await fetch(site, pointer).catch(expected);
  if (!(fetched instanceof SkillberthError)) return fetched;

  const tree = getTree(workspace, digest);
  if (!tree) throw fetched;
  const { judge } = await site.pipeline();
  const components = isPlugin(pointer) ? componentsOf(layoutOf(tree)) : undefined;
  const skill = { ...loadedFrom(tree, name), ...(components && { name }) };
  const claimed = source && originOf(source, workspace, scope);
  const { subject, decision } = await judge.assess(judge.unproven(skill, claimed));
  return { site, subject, decision, source, components };
}

async function fetch(site: Site, { name, digest, find }: Pointer): Promise<Reading> {
  const elsewhere = reviewElsewhere(site);
  const readings = (await find?.()) ?? [];
  const wanted = readings.find(({ subject }) => subject.tree.digest === digest);
  if (wanted) return wanted;

  const [other] = readings;
  if (!other?.source) {
    throw unsafe(
      "source-unknown",
      `These bytes of ${name} came from a place on another machine.`,
      advise`Get a copy, and name it: ${elsewhere}.`,
    );
  }
  throw unsafe(
    "digest-mismatch",
    `${name} has changed at ${describeSource(other.source)}: its digest is ${other.subject.tree.digest}, and the one that waits is ${digest}.`,
    advise`Have the install repeated, or review what is there now with ${elsewhere}.`,
  );
}

function reviewElsewhere({ options: { scope } }: Site): ReturnType<typeof next> {
  return next("review", { subject: blank("source"), scope });
}
