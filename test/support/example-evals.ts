// The example skill's evals, as real agents run them and as the ordinary suite replays them.
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { EvalReport } from "@skillberth/forge";
import { openWorkspace } from "@skillberth/workspace";
import { expect } from "vitest";
import { AGENTS } from "../../packages/forge/src/evals/agents/index.js";
import { place } from "./place.js";
import { type FileSpec, REPOSITORY, write } from "./sandbox.js";

export const EXAMPLE = "changelog-writer";

/** What each agent printed, in `<agent>/<scene>.jsonl`. */
export const RECORDINGS = join(REPOSITORY, "test/samples/evals");

/** Stands for the scratch project in a recording. */
export const PROJECT = "@PROJECT@";

export const NOTES = "Breaking: write --output where you wrote --out. Fixed: the last row is kept.";
export const PLAIN = "Here is the log: rename a flag, keep a row, reformat the tests.";
export const REJECTED = "The mock has no credit left.";

export function copyExample(project: string): void {
  for (const path of [`skills/_experts/${EXAMPLE}`, "tools"]) {
    cpSync(join(REPOSITORY, "examples", path), join(project, path), { recursive: true });
  }
}

/** The model takes the skill for release notes, and only for them. Each of its replies costs 107 tokens. */
export function expectSkillToHelp({
  status,
  error,
  cases,
  withSkill,
  withoutSkill,
}: EvalReport): void {
  expect(error).toBeNull();
  const [notes, nearMiss] = cases;
  const rows = notes.assertions.map((one) => [
    one.text,
    one.judgedBy,
    one.withSkill.held,
    one.withoutSkill?.held,
  ]);
  expect(rows).toEqual([
    ["The skill is triggered", "code", 1, undefined],
    ["scripts/draft.mjs is used", "code", 1, undefined],
    ['The answer contains "--output"', "code", 1, 0],
    ["It drops the commit that no user would notice", "code", 1, 0],
    ["It says what users have to change because of the breaking change", "agent", 1, 0],
  ]);
  expect(notes.runs.map(({ result }) => [result.triggered, result.answer])).toEqual([
    [true, NOTES],
    [false, PLAIN],
  ]);
  expect(notes.runs[0].result.calls.at(-1).output).toContain("rename --out to --output");
  expect(nearMiss).toMatchObject({ status: "passed", triggered: { held: 0, of: 1 } });
  expect([withSkill.score.mean, withoutSkill.score.mean]).toEqual([1, 0]);
  expect([withSkill.tokens.mean, withoutSkill.tokens.mean]).toEqual([3 * 107, 107]);
  expect(status).toBe("passed");
}

/** What the example's prompts led to when they were recorded, as a script for `replaying`. */
export const AS_RECORDED = `case $prompt in
  "Grade the work"*"${NOTES}"*) play graded-pass ;;
  "Grade the work"*) play graded-fail ;;
  *"since v1.0.0"*) if has_skill; then play triggered; else play untriggered; fi ;;
  *) play untriggered ;;
esac`;

/**
 * A stand-in for an agent's program. `script` is sh, and has `$prompt`, `has_skill`, and `play SCENE`,
 * which prints a recording. Each start adds a line to the file `$STARTS`.
 */
export function replaying(agent: string, script: string): { executable: string } {
  return {
    executable: `#!/bin/sh
prompt=$(cat)
echo "$*" >> "$STARTS"
for arg; do case $arg in --usage-output-file=*) usage=\${arg#*=} ;; esac; done
has_skill() { [ -d .claude/skills ] || [ -d .agents/skills ]; }
play() {
  sed "s|${PROJECT}|$PWD|g" '${join(RECORDINGS, agent)}'/$1.jsonl
  [ -z "$usage" ] || cp '${join(RECORDINGS, agent)}'/$1.usage "$usage"
}
${script}
`,
  };
}

/** A project with the example skill, and such a stand-in first on the PATH. */
export function authorWith(id: string, script = AS_RECORDED, files: Record<string, FileSpec> = {}) {
  const box = place();
  copyExample(box.project);
  box.add(files);
  const { program } = AGENTS.find((agent) => agent.id === id);
  const bin = join(box.root, "bin");
  const act = (next: string) => write(bin, { [program]: replaying(id, next) });
  act(script);
  const STARTS = join(write(box.root, { starts: "" }), "starts");
  const env = { ...box.env, PATH: [bin, box.env.PATH].join(delimiter), STARTS };
  const starts = () => readFileSync(STARTS, "utf8").split("\n").slice(0, -1);
  return { ...box, env, act, starts, workspace: openWorkspace({ ...box.surroundings, env }) };
}
