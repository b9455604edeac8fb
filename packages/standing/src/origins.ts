import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { expected } from "@skillberth/schema";
import { isSemver, parseVersionTag } from "@skillberth/versions";
import {
  type Origin,
  parseSource,
  portableRelative,
  realPath,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import type { LockedSource } from "./lock/entry.js";
import type { SkillSource } from "./standing.js";

const RELATIVE = /^\.\.?(\/|$)/;

/**
 * Where a lock says that a skill came from; null if it does not know. This is a claim: good for
 * fetching again and for matching bans, never for granting trust.
 */
export function originOf(source: LockedSource, workspace: Workspace, scope: Scope): Origin | null {
  const { kind, location, ...rest } = source;
  if (kind === "adopted") return null;
  if (kind === "own") {
    const { libraryRoot } = location === "user" ? workspace.user : (workspace.project ?? scope);
    return folderOrigin(resolve(libraryRoot, source.path));
  }
  if (kind === "folder" || kind === "archive" || RELATIVE.test(location)) {
    const path = resolve(scope.root, location);
    return { kind, id: realPath(path), location: path, ...rest };
  }
  return { kind, id: idOf(source, workspace), location, ...rest };
}

export function folderOrigin(path: string): Origin {
  return { kind: "folder", id: realPath(path), location: path, path: "" };
}

export function lockedSourceOf(origin: Origin, scope: Scope): LockedSource {
  const { kind, location, path, resolved } = origin;
  // One exact version is a starting point, as in npm. Holding a skill there is what `pin` is for.
  const ref = kind !== "git" && isSemver(origin.ref ?? null) ? undefined : origin.ref;
  const tag = origin.tag && origin.tag !== ref && { tag: origin.tag };
  if (!isAbsolute(location)) return { kind, location, path, ref, resolved, ...tag };
  const way = portableRelative(scope.root, join(realPath(dirname(location)), basename(location)));
  const spelled = RELATIVE.test(way) || isAbsolute(way) ? way : `./${way}`;
  return { kind, location: spelled, path, ref, resolved };
}

/** Whether two origins are one skill of one source, at whatever revision. */
export function samePlace(left: Origin | null, right: Origin | null): boolean {
  if (!left || !right || left.kind !== right.kind) return false;
  if (left.kind === "folder") return folderOf(left) === folderOf(right);
  return left.path === right.path && (left.id === right.id || left.location === right.location);
}

/** The skill's own folder, for an origin that is a folder. */
export function folderOf({ id, path }: Origin): string {
  return join(id, path);
}

/** The tag that a skill is at, which for most skills is the only version that they have. */
export function tagOf({ kind, ref, tag = ref }: LockedSource): string | null {
  // A hash may be all digits.
  const isTag = kind === "git" && tag && !/^[0-9a-f]{7,}$/i.test(tag) && parseVersionTag(tag);
  return isTag ? tag : null;
}

/** A source as messages name it. */
export function describeSource({ kind, location, path, ref }: SkillSource): string {
  if (kind === "adopted") return "an unknown source";
  if (kind === "own") return `the ${location}'s own ${path}`;
  if (kind === "plugin") return `the plugin ${location}`;
  if (kind === "bundled") return `bundled with ${location}`;
  if (kind === "registry") return `the registry ${location}`;
  const within = path === "" || path === "skill" ? "" : ` (${path})`;
  return `${location}${ref ? `${kind === "git" ? "#" : "@"}${ref}` : ""}${within}`;
}

/** A spelling of the whole source that an origin lies in. */
export function sourceTextOf({
  kind,
  location,
  ref,
}: Pick<LockedSource, "kind" | "location" | "ref">): string {
  if (kind === "npm" && !location.startsWith("npm")) return `npm:${location}`;
  if (kind !== "git") return location;
  return `${/^https?:/i.test(location) ? "git+" : ""}${location}${ref ? `#${ref}` : ""}`;
}

function idOf(source: LockedSource, workspace: Workspace): string {
  try {
    return parseSource(sourceTextOf(source), workspace).id;
  } catch (error) {
    // Fetching from it will say what is wrong.
    expected(error);
    return source.location;
  }
}
