// unzipper parses the central directory and checks next to nothing, so each claim is checked here:
// the end records, each local header against the directory, that entries tile the file with no
// gap or overlap, and each file's length and CRC.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { crc32, createInflateRaw, inflateRawSync } from "node:zlib";
import { type Limits, messageOf, unsafe } from "@skillberth/schema";
import type { File as DirectoryEntry } from "unzipper";
import { damagedArchive, enforceLimit } from "../failures.js";
import type { ListedFile } from "../source/listed.js";
import { type ArchiveListing, normaliseEntryName } from "./entries.js";
import { type PagedBytes, piecesOf } from "./paged.js";
import { readZipEnd, type ZipEnd } from "./zip-end.js";
import { decodeZipName } from "./zip-names.js";

const LOCAL_HEADER = { signature: 0x04034b50, size: 30 };
const DIRECTORY_ENTRY = { signature: 0x02014b50, size: 46 };
const FLAG = { encrypted: 0x01, descriptor: 0x08 };
const METHOD = { stored: 0, deflated: 8 };
const MODE = { type: 0o170000, folder: 0o040000, link: 0o120000 };
/** With and without the optional signature, for 32-bit and 64-bit sizes. */
const DESCRIPTOR_SIZES = [12, 16, 20, 24];
/** Larger files are verified as a stream, so that a damaged archive costs little memory. */
const STREAM_ABOVE = 8 * 1024 * 1024;
const MAX_LINK_BYTES = 4096;

interface Member {
  name: string;
  entry: DirectoryEntry;
  data(): Buffer;
  pieces(): Iterable<Buffer>;
  /** Known once it has been verified as a stream. */
  sha256?: string;
}

export async function listZip(
  archive: PagedBytes,
  label: string,
  limits: Limits,
): Promise<ArchiveListing> {
  const end = readZipEnd(archive, label);
  enforceLimit(limits, "archiveEntries", end.entries, label);
  archive.need(end.directoryStart, archive.bytes.length);
  const entries = await readDirectory(archive.bytes, end, label);
  const declared = entries.reduce((total, entry) => total + entry.uncompressedSize, 0);
  enforceLimit(limits, "archiveBytes", declared, label);

  const listing: Omit<ArchiveListing, "prepare"> = { files: [], folders: [], warnings: [] };
  const members = locateData(archive, entries, end, label);
  for (const member of members) {
    const { name, entry } = member;
    if (decodeZipName(entry.pathBuffer).guessed) {
      listing.warnings.push(`A file name is not UTF-8 and was read as code page 437: ${name}`);
    }
    const mode = entry.externalFileAttributes >>> 16;
    const kind = kindOf(mode);
    if (name === "" || name.endsWith("/") || kind === "folder") {
      listing.folders.push(name.replace(/\/$/, ""));
      continue;
    }
    const size = entry.uncompressedSize;
    enforceLimit(limits, "skillBytes", size, `${name} in ${label}`);
    if (kind === "link" && size > MAX_LINK_BYTES)
      throw damagedArchive(label, `the link ${name} is too long`);
    const read = (): Buffer => unpack(member, label);
    listing.files.push({
      path: name,
      kind,
      size,
      executable: (mode & 0o100) !== 0,
      read,
      sha256: () => member.sha256,
    });
  }

  const prepare = async (): Promise<void> => {
    for (const member of members) {
      if (member.entry.uncompressedSize > STREAM_ABOVE) await verifyStreaming(member, label);
      else unpack(member, label);
    }
  };
  return { ...listing, prepare };
}

async function readDirectory(zip: Buffer, end: ZipEnd, label: string): Promise<DirectoryEntry[]> {
  let at = end.directoryStart;
  for (let index = 0; index < end.entries; index++) {
    if (
      at + DIRECTORY_ENTRY.size > end.directoryEnd ||
      zip.readUInt32LE(at) !== DIRECTORY_ENTRY.signature
    ) {
      throw damagedArchive(label, `entry ${index + 1} of its directory is damaged`);
    }
    const variable =
      zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
    at += DIRECTORY_ENTRY.size + variable;
  }
  if (at !== end.directoryEnd) throw damagedArchive(label, "its directory has uncounted entries");
  if (end.entries === 0) return [];

  const { Open } = (await import("unzipper")).default;
  // The published types lack the options argument.
  const open = Open.buffer as (zip: Buffer, options: object) => ReturnType<typeof Open.buffer>;
  let files: DirectoryEntry[];
  try {
    ({ files } = await open(zip, { tailSize: end.tailSize }));
  } catch (error) {
    throw damagedArchive(label, `its directory cannot be read (${messageOf(error)})`);
  }
  if (files.length !== end.entries) throw damagedArchive(label, "its entry counts disagree");
  return files;
}

/** Walks the file from its first byte, so that nothing can hide between or across entries. */
function locateData(
  { bytes: zip, need, read }: PagedBytes,
  entries: DirectoryEntry[],
  end: ZipEnd,
  label: string,
): Member[] {
  const ordered = entries.toSorted((a, b) => a.offsetToLocalFileHeader - b.offsetToLocalFileHeader);
  const unaccounted = "it has overlapping entries, or bytes that no entry accounts for";
  if ((ordered[0]?.offsetToLocalFileHeader ?? end.directoryStart) !== 0) {
    throw damagedArchive(label, unaccounted);
  }

  return ordered.map((entry, index) => {
    const name = normaliseEntryName(decodeZipName(entry.pathBuffer).name);
    checkReadable(entry, name, label);
    const at = entry.offsetToLocalFileHeader;
    const next = ordered[index + 1]?.offsetToLocalFileHeader ?? end.directoryStart;
    if (next > end.directoryStart || !(at + LOCAL_HEADER.size <= next))
      throw damagedArchive(label, unaccounted);

    need(at, at + LOCAL_HEADER.size + entry.pathBuffer.length);
    const nameEnd = at + LOCAL_HEADER.size + zip.readUInt16LE(at + 26);
    const deferred = (zip.readUInt16LE(at + 6) & FLAG.descriptor) !== 0;
    const agrees =
      zip.readUInt32LE(at) === LOCAL_HEADER.signature &&
      zip.readUInt16LE(at + 8) === entry.compressionMethod &&
      zip.subarray(at + LOCAL_HEADER.size, nameEnd).equals(entry.pathBuffer) &&
      (deferred || zip.readUInt32LE(at + 14) === entry.crc32);
    if (!agrees)
      throw damagedArchive(label, `the two headers of ${name} disagree in name, method or CRC`);

    const start = nameEnd + zip.readUInt16LE(at + 28);
    const gap = next - start - entry.compressedSize;
    if (deferred ? !DESCRIPTOR_SIZES.includes(gap) : gap !== 0)
      throw damagedArchive(label, unaccounted);
    const stop = start + entry.compressedSize;
    return {
      name,
      entry,
      data: () => read(start, stop),
      pieces: () => piecesOf(read, start, stop),
    };
  });
}

function checkReadable(
  { flags, compressionMethod }: DirectoryEntry,
  name: string,
  label: string,
): void {
  if (flags & FLAG.encrypted) {
    const hint = "Unpack it with its password, and name the folder instead.";
    throw unsafe("archive-encrypted", `${name} in ${label} is encrypted.`, hint);
  }
  if (compressionMethod !== METHOD.stored && compressionMethod !== METHOD.deflated) {
    const message = `${name} in ${label} uses compression method ${compressionMethod}; only deflate is read.`;
    throw unsafe("archive-unsupported", message, "Unpack it, and name the folder instead.");
  }
}

function kindOf(mode: number): ListedFile["kind"] | "folder" {
  const type = mode & MODE.type;
  if (type === MODE.link) return "link";
  // `zip -` marks what it read from a pipe as one, so any other type is read as a file.
  return type === MODE.folder ? "folder" : "file";
}

function unpack(member: Member, label: string): Buffer {
  const { entry } = member;
  const data = member.data();
  let bytes = data;
  if (entry.compressionMethod === METHOD.deflated && data.length > 0) {
    try {
      // One chunk of the right size, so that the content is not held twice.
      const room = Math.max(64, entry.uncompressedSize + 1);
      bytes = inflateRawSync(data, { maxOutputLength: room, chunkSize: room });
    } catch (error) {
      throw cannotInflate(member, label, error);
    }
  }
  checkContent(member, label, bytes.length, crc32(bytes));
  return bytes;
}

async function verifyStreaming(member: Member, label: string): Promise<void> {
  const hash = createHash("sha256");
  const packed = Readable.from(member.pieces(), { objectMode: false });
  // The loop below meets whatever goes wrong in the pipeline.
  const content =
    member.entry.compressionMethod === METHOD.deflated
      ? pipeline(packed, createInflateRaw({ chunkSize: 1024 * 1024 }), () => {})
      : packed;
  let length = 0;
  let checksum = 0;
  try {
    for await (const chunk of content) {
      hash.update(chunk);
      length += chunk.length;
      checksum = crc32(chunk, checksum);
      if (length > member.entry.uncompressedSize) break;
    }
  } catch (error) {
    throw cannotInflate(member, label, error);
  }
  checkContent(member, label, length, checksum);
  member.sha256 = hash.digest("hex");
}

function checkContent(
  { name, entry }: Member,
  label: string,
  length: number,
  checksum: number,
): void {
  if (length !== entry.uncompressedSize) throw wrongSize(name, label);
  if (checksum !== entry.crc32) throw damagedArchive(label, `${name} fails its CRC checksum`);
}

function cannotInflate({ name }: Member, label: string, error: unknown): Error {
  if (error instanceof RangeError) return wrongSize(name, label);
  return damagedArchive(label, `${name} cannot be unpacked (${messageOf(error)})`);
}

function wrongSize(name: string, label: string): Error {
  return damagedArchive(label, `${name} is not of the size that it declares`);
}
