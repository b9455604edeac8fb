import { crc32, deflateRawSync } from "node:zlib";

/** One ZIP entry, with every field that a broken or hostile archiver could get wrong. */
export interface RawEntry {
  name: string | Buffer;
  content?: string | Buffer;
  mode?: number;
  flags?: number;
  method?: number;
  crc?: number;
  declaredSize?: number;
  localName?: string;
  /** Written into the file but left out of the central directory. */
  unlisted?: boolean;
}

export const LINK_MODE = 0o120777;

/** Writes a ZIP exactly as described, checking nothing. */
export function rawZip(entries: RawEntry[], comment = "") {
  const locals: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const entry of entries) {
    const content = Buffer.from(entry.content ?? "");
    const { method = 8, flags = 0, mode = 0o100644 } = entry;
    const data = method === 8 ? deflateRawSync(content) : content;
    const [name, localName] = [Buffer.from(entry.name), Buffer.from(entry.localName ?? entry.name)];
    const shared = Buffer.concat([
      u16(20, flags, method, 0, 33),
      u32(entry.crc ?? crc32(content), data.length, entry.declaredSize ?? content.length),
    ]);
    const local = Buffer.concat([
      u32(0x04034b50),
      shared,
      u16(localName.length, 0),
      localName,
      data,
    ]);
    if (!entry.unlisted) {
      const tail = [u16(name.length, 0, 0, 0, 0), u32((mode << 16) >>> 0, offset), name];
      directory.push(Buffer.concat([u32(0x02014b50), u16(0x031e), shared, ...tail]));
    }
    locals.push(local);
    offset += local.length;
  }
  const listing = Buffer.concat(directory);
  const counts = u16(0, 0, directory.length, directory.length);
  const end = [u32(0x06054b50), counts, u32(listing.length, offset), u16(comment.length)];
  return Buffer.concat([...locals, listing, ...end, Buffer.from(comment)]);
}

function u16(...values: number[]) {
  return Buffer.from(Uint16Array.from(values).buffer);
}

function u32(...values: number[]) {
  return Buffer.from(Uint32Array.from(values).buffer);
}
