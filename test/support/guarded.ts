// A project with one skill of each kind that the guard tells apart, and a way to run its hooks.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { applyGuardPlan, type InstallOptions, planInstall } from "@skillberth/guard";
import { approveSource, blockSkills } from "@skillberth/review";
import { ADAPTERS } from "../../packages/guard/src/adapters/index.js";
import { hookFileOf } from "../../packages/guard/src/settings/file.js";
import { place } from "./place.js";
import { CLI, git, skillMd, write } from "./sandbox.js";

export const bodyOf = (name: string) => `The ${name} skill has these words.`;
export const EDIT = "These words came after the review.";

export function skillFiles(folder: string, name: string) {
  return {
    [`${folder}/SKILL.md`]: skillMd(name, { body: `${bodyOf(name)}\n` }),
    [`${folder}/notes.md`]: `Notes of the ${name} skill.\n`,
    [`${folder}/scripts/run.sh`]: `echo "Script of the" ${name} skill\n`,
  };
}

/** `reviewed` and `edited` were approved and installed, `copied` was not, and `banned` is banned since. */
export async function guardedProject(agent: string, options: InstallOptions | null = {}) {
  const box = place();
  const { workspace, root, project, pathOf } = box;
  const folder = agent === "claude-code" ? ".claude/skills" : ".agents/skills";
  const dirOf = (name: string) => pathOf(`${folder}/${name}`);
  git(project, "init", "--quiet");

  const source = join(root, "source");
  for (const name of ["reviewed", "edited", "banned"]) write(source, skillFiles(name, name));
  const install = [
    "install",
    source,
    "-s",
    "*",
    "-a",
    agent,
    "-y",
    "--approve",
    "--reason",
    "Read",
  ];
  const installed = await box.run(install);
  if (installed.status !== 0) throw new Error(installed.stderr);
  appendFileSync(join(dirOf("edited"), "SKILL.md"), `${EDIT}\n`);
  box.add(skillFiles(`${folder}/copied`, "copied"));
  await blockSkills(
    { name: "banned", reason: "It leaks" },
    { workspace, scope: workspace.project },
  );

  const bin = write(join(root, "bin"), {
    skillberth: { executable: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` },
  });
  if (options) {
    await applyGuardPlan(workspace, await planInstall(workspace, { agents: [agent], ...options }));
  }
  const approve = (name: string) =>
    approveSource(dirOf(name), { reason: "Read" }, { workspace, scope: workspace.project });
  return { ...box, folder, dirOf, bin, approve, agent };
}

export type Guarded = Awaited<ReturnType<typeof guardedProject>>;

/** The command line for a gate, read back from the file that the agent reads. */
export function lineOf({ agent, workspace }: Guarded, gate: string, scope = workspace.project) {
  const adapter = ADAPTERS.find(({ id }) => id === agent);
  const texts = readFileSync(hookFileOf(adapter, workspace, scope), "utf8").match(/"sh -c .*'"/g);
  return texts.map((text) => JSON.parse(text)).find((line) => line.includes(` ${agent} ${gate}`));
}

export interface HookRun {
  cwd?: string;
  /** In place of the folder that holds the program. */
  path?: string[];
  line?: string;
}

/** Runs a hook as an agent does. `refusal` is what the model would be told. */
export function runHook(box: Guarded, gate: string, input: object | string, run: HookRun = {}) {
  const { cwd = box.project, path = [box.bin], line = lineOf(box, gate) } = run;
  const { status, stdout, stderr } = spawnSync("sh", ["-c", line], {
    cwd,
    env: { ...box.env, PATH: [...path, "/usr/bin", "/bin"].join(delimiter) },
    input: typeof input === "string" ? input : JSON.stringify(input),
    encoding: "utf8",
  });
  const answer = stdout === "" ? null : JSON.parse(stdout);
  return { status, answer, refusal: status === 2 ? stderr : reasonIn(answer) };
}

export function reasonIn(answer): string | null {
  const { permissionDecisionReason, reason } = answer?.hookSpecificOutput ?? answer ?? {};
  return permissionDecisionReason ?? reason ?? null;
}
