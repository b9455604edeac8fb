import { readSync } from "node:fs";

/**
 * An archive's bytes, of which only the parts asked for are present. Untouched memory costs
 * nothing, so a large ZIP can be refused for what its directory says without being read.
 */
export interface PagedBytes {
  bytes: Buffer;
  /** Brings in a range. No byte is read twice, so none changes after it has been checked. */
  need(from: number, to: number): void;
}

const PAGE = 16 * 1024;

export function inMemory(bytes: Buffer): PagedBytes {
  return { bytes, need: () => {} };
}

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
  return { bytes, need };
}
