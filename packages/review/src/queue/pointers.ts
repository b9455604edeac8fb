// Bytes that wait and lie in no agent's folder. A request, a lock entry or a review names them by
// their digest, and whatever is fetched for one has to have that digest.
import { loadedFrom } from "@skillberth/bundle";
import { advise, blank, expected, next, SkillberthError, unsafe } from "@skillberth/schema";
import { describeSource, getTree, type LockedSource, originOf } from "@skillberth/standing";
import { approvalsOf, type Policy, type Review, reviewsOf } from "@skillberth/trust";
import { assessOffer, type Pipeline } from "../pipeline/assess.js";
import type { Assessment } from "../pipeline/judge.js";
import { selectOffers } from "../pipeline/select.js";
import type { Offer } from "../pipeline/sources.js";
import type { Lead, Unread, Why } from "./model.js";
import { isSettled, readRequests, sourceOf } from "./requests.js";
import type { Site } from "./site.js";
import { soonAfter } from "./why.js";

interface Pointer {
  name: string;
  digest: string;
  /** Null when only reading the bytes can tell whether they wait. */
  why: Why | null;
  source: LockedSource | null;
  /** Absent when nothing says where they are. */
  find?(pipeline: Pipeline): Promise<Offer>;
}

export async function pointedLeads(site: Site, unread: Unread[]): Promise<Lead[]> {
  const policy = await site.policy();
  const now = site.options.workspace.now();
  const open = [...requested(site, unread), ...locked(site)].filter(
    (pointer) => !isSettled(policy, pointer, now),
  );
  return [...open, ...reviewed(policy, now)].map((pointer) => ({
    name: pointer.name,
    points: pointer,
    async read() {
      const { subject, decision } = await assess(site, pointer);
      const { why, source } = pointer;
      return { site, subject, decision, occasion: why ?? "unreviewed", source };
    },
  }));
}

function requested({ options: { scope } }: Site, unread: Unread[]): Pointer[] {
  const filed = readRequests(scope, (name, error) =>
    unread.push({ name, digest: null, why: null, error }),
  );
  return filed.map(({ request }) => {
    const { name, digest, selfContained } = request;
    const source = sourceOf(request, scope);
    const pointer: Pointer = { name, digest, why: "requested", source };
    if (!source) return pointer;
    const entry = { source, digest, selfContained };
    return { ...pointer, find: ({ sources }) => sources.reopen(name, entry, "pinned") };
  });
}

/** A pull request may add to the lock, and bring no review. */
function locked({ lock }: Site): Pointer[] {
  return [...lock]
    .filter(([, { disabled }]) => !disabled)
    .map(([folder, entry]) => ({
      name: entry.name ?? folder,
      digest: entry.digest,
      why: null,
      source: entry.source,
      find: ({ sources }) => sources.reopen(folder, entry, "pinned"),
    }));
}

/** The scope's own reviews that lack a signature or run out soon, unless a later version has one. */
function reviewed(policy: Policy, now: Date): Pointer[] {
  const own = policy.reviews.filter(
    ({ cite, imported }) => cite.layer === policy.scope && !imported,
  );
  const byDigest = new Map(own.map(({ review }) => [review.digest, review]));
  return [...byDigest.values()].flatMap((review): Pointer[] => {
    const why = whyUnfinished(policy, review, now);
    if (!why) return [];
    const { name, digest, date, source } = review;
    const [latest] = reviewsOf(policy, name);
    if (latest && latest.digest !== digest && Date.parse(latest.date) > Date.parse(date)) return [];
    const pointer = { name, digest, why, source: null };
    if (source === undefined) return [pointer];
    const find = async ({ sources }: Pipeline): Promise<Offer> =>
      selectOffers(source, await sources.open(source), [name])[0] as Offer;
    return [{ ...pointer, find }];
  });
}

function whyUnfinished(policy: Policy, { digest }: Review, now: Date): Why | null {
  const { needed, reviews } = approvalsOf(policy, digest, now);
  if (needed > 0) return reviews.some(({ doubt }) => !doubt) ? "second-signature" : null;
  return approvalsOf(policy, digest, soonAfter(now)).needed > 0 ? "lapsing" : null;
}

/** From the source, since that also shows where the bytes are from; failing that, from the cache. */
async function assess(site: Site, pointer: Pointer): Promise<Assessment> {
  const { workspace, scope } = site.options;
  const pipeline = await site.pipeline();
  const fetched = await fetch(pipeline, pointer).catch(expected);
  if (!(fetched instanceof SkillberthError)) return fetched;

  const tree = getTree(workspace, pointer.digest);
  if (!tree) throw fetched;
  const { judge } = pipeline;
  const claimed = pointer.source && originOf(pointer.source, workspace, scope);
  return judge.assess(judge.unproven(loadedFrom(tree, pointer.name), claimed));
}

async function fetch(pipeline: Pipeline, { name, digest, find }: Pointer): Promise<Assessment> {
  const { scope } = pipeline.options;
  const elsewhere = next("review", { subject: blank("source"), scope });
  if (!find) {
    throw unsafe(
      "source-unknown",
      `These bytes of ${name} came from a place on another machine.`,
      advise`Get a copy, and name it: ${elsewhere}.`,
    );
  }
  const offer = await find(pipeline);
  const assessment = await assessOffer(pipeline.judge, offer);
  const found = assessment.subject.tree.digest;
  if (found === digest) return assessment;
  throw unsafe(
    "digest-mismatch",
    `${name} has changed at ${describeSource(offer.source)}: its digest is ${found}, and the one that waits is ${digest}.`,
    advise`Have the install repeated, or review what is there now with ${elsewhere}.`,
  );
}
