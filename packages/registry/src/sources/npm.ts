/// <reference path="../npm/libraries.d.ts" />
import { openArchive } from "@skillberth/bundle";
import { unsafe, usage } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import pickManifest from "npm-pick-manifest";
import {
  LOG_IN,
  type NpmClient,
  openNpm,
  type PackageVersion,
  type Packument,
} from "../npm/client.js";
import type { Session } from "../session.js";
import { type Listing, listOpened } from "./source.js";

/** The skills inside any npm package. Nothing is installed, and none of its scripts runs. */
export async function listNpm(source: ParsedSource, session: Session): Promise<Listing> {
  const { id, location, ref } = source;
  const { limits } = session.options.config;
  const { opened, chosen } = await session.once(["npm", location, ref], async () => {
    const client = await openNpm(source, session);
    const name = client.target;
    if (/^(@[^/]+)?$/.test(name)) {
      const hint = `Name a package in it, or a skill with --registry ${location}.`;
      throw usage("source-invalid", `${location} names no package.`, hint);
    }
    const packument = await client.packument(name);
    if (!packument)
      throw unsafe("source-missing", `${client.server} has no package ${name}.`, LOG_IN);
    const chosen = chooseVersion(packument, ref ?? "*", client);
    if (!chosen) {
      const hint = `It has ${Object.keys(packument.versions).slice(-8).join(", ")}.`;
      throw unsafe("version-missing", `No version of ${name} matches ${ref ?? "latest"}.`, hint);
    }
    const tarball = await client.tarball(name, chosen);
    return { chosen, opened: await openArchive(tarball, `${name}@${chosen.version}`, { limits }) };
  });

  const origin = {
    kind: "npm",
    id,
    location,
    ...(ref && { ref }),
    resolved: chosen.version,
  } as const;
  const listing = listOpened(opened, origin, source.subpath, limits);
  if (chosen.deprecated)
    listing.warnings.push(`${opened.label} is deprecated: ${chosen.deprecated}`);
  return listing;
}

/** By npm's own rule, which prefers the default tag wherever that is in range. */
function chooseVersion(
  packument: Packument,
  wanted: string,
  { target: name, settings: { defaultTag, before } }: NpmClient,
): PackageVersion | undefined {
  try {
    return pickManifest({ ...packument, name }, wanted, { defaultTag, before });
  } catch {
    // It throws alike for no match and for words that are no tag or range.
    return undefined;
  }
}
