// Commit, push and pull: what git does behind Skillberth's back, in the clone and in the model.
import fs from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual as isSame } from "node:util";
import { planRestore } from "@skillberth/install";
import { DEFAULT_LIMITS } from "@skillberth/schema";
import { Placements, readFound } from "@skillberth/standing";
import { expect } from "vitest";
import { check } from "./checks.js";
import { entryOf, restore } from "./commands.js";
import { union, writeContent } from "./content.js";
import {
  CONFLICT,
  mergeEntry,
  mergeFolder,
  pick,
  type Shared,
  type Side,
  type SkillModel,
} from "./model.js";
import type { Clone } from "./world.js";

export function commit(clone: Clone) {
  clone.git("add", "--all");
  clone.git("commit", "--quiet", "--allow-empty", "--message", "Change");
  clone.head = clone.world.commitOf(clone.skills);
}

export function push(clone: Clone) {
  clone.git("push", "--quiet");
  clone.world.pushed = clone.head;
  clone.synced = clone.head;
}

export async function pull(clone: Clone, prefer: Side) {
  const { world } = clone;
  const canFastForward = clone.head === clone.synced && !hasWorkInTheWay(clone);
  if (!canFastForward) commit(clone);
  const how = canFastForward ? ["--ff-only"] : ["--no-ff", "--no-commit"];
  try {
    clone.git("pull", "--quiet", "--no-rebase", ...how);
  } catch (error) {
    if (!fs.existsSync(join(clone.project, ".git/MERGE_HEAD"))) throw error;
  }

  const hasArrival = clone.skills.some((skill) => isNewOnASide(clone, skill));
  const conflicts = clone.skills.filter((skill) => mergeSkill(clone, skill, prefer));
  clone.synced = world.pushed;
  if (canFastForward) {
    clone.head = world.pushed;
    return "fast-forward";
  }
  settleFolders(clone);
  const lock = fs.readFileSync(join(clone.project, ".skillberth/lock.json"), "utf8");
  const hasMarkers = lock.includes("<<<<<<<");
  const mayMislead = !hasMarkers && (conflicts.length > 0 || hasArrival);
  const isBelieved = mayMislead && believeGit(clone, conflicts);
  if (conflicts.length > 0 && isBelieved) {
    commit(clone);
    return "real conflict, hidden by git";
  }
  if (conflicts.length > 0) {
    const refusal = await planRestore(clone.options).catch((error) => error);
    expect(refusal.code, `a real conflict in ${lock}`).toBe("lock-conflict");
    await settleWith(clone, prefer);
  } else if (hasMarkers) {
    await check(clone);
    await restore(clone, {});
  }
  commit(clone);
  return conflicts.length > 0 ? "real conflict" : hasMarkers ? "markers" : "merge";
}

/** The limit in docs/reference/installing.md: git can merge one skill's agents into another's entry, and say nothing. */
function believeGit(clone: Clone, conflicts: readonly SkillModel[]): boolean {
  const text = fs.readFileSync(join(clone.project, ".skillberth/lock.json"), "utf8");
  const { skills } = JSON.parse(text);
  const hasNameTwice = text.match(/"digest"/g)?.length !== Object.keys(skills).length;
  if (hasNameTwice) return false;
  for (const skill of clone.skills) {
    const entry = entryOf(skills[skill.name]);
    if (entry && skill.entry) skill.entry = { ...skill.entry, agents: entry.agents };
    else if (conflicts.length > 0) skill.entry = entry;
  }
  return true;
}

/** Git follows renames from one skill to another, and leaves half a folder where one side removed it. */
function settleFolders(clone: Clone) {
  const { committed } = clone.world;
  if (committed.length === 0) return;
  for (const skill of clone.skills) {
    for (const agent of committed) {
      writeContent(skill.name, clone.pathOf(skill, agent), skill.folders[agent]);
    }
  }
  clone.git("add", "--all", "--", ".", ":!.skillberth");
}

/** No view can be asked while the lock has a real conflict, so the doubts go to their source. */
async function settleWith(clone: Clone, prefer: Side) {
  const { workspace, scope } = clone.options;
  const placements = new Placements(workspace, scope, { prefer });
  for (const skill of clone.skills) {
    skill.settleDoubts((agent) => {
      const path = clone.pathOf(skill, agent);
      return placements.compare(path, readFound(path, DEFAULT_LIMITS)).state === "unmanaged";
    });
  }
  await restore(clone, { prefer });
}

function sidesOf(clone: Clone, skill: SkillModel) {
  const { world, synced } = clone;
  const commits = { base: synced, local: world.commitOf([skill]), incoming: world.pushed };
  return pick(commits, (one) => one[skill.name] as Shared);
}

function isNewOnASide(clone: Clone, skill: SkillModel): boolean {
  const { base, local, incoming } = sidesOf(clone, skill);
  return !base.entry && Boolean(local.entry ?? incoming.entry);
}

/** Uncommitted edits may stay, as long as the pull brings nothing for their folder. */
function hasWorkInTheWay(clone: Clone): boolean {
  return (
    clone.skills.some((skill) => {
      const { base, local, incoming } = sidesOf(clone, skill);
      const isBusy = (agent: keyof Shared["folders"]) =>
        [local, incoming].every(({ folders }) => !isSame(folders[agent], base.folders[agent]));
      return clone.world.committed.some(isBusy);
    }) || clone.git("status", "--porcelain", ".skillberth") !== ""
  );
}

/** Returns whether the two sides' entries really conflict. */
function mergeSkill(clone: Clone, skill: SkillModel, prefer: Side): boolean {
  const sides = sidesOf(clone, skill);
  const entry = mergeEntry(pick(sides, (side) => side.entry));
  skill.entry = entry === CONFLICT ? sides[prefer].entry : entry;
  skill.reviewed = union(sides.local.reviewed, sides.incoming.reviewed);

  for (const agent of clone.world.committed) {
    const folders = pick(sides, (side) => side.folders[agent]);
    skill.folders[agent] = mergeFolder(folders, prefer, skill.entry);
  }
  return entry === CONFLICT;
}
