// Gives each skill that discovery found its standing, and adds those that only a lock knows of.
import { dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { folderNameOf, type Root } from "@skillberth/discover";
import { expected } from "@skillberth/schema";
import {
  type AbsentFolder,
  type Folder,
  folderAt,
  placeResolver,
  type Summaries,
  type Summary,
  summarise,
} from "@skillberth/standing";
import type { Shelf } from "../shelf.js";
import { type Distribution, pathOf, type Skill } from "../skill.js";

/** What a skill has until its standing is known. */
export const NO_STANDING = {
  distribution: "unmanaged",
  state: null,
  digest: null,
  trust: null,
  source: null,
  copyOf: null,
  buildOf: null,
  behind: false,
} as const;

/** Returns the folders that a lock wants, and in which there is no skill. */
export async function attachStandings(
  shelf: Shelf,
  skills: readonly Skill[],
  roots: readonly Root[],
): Promise<Skill[]> {
  const answer = await summariesOf(
    shelf,
    skills.map((skill) => folderAt(skill, roots)),
  );
  if (!answer) return [];
  const pairs = skills.map((skill, index) => [skill, answer.summaries[index] as Summary] as const);
  for (const [skill, summary] of pairs) attach(skill, summary);

  const placeOf = placeResolver();
  const byEntry = new Map(skills.map((skill) => [skill.entry, skill]));
  for (const [skill, { original }] of pairs) {
    const winner = byEntry.get(skill.shadowedBy ?? "");
    if (!winner) continue;
    const hasSameBytes = skill.digest !== null && skill.digest === winner.digest;
    const isInstalledFromIt =
      original?.path === placeOf(pathOf(winner)) && skill.state !== "edited";
    if (hasSameBytes || isInstalledFromIt) markAs("copyOf", skill, winner);
    else if (areBuilds(skill, winner)) markAs("buildOf", skill, winner);
  }

  // With SKILLBERTH_SKILLS_DIRS the agents' folders are not searched, so nothing there is absent.
  const isSearched = !shelf.workspace.env.SKILLBERTH_SKILLS_DIRS?.trim();
  return isSearched ? answer.absent.map((folder) => absentSkill(shelf, folder)) : [];
}

async function summariesOf(
  { workspace, dryRun, warn, onIndex }: Shelf,
  folders: readonly Folder[],
): Promise<Summaries | null> {
  try {
    const answer = await summarise(workspace, folders, { dryRun, onRead: onIndex });
    for (const warning of answer.warnings) warn(warning);
    return answer;
  } catch (error) {
    warn(`${expected(error).message} Until that is mended, no skill counts as installed or own.`);
    return null;
  }
}

function attach(skill: Skill, summary: Summary): void {
  const { state, digest, trust, source, original, fault } = summary;
  skill.distribution = distributionOf(summary);
  skill.state = state;
  skill.digest = digest;
  skill.trust = trust;
  skill.source = source;
  skill.behind = original?.hasChanged ?? false;
  if (fault && !skill.broken) skill.warnings.push(fault);
  if (skill.behind) {
    skill.warnings.push(`It has fallen behind its own skill, ${source?.path}: update it.`);
  }
}

function distributionOf({ state, source }: Summary): Distribution {
  if (source?.kind === "plugin" || source?.kind === "bundled") return source.kind;
  return state === "own" || state === "unmanaged" ? state : "installed";
}

/** Only for an agent's build does one lock fill folders of one name from two places of a source. */
function areBuilds(left: Skill, right: Skill): boolean {
  return (
    [left, right].every(({ distribution }) => distribution === "installed") &&
    left.scope === right.scope &&
    folderNameOf(left) === folderNameOf(right) &&
    left.source?.location === right.source?.location &&
    left.source?.path !== right.source?.path
  );
}

/** One skill in several places hides nothing from anyone. */
function markAs(relation: "copyOf" | "buildOf", skill: Skill, winner: Skill): void {
  skill[relation] = winner.entry;
  skill.shadowed = false;
  skill.shadowedBy = null;
  skill.reason = null;
}

function absentSkill(
  { workspace }: Shelf,
  { path, scope, name, version, summary }: AbsentFolder,
): Skill {
  const skill: Skill = {
    ...NO_STANDING,
    name,
    description: null,
    version,
    type: "skill",
    whenToUse: null,
    tags: [],
    category: null,
    priority: null,
    triggerPhrases: [],
    active: true,
    manualOnly: false,
    needs: [],
    diagnostics: [],
    dir: path,
    entry: join(path, ENTRY_FILE),
    flat: false,
    link: null,
    scope,
    root: dirname(path),
    plugin: null,
    warnings: [],
    broken: false,
    shadowed: false,
    shadowedBy: null,
    reason: "The lock wants it here, and there is no skill.",
    hash: "",
    firstSeen: workspace.now().toISOString(),
    loads: 0,
    lastLoad: null,
  };
  attach(skill, summary);
  return skill;
}
