// `eval` through each real agent. With RECORD=1, what they print replaces test/samples/evals.
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { type EvalRequest, planEvals, runEvals } from "@skillberth/forge";
import { applyGuardPlan, planInstall } from "@skillberth/guard";
import { openWorkspace } from "@skillberth/workspace";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  copyExample,
  EXAMPLE,
  expectSkillToHelp,
  NOTES,
  PLAIN,
  PROJECT,
  RECORDINGS,
  REJECTED,
} from "../support/example-evals.js";
import { place } from "../support/place.js";
import { CLI, snapshot, write } from "../support/sandbox.js";
import { DRIVERS, type Driver } from "./rig/drivers.js";
import { Rejection, type Responder, startMock } from "./rig/mock.js";
import { programFile, settleIn } from "./rig/run.js";

const BODY = "Draft the notes in the user's repository";

/** A model that takes the skill for release notes if it is offered one, and does as it says. */
function attentive(driver: Driver): Responder {
  const folder = `${driver.id === "claude-code" ? ".claude" : ".agents"}/skills/${EXAMPLE}`;
  return (said) => {
    if (said.includes("Grade the work")) {
      const results = [
        { number: 1, evidence: "The answer shows it.", passed: said.includes(NOTES) },
      ];
      return `My verdict:\n\`\`\`json\n${JSON.stringify({ results })}\n\`\`\``;
    }
    const isOffered = driver.listing(said).some(({ name }) => name === EXAMPLE);
    if (!said.includes(BODY)) {
      const wanted = isOffered && said.includes("since v1.0.0");
      return wanted ? driver.useSkill({ name: EXAMPLE, entry: `${folder}/SKILL.md` }) : PLAIN;
    }
    if (said.includes("draft.mjs v1.0.0..HEAD")) return NOTES;
    return driver.shell(
      `sh evals/files/history.sh && GIT_DIR=app/.git node ${folder}/scripts/draft.mjs v1.0.0..HEAD`,
    );
  };
}

/** Without scratch paths, and without Copilot's passing events, which are most of what it prints. */
function portable(printed: string): string {
  return printed
    .replace(/^.*"ephemeral":true.*\n/gm, "")
    .replace(new RegExp(`${tmpdir()}/skillberth-run-\\w+/project`, "g"), PROJECT)
    .replaceAll(`${tmpdir()}/`, "/scratch/");
}

async function author(driver: Driver, responder: Responder) {
  const box = place();
  copyExample(box.project);
  settleIn(driver, box.home);
  const mock = await startMock(driver.protocol, responder);
  onTestFinished(mock.close);
  const { model, args, env } = driver.connect(mock.url);
  // `eval` has to manage without these, by which the other tests have the folder trusted.
  const trust = { GEMINI_CLI_TRUST_WORKSPACE: undefined, COPILOT_ALLOW_ALL: undefined };
  const bin = write(join(box.root, "bin"), {
    skillberth: { executable: `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n` },
    [driver.program]: {
      executable: `#!/bin/bash
set -o pipefail
n=$(ls "$PRINTED" | grep -c jsonl)
'${programFile(driver)}' "$@" | tee "$PRINTED/$n.jsonl"
status=$?
[ -f ../usage.json ] && cp ../usage.json "$PRINTED/$n.usage"
exit $status
`,
    },
  });
  const PRINTED = write(join(box.root, "printed"), {});
  const PATH = [bin, box.env.PATH].join(delimiter);
  const workspace = openWorkspace({
    ...box.surroundings,
    env: { ...box.env, ...env, ...trust, PATH, PRINTED },
  });

  const evaluate = async (request: Partial<EvalRequest> = {}) => {
    const asked = {
      name: EXAMPLE,
      agent: driver.id,
      model,
      agentArgs: args,
      repeats: 1,
      timeoutSeconds: 200,
    };
    return runEvals(workspace, await planEvals(workspace, { ...asked, ...request }));
  };
  const record = (...scenes: string[]): void => {
    for (const [index, scene] of process.env.RECORD ? scenes.entries() : []) {
      for (const ending of ["jsonl", "usage"]) {
        const file = join(PRINTED, `${index}.${ending}`);
        if (!existsSync(file)) continue;
        write(join(RECORDINGS, driver.id), {
          [`${scene}.${ending}`]: portable(readFileSync(file, "utf8")),
        });
      }
    }
  };
  return { ...box, workspace, mock, evaluate, record };
}

describe.each(DRIVERS)("$id", (driver) => {
  test("tells a triggered skill from one that is not, and has the prose graded", async () => {
    const { evaluate, record, mock } = await author(driver, attentive(driver));
    expectSkillToHelp(await evaluate());
    expect(mock.heard.filter((said) => said.includes("Notes for users:"))).toHaveLength(2);
    record("triggered", "graded-pass", "untriggered", "graded-fail");
  });

  test("gives the model's error as the cause, and no verdict", async () => {
    const { evaluate, record } = await author(driver, () => {
      throw new Rejection(REJECTED);
    });
    const report = await evaluate({ cases: ["near-miss"] });
    expect(report.status).toBe("incomplete");
    expect(report.error.message).toContain(REJECTED);
    record("rejected");
  });

  test("gets the skill past the user's own guard", async () => {
    const { evaluate, workspace, add, home } = await author(driver, attentive(driver));
    await applyGuardPlan(
      workspace,
      await planInstall(workspace, { agents: [driver.id], global: true }),
    );
    add({
      [`skills/_experts/${EXAMPLE}/evals/quick.json`]:
        '[{"query": "Notes since v1.0.0", "should_trigger": true}]',
    });
    expect((await evaluate({ file: "evals/quick.json" })).status).toBe("passed");
    // Codex skips a hook that nobody has approved.
    if (driver.id === "codex") return;
    expect(Object.values(snapshot(join(home, ".skillberth"))).join()).toContain('"outcome":"used"');
  });

  test.runIf(driver.isTyped)("counts a skill that the prompt calls by name", async () => {
    const { evaluate, mock, add } = await author(driver, () => PLAIN);
    const prompt = `${driver.id === "codex" ? "$" : "/"}${EXAMPLE} now`;
    add({ [`skills/_experts/${EXAMPLE}/evals/evals.json`]: JSON.stringify([{ prompt }]) });
    expect((await evaluate()).status).toBe("passed");
    expect(mock.turns[0]).toContain(BODY);
  });
});
