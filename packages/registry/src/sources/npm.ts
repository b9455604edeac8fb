/// <reference path="../npm/libraries.d.ts" />
import { openArchive } from "@skillberth/bundle";
import { advise, next, unsafe, usage } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import pickManifest from "npm-pick-manifest";
import {
  LOG_IN,
  type NpmClient,
  openNpm,
  type PackageVersion,
  type Packument,
} from "../npm/client.js";
import { byVersion } from "../registries/releases.js";
import type { Session } from "../session.js";
import { type AgeCheck, ageCheckFor, choosePatiently, type Waited } from "../waiting.js";
import { type Listing, listOpened, type Standpoint } from "./source.js";

/** The skills inside any npm package. Nothing is installed, and none of its scripts runs. */
export async function listNpm(
  source: ParsedSource,
  session: Session,
  from: Standpoint = {},
): Promise<Listing> {
  const { id, location, ref } = source;
  const { limits } = session.options.config;
  const check = from.pinned ? null : ageCheckFor(id, session);
  const key = ["npm", location, ref, check && [from.resolved]];
  const { opened, chosen, ...waited } = await session.once(key, async () => {
    const client = await openNpm(source, session);
    const name = client.target;
    if (/^(@[^/]+)?$/.test(name)) {
      const hint = advise`Name a package in it, or a skill with ${next("repeat", { registry: location })}.`;
      throw usage("source-invalid", `${location} names no package.`, hint);
    }
    const packument = await client.packument(name);
    if (!packument)
      throw unsafe("source-missing", `${client.server} has no package ${name}.`, LOG_IN);
    const choose = (among: Packument): PackageVersion | undefined =>
      chooseVersion(among, ref ?? "*", client);
    const choice = chooseOldEnough(packument, choose, check, from);
    if (!choice) {
      const hint = `It has ${Object.keys(packument.versions).slice(-8).join(", ")}.`;
      throw unsafe("version-missing", `No version of ${name} matches ${ref ?? "latest"}.`, hint);
    }
    const { chosen } = choice;
    const tarball = await client.tarball(name, chosen);
    return {
      ...choice,
      opened: await openArchive(tarball, `${name}@${chosen.version}`, { limits }),
    };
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
  return { ...listing, skills: listing.skills.map((skill) => ({ ...skill, ...waited })) };
}

function chooseOldEnough(
  packument: Packument,
  choose: (among: Packument) => PackageVersion | undefined,
  check: AgeCheck | null,
  { resolved }: Standpoint,
): ({ chosen: PackageVersion } & Waited) | null {
  const first = choose(packument);
  if (!first || !check) return first ? { chosen: first } : null;
  const having = (versions: PackageVersion[]): Packument => ({
    ...packument,
    versions: Object.fromEntries(versions.map((one) => [one.version, one])),
  });
  return choosePatiently(
    // What lies above `latest` has not been released to everyone.
    Object.values(packument.versions).filter((one) => byVersion(one, first) <= 0),
    (among) => choose(having(among)),
    ({ version }) =>
      version === resolved ? null : check(version, Date.parse(packument.time?.[version] ?? "")),
  );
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
