// Runs each of Skillberth's commands, and holds what it did against the model.
import { join } from "node:path";
import {
  applyPlan,
  type Backup,
  type LockEntry,
  listBackups,
  type Plan,
  planDisable,
  planEnable,
  planInstall,
  planRemove,
  planRestore,
  planRollback,
  planUpdate,
} from "@skillberth/install";
import { expect } from "vitest";
import { readContent, union } from "./content.js";
import {
  AGENTS,
  type Agent,
  type Command,
  type Entry,
  perAgent,
  type Side,
  type SkillModel,
  wants,
} from "./model.js";
import type { Clone } from "./world.js";

export interface Flags {
  overwrite: boolean;
  approve: boolean;
}

const IN_THE_WAY = ["local-edits", "unmanaged-in-the-way"];

export async function install(clone: Clone, skill: SkillModel, agents: Agent[], flags: Flags) {
  const { entry, name } = skill;
  const after = newestOf(clone, skill, agents);
  const options = { ...optionsOf(clone, flags), agents, skills: [name] };
  const plan = await run(planInstall(clone.world.upstreamOf(skill).url, options));
  if (lacksReview(skill, after, flags)) return expectRefusal(plan, skill, ["untrusted"]);
  if (entry?.disabled) return expectRefusal(plan, skill, ["skill-disabled"]);
  const addsAgents = entry?.version === after.version && after.agents.length > entry.agents.length;
  return judge(clone, skill, plan, { after, merges: addsAgents, overwrite: flags.overwrite });
}

export async function update(clone: Clone, skill: SkillModel, flags: Flags) {
  const after = newestOf(clone, skill, []);
  const plan = await run(planUpdate([skill.name], optionsOf(clone, flags)));
  if (skill.entry?.disabled) return "left";
  if (lacksReview(skill, after, flags)) return expectRefusal(plan, skill, ["untrusted"]);
  return judge(clone, skill, plan, { after, merges: true, overwrite: flags.overwrite });
}

export async function remove(clone: Clone, skill: SkillModel, { overwrite }: Flags) {
  const plan = await run(planRemove([skill.name], { ...clone.options, overwrite }));
  return judge(clone, skill, plan, { after: null, overwrite });
}

export async function disable(clone: Clone, skill: SkillModel) {
  const plan = await run(planDisable([skill.name], clone.options));
  const after = { ...(skill.entry as Entry), disabled: true };
  return judge(clone, skill, plan, { after, parks: true });
}

export async function enable(clone: Clone, skill: SkillModel) {
  const plan = await run(planEnable([skill.name], clone.options));
  const after = { ...(skill.entry as Entry), disabled: false };
  return judge(clone, skill, plan, bringingBack(skill, after));
}

/** `install` with no source. */
export async function restore(clone: Clone, flags: { overwrite?: boolean; prefer?: Side }) {
  const plan = await run(planRestore({ ...clone.options, ...flags }));
  const results = clone.skills.map((skill) => {
    const after = skill.entry;
    const isActive = after && !after.disabled;
    const command = isActive ? bringingBack(skill, after) : { after, parks: after !== null };
    return judge(clone, skill, plan, { ...command, overwrite: flags.overwrite });
  });
  return results.includes("refused") ? "refused" : "done";
}

/** Which backups are kept is Skillberth's choice, so the model is told what the newest holds. */
export async function rollback(clone: Clone, skill: SkillModel, { overwrite }: Flags) {
  const backup = newestBackupOf(clone, skill) as Backup;
  const saved = savedIn(clone, skill, backup);
  const after = entryOf(backup.entry);
  const planning = planRollback(skill.name, { ...clone.options, overwrite });
  const refusal = await run(planning).then(
    () => null,
    (error) => error,
  );
  if (refusal) {
    const hasEdits = AGENTS.some((agent) => skill.editsIn(agent).length > 0);
    if (!IN_THE_WAY.includes(refusal.code) || !hasEdits || overwrite) throw refusal;
    return "refused";
  }

  const command = { after };
  const found = clone.read(skill);
  for (const agent of AGENTS) {
    const [folder, was] = [found[agent], saved[agent]];
    const what = `${agent}'s folder after the rollback`;
    const versions = [after?.version, was?.version].filter((it) => it !== undefined);
    if (wants(after, agent)) expect(versions, what).toContain(folder?.version);
    else expect(folder, what).toEqual(was ?? skill.outcomeOf(command, agent));
    if (was) expect(folder?.edits, what).toEqual(expect.arrayContaining(was.edits));
  }
  skill.carryOut(command, found);
  // What an overwrite once displaced may come back as what it was: nobody's.
  for (const agent of AGENTS) {
    const slot = backup.saved.indexOf(clone.pathOf(skill, agent));
    if (saved[agent] && backup.placed?.[slot] === undefined) skill.doubtful.add(agent);
  }
  return "done";
}

export function backupsOf(clone: Clone, { name }: SkillModel): Backup[] {
  const { workspace, scope } = clone.options;
  return listBackups(workspace, scope, name);
}

export function newestBackupOf(clone: Clone, skill: SkillModel): Backup | undefined {
  return backupsOf(clone, skill).find(({ action }) => !action.startsWith("disable"));
}

export function savedIn(clone: Clone, skill: SkillModel, { folder, saved }: Backup) {
  return perAgent((agent) => {
    const slot = saved.indexOf(clone.pathOf(skill, agent));
    return readContent(skill.name, join(folder, String(slot)));
  });
}

export function entryOf(locked: LockEntry | null | undefined): Entry | null {
  if (!locked) return null;
  return {
    version: Number(locked.version?.split(".")[2]),
    commit: locked.source.resolved as string,
    agents: union(locked.agents as Agent[]),
    disabled: locked.disabled === true,
  };
}

function judge(clone: Clone, skill: SkillModel, plan: Plan, command: Command) {
  const { after, overwrite } = command;
  if (after) skill.everFetched.add(after.version);
  const failure = plan.failures.find(({ name }) => name === skill.name);
  const mayRefuse = !overwrite && skill.hasTwoSetsOfEdits(command);
  if (skill.isBlocked(command) || (mayRefuse && failure)) {
    return expectRefusal(plan, skill, IN_THE_WAY);
  }
  if (failure) throw failure.error;

  const found = clone.read(skill);
  for (const agent of AGENTS) {
    const outcome = skill.outcomeOf(command, agent);
    expect(found[agent], `${agent}'s ${skill.name}`).toEqual(outcome);
  }
  skill.carryOut(command, found);
  if (after && skill.needsReview) skill.reviewed = union(skill.reviewed, [after.version]);
  return "done";
}

/** The model stays as it is, so the checks after the step show that nothing changed. */
function expectRefusal({ failures }: Plan, { name }: SkillModel, codes: string[]) {
  const failure = failures.find((one) => one.name === name);
  expect(failure?.error.code, `the refusal of ${name}`).toBeOneOf(codes);
  return "refused";
}

function bringingBack({ parked }: SkillModel, after: Entry): Command {
  return { after, merges: true, brings: parked ?? perAgent(() => []) };
}

function newestOf({ world }: Clone, skill: SkillModel, agents: Agent[]): Entry {
  const { entry, name } = skill;
  const { versions, head } = world.upstreamOf(skill);
  const version = versions.get(name) as number;
  skill.everFetched.add(version);
  const commit = entry?.version === version ? entry.commit : head;
  return { version, commit, agents: union(entry?.agents ?? [], agents), disabled: false };
}

function lacksReview({ needsReview, reviewed }: SkillModel, { version }: Entry, flags: Flags) {
  return needsReview && !flags.approve && !reviewed.includes(version);
}

function optionsOf(clone: Clone, { overwrite, approve }: Flags) {
  const review = approve ? { approve: { reason: "Read it", reviewer: clone.name } } : {};
  return { ...clone.options, ...review, overwrite };
}

async function run(planning: Promise<Plan>): Promise<Plan> {
  const plan = await planning;
  await applyPlan(plan);
  return plan;
}
