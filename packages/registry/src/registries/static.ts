// A folder registry is plain files, so reading one is the same from a disk, a web server and git.
import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { advise, blank, formatBytes, next, parseDocument, unsafe } from "@skillberth/schema";
import { type ParsedSource, readIfPresent } from "@skillberth/workspace";
import { hasCode } from "../failures.js";
import { openCommit } from "../git/opened-commit.js";
import { cachedDownload, resolveUrl } from "../http/cache.js";
import type { Session } from "../session.js";
import { folderWriter } from "./folder-writer.js";
import {
  bundlePath,
  CATALOG,
  CATALOG_FILE,
  MARK,
  MARK_FILE,
  RELEASES,
  releasesPath,
} from "./layout.js";
import type { Registry } from "./registry.js";

interface Files {
  /** Null when there is no such file. */
  read(path: string): Promise<Buffer | null>;
  /** Whether the place is there, so that having no files means having no skills yet. */
  exists(): boolean;
}

export function openFolderRegistry(
  { id, location }: ParsedSource,
  session: Session,
  mayBeNew: boolean,
): Registry {
  const { archiveBytes } = session.options.config.limits;
  const files: Files = {
    async read(path) {
      const file = join(location, path);
      const stats = existsSync(file) ? statSync(file) : null;
      if (!stats || (stats.isFile() && stats.size <= archiveBytes)) return readIfPresent(file);
      const message = `${file} is not a file of at most ${formatBytes(archiveBytes)}.`;
      throw unsafe("limit-exceeded", message, "Repair the registry, or raise limits.archiveBytes.");
    },
    exists: () => (existsSync(location) ? statSync(location).isDirectory() : mayBeNew),
  };
  return { ...readerOf(id, location, files), writer: folderWriter(location) };
}

export function openWebRegistry(source: ParsedSource, session: Session): Registry {
  const { id, location, authorised = location } = source;
  const { origin, pathname, search } = new URL(authorised);
  const base = `${origin}${pathname.replace(/\/*$/, "/")}`;
  const maxBytes = session.options.config.limits.archiveBytes;

  const read: Files["read"] = async (path) => {
    const url = resolveUrl(encodeURI(path) + search, base, authorised);
    try {
      return (await cachedDownload(url, session, path.endsWith(".zip") ? { maxBytes } : {})).bytes;
    } catch (error) {
      if (hasCode(error, "http-not-found")) return null;
      throw error;
    }
  };
  return readerOf(id, location, { read, exists: () => false });
}

export async function openGitRegistry(source: ParsedSource, session: Session): Promise<Registry> {
  const { opened, ref = "", subpath } = await openCommit(source, session);
  if (!opened.reachable) {
    const message = `Commit ${opened.commit} is on no branch or tag of ${source.location}, so it may be a fork's.`;
    throw unsafe("git-ref-missing", message, "Name a branch or tag of the registry.");
  }
  const read: Files["read"] = async (path) => {
    const file = posix.join(subpath, path);
    if (opened.files.kindOf(file) !== "file") return null;
    return opened.withContents([file], () => opened.files.read(file));
  };
  const place = encodeURI(`${ref}${subpath && `:${subpath}`}`);
  const location = `git+${source.location}${place && `#${place}`}`;
  return readerOf(source.id, location, { read, exists: () => false });
}

function readerOf(id: string, location: string, files: Files): Registry {
  const label = (path: string): string => `${path} in ${location}`;
  /** "No such skill" must not be the answer of a place that is no registry at all. */
  const readListing = async (path: string): Promise<Buffer | null> => {
    const bytes = await files.read(path);
    if (bytes) return bytes;
    const mark = await files.read(MARK_FILE);
    if (mark) parseDocument(MARK, mark, label(MARK_FILE));
    if (mark || files.exists()) return null;
    const hint = advise`Check the location. ${next("publish", { registry: blank("folder") })} starts a registry.`;
    throw unsafe("registry-missing", `There is no registry at ${location}.`, hint);
  };

  return {
    id,
    location,
    writer: null,
    async releases(name) {
      const bytes = await readListing(releasesPath(name));
      return bytes ? parseDocument(RELEASES, bytes, label(releasesPath(name))).releases : [];
    },
    async download(name, { version }) {
      const bytes = await files.read(bundlePath(name, version));
      if (bytes) return bytes;
      const message = `${location} lists ${name}@${version}, but has no ${bundlePath(name, version)}.`;
      throw unsafe("release-missing", message, "The registry was copied in part. Copy it again.");
    },
    async catalog() {
      const bytes = await readListing(CATALOG_FILE);
      return bytes ? parseDocument(CATALOG, bytes, label(CATALOG_FILE)).skills : [];
    },
  };
}
