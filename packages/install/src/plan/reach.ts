import { posix } from "node:path";
import { needsGathering } from "@skillberth/export";
import type { Assessment, Offer } from "@skillberth/review";
import { advise, type Hint, next } from "@skillberth/schema";

/**
 * A plain copy of a skill that uses files outside its folder arrives broken. `arriving` names the
 * skills that come with it, by their paths in the source.
 */
export async function reachWarnings(
  { origin, selfContained, hasAt }: Offer,
  { manifest, tree }: Assessment["skill"],
  arriving: ReadonlyMap<string, string>,
): Promise<Hint[]> {
  if (selfContained || manifest) return [];
  const isLeftBehind = (path: string): boolean => {
    // A neighbour that keeps its folder's name lies beside the skill again.
    const neighbour = /^\.\.\/([^/]+)/.exec(path)?.[1];
    if (neighbour && arriving.get(posix.join(origin.path, "..", neighbour)) === neighbour)
      return false;
    return hasAt?.(path) ?? false;
  };
  const [file] = await needsGathering(tree, { most: 1, isLeftBehind });
  if (file === undefined) return [];
  const how = origin.kind === "folder" ? "" : ", on a clone of the source,";
  const gather = advise`${next("repeat", { selfContained: true })}${how} copies them in`;
  return [advise`${file} uses files outside the skill's folder. ${gather}.`];
}
