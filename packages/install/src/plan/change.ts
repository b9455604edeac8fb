// One skill's change in its two forms: what a plan shows, and what `applyPlan` does.

import type { Assessment } from "@skillberth/review";
import { checkPortability } from "@skillberth/schema";
import { type LockEntry, type Targets, withContentOf } from "@skillberth/standing";
import type { Change, ChangeContent, PlannedWrite } from "./model.js";
import type { Permitted } from "./permitted.js";
import type { Intent, PlacedSpot } from "./place.js";

export type Extras = Partial<
  Pick<Change, "diff" | "merged" | "requiredBy" | "warnings"> &
    Pick<PlannedWrite, "consumes" | "unparks">
>;

export type Transition = Pick<Intent, "name" | "action" | "before" | "after">;

interface Material {
  spots: readonly PlacedSpot[];
  permitted: Permitted | undefined;
  load: PlannedWrite["load"];
}

export function changeFor(
  targets: Targets,
  { name, action, before, after }: Transition,
  { spots: placed, permitted, load }: Material,
  { consumes = null, ...extras }: Extras,
): { change: Change; step: PlannedWrite } {
  const spots = placed.map(({ filling, ...spot }) => {
    if (filling !== "baseline") return { ...spot, filling };
    if (!load || !after) throw new TypeError(`No trust decision was made on ${name}`);
    return { ...spot, filling: { kind: "tree" as const, digest: after.digest, load } };
  });
  const pathsWhere = (test: (spot: PlannedWrite["spots"][number]) => unknown): string[] =>
    spots.filter(test).map(({ path }) => path);
  const filledFrom = filledFromAmong(spots);
  const former = before && filledFrom ? withContentOf(before, filledFrom) : (before ?? filledFrom);
  const change: Change = {
    name,
    action,
    before,
    after,
    placed: filledFrom,
    paths: after ? targets.pathsOf(name, after) : [],
    written: pathsWhere(({ filling }) => filling),
    removed: pathsWhere(({ filling }) => !filling),
    displaced: pathsWhere(({ precious }) => precious),
    content: permitted ? contentOf(permitted) : null,
    merged: extras.merged ?? [],
    diff: extras.diff ?? null,
    requiredBy: extras.requiredBy ?? null,
    warnings: extras.warnings ?? [],
  };
  // A caller that edits the plan it was shown must not change what is applied.
  const entries = structuredClone({ before, after, former });
  const unparks = extras.unparks ?? (!before || !after);
  return { change, step: { name, action, ...entries, spots, load, consumes, unparks } };
}

/** Where the folders disagree, the one with edits matters most. */
function filledFromAmong(spots: PlannedWrite["spots"]): LockEntry | null {
  const filled = spots.filter(({ placed }) => placed);
  return (filled.find(({ precious }) => precious) ?? filled[0])?.placed ?? null;
}

function contentOf({
  assessment: { skill, report },
  decision,
  review,
  from,
}: Permitted): ChangeContent {
  return {
    decision,
    approves: review !== null,
    // An excerpt is a view of its whole file's text, which a copy lets go of.
    report: structuredClone(report),
    files: skill.tree.files.map(({ path, bytes }) => ({ path, size: bytes.length })),
    omitted: skill.tree.omitted,
    diagnostics: from === "cache" ? [] : diagnosticsOf(skill),
  };
}

/** An export has looked at the paths already. */
function diagnosticsOf({
  diagnostics,
  tree,
}: Assessment["skill"]): Assessment["skill"]["diagnostics"] {
  const others = diagnostics.filter(({ code }) => code !== "path-not-portable");
  return [...others, ...checkPortability(tree.files)];
}
