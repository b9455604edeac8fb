import { advise, next, unsafe, usage } from "@skillberth/schema";
import { isSemver } from "@skillberth/versions";
import { openRegistry, writerOf } from "../registries/open.js";
import { findRelease, latestRelease } from "../registries/releases.js";
import { withSession } from "../session.js";
import { notPublished, releasesOf } from "../sources/registry.js";
import type { SourceOptions } from "../sources/source.js";

export interface Yank {
  registry: string;
  name: string;
  version: string;
  /** The reason; null when the version was put back. */
  yanked: string | null;
  changed: boolean;
  /** What a new install gets from now on. */
  latest: string | null;
}

/** Withdraws a version from new installs; a null reason puts it back. Locks still restore it. */
export async function yankRelease(
  { name, version, reason }: { name: string; version: string; reason: string | null },
  options: SourceOptions,
): Promise<Yank> {
  if (!isSemver(version)) {
    const hint = advise`Write ${name}@1.2.0. ${next("version", { subject: name })} shows the latest.`;
    throw usage("version-invalid", "Yanking takes one exact version.", hint);
  }
  return withSession(options, async (session) => {
    const registry = await openRegistry(session);
    const writer = writerOf(registry);
    const releases = await releasesOf(registry, name);
    if (releases.length === 0) throw notPublished(name, registry.location);
    const release = findRelease(releases, version);
    if (!release) {
      const hint = `It has ${releases.map((one) => one.version).join(", ")}.`;
      throw unsafe("version-missing", `${registry.location} has no ${name}@${version}.`, hint);
    }

    const yanked =
      reason === null ? null : reason.trim() || release.yanked || "No reason was given.";
    const changed = yanked !== (release.yanked ?? null);
    if (!options.dryRun) {
      if (changed) await writer.mark(name, [release.version], { yanked: yanked ?? undefined });
      await writer.finish();
    }
    release.yanked = yanked ?? undefined;
    const latest = latestRelease(releases)?.version ?? null;
    return { registry: registry.location, name, version: release.version, yanked, changed, latest };
  });
}
