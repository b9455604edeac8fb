// Which commit a source means now: a branch's tip, a tag, or the highest tag in a range, each as
// far as the waiting time allows.
import { unsafe } from "@skillberth/schema";
import {
  compareVersions,
  parseTagRange,
  parseVersionTag,
  satisfiesRange,
  type TagRange,
  type VersionTag,
} from "@skillberth/versions";
import type { ParsedSource } from "@skillberth/workspace";
import type { Session } from "../session.js";
import type { Standpoint } from "../sources/source.js";
import { ageCheckFor, choosePatiently, type Wait, type Waited } from "../waiting.js";
import { branchHistory, tagDates } from "./dates.js";
import { fetchCommit, type Mirror } from "./mirror.js";
import { chooseRef } from "./opened-commit.js";

export interface GitRevision extends Waited {
  commit: string;
  /** What the lock should ask for from now on. */
  ref: string | undefined;
  subpath: string;
  tag?: VersionTag;
  /** The revision that `passedOver` speaks of. */
  younger?: Pick<GitRevision, "commit" | "tag">;
}

interface Tag extends VersionTag {
  commit: string;
}

interface Search {
  mirror: Mirror;
  source: ParsedSource;
  from: Standpoint;
  session: Session;
}

const HASH = /^[0-9a-f]{7,}$/i;
const SHORT_HASH = 12;
const MAX_TAGS_SHOWN = 8;

/** One revision, except for a range that several series of tags have a match for. */
export async function revisionsOf(search: Search): Promise<GitRevision[]> {
  const { mirror, source, from } = search;
  const { ref = "" } = source;
  const isBranch = mirror.refs.has(`refs/heads/${ref}`) && !mirror.refs.has(`refs/tags/${ref}`);
  const held = isBranch || HASH.test(ref) ? null : parseVersionTag(tagName(from.tag ?? ref));
  const newest = held && from.newest ? await newestAfter(held, search) : null;
  if (newest) return [newest];

  const range = isBranch ? null : rangeIn(search);
  const matches = range ? await highestIn(range, held, search) : [];
  if (matches.length > 0) return matches;
  // `v9` reads as a range too, but is more likely a slip in a name.
  if (range && !parseVersionTag(ref)) throw noMatch(search);
  return [await named(search)];
}

/** A ref that exists is never a range, as branches are often called `1.x`. */
function rangeIn({ mirror, source: { ref, refMayContinue } }: Search): TagRange | null {
  if (!ref || refMayContinue || HASH.test(ref) || mirror.refs.has(`refs/tags/${ref}`)) return null;
  return parseTagRange(ref);
}

async function highestIn(
  { prefix, range }: TagRange,
  held: VersionTag | null,
  search: Search,
): Promise<GitRevision[]> {
  const isWanted = (tag: Tag): boolean =>
    held ? tag.series === held.series : prefix === null || tag.prefix === prefix;
  const tags = tagsOf(search.mirror).filter(
    (tag) => isWanted(tag) && satisfiesRange(tag.version, range),
  );
  const revisions: GitRevision[] = [];
  for (const wanted of new Set(tags.map(({ series }) => series))) {
    const series = tags.filter((tag) => tag.series === wanted);
    revisions.push(...(await highestOf(series, search)));
  }
  return revisions;
}

/** Null when no tag of its series is higher. A prerelease counts only after another. */
async function newestAfter(held: VersionTag, search: Search): Promise<GitRevision | null> {
  const { mirror, source, from } = search;
  const tags = tagsOf(mirror).filter(
    ({ name, series, version }) =>
      series === held.series &&
      (name === held.name || compareVersions(version, held.version) === 1) &&
      (isStable(version) || !isStable(held.version)),
  );
  const [newest] = await highestOf(tags, search);
  if (!newest?.tag) return null;

  const range = from.tag === undefined ? null : rangeIn(search);
  if (range) {
    const { version } = newest.tag;
    const wider = `${range.prefix === null ? "" : `${range.prefix}@`}^${version}`;
    const spelled = parseTagRange(wider) ? wider : newest.tag.name;
    return { ...newest, ref: satisfiesRange(version, range.range) ? source.ref : spelled };
  }
  // A tag such as `v1` is moved along with each release, and is not behind the one that it is at.
  const isThere = mirror.refs.get(`refs/tags/${held.name}`) === newest.commit;
  return isThere ? { ...newest, tag: held } : { ...newest, ref: newest.tag.name };
}

async function highestOf(tags: readonly Tag[], search: Search): Promise<GitRevision[]> {
  const highest = (among: Tag[]): Tag | undefined => among.sort(byVersion).at(-1);
  const choice = choosePatiently(tags, highest, await tagWaits(search));
  if (!choice) return [];
  const { chosen, ...waited } = choice;
  const first = highest([...tags]) as Tag;
  const younger = waited.passedOver && { commit: first.commit, tag: first };
  const { ref, subpath } = search.source;
  return [{ commit: chosen.commit, ref, subpath, tag: chosen, younger, ...waited }];
}

/** A branch goes back to its last commit that is old enough. A tag or a commit is what it is. */
async function named(search: Search): Promise<GitRevision> {
  const { mirror, source, from, session } = search;
  const { hash, ref, subpath } = chooseRef(mirror, source);
  const name = tagName(ref ?? "");
  if (mirror.refs.get(`refs/tags/${name}`) === hash) {
    const tooYoung = (await tagWaits(search))({ name, commit: hash }) ?? undefined;
    return { commit: hash, ref, subpath, tag: parseVersionTag(name) ?? undefined, tooYoung };
  }
  const check = ageCheckFor(source.id, session);
  if (!check) return { commit: hash, ref, subpath };

  const { commit: tip } = await session.once(["tip", source.location, hash], () =>
    fetchCommit(mirror, hash),
  );
  const history = await branchHistory(mirror, { tip, since: from.resolved }, session);
  const wait = history[0] && check(tip.slice(0, SHORT_HASH), history[0].date);
  if (!wait) return { commit: tip, ref, subpath };

  const isFixed = ref !== undefined && tip.startsWith(ref.toLowerCase());
  // What is installed already is never given up for something older.
  const older = history.find(({ commit, date }) => !check(commit, date))?.commit ?? from.resolved;
  return older && !isFixed
    ? { commit: older, ref, subpath, passedOver: wait, younger: { commit: tip } }
    : { commit: tip, ref, subpath, tooYoung: wait };
}

async function tagWaits({
  mirror,
  source,
  from,
  session,
}: Search): Promise<(tag: Pick<Tag, "name" | "commit">) => Wait | null> {
  const check = ageCheckFor(source.id, session);
  if (!check) return () => null;
  const dates = await tagDates(mirror, session);
  return ({ name, commit }) => (commit === from.resolved ? null : check(name, dates.get(name)));
}

const parsedTags = new WeakMap<Mirror, Tag[]>();

function tagsOf(mirror: Mirror): Tag[] {
  const tags =
    parsedTags.get(mirror) ??
    [...mirror.refs].flatMap(([name, commit]) => {
      const tag = name.startsWith("refs/tags/") && parseVersionTag(tagName(name));
      return tag ? { ...tag, commit } : [];
    });
  parsedTags.set(mirror, tags);
  return tags;
}

/** Of `v2` and `v2.0.0` the longer comes last, since the shorter is made to be moved. */
function byVersion(left: Tag, right: Tag): number {
  return compareVersions(left.version, right.version) || left.name.length - right.name.length;
}

function isStable(version: string): boolean {
  return satisfiesRange(version, ">=0.0.0");
}

export function tagName(ref: string): string {
  return ref.replace(/^(refs\/)?tags\//, "");
}

function noMatch({ mirror, source: { location, ref } }: Search): Error {
  const names = tagsOf(mirror)
    .toSorted(byVersion)
    .map(({ name }) => name);
  return unsafe(
    "git-ref-missing",
    `No tag of ${location} matches ${ref}.`,
    names.length > 0
      ? `Its highest are ${names.slice(-MAX_TAGS_SHOWN).join(", ")}.`
      : "It has no version tags. Leave the range out to follow its default branch.",
  );
}
