import { join } from "node:path";
import { type Diagnostic, isMutable } from "@skillberth/schema";
import { contains, portableRelative, realPath } from "./workspace.js";

/** A diagnostic that the configuration sets aside. */
export interface Mute {
  code: string;
  /** A file or folder below `base`, in which `*` and `**` may stand. Default: all of it. */
  path?: string;
  reason: string;
  base: string;
}

/** The mute that covers a diagnostic whose file is relative to `folder`. */
export function muteFor(
  mutes: readonly Mute[],
  { code, file }: Diagnostic,
  folder: string,
): Mute | undefined {
  return mutes.find(({ code: muted, path = ".", base }) => {
    if (muted !== code || !isMutable(code)) return false;
    const [root, place] = [realPath(base), join(realPath(folder), file)];
    return (
      contains(root, place) &&
      patternOf(path).test(`${portableRelative(root, place).normalize("NFC")}/`)
    );
  });
}

/** Matches the start of a path, so that a folder covers what is in it. */
function patternOf(path: string): RegExp {
  const names = path
    .normalize("NFC")
    .split(/[/\\]/)
    .filter((name) => name !== "" && name !== ".");
  const parts = names.map((name) =>
    name === "**" ? "(?:.*/)?" : `${name.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, "[^/]*")}/`,
  );
  return new RegExp(`^${parts.join("")}`);
}
