import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { sha256 } from "@skillberth/bundle";
import { expect, onTestFinished, test } from "vitest";
import { BODY, edit, forged } from "../packages/forge/test/support.js";
import { CLI, sandbox, skillMd, snapshot, write } from "./support/sandbox.js";

test("a real command log goes through draft, commit, test, export, revise and retire", async () => {
  const { run, json, project } = sandbox({
    "words.txt": "b\na\nb\n",
    "skills/heir/SKILL.md": skillMd("heir"),
  });
  const session = "export API_TOKEN=swordfish; sort -u words.txt -o unique.txt; wc -l unique.txt";
  const log = execFileSync("sh", ["-c", 'sh -xc "$0" 2>&1', session], {
    cwd: project,
    encoding: "utf8",
  });
  write(project, { "session.log": log });

  const draft = ["forge", "draft", "unique-words", "--evidence", "session.log"];
  expect(await json([...draft, "--recurs", "1"])).toMatchObject({
    status: 1,
    data: { error: { code: "gate-recurrence" } },
  });
  const description = [
    "--description",
    "Lists distinct words.",
    "--phrase",
    "dedupe this",
    "distinct words please",
  ];
  const { path, tools } = (await json([...draft, "--recurs", "5", ...description])).data;
  expect(tools).toEqual(["sort", "wc"]);
  expect(JSON.stringify(snapshot(join(project, ".skillberth")))).not.toContain("swordfish");
  expect((await run(["validate", path, "--profile", "forge"])).status).toBe(1);
  expect((await run(["forge", "commit", "-y"])).status).toBe(1);

  const entry = join(path, "SKILL.md");
  edit(entry, /TODO\(forge\): write one.*/, "test \"$(printf 'b\\nb\\n' | sort -u)\" = b");
  edit(entry, /TODO\(forge\).*/g, "the file is binary.");
  expect((await run(["validate", path, "--profile", "forge"])).status).toBe(0);
  const unconfirmed = await run(["forge", "commit"]);
  expect(unconfirmed).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("sort -u words.txt"),
  });
  const dangling = () => readFileSync(join(project, ".skillberth/dangling.md"), "utf8");
  expect(dangling()).toContain("unique-words");
  expect(existsSync(join(project, "skills/unique-words"))).toBe(false);
  expect((await json(["install", ".", "--list"])).data.skills).toMatchObject([{ name: "heir" }]);

  expect((await run(["forge", "commit", "-y", "--scored-by", "agent"])).status).toBe(0);
  expect(dangling()).not.toContain("unique-words");
  expect(await run(["test", "unique-words"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("no sandbox"),
  });
  const { digest } = (await json(["export", "unique-words"])).data;

  write(project, { "wrong.txt": "B\nb\n" });
  await run(["forge", "record", "unique-words", "--outcome", "failure", "--note", "mixed case"]);
  await run([
    "forge",
    "revise",
    "unique-words",
    "--failure",
    "Case split one word in two.",
    "--evidence",
    "wrong.txt",
    "--step",
    "2",
  ]);
  edit(entry, "sort -u words", "sort -fu words");
  const { stdout } = await run(["forge", "commit", "unique-words", "-y"]);
  expect(stdout).toMatch(/^\+ +sort -fu words.*mixed case.*Only 1 of the 3 runs/ms);
  expect((await run(["forge", "audit"])).stdout).toContain("1 with too little history");
  expect((await run(["retire", "unique-words", "--successor", "heir"])).status).toBe(0);
  expect(readFileSync(join(project, "skills/_archive/unique-words/SKILL.md"), "utf8")).toContain(
    "sort -fu",
  );

  const { entries } = (await json(["forge", "log", "unique-words"])).data;
  expect(entries).toMatchObject([
    {
      event: "skill_created",
      version: "0.1.0",
      digest,
      recurs: 5,
      scored_by: "agent",
      evidence: [{ path: "session.log", sha256: sha256(log) }],
    },
    { event: "skill_tested", outcome: "success", digest },
    { event: "run_recorded", outcome: "failure" },
    {
      event: "skill_revised",
      version: "0.1.1",
      previous: digest,
      trigger: "Case split one word in two.",
      step: "2",
      scored_by: "unattended",
      evidence: [{ path: "wrong.txt" }],
    },
    { event: "skill_retired", successor: "heir" },
  ]);
  expect(readFileSync(join(project, ".skillberth/ledger.jsonl"), "utf8")).toBe(
    entries.map((line) => `${JSON.stringify(line)}\n`).join(""),
  );
});

test("publish --test holds back a skill whose test fails or is missing; so does the forge profile", async () => {
  const { json, root } = sandbox({
    ...forged("good"),
    ...forged("bad", { body: BODY.replace("test -f", "test -d") }),
    ...forged("untested", { body: "# Nothing\n" }),
  });
  const publish = ["publish", "--registry", join(root, "registry")];
  const outcomes = async (...flags: string[]) =>
    (await json([...publish, ...flags])).data.skills.map(
      ({ status, error }) => error?.code ?? status,
    );
  expect(await outcomes("--test")).toEqual(["test-failed", "published", "test-missing"]);
  expect(await outcomes("--profile", "forge")).toEqual([
    "published",
    "unchanged",
    "validation-failed",
  ]);
});

test("an installed skill is tested on the trust of its source, until it is edited", async () => {
  const { run, json, root, project } = sandbox();
  const source = write(join(root, "vendor"), forged("pack-logs", { under: "" }));
  write(project, { ".skillberth/sources.json": JSON.stringify({ sources: [source] }) });
  expect((await run(["install", source, "-a", "claude-code", "-y"])).status).toBe(0);
  expect((await json(["test", "pack-logs"])).data).toMatchObject({
    trust: "trusted",
    passed: true,
  });
  writeFileSync(join(project, ".claude/skills/pack-logs/scripts/run.sh"), "edited");
  expect((await run(["test", "pack-logs"])).status).toBe(3);
});

test("one command gives an agent skill-forge, which meets its own rules", async () => {
  const { run, root, project, env } = sandbox();
  expect((await run(["forge", "setup", "--dry-run"])).status).toBe(0);
  expect(snapshot(root)).toEqual({});
  expect((await run(["forge", "setup", "-a", "claude-code"])).status).toBe(0);
  expect(
    (await run(["validate", join(project, ".claude/skills/skill-forge"), "--profile", "forge"]))
      .status,
  ).toBe(0);
  const bin = write(join(root, "bin"), {
    skillberth: { executable: `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"` },
  });
  expect((await run(["test", "skill-forge"], { env: { PATH: `${bin}:${env.PATH}` } })).status).toBe(
    0,
  );
});

test("over MCP the forge needs --write and a confirmed digest, and a new hook needs no restart", async () => {
  const { project, env, run } = sandbox({ "work.log": "$ tar czf logs.tgz logs\n" });
  const connect = async (...flags: string[]) => {
    const client = new Client({ name: "test", version: "1.0.0" });
    onTestFinished(() => client.close());
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [CLI, "mcp", ...flags],
        cwd: project,
        env,
        stderr: "ignore",
      }),
    );
    return client;
  };
  const { tools } = await (await connect()).listTools();
  expect(tools.filter(({ name }) => name.startsWith("forge"))).toEqual([]);

  const client = await connect("--write");
  const call = async (tool: string, input: object = {}) =>
    (await client.callTool({ name: `forge_${tool}`, arguments: { name: "pack-logs", ...input } }))
      .structuredContent;
  const hook =
    'import fs from "node:fs"; export function after_skill_create({ name }) { console.log("noise"); fs.writeFileSync("made", name); }';
  write(project, { ".skillberth/hooks/note.mjs": hook });
  await run(["reload", "--approve"]);

  const evidence = ["work.log"];
  expect(await call("draft", { evidence, recurs: 1 })).toMatchObject({
    error: { code: "gate-recurrence" },
  });
  expect(await call("draft", { evidence, recurs: 3 })).toMatchObject({
    ready: false,
    content: expect.stringContaining("tar czf"),
  });
  const content = forged()["skills/pack-logs/SKILL.md"].replace("run.sh", "steps.sh");
  const { digest } = await call("edit", { content });
  expect(await call("commit")).toMatchObject({ committed: false, digest });
  expect(await call("commit", { confirmedDigest: digest })).toMatchObject({ committed: true });
  expect(readFileSync(join(project, "made"), "utf8")).toBe("pack-logs");

  expect(await call("test")).toMatchObject({ passed: true, sandbox: false });
  await call("record", { outcome: "failure" });
  const revised = await call("revise", {
    failure: "Too big.",
    evidence,
    step: "1",
    content: content.replace("czf", "cJf"),
  });
  await call("commit", { confirmedDigest: revised.digest });
  expect(await call("audit")).toMatchObject({ skills: [{ verdict: "keep" }] });
  await call("retire");
  expect((await call("log")).entries.map(({ event }) => event).join()).toBe(
    "skill_created,skill_tested,run_recorded,skill_revised,skill_retired",
  );
});
