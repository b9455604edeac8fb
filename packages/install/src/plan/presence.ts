import type { Offer, Options } from "@skillberth/review";
import { folderKey, type Lock, originOf, samePlace } from "@skillberth/standing";

/** The lock has this very skill, or another one in its folder. */
export type Presence = "installed" | "name-taken";

/** Takes the builds of one skill. */
export type PresenceOf = (
  builds: readonly Pick<Offer, "name" | "origin">[],
) => Presence | undefined;

export function presenceIn(
  lock: Lock,
  { workspace, scope }: Pick<Options, "workspace" | "scope">,
): PresenceOf {
  const origins = [...lock.values()].map(({ source }) => originOf(source, workspace, scope));
  const folders = new Set([...lock.keys()].map(folderKey));
  return (builds) => {
    if (builds.some(({ origin }) => origins.some((it) => samePlace(it, origin))))
      return "installed";
    return builds.some(({ name }) => folders.has(folderKey(name))) ? "name-taken" : undefined;
  };
}
