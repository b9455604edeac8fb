// Scripts find their neighbours by computing paths from their own location. Those computations
// are replayed on stand-ins, without running anything, and what comes out is made relative again.
import { posix } from "node:path";
import type { Reference } from "./reference.js";

const LEVEL = "/\u{f0000}";

/** The script's folder, deep enough for any number of `..` that a real script uses. */
export const HERE = LEVEL.repeat(40);
export const SELF = `${HERE}/\u{f0001}`;
export const PLUGIN = "/\u{f0002}";

const STAND_IN = /\/[\u{f0000}-\u{f0002}]/u;

/** Where a stand-in starts within a computed text, or -1. */
export function anchorIndex(value: string): number {
  return value.search(STAND_IN);
}

/** Null for a value that is no anchored path, or that is the script itself. */
export function relativeTo(value: string): Pick<Reference, "anchor" | "path"> | null {
  if (anchorIndex(value) !== 0) return null;
  const anchor = value.startsWith(PLUGIN) ? "plugin" : "file";
  const path = posix.relative(anchor === "plugin" ? PLUGIN : HERE, value) || ".";
  return anchorIndex(`/${path}`) < 0 ? { anchor, path } : null;
}

/** Joins as Python and `path.resolve` do: an absolute part discards what came before. */
export function joinFrom(parts: readonly string[]): string {
  return posix.join(...parts.slice(Math.max(parts.findLastIndex(posix.isAbsolute), 0)));
}

export function folderOf(value: string, levels = 1): string {
  return posix.join(value, "../".repeat(Math.min(levels, 64))).replace(/(?<=.)\/$/, "");
}

/** Demotes each computed path that only leads on to another, or to a search folder. */
export function markWaypoints(references: readonly Reference[]): Reference[] {
  const absolute = ({ anchor, path }: Reference): string =>
    posix.join(anchor === "plugin" ? PLUGIN : HERE, path);
  const passed = new Set<string>();
  for (const reference of references) {
    if (reference.anchor === "any" || reference.kind === "module") continue;
    const path = absolute(reference);
    if (reference.kind === "search") passed.add(path);
    // Back to where the path left the line of folders above the script.
    for (let up = path; up !== "/" && !HERE.startsWith(up); passed.add(up)) up = folderOf(up);
  }
  return references.map((reference) =>
    reference.kind === "path" && passed.has(absolute(reference))
      ? { ...reference, kind: "waypoint" }
      : reference,
  );
}
