import { posix } from "node:path";
import { Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { type Limits, messageOf, SkillberthError } from "@skillberth/schema";
import type { Header } from "tar-stream";
import { damagedArchive, enforceLimit } from "../failures.js";
import type { ListedFile } from "../source/listed.js";
import { type ArchiveListing, normaliseEntryName } from "./entries.js";
import { HELD_BYTES, type PagedBytes, piecesOf } from "./paged.js";
import { keepInMemory, openSpool, type Unpacked } from "./spool.js";

type Visitor = (header: Header, content: AsyncIterable<Buffer>) => Promise<void>;

/** Generous room for one entry's headers and padding. */
const OVERHEAD_PER_ENTRY = 2048;

export function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * A tar has no directory, so it is read twice. This pass lists and checks it, keeping nothing;
 * `prepare` then unpacks the contents, after which files can be read.
 */
export async function listTar(
  tar: PagedBytes,
  label: string,
  limits: Limits,
): Promise<ArchiveListing> {
  const files: ListedFile[] = [];
  const folders: string[] = [];
  /** By each entry's place in the archive, since a name can come twice. */
  const contents: Unpacked[] = [];
  const seen: string[] = [];
  let total = 0;

  await eachEntry(
    tar,
    label,
    limits,
    async ({ name, type, size = 0, mode = 0, linkname }, content) => {
      const path = normaliseEntryName(name);
      total += size;
      const index = seen.push(`${size} ${name}`) - 1;
      enforceLimit(limits, "archiveEntries", files.length + folders.length + 1, label);
      enforceLimit(limits, "skillBytes", size, `${path} in ${label}`);
      enforceLimit(limits, "archiveBytes", total, label);
      for await (const _ of content);

      if (type === "directory" || path.endsWith("/")) {
        folders.push(path.replace(/\/$/, ""));
        return;
      }
      const isLink = type === "symlink" || type === "link";
      if (isLink) {
        const target = Buffer.from(linkTarget(path, linkname ?? "", type === "link"));
        contents[index] = { read: () => target };
      }
      const kind = isLink
        ? "link"
        : type === "file" || type === "contiguous-file"
          ? "file"
          : "special";
      const unpacked = (): Unpacked => contents[index] as Unpacked;
      const facts = { path, kind, size, executable: (mode & 0o100) !== 0 } as const;
      files.push({ ...facts, read: () => unpacked().read(), sha256: () => unpacked().sha256?.() });
    },
  );

  const prepare = async (): Promise<void> => {
    const keep = total > HELD_BYTES ? openSpool(label) : keepInMemory;
    const changed = (): Error => damagedArchive(label, "it changed while it was being read");
    let count = 0;
    await eachEntry(tar, label, limits, async ({ name, size = 0 }, content) => {
      const index = count++;
      if (seen[index] !== `${size} ${name}`) throw changed();
      const unpacked = await keep(content, size);
      contents[index] ??= unpacked;
    });
    if (count !== seen.length) throw changed();
  };
  return { files, folders, warnings: [], prepare };
}

/** A hard link names its target from the archive's root. */
function linkTarget(path: string, target: string, hard: boolean): string {
  if (!hard || posix.isAbsolute(target)) return target;
  return "../".repeat(path.split("/").length - 1) + normaliseEntryName(target);
}

async function eachEntry(
  { bytes, read }: PagedBytes,
  label: string,
  limits: Limits,
  visit: Visitor,
): Promise<void> {
  const entries = (await import("tar-stream")).default.extract();
  const tar = Readable.from(piecesOf(read, 0, bytes.length), { objectMode: false });
  tar.on("error", (error) => entries.destroy(error));
  const gunzip = isGzip(bytes) ? createGunzip({ chunkSize: 256 * 1024 }) : null;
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
    tar.pipe(gunzip).pipe(entries);
  } else {
    tar.pipe(entries);
  }

  try {
    for await (const entry of entries) await visit(entry.header, entry as AsyncIterable<Buffer>);
  } catch (error) {
    if (error instanceof SkillberthError) throw error;
    throw damagedArchive(label, `it is truncated or damaged (${messageOf(error)})`);
  } finally {
    tar.destroy();
    gunzip?.destroy();
  }
}
