import { createHash, randomUUID } from "node:crypto";
import { openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, unsafe } from "@skillberth/schema";
import type { ListedFile } from "../source/listed.js";
import { piecesOf, readerOf } from "./paged.js";

export type Unpacked = Pick<ListedFile, "read" | "sha256">;
export type Keeper = (content: AsyncIterable<Buffer>, size: number) => Promise<Unpacked>;

export const keepInMemory: Keeper = async (content, size) => {
  const bytes = Buffer.alloc(size);
  let filled = 0;
  for await (const chunk of content) filled += chunk.copy(bytes, filled);
  return { read: () => bytes };
};

/** Keeps contents in a file with no name, which nobody else can open and no crash leaves behind. */
export function openSpool(label: string): Keeper {
  const attempt = <T>(action: () => T): T => {
    try {
      return action();
    } catch (error) {
      const message = `${label} cannot be unpacked in ${tmpdir()}: ${messageOf(error)}.`;
      throw unsafe("source-unreadable", message, "Make room there, or set TMPDIR.", error);
    }
  };
  const path = join(tmpdir(), `skillberth-${randomUUID()}`);
  const descriptor = attempt(() => openSync(path, "wx+", 0o600));
  const read = readerOf(descriptor);
  unlinkSync(path);

  let end = 0;
  return async (content) => {
    const from = end;
    for await (const chunk of content) {
      attempt(() => writeFileSync(descriptor, chunk));
      end += chunk.length;
    }
    const to = end;
    const sha256 = (): string => {
      const hash = createHash("sha256");
      for (const piece of piecesOf(read, from, to)) hash.update(piece);
      return hash.digest("hex");
    };
    return { read: () => read(from, to), sha256 };
  };
}
