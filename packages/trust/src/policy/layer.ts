// Reads one owner's files, and what they import, into rules.
import { join } from "node:path";
import { readIfPresent, type Workspace } from "@skillberth/workspace";
import { digestsIn, recordsIn } from "../reviews/book.js";
import { readBlacklist } from "../stored/blacklist.js";
import { parseReviewList } from "../stored/list.js";
import { ReviewSet } from "../stored/reviews.js";
import { parseSources, readSources } from "../stored/sources.js";
import { BLACKLIST, fileNameOf, type StoredBlacklist, type StoredSources } from "./formats.js";
import {
  type Ban,
  type Citation,
  describeCitation,
  type Layer,
  type WaitingTime,
} from "./model.js";
import { baseOf, type LayerLocation, locate, reviewsFolderAt } from "./places.js";
import type { Reader } from "./reader.js";
import { doubtAbout, invalidRule, publicKeyAt, sourcePattern, toBan, toKeyRule } from "./rules.js";

interface Import {
  location: string;
  namedBy: string;
}

export async function readLayer(
  place: LayerLocation,
  workspace: Workspace,
  reader: Reader,
): Promise<Layer> {
  const { kind, file, folder, base } = place;
  const settings = folder
    ? readSources(file)
    : await reader.read(parseSources, file, place.namedBy);
  const cite = (at: string, where = file): Citation => ({ layer: kind, file: where, at });
  const importsUnder = (key: "importReviews" | "importBlacklists"): Import[] =>
    (settings[key] ?? []).map((text, index) => {
      const naming = cite(`${key}[${index}]`);
      return { location: locate(text, base, workspace, naming), namedBy: describeCitation(naming) };
    });

  const { bans, paths } = await readBans(
    place,
    importsUnder("importBlacklists"),
    workspace,
    reader,
  );
  const own = folder ? [{ set: ReviewSet.inFolder(folder, reader.warnings), imported: false }] : [];
  const imports = importsUnder("importReviews").map(async (one) => ({
    set: await importReviews(one, reader),
    imported: true,
  }));
  const sets = [...own, ...(await Promise.all(imports))];

  return {
    kind,
    file,
    above: [],
    within: [],
    paths: [reader.pathOf(file), ...paths, ...sets.flatMap(({ set }) => set.paths)],
    settings,
    sources: (settings.sources ?? []).map((text, index) => {
      const where = cite(`sources[${index}]`);
      return { ...sourcePattern(text, base, workspace, where), cite: where };
    }),
    keys: (settings.keys ?? []).map((stored, index) => toKeyRule(stored, cite(`keys[${index}]`))),
    bans,
    approvers: (settings.approvers ?? []).map(({ name, key }, index) => {
      const where = cite(`approvers[${index}]`);
      return {
        name: name.trim(),
        key,
        fingerprint: publicKeyAt(key, where).fingerprint,
        cite: where,
      };
    }),
    waitingTime: waitingTimeIn(settings, base, workspace, cite),
    sets,
    get reviews() {
      return digestsIn([{ sets }]).flatMap((digest) => recordsIn({ kind, sets }, digest).reviews);
    },
  };
}

function waitingTimeIn(
  { minimumReleaseAgeDays: days, minimumReleaseAgeExclude = [] }: StoredSources,
  base: string,
  workspace: Workspace,
  cite: (at: string) => Citation,
): WaitingTime | undefined {
  const except = minimumReleaseAgeExclude.flatMap((text, index) => {
    const where = cite(`minimumReleaseAgeExclude[${index}]`);
    const { id, gitId, subpath } = sourcePattern(text, base, workspace, where);
    if (subpath === "") return gitId ? [id, gitId] : [id];
    throw invalidRule(
      where,
      `${text} names a folder`,
      "Name the whole source, as that has the dates.",
    );
  });
  return days ? { days, except, cite: cite("minimumReleaseAgeDays") } : undefined;
}

async function readBans(
  { kind, folder, base }: LayerLocation,
  imports: readonly Import[],
  workspace: Workspace,
  reader: Reader,
): Promise<{ bans: Ban[]; paths: string[] }> {
  const bansIn = ({ entries = [] }: StoredBlacklist, file: string, from: string): Ban[] =>
    entries.map((entry, index) =>
      toBan(entry, from, workspace, { layer: kind, file, at: `entries[${index}]` }),
    );
  const ownFiles = folder ? [join(folder, fileNameOf(BLACKLIST))] : [];
  const own = ownFiles.flatMap((file) => {
    const content = readIfPresent(file);
    return content ? bansIn(readBlacklist(content, file, reader.warnings), file, base) : [];
  });
  const imported = imports.map(async ({ location, namedBy }) =>
    bansIn(await reader.read(readBlacklist, location, namedBy), location, baseOf(location)),
  );

  const bans = [own, ...(await Promise.all(imported))].flat();
  for (const { entry, cite } of bans) {
    const doubt = doubtAbout(entry);
    if (!doubt) continue;
    reader.warnings.push(
      `${describeCitation(cite)} may never match: ${doubt.problem}. ${doubt.hint}`,
    );
  }
  return { bans, paths: [...ownFiles, ...imports.map(({ location }) => reader.pathOf(location))] };
}

async function importReviews({ location, namedBy }: Import, reader: Reader): Promise<ReviewSet> {
  const folder = reviewsFolderAt(location);
  if (folder) return ReviewSet.inFolder(folder, reader.warnings);
  const list = await reader.read(parseReviewList, location, namedBy);
  return ReviewSet.inList(list, location, reader.pathOf(location));
}
