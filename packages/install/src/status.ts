import { loadedFrom } from "@skillberth/bundle";
import { isMissingSkill, mapAhead, type Options, Sources } from "@skillberth/review";
import type { SkillberthError } from "@skillberth/schema";
import { expected } from "@skillberth/schema";
import type { InstalledCopy, LockEntry } from "@skillberth/standing";
import {
  type InstalledSkill,
  type LockedSource,
  listInstalled,
  selectEntries,
} from "@skillberth/standing";
import type { Revision } from "@skillberth/versions";
import { type VersionStatus, versionStatus } from "@skillberth/versions";
import { isInRange, newestOf, rangeFor, unlessUnnamed, yankOf } from "./central.js";
import { Demands } from "./plan/demands.js";

export interface InstalledStatus {
  name: string;
  /** The installed copy's version. */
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
  /** Why the installed release was withdrawn, if no higher one has followed it. */
  yanked: string | null;
  /** Why the status is `unknown` or `unpublished`. */
  error: SkillberthError | null;
}

/** Compares installed skills with their sources, by content as well as number. It only reads. */
export async function checkInstalled(
  options: Options & { names?: readonly string[] },
): Promise<InstalledStatus[]> {
  const { workspace, scope, names = [] } = options;
  const installed = new Map(listInstalled(workspace, scope).map((skill) => [skill.name, skill]));
  const lock = new Map([...installed].map(([name, { entry }]) => [name, entry]));
  const entries = selectEntries(scope, lock, names);
  const demands = new Demands(lock);
  const sources = new Sources(options);
  const statuses: InstalledStatus[] = [];
  try {
    const newest = mapAhead(entries, (item) =>
      newestOf(sources, unlessUnnamed(options, names, item[1]), item, "*"),
    );
    for await (const [[name, entry], result] of newest) {
      options.onProgress?.(name, entries.length);
      const copies = (installed.get(name) as InstalledSkill).inspect();
      const { local, baseline } = localSideOf(name, entry, copies);
      const facts = {
        name,
        local: local.version,
        pinned: entry.pinned !== undefined,
        disabled: entry.disabled === true,
        missing: copies.some(({ state }) => state === "missing"),
      };
      if (result.status === "rejected") {
        const error = expected(result.reason);
        const absent =
          isMissingSkill(error) || ["source-unknown", "release-yanked"].includes(error.code);
        const status = absent ? "unpublished" : "unknown";
        statuses.push({
          ...facts,
          central: null,
          status,
          source: entry.source,
          outOfRange: false,
          yanked: null,
          error,
        });
        continue;
      }
      const { skill, offer } = result.value;
      const central = { version: skill.header.version, digest: skill.tree.digest };
      statuses.push({
        ...facts,
        central: central.version,
        status: versionStatus({ local, central, baseline }),
        source: offer.source,
        outOfRange: !isInRange(result.value, rangeFor(name, entry, demands)),
        yanked: await yankOf(sources, [name, entry], central.version),
        error: null,
      });
    }
    return statuses;
  } finally {
    await sources.close();
  }
}

/** The copy that has most to say: an edited one, else one that a pull has outdated. */
function localSideOf(
  name: string,
  entry: LockEntry,
  copies: readonly InstalledCopy[],
): { local: Revision; baseline: Revision } {
  const edited = copies.find(({ state }) => state === "edited" || state === "unreadable");
  const stale = copies.find(({ placement }) => placement.state === "stale");
  const baseline = (edited ?? stale)?.placement.placed ?? entry;
  if (!edited) return { local: baseline, baseline };
  const version = edited.tree && loadedFrom(edited.tree, name).header.version;
  return { local: { digest: edited.tree?.digest ?? "", version }, baseline };
}
