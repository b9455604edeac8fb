import { loadedFrom } from "@skillberth/bundle";
import {
  byFolder,
  isMissingSkill,
  labelOf,
  mapAhead,
  type Offer,
  type Options,
  Sources,
  withFetch,
} from "@skillberth/review";
import { expected, type SkillberthError } from "@skillberth/schema";
import {
  type InstalledCopy,
  type InstalledSkill,
  type LockEntry,
  type LockedSource,
  listInstalled,
  readLockFile,
  selectBySource,
  selectEntries,
  setsAmong,
  tagOf,
} from "@skillberth/standing";
import { loadPolicy } from "@skillberth/trust";
import {
  type Deprecation,
  type Revision,
  type VersionStatus,
  versionStatus,
} from "@skillberth/versions";
import {
  type Central,
  isDeleted,
  marksOf,
  prospectOf,
  rangeFor,
  unlessUnnamed,
} from "./central.js";
import { findAdditions } from "./follow/additions.js";
import { differenceFrom, readFollowedSets, type SetDifference } from "./follow/sets.js";
import { Demands } from "./plan/demands.js";

export interface InstalledStatus {
  name: string;
  /** The installed copy's version, or failing that its git tag. */
  local: string | null;
  /** The newest version at its source. */
  central: string | null;
  status: VersionStatus;
  /** Where the newest is; failing that, where the skill came from. */
  source: LockedSource;
  pinned: boolean;
  disabled: boolean;
  /** Some of its folders are gone. */
  missing: boolean;
  /** The newest is outside the range that a plain update keeps to. */
  outOfRange: boolean;
  /** Why the installed release was withdrawn. */
  yanked: string | null;
  deprecated?: Deprecation;
  /** Why the status is `unknown` or `unpublished`. */
  error: SkillberthError | null;
  /** For a skill that follows git tags: the one that it is at, and the highest. */
  tags?: { local: string | null; central: string };
  movedTag?: Offer["movedTag"];
  /** What the waiting time holds back. */
  waiting?: Offer["tooYoung"];
  /** The set that it came with, whose ranges no update leaves. */
  set?: string;
  /** Its source no longer has it, or not at its highest tag. */
  deleted?: boolean;
}

/** A skill that a followed source has gained. */
export interface AddedSkill extends Pick<Offer, "name" | "description" | "source"> {
  version: string | null;
  /** Only a tag outside the followed range has it. */
  outOfRange: boolean;
  waiting?: Offer["tooYoung"];
}

export interface ChangedSet {
  name: string;
  location: string;
  /** Skills that are new in it or asked for differently; a source, where it wants all of one. */
  wanted: string[];
  dropped: string[];
}

export interface SourcesStatus {
  skills: InstalledStatus[];
  added: AddedSkill[];
  /** The followed sets that the lock is not in step with. */
  sets: ChangedSet[];
  warnings: string[];
}

export interface StatusOptions extends Options {
  names?: readonly string[];
  /** Only the skills that came from this source or set. */
  source?: string;
}

/** Compares installed skills with their sources, by content as well as number. It only reads. */
export async function checkInstalled(options: StatusOptions): Promise<InstalledStatus[]> {
  return (await check(options, false)).skills;
}

/** The same, and with no names also what the sources that are followed whole have gained. */
export function checkSources(options: StatusOptions): Promise<SourcesStatus> {
  const { names = [], registry } = options;
  return check(options, (names.length === 0 || names.includes("*")) && registry === undefined);
}

async function check(options: StatusOptions, isWhole: boolean): Promise<SourcesStatus> {
  const { workspace, scope, names = [] } = options;
  const installed = new Map(listInstalled(workspace, scope).map((skill) => [skill.name, skill]));
  const document = readLockFile(scope);
  const named = selectEntries(scope, document.lock, names);
  const { entries, sets } = selectBySource(document, named, options.source, options);
  const demands = new Demands(document.lock);
  const sources = new Sources(options);
  const result: SourcesStatus = { skills: [], added: [], sets: [], warnings: [] };
  try {
    sources.policy = await loadPolicy(workspace, scope, withFetch(options, sources.config));
  } catch (error) {
    result.warnings.push(`No waiting time is taken into account: ${expected(error).message}`);
  }

  const look = async (item: [string, LockEntry]): Promise<Sight> => {
    const theirs = unlessUnnamed(options, names, item[1]);
    const { newest, allowed } = await prospectOf(sources, theirs, item, rangeFor(...item, demands));
    const central = newest ?? (await (allowed as () => Promise<Central>)());
    return { ...central, deleted: !newest, outOfRange: Boolean(newest && allowed) };
  };
  try {
    for await (const [[name, entry], sight] of mapAhead(entries, look)) {
      options.onProgress?.(name, entries.length);
      const status = statusOf(installed.get(name) as InstalledSkill, sight);
      // A release keeps its marks when none is left to compare it with.
      const { yanked = null, deprecated } =
        status.status === "unknown" ? {} : await marksOf(sources, entry);
      result.skills.push({ ...status, yanked, ...(deprecated && { deprecated }) });
    }
    const followed = isWhole ? entries.map(([, entry]) => entry) : [];
    const { gained, warnings: unknown } = await findAdditions(
      sources,
      document,
      followed,
      "newest",
    );
    result.added = gained.flatMap(({ fellow, offers }) =>
      byFolder(offers).map(([first]) => toAdded(first as Offer, fellow)),
    );
    result.warnings.push(...unknown);
    const locations = isWhole ? setsAmong(sets, followed) : [];
    const read = await readFollowedSets(locations, options, result.warnings);
    result.sets = read.flatMap((set) => toChanged(differenceFrom(set, document, options)));
    return result;
  } finally {
    await sources.close();
  }
}

type Sight = Central & Pick<InstalledStatus, "outOfRange" | "deleted">;

function statusOf(
  installed: InstalledSkill,
  sight: PromiseSettledResult<Sight>,
): Omit<InstalledStatus, "yanked" | "deprecated"> {
  const { name, entry } = installed;
  const copies = installed.inspect();
  const { local, baseline } = localSideOf(name, entry, copies);
  const tag = tagOf(baseline.source);
  const facts = {
    name,
    local: local.version ?? tag,
    pinned: entry.pinned !== undefined,
    ...(entry.set && { set: entry.set }),
    disabled: entry.disabled === true,
    missing: copies.some(({ state }) => state === "missing"),
  };
  if (sight.status === "rejected") {
    const error = expected(sight.reason);
    const absent =
      isMissingSkill(error) || ["source-unknown", "release-yanked"].includes(error.code);
    const status = absent ? "unpublished" : "unknown";
    const nothing = { central: null, outOfRange: false };
    const deleted = isDeleted(error) && { deleted: true };
    return { ...facts, ...nothing, status, source: entry.source, error, ...deleted };
  }

  const { skill, offer, outOfRange, deleted } = sight.value;
  const { origin, movedTag, tooYoung, passedOver } = offer;
  const waiting = tooYoung ?? passedOver;
  const central = tooYoung ? entry : { version: skill.header.version, digest: skill.tree.digest };
  return {
    ...facts,
    central: central.version ?? origin.tag ?? null,
    status: versionStatus({ local, central, baseline }),
    source: offer.source,
    outOfRange,
    error: null,
    ...(origin.tag && { tags: { local: tag, central: origin.tag } }),
    ...(movedTag && { movedTag }),
    ...(waiting && { waiting }),
    ...(deleted && { deleted }),
  };
}

function toChanged({ set: { name, location }, unmet, dropped }: SetDifference): ChangedSet[] {
  const wanted = unmet.flatMap(({ skills, text }) => skills ?? labelOf(text));
  return wanted.length + dropped.length > 0 ? [{ name, location, wanted, dropped }] : [];
}

function toAdded(offer: Offer, fellow: LockEntry): AddedSkill {
  const { name, description, source, origin, tooYoung } = offer;
  return {
    name,
    description,
    source,
    version: offer.version ?? origin.tag ?? null,
    outOfRange: source.ref !== fellow.source.ref,
    ...(tooYoung && { waiting: tooYoung }),
  };
}

/** The copy that has most to say: an edited one, else one that a pull has outdated. */
function localSideOf(
  name: string,
  entry: LockEntry,
  copies: readonly InstalledCopy[],
): { local: Revision; baseline: LockEntry } {
  const edited = copies.find(({ state }) => state === "edited" || state === "unreadable");
  const stale = copies.find(({ placement }) => placement.state === "stale");
  const baseline = (edited ?? stale)?.placement.placed ?? entry;
  if (!edited) return { local: baseline, baseline };
  const version = edited.tree && loadedFrom(edited.tree, name).header.version;
  return { local: { digest: edited.tree?.digest ?? "", version }, baseline };
}
