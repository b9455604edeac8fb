import type { Context } from "hono";

/** Never under a type that a browser would render. */
export function download(c: Context, bytes: Buffer, name?: string): Response {
  const named = name === undefined ? "" : `; filename*=UTF-8''${encodeURIComponent(name)}`;
  return c.body(new Uint8Array(bytes), 200, {
    "Content-Type": "application/octet-stream",
    "Content-Disposition": `attachment${named}`,
  });
}
