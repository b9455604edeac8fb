import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openLibrary, validateSkills } from "@skillberth/library";
import { describe, expect, test } from "vitest";
import { needed } from "../../../test/support/programs.js";
import { skillMd, snapshot } from "../../../test/support/sandbox.js";
import {
  auditLibrary,
  readHistory,
  recordingRenames,
  recordRestoration,
  recordRun,
  retireSkill,
  testSkill,
} from "../src/index.js";
import { BODY, forged, project, refusal } from "./support.js";

const checking = (code: string, language = "sh") =>
  BODY.replace("sh\ntest -f scripts/run.sh", () => `${language}\n${code}`);
const own = (...names: string[]) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillMd(name)]));

describe("a verification test", () => {
  test("runs on the export, elsewhere, with none of the user's environment", async () => {
    const body = checking(
      'node tools/shared.mjs\ntest ! -e secret.txt\ntest -z "$TOKEN$(ls -A "$HOME")"\ntouch made',
    );
    const files = forged("pack-logs", { body });
    files["skills/pack-logs/SKILL.md"] = files["skills/pack-logs/SKILL.md"].replace(
      "{}",
      "{ tools: [shared] }",
    );
    const { workspace, at } = project({
      ...files,
      "skills/pack-logs/.skillignore": "secret.txt",
      "skills/pack-logs/secret.txt": "",
      "tools/shared.mjs": 'console.log("gathered")',
    });
    const result = await testSkill(
      { ...workspace, env: { ...workspace.env, TOKEN: "x" } },
      "pack-logs",
    );
    expect(result).toMatchObject({ trust: "gold", run: { passed: true, output: "gathered\n" } });
    expect(existsSync(at("skills/pack-logs/made"))).toBe(false);
  });

  test.each([
    ["sh", "false\ntrue"],
    ["console", "$ false\nexpected output"],
    ["js", 'import "node:fs";\nprocess.exit(1);'],
    ["python", "if True:\n    raise SystemExit(1)"],
  ])("in %s can fail", async (language, code) => {
    if (language === "python") needed("python3");
    const { workspace } = project(forged("x", { body: checking(code, language) }));
    expect((await testSkill(workspace, "x")).run).toMatchObject({
      passed: false,
      status: 1,
      output: "",
    });
    expect(readHistory(workspace, "x").entries).toMatchObject([
      { event: "skill_tested", outcome: "failure" },
    ]);
  });

  test("is ended at its time limit, with all that it started", async () => {
    const box = project();
    const late = box.at("late");
    const { workspace } = project(
      forged("x", { body: checking(`(sleep 1; touch '${late}') &\nsleep 600`) }),
    );
    expect((await testSkill(workspace, "x", { timeoutSeconds: 0.2 })).run).toMatchObject({
      passed: false,
      timedOut: true,
    });
    await sleep(1200);
    expect(existsSync(late)).toBe(false);
  });

  test("does not run for an untrusted or banned skill, on a dry run, or when there is none", async () => {
    const ran = project().at("ran");
    const body = checking(`touch '${ran}'`);
    const { workspace } = project({
      ...forged("stranger", { body, under: ".claude/skills/" }),
      ...forged("banned", { body }),
      ...forged("mine", { body }),
      ...own("plain"),
      ".skillberth/blacklist.json": JSON.stringify({
        entries: [{ name: "banned", reason: "No." }],
      }),
    });
    await expect(testSkill(workspace, "stranger")).rejects.toEqual(refusal("untrusted"));
    await expect(testSkill(workspace, "banned")).rejects.toEqual(refusal("blacklisted"));
    await expect(testSkill(workspace, "plain")).rejects.toEqual(refusal("test-missing"));
    expect((await testSkill(workspace, "mine", { dryRun: true })).run).toBeNull();
    expect(existsSync(ran)).toBe(false);
  });
});

test("an audit proposes what is unused or failing for 30 days, and admits when it cannot tell", async () => {
  const { workspace, clock } = project(
    own("failing", "loaded", "mended", "never", "stale", "wobbly"),
  );
  const run = (name: string, outcome: "success" | "failure") =>
    recordRun(workspace, { name, outcome });
  const verdicts = async () =>
    Object.fromEntries(
      (await auditLibrary(workspace)).skills.map(({ name, verdict }) => [name, verdict]),
    );
  expect(new Set(Object.values(await verdicts()))).toEqual(new Set(["unknown"]));

  await Promise.all([run("failing", "failure"), run("mended", "failure"), run("stale", "success")]);
  clock.day = 29;
  await Promise.all([
    run("failing", "failure"),
    run("mended", "success"),
    run("wobbly", "failure"),
  ]);
  const library = openLibrary(workspace);
  await library.load("loaded");
  library.close();
  expect(await verdicts()).toMatchObject({ failing: "keep", never: "unknown", stale: "keep" });

  clock.day = 30;
  expect(await verdicts()).toEqual({
    failing: "failing",
    loaded: "keep",
    mended: "keep",
    never: "unused",
    stale: "unused",
    wobbly: "keep",
  });
});

test("retiring moves every byte, names who still needs it, and never overwrites", async () => {
  const user = skillMd("user", { header: "dependencies:\n  skills:\n    pack-logs: '*'" });
  const {
    workspace,
    at,
    project: root,
  } = project({
    ...forged(),
    ...own("heir"),
    "skills/user/SKILL.md": user,
    "skills/_archive/pack-logs/SKILL.md": skillMd("pack-logs"),
  });
  const [files, all] = [snapshot(at("skills/pack-logs")), snapshot(root)];
  await expect(retireSkill(workspace, { name: "pack-logs", successor: "hier" })).rejects.toEqual(
    refusal("skill-not-found"),
  );
  await expect(
    retireSkill(workspace, { name: "pack-logs", successor: "pack-logs" }),
  ).rejects.toEqual(refusal("successor-invalid"));
  await retireSkill(workspace, { name: "pack-logs", dryRun: true });
  expect(snapshot(root)).toEqual(all);

  const { path, warnings } = await retireSkill(workspace, {
    name: "pack-logs",
    successor: "heir",
    reason: "Two\nlines",
  });
  expect(snapshot(path)).toEqual(files);
  expect(readFileSync(at("skills/_archive/pack-logs/SKILL.md"), "utf8")).toBe(skillMd("pack-logs"));
  expect(warnings).toEqual(["user still depends on pack-logs."]);
  expect(readFileSync(at("skills/_archive/TOMBSTONES.md"), "utf8")).toMatch(
    /^- pack-logs 1\.0\.0 retired 2026-06-01.*heir; Two lines\n$/,
  );
});

test("a skill that is brought back is in the ledger, and is audited afresh", async () => {
  const { workspace, clock } = project(own("old"));
  await retireSkill(workspace, { name: "old" });
  clock.day = 60;
  const library = openLibrary(workspace);
  await library.restore("old");
  library.close();
  await recordRestoration(workspace, workspace.project, "old");
  await recordRestoration(workspace, workspace.project, "old");
  const events = readHistory(workspace, "old").entries.map(({ event }) => event);
  expect(events).toEqual(["skill_retired", "skill_restored"]);
  expect((await auditLibrary(workspace)).skills).toMatchObject([{ verdict: "unknown" }]);
});

test("no secret in a remark reaches the ledger or the tombstone", async () => {
  const { workspace, project: folder } = project(own("old"));
  await recordRun(workspace, { name: "old", outcome: "failure", note: "DB_PASSWORD=swordfish" });
  await retireSkill(workspace, { name: "old", reason: "It ran mysql -pswordfish" });
  expect(JSON.stringify(snapshot(folder))).not.toContain("swordfish");
});

test("names that validation mends take their use and their history along", async () => {
  const { workspace } = project({
    "skills/one/SKILL.md": skillMd("first"),
    "skills/two/SKILL.md": skillMd("second"),
    "skills/user/SKILL.md": skillMd("user", { header: "dependencies:\n  skills: [first]" }),
  });
  const library = openLibrary(workspace);
  for (const name of ["first", "second"]) {
    await library.load(name);
    await recordRun(workspace, { name, outcome: "success" });
  }
  const request = { fixNames: true, ...recordingRenames(workspace) };
  await validateSkills(workspace, { ...request, dryRun: true });
  expect((await library.read()).get("first").loads).toBe(1);

  const { warnings } = await validateSkills(workspace, request);
  expect(warnings).toEqual(["user still asks for first."]);
  for (const name of ["one", "two"]) {
    expect((await library.read()).get(name).loads).toBe(1);
    const events = readHistory(workspace, name).entries.map(({ event }) => event);
    expect(events).toEqual(["run_recorded", "skill_renamed"]);
  }
  library.close();
});
