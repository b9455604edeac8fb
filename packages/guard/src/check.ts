import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { discoverSkills, folderNameOf } from "@skillberth/discover";
import { usage } from "@skillberth/schema";
import { scopeFor, type Workspace } from "@skillberth/workspace";
import type { Adapter } from "./adapters/adapter.js";
import { ADAPTERS, adaptersOf } from "./adapters/index.js";
import { Assessor } from "./hook/assess.js";
import { targetsCalled } from "./hook/by-name.js";
import { nearestSkill, targetsAt } from "./hook/by-path.js";
import { type Target, targetAt, targetOf } from "./hook/target.js";
import type { Verdict } from "./hook/verdict.js";

export interface Check {
  allowed: boolean;
  /** Each folder that could be meant. With none, the name is built in or unknown, and goes ahead. */
  skills: Verdict[];
}

/** What the hook would say of a skill's name, its folder or a file in it. It counts no use. */
export async function checkSkill(
  workspace: Workspace,
  nameOrPath: string,
  { agents = [], dryRun }: { agents?: readonly string[]; dryRun?: boolean } = {},
): Promise<Check> {
  const adapters = agents.length > 0 ? adaptersOf(agents) : ADAPTERS;
  const path = resolve(workspace.cwd, nameOrPath);
  // One word is a name first, also as it is typed after a slash.
  const isWord = /^[/$]?[^/\\]+$/.test(nameOrPath) && !/^\.\.?$/.test(nameOrPath);
  let targets: Target[] = [];
  for (const adapter of isWord ? adapters : []) {
    targets.push(...(await targetsCalled(nameOrPath, adapter, workspace, dryRun)));
  }
  if (targets.length === 0 && existsSync(path)) targets = lyingAt(path, adapters, workspace);
  if (targets.length === 0 && isWord && agents.length === 0)
    targets = shelved(nameOrPath, workspace);
  if (targets.length === 0 && !isWord) {
    throw usage(
      "skill-absent",
      `There is no skill at ${path}.`,
      "Give a skill's name or its folder.",
    );
  }

  const assessor = new Assessor(dryRun);
  const skills: Verdict[] = [];
  for (const target of new Map(targets.map((one) => [one.path, one])).values()) {
    skills.push(await assessor.verdictOn(target));
  }
  await assessor.close();
  return { allowed: skills.every(({ allowed }) => allowed), skills };
}

/** A skill outside every agent's folders is judged where it lies. */
function lyingAt(path: string, adapters: readonly Adapter[], workspace: Workspace): Target[] {
  const targets = adapters.flatMap(({ id }) => targetsAt([path], id, workspace));
  const folder = targets.length > 0 ? null : nearestSkill(path);
  if (!folder) return targets;
  const root = { path: dirname(folder), scope: scopeFor(workspace).kind, plugin: null };
  return [targetAt(folder, root, workspace)];
}

/** With no agent named, a skill that only a library or an unguarded agent has is meant as well. */
function shelved(name: string, workspace: Workspace): Target[] {
  return discoverSkills(workspace)
    .skills.filter((skill) => !skill.flat && [skill.name, folderNameOf(skill)].includes(name))
    .map((skill) => targetOf(skill, workspace));
}
