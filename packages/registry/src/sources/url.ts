import { posix } from "node:path";
import {
  archiveKind,
  ENTRY_FILE,
  listedSource,
  type OpenedArchive,
  openArchive,
  refuseStandIns,
  sha256,
} from "@skillberth/bundle";
import { decodeText, type Limits, localPathOf, scanMarkdown, unsafe } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import { cachedDownload } from "../http/cache.js";
import type { Session } from "../session.js";
import { type Listing, listOpened } from "./source.js";

/** The URL of an archive or a SKILL.md. Its content decides which, not its name or type. */
export async function listUrl(source: ParsedSource, session: Session): Promise<Listing> {
  const { id, location } = source;
  const { limits } = session.options.config;
  const opened = await session.once(["url", location], async () =>
    openDownload(await bytesOf(source, session), location, limits),
  );
  return listOpened(opened, { kind: "url", id, location }, source.subpath, limits);
}

/** Throws unless the bytes that this session lists for the URL have this SHA-256. */
export async function checkDownload(
  source: ParsedSource,
  sum: string,
  session: Session,
): Promise<void> {
  const actual = sha256(await bytesOf(source, session));
  if (actual === sum) return;
  const message = `${source.location} has the SHA-256 ${actual}, but is listed with ${sum}.`;
  throw unsafe("digest-mismatch", message, "Tell whoever lists it. Nothing was written.");
}

function bytesOf(
  { location, authorised = location }: ParsedSource,
  session: Session,
): Promise<Buffer> {
  const maxBytes = session.options.config.limits.archiveBytes;
  return session.once(
    ["download", location],
    async () => (await cachedDownload(authorised, session, { maxBytes })).bytes,
  );
}

export async function openDownload(
  bytes: Buffer,
  url: string,
  limits: Limits,
): Promise<OpenedArchive> {
  if (archiveKind(bytes)) return openArchive(bytes, url, { limits });
  refuseStandIns([{ path: posix.basename(url), bytes }], posix.dirname(url));
  const opening = decodeText(bytes.subarray(0, 1024)).text.trimStart();
  if (!opening.startsWith("---")) {
    throw unsafe(
      "download-unrecognised",
      `${url} is ${opening.startsWith("<") ? "a web page, not" : "not"} an archive or a SKILL.md.`,
      "Use the address of the raw file. A sign-in page may mean that a token is needed.",
    );
  }

  const { dir, name } = posix.parse(new URL(url).pathname);
  const source = listedSource(
    { label: url, name: /^skill$/i.test(name) ? posix.basename(dir) : name },
    [{ path: ENTRY_FILE, kind: "file", size: bytes.length, executable: false, read: () => bytes }],
  );
  const linked = bytes.length > limits.entryBytes ? [] : linkedFiles(decodeText(bytes).text);
  const warning = `${url} is one file, so what it links to is missing: ${linked.join(", ")}. Name its repository or an archive to get all of the skill.`;
  return { ...source, warnings: linked.length > 0 ? [warning] : [] };
}

function linkedFiles(markdown: string): string[] {
  const paths = scanMarkdown(markdown).links.flatMap(({ text }) => localPathOf(text) ?? []);
  return [...new Set(paths)];
}
