import { closeSync, readSync } from "node:fs";

/**
 * An archive's bytes, of which only the parts asked for are present. Untouched memory costs
 * nothing, so a large ZIP can be refused for what its directory says without being read.
 */
export interface PagedBytes {
  bytes: Buffer;
  /** Brings in a range for good, so that none of it changes after it has been checked. */
  need(from: number, to: number): void;
  /** A range that may be read afresh each time, and so has to be checked each time. */
  read(from: number, to: number): Buffer;
}

/** More than this of an archive, or of what it unpacks to, stays on disk until it is wanted. */
export const HELD_BYTES = 32 * 1024 * 1024;

const PAGE = 16 * 1024;
const PIECE = 1024 * 1024;

// Sources have no end of life, so a file stays open for as long as something can read from it.
const openFiles = new FinalizationRegistry<number>(closeSync);

export function inMemory(bytes: Buffer): PagedBytes {
  return { bytes, need: () => {}, read: (from, to) => bytes.subarray(from, to) };
}

/** Takes the descriptor over. */
export function onDisk(descriptor: number, size: number): PagedBytes {
  const bytes = Buffer.alloc(size);
  const present = new Uint8Array(Math.ceil(size / PAGE));
  const need = (from: number, to: number): void => {
    for (
      let page = Math.max(0, Math.floor(from / PAGE));
      page * PAGE < Math.min(to, size);
      page++
    ) {
      if (present[page]) continue;
      const start = page * PAGE;
      readSync(descriptor, bytes, start, Math.min(PAGE, size - start), start);
      present[page] = 1;
    }
  };
  return { bytes, need, read: readerOf(descriptor) };
}

/** Takes the descriptor over. A range past the file's end comes back short. */
export function readerOf(descriptor: number): PagedBytes["read"] {
  const read = (from: number, to: number): Buffer => {
    const bytes = Buffer.allocUnsafe(to - from);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, from));
  };
  openFiles.register(read, descriptor);
  return read;
}

export function* piecesOf(read: PagedBytes["read"], from: number, to: number): Generator<Buffer> {
  for (let at = from; at < to; at += PIECE) yield read(at, Math.min(at + PIECE, to));
}
