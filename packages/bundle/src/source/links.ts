import { below } from "../paths.js";
import { omissionReason } from "../selection.js";
import type { EntryKind, FileSource } from "./source.js";

export type Resolution =
  | { path: string; kind: Exclude<EntryKind, "link"> }
  | { problem: "broken-link" | "outside-link" | "link-loop" };

const MAX_HOPS = 40;

/** Follows every link in a path, one name at a time, without ever looking above the root. */
export function resolvePath(source: FileSource, path: string): Resolution {
  const pending = path.split("/").reverse();
  const reached: string[] = [];
  let kind: Exclude<EntryKind, "link"> = "folder";
  let hops = 0;

  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    if (kind !== "folder") return { problem: "broken-link" };
    if (name === "..") {
      if (reached.pop() === undefined) return { problem: "outside-link" };
      continue;
    }
    // A clone's .git holds its owner's credentials, and was never part of what was published.
    if (omissionReason(name) === "version-control") return { problem: "outside-link" };

    const next = below(reached.join("/"), name);
    const found = name.includes("\0") ? null : source.kindOf(next);
    if (found === null) return { problem: "broken-link" };
    if (found === "link") {
      if (++hops > MAX_HOPS) return { problem: "link-loop" };
      const target = source.readLink(next);
      if (/^([/\\]|[a-z]:)/i.test(target)) return { problem: "outside-link" };
      pending.push(...target.split("/").reverse());
    } else {
      reached.push(name);
      kind = found;
    }
  }
  return { path: reached.join("/"), kind };
}
