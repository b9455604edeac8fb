import { unsafe } from "@skillberth/schema";
import { damagedArchive, FETCH_AGAIN } from "../failures.js";
import type { PagedBytes } from "./paged.js";

/** Where a ZIP's central directory lies, from the records at the end of the file. */
export interface ZipEnd {
  entries: number;
  directoryStart: number;
  directoryEnd: number;
  /** From the end record to the end of the file. */
  tailSize: number;
}

const END = { signature: 0x06054b50, size: 22, maxComment: 0xffff };
const ZIP64_LOCATOR = { signature: 0x07064b50, size: 20 };
const ZIP64_END = { signature: 0x06064b50, size: 56 };
const MIN_DIRECTORY_ENTRY = 46;

/** unzipper believes whatever these records claim, so they are read and bounded first. */
export function readZipEnd({ bytes: zip, need }: PagedBytes, label: string): ZipEnd {
  need(zip.length - END.size - END.maxComment - ZIP64_LOCATOR.size, zip.length);
  const end = findEndRecord(zip);
  if (end < 0) {
    const message = `${label} is truncated, or has extra bytes at its end: no ZIP end record closes it.`;
    throw unsafe("archive-truncated", message, FETCH_AGAIN);
  }

  let entries = zip.readUInt16LE(end + 10);
  let size = zip.readUInt32LE(end + 12);
  let start = zip.readUInt32LE(end + 16);
  let directoryEnd = end;
  let split = zip.readUInt32LE(end + 4) !== 0 || zip.readUInt16LE(end + 8) !== entries;

  const locator = end - ZIP64_LOCATOR.size;
  if (locator >= 0 && zip.readUInt32LE(locator) === ZIP64_LOCATOR.signature) {
    directoryEnd = Number(zip.readBigUInt64LE(locator + 8));
    need(directoryEnd, directoryEnd + ZIP64_END.size);
    if (
      directoryEnd + ZIP64_END.size > locator ||
      zip.readUInt32LE(directoryEnd) !== ZIP64_END.signature
    ) {
      throw damagedArchive(label, "its ZIP64 end record is missing");
    }
    const wide = (offset: number): number => Number(zip.readBigUInt64LE(directoryEnd + offset));
    if (
      (entries !== 0xffff && entries !== wide(32)) ||
      (start !== 0xffffffff && start !== wide(48))
    ) {
      throw damagedArchive(label, "its two end records disagree");
    }
    [entries, size, start] = [wide(32), wide(40), wide(48)];
    split = zip.readBigUInt64LE(directoryEnd + 16) !== 0n;
  }

  if (split) throw damagedArchive(label, "it is one part of a split archive");
  if (start + size !== directoryEnd || entries * MIN_DIRECTORY_ENTRY > size) {
    throw damagedArchive(label, "its directory is not where, or as long as, its end record says");
  }
  return { entries, directoryStart: start, directoryEnd, tailSize: zip.length - end };
}

function findEndRecord(zip: Buffer): number {
  const last = zip.length - END.size;
  for (let at = last; at >= Math.max(0, last - END.maxComment); at--) {
    if (zip.readUInt32LE(at) === END.signature && at + zip.readUInt16LE(at + 20) === last)
      return at;
  }
  return -1;
}
