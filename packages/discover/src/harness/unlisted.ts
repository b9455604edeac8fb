// An agent that is not in the table goes by its folder, as a path from the scope's root such as
// `./tools/skills`. With that for an id, it is installed for and removed like any other.
import { join, posix } from "node:path";
import { decodeText, isRecord } from "@skillberth/schema";
import { readIfPresent, type Scope, STATE_FOLDER } from "@skillberth/workspace";
import type { Harness } from "./harness.js";

const RESERVED = [".git", STATE_FOLDER];

/** Whether an id is a folder that skills may be put in, spelled in the one way. */
export function isFolderAgent(id: string): boolean {
  const path = id.replace(/^\.\/(?!\.\.(\/|$))/, "");
  // Windows drops a name's final dots and spaces.
  const names = path.split("/").map((name) => name.toLowerCase().replace(/[. ]+$/, ""));
  return (
    /^\.\.?\/[^\\:\p{Cc}]+$/u.test(id) &&
    posix.normalize(path) === path &&
    names.at(-1) !== "" &&
    !posix.isAbsolute(path) &&
    !id.startsWith("./../") &&
    !names.some((name) => RESERVED.includes(name))
  );
}

export function folderAgent(id: string): Harness {
  return {
    id,
    project: [id],
    user: [id],
    install: { project: id, user: id },
    markers: [],
    depth: 1,
    clash: "unknown",
    readsSubfolders: false,
    documented: false,
  };
}

/** Those that a scope's lock installs for. A project's lock is not followed out of the project. */
export function folderAgentsOf({ kind, stateDir }: Scope): Harness[] {
  const targets = Object.values(lockedSkills(join(stateDir, "lock.json"))).flatMap((entry) =>
    isRecord(entry) && Array.isArray(entry.targets) ? entry.targets.map(String) : [],
  );
  return [...new Set(targets)]
    .filter((id) => isFolderAgent(id) && (kind === "user" || id.startsWith("./")))
    .map(folderAgent);
}

function lockedSkills(path: string): object {
  try {
    const bytes = readIfPresent(path);
    return (bytes && JSON.parse(decodeText(bytes).text).skills) ?? {};
  } catch {
    // The lock is `standing`'s to read in earnest, and to report on.
    return {};
  }
}
