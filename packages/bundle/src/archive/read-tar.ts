import { posix } from "node:path";
import { createGunzip } from "node:zlib";
import { type Limits, messageOf, SkillberthError } from "@skillberth/schema";
import type { Header } from "tar-stream";
import { damagedArchive, enforceLimit } from "../failures.js";
import type { ListedFile } from "../source/listed.js";
import { type ArchiveListing, normaliseEntryName } from "./entries.js";
import type { PagedBytes } from "./paged.js";

type Visitor = (header: Header, content: AsyncIterable<unknown>) => Promise<void>;

/** Generous room for one entry's headers and padding. */
const OVERHEAD_PER_ENTRY = 2048;

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * A tar has no directory, so it is read twice. This pass lists and checks it, keeping nothing;
 * `prepare` then brings the contents into memory, after which files can be read.
 */
export async function listTar(
  { bytes: tar, need }: PagedBytes,
  label: string,
  limits: Limits,
): Promise<ArchiveListing> {
  need(0, tar.length);
  const files: ListedFile[] = [];
  const folders: string[] = [];
  const contents = new Map<string, Buffer>();
  let total = 0;

  await eachEntry(
    tar,
    label,
    limits,
    async ({ name, type, size = 0, mode = 0, linkname }, content) => {
      const path = normaliseEntryName(name);
      total += size;
      enforceLimit(limits, "archiveEntries", files.length + folders.length + 1, label);
      enforceLimit(limits, "skillBytes", size, `${path} in ${label}`);
      enforceLimit(limits, "archiveBytes", total, label);
      for await (const _ of content);

      if (type === "directory" || path.endsWith("/")) {
        folders.push(path.replace(/\/$/, ""));
        return;
      }
      const isLink = type === "symlink" || type === "link";
      if (isLink)
        contents.set(path, Buffer.from(linkTarget(path, linkname ?? "", type === "link")));
      const kind = isLink
        ? "link"
        : type === "file" || type === "contiguous-file"
          ? "file"
          : "special";
      const read = (): Buffer => contents.get(path) as Buffer;
      files.push({ path, kind, size, executable: (mode & 0o100) !== 0, read });
    },
  );

  const prepare = (): Promise<void> =>
    eachEntry(tar, label, limits, async ({ name, size = 0 }, content) => {
      const path = normaliseEntryName(name);
      const bytes = Buffer.alloc(size);
      let filled = 0;
      for await (const chunk of content) filled += (chunk as Buffer).copy(bytes, filled);
      if (!contents.has(path)) contents.set(path, bytes);
    });
  return { files, folders, warnings: [], prepare };
}

/** A hard link names its target from the archive's root. */
function linkTarget(path: string, target: string, hard: boolean): string {
  if (!hard || posix.isAbsolute(target)) return target;
  return "../".repeat(path.split("/").length - 1) + normaliseEntryName(target);
}

async function eachEntry(
  tar: Buffer,
  label: string,
  limits: Limits,
  visit: Visitor,
): Promise<void> {
  const entries = (await import("tar-stream")).default.extract();
  const gunzip = isGzip(tar) ? createGunzip({ chunkSize: 256 * 1024 }) : null;
  if (gunzip) {
    let unpacked = 0;
    gunzip.on("error", (error) => entries.destroy(error));
    gunzip.on("data", (chunk: Buffer) => {
      // Padding after the last entry is declared nowhere, so the stream itself is bounded too.
      unpacked += chunk.length;
      if (unpacked > limits.archiveBytes + limits.archiveEntries * OVERHEAD_PER_ENTRY) {
        entries.destroy(new Error("it unpacks to more than the limit"));
      }
    });
    gunzip.end(tar).pipe(entries);
  } else {
    entries.end(tar);
  }

  try {
    for await (const entry of entries) await visit(entry.header, entry);
  } catch (error) {
    if (error instanceof SkillberthError) throw error;
    throw damagedArchive(label, `it is truncated or damaged (${messageOf(error)})`);
  } finally {
    gunzip?.destroy();
  }
}
