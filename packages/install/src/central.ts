// Finds the newest there is of an installed skill. `outdated`, `version` and `update` all ask here.
import type { LoadedSkill } from "@skillberth/bundle";
import { type Offer, type Options, type Sources, unlessMissing } from "@skillberth/review";
import { advise, blank, expected, next, SkillberthError } from "@skillberth/schema";
import { type LockEntry, tagOf } from "@skillberth/standing";
import { compareVersions, isRange, satisfiesRange } from "@skillberth/versions";
import { type Demands, intersect } from "./plan/demands.js";

export interface Central {
  offer: Offer;
  skill: LoadedSkill;
}

/** The skill is not where it was, and may be any of several others. */
class Ambiguity extends SkillberthError {}

/** The semver range that updates stay in: the one asked for, and those of skills that need it. */
export function rangeFor(
  name: string,
  { source, name: declared }: LockEntry,
  demands: Demands,
): string {
  if (!hasReleases(source)) return "*";
  const needs = demands.on(declared ?? name).map(({ range }) => range);
  return intersect([source.ref ?? "*", ...needs]);
}

/**
 * The highest version within `range` at the skill's own source. A team's skill lives both in its
 * library and in its registry, so for such a skill the other of the two counts if it is higher.
 */
export async function newestOf(
  sources: Sources,
  { registry }: Options,
  [name, entry]: readonly [string, LockEntry],
  range: string,
  revision: "latest" | "newest" = "latest",
): Promise<Central> {
  const { source } = entry;
  const declared = entry.name ?? name;
  const read = async (offer: Offer): Promise<Central> => ({ offer, skill: await offer.load() });
  // A dist-tag such as `next` is no range, and stays.
  const isRanged = hasReleases(source) && isRange(source.ref ?? "*");
  const ref = isRanged ? (range === "*" ? undefined : range) : source.ref;
  const recorded = await read(
    registry !== undefined && source.kind !== "own"
      ? await sources.release(declared, range)
      : await follow(sources, name, { ...entry, source: { ...source, ref } }, revision),
  );

  let other: Offer | null = null;
  if (source.kind === "registry") {
    const own = sources.own(declared, range);
    other = own?.own ? own : null;
  } else if (source.kind === "own" && (registry !== undefined || sources.config.registry)) {
    other = await unlessMissing(sources.release(declared, range));
  }
  const isHigher = compareVersions(other?.version ?? null, recorded.skill.header.version) === 1;
  return other && isHigher ? read(other) : recorded;
}

/** Authors reorganise their repositories, so a skill that left its folder is looked for by name. */
async function follow(
  sources: Sources,
  name: string,
  entry: LockEntry,
  revision: "latest" | "newest",
): Promise<Offer> {
  try {
    return await sources.reopen(name, entry, revision);
  } catch (error) {
    if (!isDeleted(expected(error)) || entry.source.kind === "registry") throw error;
    const { offers = [] } = (await sources.around(entry, revision)) ?? {};
    const [only, ...others] = offers.filter((offer) => offer.name === (entry.name ?? name));
    if (!only) throw error;
    if (others.length === 0) return only;
    const paths = [only, ...others].map(({ origin }) => origin.path).join(", ");
    throw new Ambiguity({
      kind: "unsafe",
      code: "skill-missing",
      message: `${name} has left its folder at ${entry.source.location}, and several others have its name: ${paths}.`,
      hint: advise`Name one with ${next("update", { subject: name, from: blank("source") })}.`,
    });
  }
}

/** What a source has for an installed skill. */
export interface Prospect {
  /** Null when the highest tag no longer has the skill. */
  newest: Central | null;
  /** What a plain update takes, where that is not `newest`. */
  allowed: (() => Promise<Central>) | null;
}

export async function prospectOf(
  sources: Sources,
  options: Options,
  item: readonly [string, LockEntry],
  range: string,
): Promise<Prospect> {
  const { source } = item[1];
  const allowed = (): Promise<Central> => newestOf(sources, options, item, range);
  try {
    const newest = await newestOf(sources, options, item, "*", "newest");
    const keepsRef = newest.offer.source.kind !== "git" || newest.offer.source.ref === source.ref;
    return { newest, allowed: keepsRef && isInRange(newest, range) ? null : allowed };
  } catch (error) {
    if (!isDeleted(expected(error)) || tagOf(source) === null) throw error;
    return { newest: null, allowed };
  }
}

/** Whether a source was reached, and has no such skill at all. */
export function isDeleted(error: SkillberthError): boolean {
  return error.code === "skill-missing" && !(error instanceof Ambiguity);
}

export function describeMove({ name, from, to }: NonNullable<Offer["movedTag"]>): string {
  return `The tag ${name} has moved, from ${from.slice(0, 12)} to ${to.slice(0, 12)}.`;
}

/**
 * The options for one skill of a command that names none. A namesake in the registry is not the
 * skill that came from a repository, a site or a package, so such a skill keeps its source.
 */
export function unlessUnnamed<T extends Options>(
  options: T,
  names: readonly string[],
  { source }: LockEntry,
): T {
  const isNamed = names.length > 0 && !names.includes("*");
  const isRemote = ["git", "url", "well-known", "npm"].includes(source.kind);
  return isRemote && !isNamed ? { ...options, registry: undefined } : options;
}

/** What its registry says of the installed release. A registry that fails is reported by the search. */
export async function marksOf(sources: Sources, entry: LockEntry): ReturnType<Sources["marksOn"]> {
  try {
    return await sources.marksOn(entry);
  } catch (error) {
    expected(error);
    return {};
  }
}

/** The lock keeps the range that the user asked for, not the narrower one that was searched. */
export function withRef(offer: Offer, asked?: LockEntry["source"]): Offer {
  if (!hasReleases(offer.source)) return offer;
  const ref = asked?.kind === offer.source.kind ? asked.ref : undefined;
  return { ...offer, source: { ...offer.source, ref } };
}

function isInRange({ skill }: Central, range: string): boolean {
  return range === "*" || satisfiesRange(skill.header.version, range);
}

export function hasReleases({ kind }: LockEntry["source"]): boolean {
  return kind === "registry" || kind === "npm";
}
