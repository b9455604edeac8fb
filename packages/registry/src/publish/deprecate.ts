import { isDeepStrictEqual } from "node:util";
import { unsafe, usage } from "@skillberth/schema";
import { type Deprecation, isRange, satisfiesRange } from "@skillberth/versions";
import { openRegistry, writerOf } from "../registries/open.js";
import type { Registry } from "../registries/registry.js";
import { latestRelease } from "../registries/releases.js";
import { withSession } from "../session.js";
import { notPublished, releasesOf } from "../sources/registry.js";
import type { SourceOptions } from "../sources/source.js";

export interface DeprecationRequest {
  name: string;
  /** Default: every version. */
  range?: string;
  /** Null takes it back. */
  deprecation: Deprecation | null;
}

export interface DeprecationReport {
  registry: string;
  name: string;
  deprecated: Deprecation | null;
  /** Those in the range, and those of them that were not yet as asked. */
  versions: string[];
  changed: string[];
}

/** Gives releases a message for their users. They stay installable. */
export async function deprecateReleases(
  { name, range = "*", deprecation }: DeprecationRequest,
  options: SourceOptions,
): Promise<DeprecationReport> {
  if (range === "" || !isRange(range)) {
    const hint = `Write ${name}@1.2.0, ${name}@^1, or ${name} alone for every version.`;
    throw usage("range-invalid", `"${range}" is not a version range.`, hint);
  }
  return withSession(options, async (session) => {
    const registry = await openRegistry(session);
    const writer = writerOf(registry);
    const releases = await releasesOf(registry, name);
    if (releases.length === 0) throw notPublished(name, registry.location);
    const chosen = releases.filter(({ version }) =>
      satisfiesRange(version, range, { includePrerelease: true }),
    );
    if (chosen.length === 0) {
      const hint = `It has ${releases.map(({ version }) => version).join(", ")}.`;
      throw unsafe("version-missing", `${registry.location} has no ${name}@${range}.`, hint);
    }

    const deprecated = deprecation ? await checked(deprecation, name, registry) : undefined;
    const changed = chosen
      .filter((release) => !isDeepStrictEqual(release.deprecated, deprecated))
      .map(({ version }) => version);
    if (!options.dryRun) {
      if (changed.length > 0) await writer.mark(name, changed, { deprecated });
      await writer.finish();
    }
    const versions = chosen.map(({ version }) => version);
    return { registry: registry.location, name, deprecated: deprecated ?? null, versions, changed };
  });
}

/** Users are sent to the successor, so it has to be there: anyone could publish a mistyped name. */
async function checked(
  { message, successor }: Deprecation,
  name: string,
  registry: Registry,
): Promise<Deprecation> {
  if (successor === undefined) {
    if (message.trim()) return { message: message.trim() };
    throw usage(
      "usage",
      "A deprecation has to tell users something.",
      "Give a message or a successor.",
    );
  }
  if (successor === name) {
    throw usage(
      "usage",
      `${name} cannot succeed itself.`,
      "Name the newer version in the message.",
    );
  }
  if (!latestRelease(await releasesOf(registry, successor))) {
    throw notPublished(successor, registry.location);
  }
  return { message: message.trim() || "It was replaced.", successor };
}
