import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { formatBytes } from "@skillberth/schema";
import { readIfPresent, withoutSecrets, writeAtomically } from "@skillberth/workspace";
import { notCached } from "../failures.js";
import type { Session } from "../session.js";
import { type Download, download, type HttpOptions } from "./client.js";

export type Request = Partial<HttpOptions>;

/**
 * Downloads through the cache, which answers only with wanted bytes, or when offline. An entry is
 * one line, the body's SHA-256 and its final URL, and then the body. A damaged one counts as absent.
 */
export async function cachedDownload(
  url: string,
  { options, cacheDir }: Session,
  { isWanted, ...request }: Request = {},
): Promise<Download> {
  const { workspace, config, offline, dryRun } = options;
  const label = withoutSecrets(url);
  const path = join(cacheDir, "downloads", sha256(label));
  const cached = offline || isWanted ? readEntry(path) : null;
  if (cached && (offline || isWanted?.(cached.bytes))) return cached;
  if (offline) throw notCached(label);

  const onBytes = (size: number): void => options.onFetch?.(label, formatBytes(size));
  const route = { env: workspace.env, network: config.network };
  const fresh = await download(url, { ...route, onBytes, isWanted, ...request });
  if (!dryRun && (isWanted?.(fresh.bytes) ?? true)) {
    const line = Buffer.from(`${sha256(fresh.bytes)} ${fresh.url}\n`);
    writeAtomically(path, Buffer.concat([line, fresh.bytes]));
  }
  return fresh;
}

/** A URL relative to another, with that one's password as long as the origin stays the same. */
export function resolveUrl(reference: string, base: string, authorised = base): string {
  const url = new URL(reference, base);
  const { origin, username, password } = new URL(authorised);
  return url.origin === origin ? Object.assign(url, { username, password }).href : url.href;
}

function readEntry(path: string): Download | null {
  const entry = readIfPresent(path);
  if (entry === null) return null;
  const end = entry.indexOf("\n");
  const [hash, url] = entry.toString("utf8", 0, Math.max(end, 0)).split(" ");
  const bytes = entry.subarray(end + 1);
  return url && hash === sha256(bytes) ? { bytes, url } : null;
}
