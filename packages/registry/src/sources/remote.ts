// A marketplace's entries that point at other sources. An entry only says where to look: what is
// found there has that source's own origin, and so its trust and its bans.
import { posix } from "node:path";
import { isWithin, type MarketplaceEntry } from "@skillberth/bundle";
import { expected, isRecord, unsafe } from "@skillberth/schema";
import { type Origin, type ParsedSource, parseSource } from "@skillberth/workspace";
import type { Session } from "../session.js";
import type { Listing } from "./source.js";
import { checkDownload } from "./url.js";

export interface RemotePlugin<Opened> {
  name: string;
  version: string | null;
  description: string | null;
  /** Where it lies, as a source can be typed. Null if it cannot be fetched. */
  source: string | null;
  /** Why it cannot. */
  problem: string | null;
  /** Fetches the listing of its skills. */
  open(): Promise<Opened>;
}

type Fields = Record<string, unknown>;

/** Some entries name the plugin's manifest, or its folder, in place of the plugin's root. */
const MANIFEST = /(?:^|\/)(?:\.(?:\w+-)?plugin|\.github\/plugin)(?:\/plugin\.json)?$/;
const REPORT = "Tell whoever keeps the marketplace.";

export function remotePlugin<Opened extends Listing>(
  { name, version, written }: MarketplaceEntry,
  catalogue: Pick<Origin, "kind" | "id">,
  list: (source: ParsedSource) => Promise<Opened>,
  session: Session,
): RemotePlugin<Opened> {
  const facts = { name, version, description: textOf(written.description) ?? null };
  const fields = isRecord(written.source) ? written.source : { source: "url", url: written.source };
  try {
    const source = sourceOf(fields, session);
    if (isOnDisk(source) && !isOnDisk(catalogue)) {
      throw unusable("it points at this machine, and its marketplace lies elsewhere");
    }
    const open = async (): Promise<Opened> => {
      const sum = textOf(fields.sha256)?.toLowerCase();
      if (sum && source.kind === "url") await checkDownload(source, sum, session);
      return narrowed(await list(source), written, source.subpath);
    };
    return { ...facts, source: spell(source), problem: null, open };
  } catch (error) {
    const problem = expected(error).message;
    const failure = unsafe("plugin-unfetchable", `${name} cannot be fetched. ${problem}`, REPORT);
    return { ...facts, source: null, problem, open: () => Promise.reject(failure) };
  }
}

function sourceOf(fields: Fields, { options: { workspace } }: Session): ParsedSource {
  const text = (key: string): string => {
    const value = textOf(fields[key]);
    if (value === undefined) throw unusable(`it has no "${key}"`);
    return value;
  };
  switch (fields.source) {
    case "github":
      return inRepository(parseSource(`github:${text("repo")}`, workspace), fields);
    case "url":
    case "git":
    case "git-subdir":
      return inRepository(
        parseSource(text("url").replace(/^(?=https?:)/i, "git+"), workspace),
        fields,
      );
    case "npm": {
      const server = textOf(fields.registry)?.replace(/\/*$/, "/");
      const source = parseSource(`npm${server ? `+${server}` : ":"}${text("package")}`, workspace);
      if (source.kind !== "npm") throw unusable("it names no npm package");
      return { ...source, ref: textOf(fields.version) ?? source.ref };
    }
    case "archive":
      if (!/^https?:/i.test(text("url"))) throw unusable("its archive has no web address");
      return parseSource(`url+${text("url")}`, workspace);
    case "command":
      throw unusable("a command would have to be run to get it, and none ever is");
    default:
      throw unusable(`the kind ${JSON.stringify(fields.source ?? null)} is not known`);
  }
}

function inRepository(source: ParsedSource, { path, ref, sha }: Fields): ParsedSource {
  if (source.kind !== "git") throw unusable("it names no repository");
  if (sha != null && !/^([\da-f]{40}|[\da-f]{64})$/i.test(String(sha))) {
    throw unusable("its sha is no full commit hash");
  }
  const subpath = folderAt(source.subpath, textOf(path) ?? "").replace(MANIFEST, "");
  if (/^\.\.(\/|$)/.test(subpath)) throw unusable("its path leaves the repository");
  return { ...source, subpath, ref: textOf(sha) ?? textOf(ref) ?? source.ref };
}

/** An entry that is the plugin's whole definition says which skills are the plugin's. */
function narrowed<T extends Listing>(listing: T, { strict, skills }: Fields, root: string): T {
  const shelves = [skills].flat().flatMap((path) => textOf(path) ?? []);
  const named = listing.skills.filter(({ origin }) =>
    shelves.some((shelf) => isWithin(folderAt(root, shelf), origin.path)),
  );
  return strict === false && named.length > 0 ? { ...listing, skills: named } : listing;
}

function spell({ kind, location, ref = "", subpath }: ParsedSource): string {
  if (kind !== "git") return ref ? `${location}@${ref}` : location;
  return `${location}#${ref}${subpath && `:${subpath}`}`.replace(/#$/, "");
}

function folderAt(root: string, path: string): string {
  return posix.join(root || ".", path).replace(/^\.\/?$|\/$/, "");
}

function isOnDisk({ kind, id }: Pick<Origin, "kind" | "id">): boolean {
  return kind === "folder" || kind === "archive" || id.startsWith("file:");
}

function textOf(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

function unusable(cause: string): Error {
  return unsafe("plugin-unfetchable", `Its source cannot be used: ${cause}.`, REPORT);
}
