import { promisify } from "node:util";
import { formatBytes, messageOf, type SkillberthError, unsafe } from "@skillberth/schema";

type Decoder = (
  bytes: Buffer,
  options: { maxOutputLength: number },
  done: (error: Error | null, result: Buffer) => void,
) => void;

/** A coding's decoder is undefined where this release of Node cannot undo it. */
async function loadDecoders(): Promise<Map<string, Decoder | undefined>> {
  const zlib = await import("node:zlib");
  return new Map<string, Decoder | undefined>([
    ["gzip", zlib.gunzip],
    ["x-gzip", zlib.gunzip],
    ["deflate", zlib.inflate],
    ["br", zlib.brotliDecompress],
    ["zstd", (zlib as { zstdDecompress?: Decoder }).zstdDecompress],
    ["compress", undefined],
  ]);
}

/** Undoes a Content-Encoding. Words that name no compression, such as `identity`, change nothing. */
export async function decodeBody(
  body: Buffer,
  contentEncoding: string,
  { label, maxBytes }: { label: string; maxBytes: number },
): Promise<Buffer> {
  const codings = contentEncoding.toLowerCase().split(/[\s,]+/);
  const decoders = await loadDecoders();
  let bytes = body;
  for (const coding of codings.filter((word) => decoders.has(word)).reverse()) {
    const unreadable = (cause: string): Error =>
      unsafe(
        "download-undecodable",
        `${label} came with Content-Encoding: ${coding}, which could not be undone: ${cause}.`,
        "Tell the server's owner. Nothing was written.",
      );
    const decoder = decoders.get(coding);
    if (!decoder) throw unreadable("this release of Node has no decoder for it");
    bytes = await promisify(decoder)(bytes, { maxOutputLength: Math.max(maxBytes, 1) }).catch(
      (error: NodeJS.ErrnoException) => {
        const isOver = error.code === "ERR_BUFFER_TOO_LARGE";
        throw isOver ? tooLarge(label, maxBytes) : unreadable(messageOf(error));
      },
    );
  }
  return bytes;
}

export function tooLarge(label: string, maxBytes: number): SkillberthError {
  const message = `${label} is over the limit of ${formatBytes(maxBytes)} for this download.`;
  return unsafe("limit-exceeded", message, "If that is expected, raise limits in config.json.");
}
