// Lists a repository at the revisions that its spelling means, and says of each skill which tag
// it is at and what the waiting time kept from it.
import { posix } from "node:path";
import { usage } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { pathsChanged } from "../git/dates.js";
import { type Mirror, openMirror } from "../git/mirror.js";
import { type GitRevision, revisionsOf } from "../git/revisions.js";
import type { Session } from "../session.js";
import { listGit } from "./git.js";
import type { Listing, SourceSkill, Standpoint } from "./source.js";

interface Listed {
  revision: GitRevision;
  listing: Listing;
}

const NOTHING: Listing = { skills: [], skipped: [], warnings: [] };

export async function listGitVersions(
  source: ParsedSource,
  session: Session,
  from: Standpoint = {},
): Promise<Listing> {
  if (from.pinned) return listGit(source, session);
  const mirror = await openMirror(source, session);
  const revisions = await revisionsOf({ mirror, source, from, session });
  const [only, ...others] = revisions as [GitRevision, ...GitRevision[]];
  const isNamed = (only.ref ?? "").includes(only.tag?.prefix ?? "");
  if (others.length === 0 && (isNamed || from.tag)) return listAt(mirror, source, only, session);

  const listed: Listed[] = [];
  for (const revision of worthListing(revisions, source, session)) {
    const listing = await unlessAbsent(listAt(mirror, source, revision, session));
    listed.push({ revision, listing });
  }
  return combined(listed, source);
}

async function listAt(
  mirror: Mirror,
  source: ParsedSource,
  { ref, subpath, younger, passedOver, tooYoung, ...revision }: GitRevision,
  session: Session,
): Promise<Listing> {
  const list = async ({ commit, tag }: Pick<GitRevision, "commit" | "tag">): Promise<Listing> => {
    const listing = await listGit({ ...source, ref: commit, subpath }, session);
    const skills = listing.skills.map(({ origin: { ref: _commit, ...origin }, ...skill }) => ({
      ...skill,
      origin: { ...origin, ...(ref && { ref }), ...(tag && { tag: tag.name }) },
      ...(tooYoung && { tooYoung }),
    }));
    return { ...listing, skills, within: subpath };
  };
  if (!younger) return list(revision);

  // A skill that only the younger revision has is offered too, so that it is refused by name.
  const [older, newer] = [await unlessAbsent(list(revision)), await unlessAbsent(list(younger))];
  if (older === NOTHING && newer === NOTHING) return list(revision);
  const changed = await pathsChanged(mirror, [revision.commit, younger.commit], session);
  const isChanged = ({ origin: { path } }: SourceSkill): boolean =>
    changed.some((file) => path === "" || file.startsWith(`${path}/`));
  const known = new Set(older.skills.map(({ name }) => name));
  return joined([
    { ...older, skills: older.skills.map((it) => (isChanged(it) ? { ...it, passedOver } : it)) },
    {
      ...newer,
      skills: newer.skills.flatMap((it) =>
        known.has(it.name) ? [] : { ...it, tooYoung: passedOver },
      ),
    },
  ]);
}

/** Each series takes a fetch, so where the wanted skills have their own, the rest are left out. */
function worthListing(
  revisions: readonly GitRevision[],
  { skill }: ParsedSource,
  { options }: Session,
): readonly GitRevision[] {
  const wanted = [...(skill ? [skill] : []), ...(options.skills ?? [])];
  const theirs = revisions.filter((revision) => wanted.includes(subjectOf(revision)));
  const areAll = wanted.every((name) => theirs.some((revision) => subjectOf(revision) === name));
  return wanted.length > 0 && areAll ? theirs : revisions;
}

/** Each skill at a tag of its own if it has one, and otherwise at the repository's. */
function combined(listed: readonly Listed[], { location, ref }: ParsedSource): Listing {
  const own = listed.map(({ revision, listing }) => ({
    ...listing,
    skills: listing.skills.filter((skill) => isAbout(subjectOf(revision), skill)),
  }));
  const general = listed.filter((_, index) => own[index]?.skills.length === 0);
  const plain = general.find(({ revision }) => revision.tag?.series === "");
  const whole = plain ?? (general.length === 1 ? general[0] : undefined);
  const taken = new Set(own.flatMap(({ skills }) => skills.map(({ name }) => name)));
  if (!whole && taken.size === 0) {
    const tags = general.map(({ revision }) => revision.tag?.name).join(", ");
    const hint = `Say which, as in #${general[0]?.revision.tag?.prefix}@${ref}.`;
    throw usage("git-ref-ambiguous", `Several tags of ${location} match ${ref}: ${tags}.`, hint);
  }
  const rest = whole?.listing ?? NOTHING;
  return joined([
    { ...rest, skills: rest.skills.filter(({ name }) => !taken.has(name)) },
    ...own.filter(({ skills }) => skills.length > 0),
  ]);
}

/** The first listing with a skill speaks for the source. Each fetches for its own commit. */
function joined(listings: readonly Listing[]): Listing {
  const commitsOf = ({ skills }: Listing): Set<string | undefined> =>
    new Set(skills.map(({ origin }) => origin.resolved));
  return {
    ...(listings.find(({ skills }) => skills.length > 0) ?? listings[0] ?? NOTHING),
    skills: listings.flatMap(({ skills }) => skills),
    async prefetch(chosen) {
      for (const listing of listings) {
        const commits = commitsOf(listing);
        await listing.prefetch?.(chosen.filter(({ origin }) => commits.has(origin.resolved)));
      }
    },
  };
}

function subjectOf({ tag }: GitRevision): string {
  return posix.basename(tag?.prefix ?? "");
}

/** A tag may be named for the skill, its folder, or the plugin around it. */
function isAbout(subject: string, { name, origin }: SourceSkill): boolean {
  return subject !== "" && (name === subject || origin.path.split("/").includes(subject));
}

async function unlessAbsent(listing: Promise<Listing>): Promise<Listing> {
  try {
    return await listing;
  } catch (error) {
    if (hasCode(error, "skill-missing")) return NOTHING;
    throw error;
  }
}
