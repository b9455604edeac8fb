// A skill is the package `<scope>/<name>`: its bundle, unpacked, beside a package.json whose
// `skillberth` key is the release. Its marks are kept as npm's deprecation.
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ArchiveFile, openArchive, readTree, sha256 } from "@skillberth/bundle";
import {
  type DocumentFormat,
  isRecord,
  type Limits,
  nameProblem,
  parseDocument,
  unsafe,
  usage,
} from "@skillberth/schema";
import { type ParsedSource, withMutex } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { type NpmClient, openNpm, type PackageVersion } from "../npm/client.js";
import type { Session } from "../session.js";
import { relevance } from "./matching.js";
import { readMarks, spellMarks } from "./npm-marks.js";
import type { CatalogEntry, Registry, RegistryWriter, Release } from "./registry.js";
import { catalogEntryOf, findRelease, latestRelease } from "./releases.js";

const RELEASE: DocumentFormat<Release> = { name: "release", version: 1 };
const KEYWORDS = ["skillberth", "agent-skill"];
const CONFLICT_RETRIES = 5;
const CONFLICT_WAIT_MS = 200;
const SEARCH_PAGE = 250;
const MAX_RESULTS = 10_000;

export async function openNpmRegistry(source: ParsedSource, session: Session): Promise<Registry> {
  const client = await openNpm(source, session);
  const { network, limits } = session.options.config;
  if (!/^(@[^/]+)?$/.test(client.target)) {
    const hint =
      "Write npm:@scope, or npm+https://server/@scope. With no scope, end the URL with /.";
    throw usage("registry-unknown", `${source.location} is a package, not a registry.`, hint);
  }
  const prefix = client.target && `${client.target}/`;

  /** Versions that were not published as skills are passed over. */
  const versionsOf = async (
    name: string,
  ): Promise<{ release: Release; stored: PackageVersion }[]> => {
    const packument = await client.packument(prefix + name);
    return Object.values(packument?.versions ?? {}).flatMap((stored) => {
      if (stored.skillberth === undefined) return [];
      const label = `${prefix}${name}@${stored.version} in ${client.server}`;
      const release = parseDocument(RELEASE, JSON.stringify(stored.skillberth), label);
      return { release: { ...release, ...readMarks(stored.deprecated) }, stored };
    });
  };
  const releases: Registry["releases"] = async (name) =>
    (await versionsOf(name)).map(({ release }) => release);

  const writer: RegistryWriter = {
    async add({ name, release, bundle, admit }) {
      const problem = nameProblem(name, { ascii: true });
      if (problem) {
        throw usage("name-invalid", `For npm, the name ${name} ${problem}.`, "Rename the skill.");
      }
      const { version, description, tags } = release;
      const keywords = [...KEYWORDS, ...tags];
      const manifest = { name: prefix + name, version, description, keywords, skillberth: release };
      const { uploadPackage } = await import("../npm/upload.js");
      const files = await unpack(bundle, limits);

      for (let attempt = 0; ; attempt++) {
        const earlier = await releases(name);
        if (findRelease(earlier, version)) return false;
        admit(earlier);
        const tag = latestRelease([...earlier, release]) === release ? "latest" : "other";
        try {
          await uploadPackage(client, network, { manifest, files, tag });
          return true;
        } catch (error) {
          // A conflict may be with another version, or with this one before it is listed.
          if (hasCode(error, "upload-conflict") && attempt < CONFLICT_RETRIES) {
            await sleep(CONFLICT_WAIT_MS * 2 ** attempt);
            continue;
          }
          // Some servers answer a lost race with 403.
          if (findRelease(await releases(name), version)) return false;
          throw error;
        }
      }
    },
    async mark(name, versions, marks) {
      const packument = await client.packument(prefix + name, "?write=true");
      if (!packument) throw gone(name, versions.join(", "));
      for (const version of versions) {
        const stored = packument.versions[version.replace(/\+.*/, "")];
        if (!stored) throw gone(name, version);
        stored.deprecated = spellMarks({ ...readMarks(stored.deprecated), ...marks });
      }
      const { replacePackument } = await import("../npm/upload.js");
      await replacePackument(client, network, prefix + name, packument);
    },
    finish: async () => {},
  };

  const gone = (name: string, version: string): Error =>
    unsafe(
      "release-missing",
      `${client.server} no longer has ${prefix}${name}@${version}.`,
      "Try again.",
    );

  return {
    id: source.id,
    location: source.location,
    writer: {
      ...writer,
      add: (upload) =>
        withMutex(turnFolder(client.server + prefix + upload.name), () => writer.add(upload)),
    },
    releases,
    async download(name, { version }) {
      const found = (await versionsOf(name)).find(({ release }) => release.version === version);
      if (!found) throw gone(name, version);
      return client.tarball(prefix + name, found.stored);
    },
    async catalog(term) {
      const entries: CatalogEntry[] = [];
      // What a search returns is stale or sparse on many servers, so each hit is looked up.
      for (const name of await searchNames(client, prefix, term)) {
        const latest = latestRelease(await releases(name));
        if (latest) entries.push(catalogEntryOf(name, latest));
      }
      return entries;
    },
  };
}

/**
 * Verdaccio can mix two uploads of one version that arrive together, so a user's publishers on one
 * machine take turns. CI jobs often differ in their home folder, and share the temporary one.
 */
function turnFolder(packageUrl: string): string {
  return join(tmpdir(), `skillberth-publishing-${sha256(`${process.getuid?.()} ${packageUrl}`)}`);
}

async function unpack(bundle: Buffer, limits: Limits): Promise<readonly ArchiveFile[]> {
  const archive = await openArchive(bundle, "The bundle", { limits });
  // The skill has passed the limits; its wrapping must not count against them.
  const whole = { skillFiles: Infinity, skillBytes: Infinity, depth: Infinity };
  return readTree(archive, "", { limits: { ...limits, ...whole } }).files;
}

/** Servers differ in what they search, but all find a name, so a scope lists its packages. */
async function searchNames(client: NpmClient, prefix: string, term: string): Promise<Set<string>> {
  const text = encodeURIComponent(client.target || term || "skillberth");
  const names = new Set<string>();
  for (let from = 0; from < MAX_RESULTS; from += SEARCH_PAGE) {
    const answer = await client.json(`-/v1/search?text=${text}&size=${SEARCH_PAGE}&from=${from}`);
    const results = isRecord(answer) && Array.isArray(answer.objects) ? answer.objects : [];
    for (const result of results) {
      const found = isRecord(result) && isRecord(result.package) ? result.package : {};
      const name = String(found.name).slice(prefix.length);
      const tags = Array.isArray(found.keywords) ? found.keywords.map(String) : [];
      const hit = relevance({ name, tags, description: String(found.description) }, term) > 0;
      if (hit && found.name === prefix + name && !nameProblem(name)) names.add(name);
    }
    if (results.length < SEARCH_PAGE) break;
  }
  return names;
}
