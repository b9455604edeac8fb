import { timingSafeEqual } from "node:crypto";
import { sha256 } from "@skillberth/bundle";
import type { Context, MiddlewareHandler } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Problem } from "../wire.js";

const OPEN_THE_URL = "Open the address that `skillberth board` printed.";
const NOTHING_RUNS = "default-src 'none'; frame-ancestors 'none'";

export function refuse(c: Context, status: ContentfulStatusCode, error: Problem): Response {
  return c.json({ error }, status);
}

/** The page may use its own files and talk to its own server. The nonce is for the editor's styles. */
export function pagePolicy(nonce: string): string {
  return [
    NOTHING_RUNS,
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join("; ");
}

/** On every response, refusals included. A route that needs more sets its own. */
export const strictHeaders: MiddlewareHandler = async (c, next) => {
  c.header("Content-Security-Policy", `${NOTHING_RUNS}; sandbox`);
  c.header("Cache-Control", "no-store");
  c.header("Cross-Origin-Opener-Policy", "same-origin");
  c.header("Cross-Origin-Resource-Policy", "same-origin");
  c.header("Referrer-Policy", "no-referrer");
  c.header("X-Content-Type-Options", "nosniff");
  c.header("X-DNS-Prefetch-Control", "off");
  await next();
};

/** Another site can point its own name at the loopback address, but cannot hide that name. */
export function ownOriginOnly(port: number): MiddlewareHandler {
  // Through URL, which drops port 80 as browsers do.
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  return async (c, next) => {
    const host = c.req.header("Host")?.toLowerCase() ?? "";
    if (!hosts.includes(host)) {
      const message = `The board answers only as ${hosts.join(" or ")}.`;
      return refuse(c, 403, { code: "host-refused", message, hint: OPEN_THE_URL });
    }
    const origin = c.req.header("Origin");
    if (origin !== undefined && origin !== `http://${host}`) {
      const message = "The board takes requests only from its own page.";
      return refuse(c, 403, { code: "origin-refused", message, hint: OPEN_THE_URL });
    }
    return next();
  };
}

/** A header, not a cookie: cookies go to every port of a host, and with other sites' requests. */
export function tokenHoldersOnly(token: string): MiddlewareHandler {
  const fixedLength = (text: string): Buffer => Buffer.from(sha256(text));
  const expected = fixedLength(`Bearer ${token}`);
  return async (c, next) => {
    if (timingSafeEqual(fixedLength(c.req.header("Authorization") ?? ""), expected)) return next();
    const message = "The request lacks this run's token.";
    return refuse(c, 401, { code: "token-refused", message, hint: OPEN_THE_URL });
  };
}
