import { setTimeout as sleep } from "node:timers/promises";
import { messageOf, SkillberthError, unsafe } from "@skillberth/schema";
import { withoutSecrets } from "@skillberth/workspace";
import type { Dispatcher } from "undici";
import { deadlineFor } from "../deadline.js";
import { authorisationFor, tokenVariable } from "./credentials.js";
import { decodeBody, tooLarge } from "./encoding.js";
import { dispatcherFor, type Route } from "./route.js";

export interface HttpOptions extends Route {
  /** An Authorization header to use in place of the URL's or the environment's. */
  authorization?: string | null;
  /** The most that the body may hold. Default 16 MiB. */
  maxBytes?: number;
  /** Called with the size so far, as the body arrives. */
  onBytes?(size: number): void;
  /** Knows the wanted bytes, by a digest. */
  isWanted?(bytes: Buffer): boolean;
}

export interface Download {
  bytes: Buffer;
  /** Where redirects ended, without secrets. */
  url: string;
}

/** A failure that another try may mend. */
class Transient extends Error {
  constructor(
    message: string,
    readonly waitMs: number | null = null,
  ) {
    super(message);
  }
}

const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
const MAX_REDIRECTS = 10;
const FIRST_WAIT_MS = 250;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const TRANSIENT = new Set([408, 425, 429, 500, 502, 503, 504]);

/** Downloads a URL. A 404 or 410 is thrown as `http-not-found`. */
export async function fetchBytes(url: string, options: HttpOptions): Promise<Buffer> {
  return (await download(url, options)).bytes;
}

export async function download(url: string, options: HttpOptions): Promise<Download> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw unsafe("url-invalid", "A download's address is not an http(s) URL.", "Correct it.");
  }
  const { retries, timeoutSeconds } = options.network;
  const deadline = deadlineFor(options.network);
  const signal = AbortSignal.timeout(deadline.milliseconds);
  for (let attempt = 0; ; attempt++) {
    try {
      return await follow(new URL(url), options, signal);
    } catch (error) {
      if (error instanceof SkillberthError) throw error;
      if (signal.aborted) throw deadline.missed(withoutSecrets(url));
      const asked = error instanceof Transient ? error.waitMs : null;
      const tooLong = asked !== null && asked > timeoutSeconds * 1000;
      if (attempt < retries && !tooLong) {
        await sleep(asked ?? FIRST_WAIT_MS * 2 ** attempt);
        continue;
      }
      throw unsafe(
        "source-unreachable",
        `${withoutSecrets(url)} could not be fetched: ${describe(error, timeoutSeconds)}.`,
        tooLong
          ? `The server asks to wait ${Math.ceil(asked / 1000)} s. Try again then.`
          : "Check the address, the network and HTTPS_PROXY, or raise network.timeoutSeconds in config.json.",
      );
    }
  }
}

async function follow(start: URL, options: HttpOptions, signal: AbortSignal): Promise<Download> {
  const label = withoutSecrets(start);
  let authorization = options.authorization ?? authorisationFor(start, options.env);
  let url = start;

  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    const dispatcher = await dispatcherFor(url, options, url.origin === start.origin);
    const { statusCode, headers, body } = await dispatcher.request({
      method: "GET",
      signal,
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { "user-agent": "skillberth", ...(authorization && { authorization }) },
    });
    if (statusCode === 200) {
      const { maxBytes = DEFAULT_MAX_BYTES, isWanted } = options;
      const sent = await readBody(body, Number(headers["content-length"]), label, options);
      const encoding = String(headers["content-encoding"] ?? "");
      // Some servers call a .tar.gz an encoded tar, though its listed digest is of what they send.
      const isFinal = encoding === "" || isWanted?.(sent);
      const bytes = isFinal ? sent : await decodeBody(sent, encoding, { label, maxBytes });
      return { bytes, url: withoutSecrets(url) };
    }
    await body.dump();
    const target = String(headers.location ?? "");
    if (!REDIRECTS.has(statusCode) || target === "" || !URL.canParse(target, url.href)) {
      throw refusal(start, statusCode, String(headers["retry-after"] ?? ""));
    }
    const next = new URL(target, url);
    if (next.protocol !== "https:" && next.protocol !== url.protocol) {
      const message = `${label} redirects from ${url.protocol} to ${next.protocol}, which is not followed.`;
      throw unsafe("redirect-unsafe", message, "Name the final address, if you trust it.");
    }
    if (next.origin !== url.origin) authorization = null;
    url = next;
  }
  const message = `${label} redirects more than ${MAX_REDIRECTS} times.`;
  throw unsafe("source-unreachable", message, "Check the address.");
}

async function readBody(
  body: Dispatcher.ResponseData["body"],
  declared: number,
  label: string,
  { maxBytes = DEFAULT_MAX_BYTES, onBytes }: HttpOptions,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > maxBytes || declared > maxBytes) throw tooLarge(label, maxBytes);
    chunks.push(chunk);
    onBytes?.(size);
  }
  return Buffer.concat(chunks);
}

function refusal(url: URL, status: number, retryAfter: string): Error {
  if (TRANSIENT.has(status)) {
    const wait = /^\d+$/.test(retryAfter)
      ? Number(retryAfter) * 1000
      : Date.parse(retryAfter) - Date.now();
    return new Transient(`HTTP ${status}`, Number.isNaN(wait) ? null : Math.max(wait, 0));
  }
  const message = `${withoutSecrets(url)} answered HTTP ${status}.`;
  const hint = `Check the address. If it is private, put a token in ${tokenVariable(url)}.`;
  if (status === 404 || status === 410) return unsafe("http-not-found", message, hint);
  return unsafe(status === 401 || status === 403 ? "http-denied" : "http-error", message, hint);
}

function describe(error: unknown, timeoutSeconds: number): string {
  const code = String((error as { code?: unknown }).code ?? "");
  if (code.endsWith("_TIMEOUT")) return `it timed out after ${timeoutSeconds} s of silence`;
  return messageOf(error).trim() || code;
}
