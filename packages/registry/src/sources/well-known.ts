import {
  createFile,
  createTree,
  enforceLimit,
  entryFileOf,
  findSkills,
  type LoadedSkill,
  listedSource,
  loadedFrom,
  pathProblem,
  readTree,
  refuseStandIns,
  type SkillFile,
  type SkippedPath,
  sha256,
} from "@skillberth/bundle";
import { decodeText, isRecord, suggestName, unsafe } from "@skillberth/schema";
import { type ParsedSource, withoutSecrets } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { cachedDownload, resolveUrl } from "../http/cache.js";
import type { Session } from "../session.js";
import { advertisedHeader, type Listing, type SourceSkill } from "./source.js";
import { openDownload } from "./url.js";

export const WELL_KNOWN_INDEX = ".well-known/agent-skills/index.json";
export const WELL_KNOWN_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";
/** How a site says that it has nothing at an address. Buckets say 403. */
export const ABSENT = ["http-not-found", "http-denied", "http-error", "offline"];

const OLD_INDEX = ".well-known/skills/index.json";
const REPORT = "Tell the site's owner. Nothing was written.";

interface Index {
  entries: unknown[];
  /** Version 0.1 lists files; 0.2 lists one artifact with its digest. */
  listsFiles: boolean;
  /** An address in the index, made absolute. */
  urlOf(reference: string): string;
}

/** The skills in a site's discovery index. Throws `index-missing` when it has none. */
export function listWellKnown(source: ParsedSource, session: Session): Promise<Listing> {
  return session.once(["well-known", source.location], async () => {
    const index = await findIndex(source, session);
    const { id, location } = source;
    enforceLimit(session.options.config.limits, "archiveEntries", index.entries.length, location);
    const skills: SourceSkill[] = [];
    const skipped: SkippedPath[] = [];

    for (const [position, entry] of index.entries.entries()) {
      const fields = isRecord(entry) ? entry : {};
      const name = typeof fields.name === "string" ? fields.name : "";
      const read = (index.listsFiles ? fileReader : artifactReader)(name, fields, index, session);
      if (typeof read === "string" || !/^\w[\w.-]*$/.test(name)) {
        const reason = typeof read === "string" ? read : "its name is not valid";
        skipped.push({ path: name || `entry ${position + 1}`, reason });
        continue;
      }
      const description = typeof fields.description === "string" ? fields.description : null;
      skills.push({
        name,
        header: advertisedHeader({ name, description }),
        diagnostics: [],
        origin: { kind: "well-known", id, location, path: name },
        load: async () => named(await read(), name, location),
      });
    }
    return { skills, skipped, warnings: [] };
  });
}

async function findIndex(source: ParsedSource, session: Session): Promise<Index> {
  const authorised = source.authorised ?? source.location;
  const { origin, pathname, search } = new URL(authorised);
  const [, site = "", folder] =
    /^(.*?)\/*(\.well-known\/(?:agent-)?skills(?:\/index\.json)?)?\/*$/.exec(pathname) ?? [];
  const paths = [WELL_KNOWN_INDEX, OLD_INDEX].filter((path) => path.startsWith(folder ?? ""));
  const causes: string[] = [];

  for (const path of paths) {
    const address = resolveUrl(`${origin}${site}/${path}${search}`, authorised);
    try {
      const { bytes, url } = await cachedDownload(address, session);
      const text = decodeText(bytes).text.trimStart();
      // Many sites answer every address with a page.
      if (/^[{[]|^$/.test(text)) {
        const urlOf = (reference: string): string => resolveUrl(reference, url, authorised);
        return { ...parseIndex(text, withoutSecrets(address)), urlOf };
      }
      causes.push(`${withoutSecrets(address)} is not JSON.`);
    } catch (error) {
      if (!hasCode(error, ...ABSENT)) throw error;
      causes.push(error.message);
    }
  }
  throw unsafe("index-missing", causes.join(" "), "Check the address.");
}

function parseIndex(text: string, url: string): Omit<Index, "urlOf"> {
  let index: unknown;
  try {
    index = JSON.parse(text);
  } catch {
    throw unsafe("index-corrupt", `${url} is not valid JSON.`, REPORT);
  }
  if (isRecord(index) && index.$schema !== undefined && index.$schema !== WELL_KNOWN_SCHEMA) {
    const message = `${url} has the unknown schema ${JSON.stringify(index.$schema)}.`;
    throw unsafe("index-too-new", message, "Upgrade Skillberth, which reads 0.1 and 0.2.0.");
  }
  if (!isRecord(index) || !Array.isArray(index.skills)) {
    throw unsafe("index-corrupt", `${url} has no list of skills.`, REPORT);
  }
  return { entries: index.skills, listsFiles: index.$schema === undefined };
}

/** A function that reads the entry's skill, or why there is none. */
type Reader = (
  name: string,
  entry: Record<string, unknown>,
  index: Index,
  session: Session,
) => (() => Promise<LoadedSkill>) | string;

const artifactReader: Reader = (name, { type, url, digest }, index, session) => {
  if (type !== "archive" && type !== "skill-md") return `its type, ${String(type)}, is not known`;
  if (typeof digest !== "string" || !/^sha256:[0-9a-f]{64}$/.test(digest))
    return "it has no digest";
  if (typeof url !== "string" || !URL.canParse(url, "https://host/")) return "it has no valid url";

  return async () => {
    const { limits } = session.options.config;
    const address = index.urlOf(url);
    const label = withoutSecrets(address);
    const isWanted = (bytes: Buffer): boolean => `sha256:${sha256(bytes)}` === digest;
    const maxBytes = type === "archive" ? limits.archiveBytes : limits.entryBytes;
    const { bytes } = await cachedDownload(address, session, { isWanted, maxBytes });
    if (!isWanted(bytes)) {
      const message = `${label} has the digest sha256:${sha256(bytes)}, but its index lists ${digest}.`;
      throw unsafe("digest-mismatch", message, REPORT);
    }
    const [skill] = findSkills(await openDownload(bytes, label, limits), { limits }).skills;
    if (!skill) throw unsafe("skill-missing", `${label} has no SKILL.md for ${name}.`, REPORT);
    return skill.load();
  };
};

const fileReader: Reader = (name, { files }, index, session) => {
  if (!Array.isArray(files) || !files.every((path) => typeof path === "string")) {
    return "it has no list of files";
  }

  return async () => {
    const { limits } = session.options.config;
    const bad = files.find((path) => pathProblem(path));
    if (bad !== undefined) {
      const message = `The path ${JSON.stringify(bad)} of ${name} ${pathProblem(bad)}.`;
      throw unsafe("path-unsafe", message, REPORT);
    }
    enforceLimit(limits, "skillFiles", files.length, name);

    const fetched: SkillFile[] = [];
    let maxBytes = limits.skillBytes;
    for (const path of files) {
      const url = index.urlOf([name, ...path.split("/")].map(encodeURIComponent).join("/"));
      const { bytes } = await cachedDownload(url, session, { maxBytes });
      maxBytes -= bytes.length;
      // This format carries no modes, so a script is known by its first line.
      fetched.push(createFile(path, bytes, bytes.toString("latin1", 0, 2) === "#!"));
    }
    // Read again as any other source is, so that the one rule selects the files.
    const listing = createTree(fetched).files.map(({ path, bytes, executable }) => ({
      path,
      kind: "file" as const,
      size: bytes.length,
      executable,
      read: () => bytes,
    }));
    const tree = readTree(listedSource({ label: name, name }, listing), "", { limits });
    if (!entryFileOf(tree)) throw unsafe("skill-missing", `${name} lists no SKILL.md.`, REPORT);
    refuseStandIns(tree.files, name);
    return loadedFrom(tree, name);
  };
};

/** Asking for one skill must not install, and so replace, another. */
function named(skill: LoadedSkill, name: string, site: string): LoadedSkill {
  if (skill.header.name === null) return { ...skill, name };
  if (suggestName(skill.name) === suggestName(name)) return skill;
  const message = `${site} lists a skill as ${name}, but its SKILL.md is named ${skill.name}.`;
  throw unsafe("name-mismatch", message, REPORT);
}
