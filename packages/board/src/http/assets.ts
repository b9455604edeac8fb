import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { isMissing, SkillberthError } from "@skillberth/schema";

/** The built page. Only these files are ever served as something that a browser runs. */
export interface Assets {
  page(nonce: string): string;
  file(name: string): { bytes: Uint8Array<ArrayBuffer>; type: string } | null;
}

const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".woff": "font/woff",
  ".woff2": "font/woff2",
};

export function readAssets(folder: URL): Assets {
  try {
    const page = readFileSync(new URL("index.html", folder), "utf8");
    const names = new Set(readdirSync(new URL("static/", folder)));
    return {
      page: (nonce) => page.replace("{nonce}", nonce),
      file(name) {
        const type = TYPES[extname(name)];
        if (!type || !names.has(name)) return null;
        return { bytes: readFileSync(new URL(`static/${name}`, folder)), type };
      },
    };
  } catch (cause) {
    if (!isMissing(cause)) throw cause;
    throw new SkillberthError({
      kind: "unsafe",
      code: "board-not-built",
      message: "The board's page is missing from this installation.",
      hint: "Install Skillberth again; in a clone, run `npm run build`.",
      cause,
    });
  }
}
