import { existsSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import type { DiscoveredSkill } from "../discover.js";
import { expandFolder } from "../harness/folders.js";
import type { Harness } from "../harness/table.js";
import { barrierTo } from "../reach.js";
import { CODEX_BUNDLED_FOLDER, harnessFolders, identityOf, type Root } from "../roots.js";
import type { Skipped } from "../walk.js";
import { type Obstacle, rulesOf } from "./rules.js";
import { straysIn } from "./strays.js";

/** What one agent makes of one thing in its folders. */
export interface Sighting {
  /** What the agent calls it. */
  name: string;
  /** Its entry file; for something that is no skill, the file or folder. */
  path: string;
  status: "seen" | Obstacle["status"];
  reason: string | null;
  remedy: string | null;
  /** An estimate of what its name and description add to every conversation. */
  tokens: number;
  skill: DiscoveredSkill | null;
}

export interface HarnessView {
  agent: string;
  /** The folders that it searches, strongest first. */
  folders: { path: string; scope: Scope["kind"]; plugin: string | null; exists: boolean }[];
  sightings: Sighting[];
  /** What cannot be told from the files. */
  notes: string[];
  /** Settings files that could not be read. */
  skipped: Skipped[];
}

const CLASH_RULES: Record<Harness["clash"], string> = {
  user: "user beats project",
  project: "project beats user",
  "both-stay": "both stay in its list",
  unknown: "which one wins is not documented",
};

/** Judges discovered skills by one harness's own rules. Discover with `everywhere` first. */
export async function viewOf(
  harness: Harness,
  workspace: Workspace,
  { skills, roots }: { skills: readonly DiscoveredSkill[]; roots: readonly Root[] },
): Promise<HarnessView> {
  const skipped: Skipped[] = [];
  const rules = await rulesOf(harness, workspace, skipped);
  const folders = foldersOf(harness, workspace, roots, skipped);
  const sightings: Sighting[] = [];
  const winners = new Map<string, DiscoveredSkill>();

  for (const root of rootsReadBy(harness, workspace, roots)) {
    const inRoot = skills.filter((skill) => skill.root === root.path);
    for (const skill of inRoot) {
      // Nobody expects an agent to load what lies there, so it matters only if this one does.
      if (skill.inClutter && misplacement(skill, harness)) continue;
      const name = rules.nameOf(skill);
      let obstacle = misplacement(skill, harness) ?? rules.obstacle(skill, root);
      let remark: string | null = null;
      if (obstacle === null || obstacle.listed) {
        const winner = winners.get(name);
        if (!winner) winners.set(name, skill);
        else if (harness.clash === "user" || harness.clash === "project") {
          obstacle = shadowing(skill, winner, harness);
        } else {
          remark = `${winner.entry} has the same name; in ${harness.id} ${CLASH_RULES[harness.clash]}.`;
        }
      }
      const {
        status = "seen",
        reason = remark,
        remedy = null,
      } = obstacle ?? ({} as Partial<Obstacle>);
      const tokens = tokensOf(name, skill, obstacle);
      sightings.push({ name, path: skill.entry, status, reason, remedy, tokens, skill });
    }
    if (root.kind !== "harness") continue;
    for (const stray of straysIn(root.path, inRoot))
      sightings.push({ ...stray, tokens: 0, skill: null });
  }
  return { agent: harness.id, folders, sightings, notes: rules.notes, skipped };
}

/** Whether the agent can use it at all, though perhaps only when a person asks for it. */
export function isLoadable({ status }: Pick<Sighting, "status">): boolean {
  return status === "seen" || status === "limited" || status === "degraded";
}

/** Those of `roots` that a harness searches, in its own order. */
export function rootsReadBy(
  harness: Harness,
  workspace: Workspace,
  roots: readonly Root[],
): Root[] {
  const rootAt = new Map(roots.map((root) => [identityOf(root), root]));
  const read = foldersOf(harness, workspace, roots, []).map((folder) =>
    rootAt.get(identityOf(folder)),
  );
  return [...new Set(read.filter((root) => root !== undefined))];
}

/** About four characters a token for ASCII, and one for most other scripts. No tokenizer is run. */
function estimateTokens(text: string): number {
  const wide = text.match(/[\u0800-\uffff]/g)?.length ?? 0;
  return Math.ceil((text.length - wide) / 4) + wide;
}

function foldersOf(
  harness: Harness,
  workspace: Workspace,
  roots: readonly Root[],
  skipped: Skipped[],
): HarnessView["folders"] {
  const scopes = scopesOf(workspace);
  const folders = (harness.clash === "user" ? scopes.toReversed() : scopes).flatMap(
    (scope): Pick<Root, "path" | "scope" | "plugin">[] =>
      harnessFolders(harness, workspace, scope, skipped).map((path) => ({
        path,
        scope: scope.kind,
        plugin: null,
      })),
  );
  if (harness.id === "claude-code") folders.push(...roots.filter(({ kind }) => kind === "plugin"));
  if (harness.id === "codex") {
    folders.push({
      path: expandFolder(CODEX_BUNDLED_FOLDER, workspace),
      scope: "user",
      plugin: null,
    });
  }
  return folders.map(({ path, scope, plugin }) => ({
    path,
    scope,
    plugin,
    exists: existsSync(path),
  }));
}

function misplacement(skill: DiscoveredSkill, harness: Harness): Obstacle | null {
  const { id, depth } = harness;
  const file = basename(skill.entry);
  const misplaced = (reason: string, remedy: string): Obstacle => ({
    status: "misplaced",
    reason,
    remedy,
  });
  if (skill.flat) {
    const remedy = "Install it, which gives it a folder and a SKILL.md.";
    return misplaced(`It is a single file, and ${id} reads only folders.`, remedy);
  }
  const trail = relative(skill.root, skill.dir).split(sep);
  const { inSkill = false, inClutter = false } = skill;
  const barrier = barrierTo(harness, { trail, inSkill, inClutter });
  if (barrier) {
    const reason = {
      depth: `It lies ${trail.length} folders deep, and ${id} looks only ${depth} deep.`,
      "dot-folder": `${id} passes over folders whose names begin with a dot.`,
      skill: `It lies inside another skill, where ${id} does not look.`,
      clutter: `${id} passes over archives, dependencies and support folders.`,
    }[barrier];
    return misplaced(reason, `Move it to a plainly named folder directly in ${skill.root}.`);
  }
  if (file === "SKILL.md") return null;
  return misplaced(
    `Its file is named ${file}, and ${id} looks for SKILL.md.`,
    "Rename it to SKILL.md.",
  );
}

function shadowing(skill: DiscoveredSkill, winner: DiscoveredSkill, harness: Harness): Obstacle {
  const rule =
    winner.scope === skill.scope ? "that folder comes first" : CLASH_RULES[harness.clash];
  return {
    status: "shadowed",
    reason: `${winner.entry} has the same name, and in ${harness.id} ${rule}.`,
    remedy: "Rename or remove one of the two.",
  };
}

function tokensOf(name: string, skill: DiscoveredSkill, obstacle: Obstacle | null): number {
  if (obstacle) return obstacle.listed === "name" ? estimateTokens(name) : 0;
  return estimateTokens([name, skill.description, skill.whenToUse].join(" "));
}
