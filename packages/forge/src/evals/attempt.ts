// One run of one case: lay out the project, ask the agent, and note what can be seen by code.
import { join } from "node:path";
import { type SkillFile, writeFiles } from "@skillberth/bundle";
import { findHarness, installFolderOf } from "@skillberth/discover";
import { isGuarded } from "@skillberth/guard";
import { folderNameFor } from "@skillberth/standing";
import { maskSecrets } from "@skillberth/vet";
import { portableRelative, scopeFor, type Workspace } from "@skillberth/workspace";
import { abridged } from "./abridge.js";
import type { HeadlessAgent } from "./agents/agent.js";
import { type Case, isAboutSkill, type Verdict } from "./case.js";
import { check } from "./check.js";
import { converse, inProject, type Launch } from "./converse.js";
import { outputsOf } from "./outputs.js";
import type { StoredRun } from "./store.js";
import { type Use, useOf } from "./use.js";

/** A skill as the agent gets it. */
export interface Given {
  name: string;
  files: readonly SkillFile[];
}

const MAX_CALL_TEXT = 2000;
const UNUSED: Use = {
  trigger: { held: false, evidence: "The skill was not there." },
  used: new Set(),
};
const OUT_OF_TIME: Verdict = { held: false, evidence: "The run was out of time." };

export function attempt(
  workspace: Workspace,
  launch: Launch,
  { prompt, inputs, files, assertions }: Case,
  skill: Given | null,
): Promise<{ run: StoredRun; outputs: SkillFile[] }> {
  return inProject(workspace, async (project) => {
    const { agent } = launch;
    const folders = skill ? placesFor(skill, agent, project) : [];
    const copies = folders.flatMap((folder) =>
      (skill?.files ?? []).map((file) => ({ ...file, path: `${folder}/${file.path}` })),
    );
    const given = [...files, ...copies];
    writeFiles(given, project.cwd);

    const unnamed = inputs.filter((path) => !prompt.includes(path));
    const asked = unnamed.length > 0 ? `${prompt}\n\nInput files: ${unnamed.join(", ")}` : prompt;
    const { calls, answer, tokens, seconds, timedOut } = await converse(
      launch,
      project,
      asked,
      "work",
    );

    const use = skill
      ? await useOf(skill.name, folders, { agent, prompt, calls }, project)
      : UNUSED;
    const seen = { ...use, project: project.cwd, answer };
    const verdicts = assertions.map((assertion) => {
      if (!skill && isAboutSkill(assertion)) return null;
      // That it was triggered stays true, however long the task then took.
      const isSettled = assertion.kind === "trigger" && use.trigger.held;
      const verdict = timedOut && !isSettled ? OUT_OF_TIME : check(assertion, seen);
      return verdict && { ...verdict, evidence: maskSecrets(verdict.evidence) };
    });
    const outputs = outputsOf(project.cwd, given);
    const run: StoredRun = {
      formatVersion: 1,
      time: workspace.now().toISOString(),
      ...{ seconds, timedOut, tokens, triggered: use.trigger.held },
      // Reports get handed round, and an agent may have read a key.
      answer: maskSecrets(answer),
      calls: calls.map(({ tool, input, output, failed }) => ({
        tool,
        input: abridged(JSON.stringify(input), MAX_CALL_TEXT),
        output: abridged(output, MAX_CALL_TEXT),
        failed,
      })),
      files: outputs.files.map(({ path }) => path),
      filesLeftOut: outputs.leftOut,
      verdicts,
    };
    return { run, outputs: outputs.files };
  });
}

/** The user's guard would refuse a stray copy, but not one of a skill in the project's library. */
function placesFor({ name }: Given, agent: HeadlessAgent, project: Workspace): string[] {
  const scope = scopeFor(project);
  const roots = [installFolderOf(findHarness(agent.id), project, scope) as string];
  if (isGuarded(agent.id, project)) roots.push(scope.skillsDir);
  return roots.map((root) => portableRelative(project.cwd, join(root, folderNameFor(name))));
}
