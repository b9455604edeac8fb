import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyGuardPlan, checkSkill, planInstall } from "@skillberth/guard";
import { openWorkspace, type Workspace } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import {
  AS_RECORDED,
  authorWith,
  EXAMPLE,
  expectSkillToHelp,
  RECORDINGS,
  REJECTED,
} from "../../../test/support/example-evals.js";
import { skillMd, snapshot } from "../../../test/support/sandbox.js";
import { AGENTS } from "../src/evals/agents/index.js";
import { readRun } from "../src/evals/store.js";
import {
  commitDraft,
  type EvalOptions,
  type EvalRequest,
  lackOfPass,
  planEvals,
  readHistory,
  requireDraft,
  reviewDraft,
  reviseSkill,
  runEvals,
} from "../src/index.js";
import { edit, refusal } from "./support.js";

const SKILL = `skills/_experts/${EXAMPLE}`;
const plan = (workspace: Workspace, request: Partial<EvalRequest> = {}) =>
  planEvals(workspace, { name: EXAMPLE, agent: "claude-code", repeats: 1, ...request });
const evaluate = async (
  workspace: Workspace,
  request?: Partial<EvalRequest>,
  options?: EvalOptions,
) => runEvals(workspace, await plan(workspace, request), options);
const withCases = (script: string, ...cases: object[]) =>
  authorWith("claude-code", script, { [`${SKILL}/evals/evals.json`]: JSON.stringify(cases) });
const ASK = { prompt: "Notes since v1.0.0" };

describe.each(AGENTS)("what $id really printed", ({ id: agent }) => {
  test("tells a triggered skill from one that is not", async () => {
    const { workspace, act } = authorWith(agent);
    expectSkillToHelp(await evaluate(workspace, { agent }));

    act(
      `case $prompt in "Grade"*) play graded-fail ;; *undo*) play triggered ;; *) play untriggered ;; esac`,
    );
    const { cases } = await evaluate(workspace, { agent, fresh: true, baseline: false });
    expect(cases.map(({ status, assertions: [{ failure }] }) => [status, failure])).toEqual([
      ["failed", "The agent did not ask for it."],
      ["failed", expect.stringContaining("It was loaded with the tool")],
    ]);
  });

  test("gives an error of the model as the cause, and never passes on it", async () => {
    const { workspace } = authorWith(agent, "play rejected");
    const report = await evaluate(workspace, { agent, cases: ["near-miss"] });
    expect(report).toMatchObject({
      status: "incomplete",
      error: refusal("agent-failed", REJECTED),
    });
  });
});

describe("a run", () => {
  test("has the export and the inputs, but no answers and none of our keys", async () => {
    const box = authorWith(
      "claude-code",
      `(find . -type f -not -path './.git/*'; env) > "$HOME/seen"; play untriggered`,
    );
    const env = {
      ...box.env,
      SKILLBERTH_SIGNING_KEY: "k",
      GIT_DIR: "/elsewhere",
      MODEL_LOGIN: "mine",
    };
    await evaluate(
      { ...box.workspace, env },
      { cases: ["release-notes"], baseline: false, model: "m", agentArgs: ["--x"] },
      {
        onProgress() {
          const seen = readFileSync(join(box.home, "seen"), "utf8");
          expect(seen).toMatch(/skills\/changelog-writer\/.*commits\.mjs/);
          expect(seen).toContain("./evals/files/history.sh");
          expect(seen).toContain("MODEL_LOGIN=mine");
          expect(seen).not.toMatch(/evals\.json|SIGNING_KEY|GIT_DIR/);
        },
      },
    );
    const [run, grading] = box.starts();
    expect(run).toMatch(/--allowedTools.* --model=m --x$/);
    expect(grading).not.toContain("--allowedTools");
  });

  test("is checked for files by code, and what it wrote is kept", async () => {
    const assertions = [
      { type: "file_exists", file: "out/notes.md" },
      { type: "not_file_exists", file: "out" },
      { type: "contains_pattern", file: "out/notes.md", pattern: "^one\\ntwo" },
      { type: "not_contains", file: "absent.md", phrase: "x" },
    ];
    const script = `mkdir out; printf 'one\\r\\ntwo' > out/notes.md; ln -s / root; play triggered`;
    const { workspace } = withCases(script, { ...ASK, assertions, files: ["evals/files"] });
    const [
      {
        runs: [{ result, folder }],
      },
    ] = (await evaluate(workspace, { baseline: false })).cases;
    expect(result.verdicts.map(({ held }) => held)).toEqual([true, true, false, true, false]);
    expect(result.filesLeftOut).toBe(1);
    expect(snapshot(join(folder, "outputs"))).toEqual({ "out/notes.md": "one\r\ntwo" });
  });

  test("that is out of time fails, and is made again when there is more", async () => {
    const { workspace } = withCases("sleep 60", { ...ASK, should_trigger: false });
    const report = await evaluate(workspace, { timeoutSeconds: 0.05 });
    expect(report.cases[0].assertions[0].failure).toBe("The run was out of time.");
    expect((await plan(workspace, { timeoutSeconds: 0.05 })).counts.runs).toBe(0);
    expect((await plan(workspace)).counts.runs).toBe(1);
  });

  test("says so when the agent never offers the skill", async () => {
    const { workspace, pathOf } = withCases("play untriggered", ASK);
    edit(pathOf(`${SKILL}/SKILL.md`), "license:", "disable-model-invocation: true\nlicense:");
    expect((await evaluate(workspace)).cases[0].assertions[0].failure).toMatch(
      /does not offer it.*disable-model-invocation/,
    );
  });

  test("lies where the user's guard lets it through", async () => {
    const { workspace, home, env } = withCases(`cp -R . "$HOME/project"; play triggered`, ASK);
    await applyGuardPlan(
      workspace,
      await planInstall(workspace, { agents: ["claude-code"], global: true }),
    );
    await evaluate(workspace);
    const check = await checkSkill(
      openWorkspace({ cwd: join(home, "project"), home, env }),
      EXAMPLE,
      { agents: ["claude-code"] },
    );
    expect(check).toMatchObject({ allowed: true, skills: [{ name: EXAMPLE }] });
  });
});

test("a case passes with more than half of its runs, and the spread is that between repeats", async () => {
  const script = `if [ $(wc -l < "$STARTS") = 2 ] || [ $(wc -l < "$STARTS") = 4 ]; then play untriggered; else play triggered; fi`;
  const { workspace } = withCases(script, {
    ...ASK,
    assertions: [{ type: "contains", phrase: "--output" }],
  });
  const thrice = await evaluate(workspace, { repeats: 3, baseline: false });
  expect(thrice.cases[0]).toMatchObject({ status: "passed", passed: { held: 2, of: 3 } });
  expect(thrice.withSkill.score).toEqual({
    mean: 2 / 3,
    deviation: expect.closeTo(0.577),
    min: 0,
    max: 1,
  });
  const more = await evaluate(workspace, { repeats: 4, baseline: false });
  expect(more.cases[0]).toMatchObject({ status: "failed", passed: { held: 2, of: 4 } });
});

describe("kept runs", () => {
  test("let an interrupted eval go on where it was, and it starts the agent as often as it said", async () => {
    const { workspace, starts } = authorWith("claude-code");
    expect((await plan(workspace)).counts).toEqual({ runs: 3, gradings: 2, kept: 0 });
    const interrupt = new AbortController();
    const onProgress = () => starts().length === 2 && interrupt.abort();
    const first = await evaluate(workspace, {}, { signal: interrupt.signal, onProgress });
    expect(first).toMatchObject({ status: "incomplete", recorded: false });

    expect((await plan(workspace)).counts).toEqual({ runs: 2, gradings: 1, kept: 1 });
    expectSkillToHelp(await evaluate(workspace, {}, { jobs: 2 }));
    expectSkillToHelp(await evaluate(workspace));
    expect(starts()).toHaveLength(5);
    expect(readHistory(workspace, EXAMPLE).entries).toHaveLength(1);
  });

  test("count only while all that went into them is the same", async () => {
    const { workspace, pathOf } = authorWith("claude-code");
    const { cases } = await evaluate(workspace);
    const runsFor = async (request = {}, where = workspace) =>
      (await plan(where, request)).counts.runs;
    expect(await runsFor({ model: "other" })).toBe(3);
    expect(
      await runsFor({}, { ...workspace, now: () => new Date(Date.now() + 8 * 86_400_000) }),
    ).toBe(3);
    writeFileSync(join(cases[1].runs[0].folder, "run.json"), "{");
    expect(await plan(workspace)).toMatchObject({
      counts: { runs: 1 },
      warnings: [expect.stringContaining("made again")],
    });
    edit(pathOf("tools/commits.mjs"), /$/, "\n");
    expect(await runsFor()).toBe(2);
    edit(pathOf(`${SKILL}/evals/files/history.sh`), /$/, "\n");
    expect(await runsFor()).toBe(3);
  });

  test("need only their grading repeated, where the grader gave no verdict", async () => {
    const { workspace, act } = authorWith("claude-code", "play untriggered");
    const report = await evaluate(workspace);
    expect(report).toMatchObject({
      status: "incomplete",
      error: refusal("eval-ungraded"),
      recorded: false,
    });
    act(AS_RECORDED);
    expect((await plan(workspace)).counts).toEqual({ runs: 0, gradings: 2, kept: 3 });
  });

  test("of an earlier release still open", () => {
    const { workspace } = authorWith("claude-code");
    const stored = JSON.parse(readFileSync(join(RECORDINGS, "run.json"), "utf8"));
    expect(readRun({ ...workspace, now: () => new Date(stored.time) }, RECORDINGS, [])).toEqual(
      stored,
    );
  });
});

describe("nothing is run", () => {
  test("for a skill that is not trusted", async () => {
    const files = {
      ".claude/skills/stray/SKILL.md": skillMd("stray"),
      ".claude/skills/stray/evals/evals.json": JSON.stringify([ASK]),
    };
    const { workspace } = authorWith("claude-code", AS_RECORDED, files);
    await expect(plan(workspace, { name: "stray" })).rejects.toMatchObject({ kind: "refused" });
  });

  test.each([
    ["eval-namesake", { [`~/.claude/skills/${EXAMPLE}/SKILL.md`]: skillMd(EXAMPLE) }, {}],
    ["eval-prompt-missing", { [`${SKILL}/evals/evals.json`]: JSON.stringify([ASK, {}]) }, {}],
    ["eval-missing", {}, { file: "../other.json" }],
    ["eval-case-unknown", {}, { cases: ["near-mis"] }],
    ["agent-not-runnable", {}, { agent: "cursor" }],
  ])("on %s", async (code, files, request) => {
    const { workspace, starts, home } = authorWith("claude-code", AS_RECORDED, files);
    await expect(evaluate(workspace, request)).rejects.toEqual(refusal(code));
    expect([starts(), existsSync(join(home, ".skillberth/evals"))]).toEqual([[], false]);
  });

  test("without the agent's program", async () => {
    const { workspace } = authorWith("claude-code");
    await expect(evaluate({ ...workspace, env: {} })).rejects.toEqual(refusal("agent-missing"));
  });

  test("after three failures in a row", async () => {
    const { workspace, starts } = authorWith("claude-code", "echo Please sign in. >&2; exit 1");
    expect((await evaluate(workspace, { repeats: 5 })).error).toEqual(
      refusal("agent-failed", "Please sign in."),
    );
    expect(starts()).toHaveLength(3);
  });
});

describe("a pass", () => {
  test("takes every case, and ends when the same bytes fail", async () => {
    const { workspace, act } = authorWith("claude-code");
    const { digest } = (await plan(workspace)).skill.tree;
    const lack = () => lackOfPass(workspace.project, { name: EXAMPLE, digest });
    await evaluate(workspace, { cases: ["near-miss"] });
    expect(lack()).toEqual(refusal("eval-required"));
    await evaluate(workspace);
    expect(lack()).toBeNull();
    act("play triggered");
    await evaluate(workspace, { fresh: true, baseline: false });
    expect(lack()).toEqual(refusal("eval-failed"));
  });

  test("can be asked of a draft", async () => {
    const files = {
      "work.log": "It failed.\n",
      ".skillberth/config.json": '{"requireEvals": ["forge"]}',
    };
    const box = authorWith("claude-code", "play untriggered", {
      ...files,
      "skills/plain/SKILL.md": skillMd("plain", { header: "version: 1.0.0", body: "1. Wait.\n" }),
      "skills/plain/evals/evals.json": JSON.stringify([{ ...ASK, should_trigger: false }]),
    });
    const { workspace } = box;
    await reviseSkill(workspace, {
      name: "plain",
      failure: "Too slow.",
      evidence: [box.pathOf("work.log")],
      step: "1",
      bump: "patch",
    });
    const draft = requireDraft(workspace, "plain");
    edit(join(draft.path, "SKILL.md"), "Wait.", "Go.");
    const commit = () =>
      commitDraft(workspace, draft, {
        digest: reviewDraft(workspace, draft).tree.digest,
        scoredBy: "test",
      });

    await evaluate(workspace, { name: "plain" });
    await expect(commit()).rejects.toMatchObject({
      code: "eval-required",
      hint: expect.stringContaining("eval plain --draft"),
    });
    await evaluate(workspace, { name: "plain", draft: true });
    expect((await commit()).entry.version).toBe("1.0.1");
  });
});
