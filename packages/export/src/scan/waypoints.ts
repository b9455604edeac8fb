import { posix } from "node:path";
import { parentOf } from "@skillberth/bundle";
import type { Reference } from "./reference.js";

/** Demotes each computed path that only leads on to another, or to a search folder. */
export function markWaypoints(references: readonly Reference[]): Reference[] {
  const passed = new Set<string>();
  for (const { anchor, kind, path } of references) {
    if (anchor === "any" || kind === "module") continue;
    if (kind === "search") passed.add(`${anchor} ${path}`);
    // Back to where the path left the line of folders above the script.
    for (let up = path; !/^\.\.?$/.test(posix.basename(up)); passed.add(`${anchor} ${up}`))
      up = parentOf(up) || ".";
  }
  return references.map((reference) =>
    reference.kind === "path" && passed.has(`${reference.anchor} ${reference.path}`)
      ? { ...reference, kind: "waypoint" }
      : reference,
  );
}
