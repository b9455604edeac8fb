// What has to hold in a clone after every step.
import { readLock } from "@skillberth/install";
import type { Catalogue } from "@skillberth/library";
import { expect } from "vitest";
import { backupsOf, entryOf, savedIn } from "./commands.js";
import { AGENTS, type SkillModel } from "./model.js";
import { type Answers, answersOf, askAudit, askBoard, askMcp, askShow } from "./views.js";
import type { Clone } from "./world.js";

/** Returns the states that it met. */
export async function check(clone: Clone): Promise<string[]> {
  const lock = readLock(clone.options.scope);
  for (const skill of clone.skills) {
    expect(entryOf(lock.get(skill.name)), `${skill.name} in the lock`).toEqual(skill.entry);
    expect(clone.read(skill), `${skill.name} on disk`).toEqual(skill.folders);
    checkBackups(clone, skill);
  }

  const catalogue = await (await clone.session()).library.read();
  const listed = answersOf(catalogue.list({ absent: true }), ({ dir }) => dir);
  expect(listed, "list, against the model").toEqual(expectedOf(clone, listed));
  await checkViews(clone, catalogue, listed);
  return Object.values(listed).map(([state]) => String(state));
}

function checkBackups(clone: Clone, skill: SkillModel) {
  if (skill.shelved.length === 0) return;
  const backups = backupsOf(clone, skill);
  const saved = backups.flatMap((backup) => Object.values(savedIn(clone, skill, backup)));
  const kept = saved.flatMap((content) => content?.edits ?? []);
  const lost = skill.shelved.filter((edit) => !kept.includes(edit));
  expect(lost, `edits to ${skill.name} that are in no folder and no backup`).toEqual([]);
}

function expectedOf(clone: Clone, listed: Answers): Answers {
  const expected: Answers = {};
  for (const skill of clone.skills) {
    skill.settleDoubts((agent) => listed[clone.pathOf(skill, agent)]?.[0] === "unmanaged");
    for (const agent of AGENTS) {
      const state = skill.stateOf(agent);
      const trust = expect.toBeOneOf(skill.trustsOf(agent));
      if (state) expected[clone.pathOf(skill, agent)] = [state, trust];
    }
  }
  return expected;
}

async function checkViews(clone: Clone, catalogue: Catalogue, listed: Answers) {
  const { workspace } = clone.options;
  const session = await clone.session();
  const namesOf = (skills: readonly SkillModel[]) => skills.map(({ name }) => name);
  const known = clone.skills.filter((skill) => AGENTS.some((agent) => skill.stateOf(agent)));
  expect(await askAudit(workspace), "audit, against list").toEqual(listed);
  expect(await askShow(session.library, namesOf(known)), "show, against list").toEqual(listed);
  expect(await askBoard(workspace), "the board, against list").toEqual(listed);

  // MCP speaks of the one folder that a name stands for, and not of a disabled skill.
  const isServed = ({ entry, folders }: SkillModel) =>
    !entry?.disabled && AGENTS.some((agent) => folders[agent]);
  const served = namesOf(clone.skills.filter(isServed));
  const winners = answersOf(
    served.map((name) => catalogue.get(name)),
    ({ name }) => name,
  );
  const mcp = await askMcp(session, served.slice(0, 1));
  expect(mcp.listed, "list_skills, against list").toEqual(winners);
  expect(winners, "load_skill, against list").toMatchObject(mcp.loaded);
}
