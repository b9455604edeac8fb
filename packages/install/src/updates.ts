import type { UpdateFinder } from "@skillberth/review";
import { compareVersions } from "@skillberth/versions";
import { newestOf, rangeFor, unlessUnnamed } from "./central.js";
import { Demands } from "./plan/demands.js";

/** For the review queue: the bytes that a plain `update` would take. It only reads. */
export const findUpdates: UpdateFinder = ({ sources, options }, lock) => {
  const demands = new Demands(lock);
  return async (item) => {
    const [, entry] = item;
    if (entry.pinned || entry.disabled || entry.source.kind === "adopted") return null;
    const range = rangeFor(...item, demands);
    const newest = await newestOf(sources, unlessUnnamed(options, [], entry), item, range);
    const { header, tree } = newest.skill;
    const isDowngrade = compareVersions(header.version, entry.version) === -1;
    return tree.digest === entry.digest || isDowngrade ? null : newest;
  };
};
