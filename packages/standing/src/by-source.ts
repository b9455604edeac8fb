// Picks installed skills by where they came from, in any spelling of that place.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isWithin } from "@skillberth/bundle";
import { usage } from "@skillberth/schema";
import {
  contains,
  loadConfig,
  type ParsedSource,
  parseSource,
  realPath,
  type Scope,
  type Workspace,
  withoutSecrets,
} from "@skillberth/workspace";
import { type LockDocument, setsAmong } from "./lock/document.js";
import type { LockEntry, LockedSource } from "./lock/entry.js";
import { lockPath } from "./lock/format.js";
import { folderOf, originOf } from "./origins.js";

type Sourced = Partial<Pick<LockEntry, "source" | "set">>;

export interface Selected {
  entries: [string, LockEntry][];
  /** The followed sets that were asked for, with or without an entry. */
  sets: string[];
}

/** `text` is a source, a folder in one, a configured registry's name, or a set. */
export function sourceFilter(
  text: string,
  workspace: Workspace,
  scope: Scope,
): (entry: Sourced) => boolean {
  const registry = loadConfig(workspace, scope).registries.get(text);
  const { location: spelled, base: cwd } = registry ?? { location: text, base: workspace.cwd };
  const path = resolve(cwd, spelled);
  const parsed = parseSource(existsSync(path) ? path : spelled, { ...workspace, cwd });
  const isSet = (set: string): boolean =>
    set === parsed.location || realPath(resolve(scope.root, set)) === realPath(path);
  const isAtRef = ({ ref }: LockedSource): boolean => !parsed.ref || parsed.ref === ref;
  return ({ source, set }) =>
    (set !== undefined && isSet(set)) ||
    (source !== undefined && liesIn(parsed, source, workspace, scope) && isAtRef(source));
}

/** Whether a locked source is the parsed one or lies within it, at whatever revision. */
export function liesIn(
  parsed: ParsedSource,
  source: LockedSource,
  workspace: Workspace,
  scope: Scope,
): boolean {
  const origin = originOf(source, workspace, scope);
  if (!origin) return false;
  if (origin.kind === "folder")
    return parsed.kind === "folder" && contains(parsed.id, folderOf(origin));
  const isSame = [parsed.id, parsed.orGit?.id].includes(origin.id);
  const isBelow = isWithin(parsed.subpath, origin.path);
  return (isSame || parsed.location === origin.location) && isBelow;
}

/** What `text` names among these entries and the lock's sets. It is an error if there is nothing. */
export function selectBySource(
  { sets, lock }: LockDocument,
  entries: readonly [string, LockEntry][],
  text: string | undefined,
  { workspace, scope }: { workspace: Workspace; scope: Scope },
): Selected {
  const followed = setsAmong(sets.keys(), lock.values());
  if (text === undefined) return { entries: [...entries], sets: followed };
  const isWanted = sourceFilter(text, workspace, scope);
  const selected = {
    entries: entries.filter(([, entry]) => isWanted(entry)),
    sets: followed.filter((set) => isWanted({ set })),
  };
  // A set that has no skill among them is meant only where no skill was named.
  const isUnnamed = entries.length === lock.size;
  if (selected.entries.length > 0 || (isUnnamed && selected.sets.length > 0)) return selected;
  const known = new Set([
    ...setsAmong(
      isUnnamed ? followed : [],
      entries.map(([, entry]) => entry),
    ),
    ...entries.map(([, { source }]) => source.location),
  ]);
  throw usage(
    "not-installed",
    `No such skill in ${lockPath(scope)} came from ${URL.canParse(text) ? withoutSecrets(text) : text}.`,
    known.size > 0 ? `Name one of: ${[...known].join(", ")}.` : "Add -g for the user's skills.",
  );
}
