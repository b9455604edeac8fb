import { execFileSync, execSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { needed, unzip } from "./support/programs.js";
import { sandbox, scratch, skillMd, snapshot, write } from "./support/sandbox.js";
import { answeredIn, SPYING } from "./support/threads.js";

const DEMO = {
  "skills/demo/SKILL.md": skillMd("demo", {
    header: "version: 1.2.0\ntags: [a, b]\nallowed-tools: Bash(git log:*) Grep\nmodel: haiku",
    body: "Read [the guide](../../docs/guide.md#top), then run `scripts/run.sh`.\n",
  }),
  "skills/demo/scripts/run.sh": { executable: "#!/bin/sh\necho ran\n" },
  "docs/guide.md": "# Guide\n",
};

describe("a bundle", () => {
  test("runs after its source is deleted, with nothing but unzip", async () => {
    const { project, root, json } = sandbox({
      "skills/demo/SKILL.md": skillMd("demo"),
      "skills/demo/scripts/run.py":
        'import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tools"))\nimport first\nprint(first.word)\n',
      "skills/demo/scripts/run.mjs":
        'import { word } from "../../../tools/first.mjs";\nconsole.log(word);\n',
      "tools/first.py": "from text.second import word\n",
      "tools/text/second.py": 'word = "python"\n',
      "tools/first.mjs": 'export * from "./text/second.mjs";\n',
      "tools/text/second.mjs": 'export const word = "node";\n',
    });
    const before = snapshot(project);
    const { data } = await json(["export", "demo", "-o", join(root, "demo.zip")]);
    expect(snapshot(project)).toEqual(before);
    fs.rmSync(project, { recursive: true });

    const folder = unzip(data.file);
    const check =
      /```sh\n(cd skill.*)\n/.exec(fs.readFileSync(join(folder, "README.md"), "utf8"))?.[1] ?? "";
    if (process.platform === "linux")
      expect(`sha256:${execSync(check, { cwd: folder })}`).toContain(data.digest);
    const run = (program: string, script: string) =>
      execFileSync(needed(program), [join(folder, "skill/scripts", script)], { encoding: "utf8" });
    expect(run("python3", "run.py") + run(process.execPath, "run.mjs")).toBe("python\nnode\n");
  });

  test("has the same bytes each time, even when made inside the skill's folder", async () => {
    const { project, json } = sandbox(DEMO);
    const cwd = join(project, "skills/demo");
    const { data } = await json(["export", "."], { cwd });
    expect(data.file).toBe(join(cwd, "demo-1.2.0.zip"));
    const first = fs.readFileSync(data.file);
    expect((await json(["export", "."], { cwd, env: { TZ: "Asia/Tokyo" } })).status).toBe(0);
    expect(fs.readFileSync(data.file)).toEqual(first);
  });

  test("is only described by a dry run", async () => {
    const { root, run } = sandbox(DEMO);
    const before = snapshot(root);
    const { stdout } = await run(["export", "demo", "--dry-run"]);
    expect(stdout).toMatch(/_deps\/docs\/guide.md +8 B +linked from SKILL.md; from docs\/guide.md/);
    expect(snapshot(root)).toEqual(before);
  });

  test("of a skill elsewhere gathers from that skill's repository, and never from the home folder", async () => {
    const { home, json } = sandbox();
    const other = scratch({ ...DEMO, ".git/HEAD": "" });
    expect((await json(["export", join(other, "skills/demo")])).data.files).toHaveLength(3);
    write(home, { "demo/SKILL.md": skillMd("demo", { body: "[n](../notes.md)" }), "notes.md": "" });
    expect(await json(["export", "~/demo"])).toMatchObject({
      status: 4,
      data: { error: { code: "reference-outside-root" } },
    });
  });

  test("replaces an earlier export, and anything else only by moving it aside when asked", async () => {
    const { project, json } = sandbox({ ...DEMO, "out.zip": "mine" });
    expect(await json(["export", "demo", "-o", "out.zip", "-y"])).toMatchObject({
      status: 4,
      data: { error: { code: "output-in-the-way" } },
    });
    await json(["export", "demo", "-o", "out.zip", "--overwrite"]);
    write(project, { "docs/guide.md": "changed" });
    expect(await json(["export", "demo", "-o", "out.zip"])).toMatchObject({
      status: 0,
      data: { backups: [] },
    });
    expect(fs.readFileSync(join(project, "out.zip.bak"), "utf8")).toBe("mine");
  });

  test("is made for every skill that can have one", async () => {
    const { project, json } = sandbox({
      ...DEMO,
      "skills/_workflows/flow.md": skillMd("flow"),
      "skills/_experts/twin/SKILL.md": skillMd("flow"),
      "skills/bad/SKILL.md": skillMd("bad", { header: "dependencies: {tools: [nope]}" }),
    });
    const { status, data } = await json(["export", "--all"]);
    expect([status, data.skills[0].error.code]).toEqual([1, "dependency-missing"]);
    expect(fs.readdirSync(join(project, "exports")).sort()).toEqual([
      "demo-1.2.0.zip",
      "flow.zip",
      "flow_2.zip",
    ]);
  });
});

describe("targets", () => {
  test("dir is the skill's folder, which is replaced only while it is unedited", async () => {
    const { project, json } = sandbox(DEMO);
    const args = ["export", "demo", "--target", "dir", "-o", "out"];
    await json(args);
    write(project, { "docs/guide.md": "changed" });
    await json(args);
    expect(snapshot(join(project, "out"))).toMatchObject({
      "_deps/docs/guide.md": "changed",
      "scripts/run.sh": DEMO["skills/demo/scripts/run.sh"],
    });
    write(project, { "out/notes.md": "mine" });
    expect((await json(args)).status).toBe(4);
    expect(
      (await json([...args.slice(0, -1), "skills", "--overwrite"])).data.error.message,
    ).toContain("overlaps");
  });

  test("claude-ai has one folder and the six keys", async () => {
    const { json } = sandbox(DEMO);
    const { data } = await json(["export", "demo", "--target", "claude-ai"]);
    const files = snapshot(unzip(data.file));
    expect(Object.keys(files).sort()).toEqual([
      "demo/SKILL.md",
      "demo/_deps/docs/guide.md",
      "demo/scripts/run.sh",
    ]);
    const header = parse(String(files["demo/SKILL.md"]).split("---")[1] ?? "");
    expect(Object.keys(header).sort()).toEqual([
      "allowed-tools",
      "description",
      "metadata",
      "name",
    ]);
    expect(header.metadata).toMatchObject({ version: "1.2.0", model: "haiku" });
    expect((await json(["validate", data.file, "--profile", "claude-ai"])).status).toBe(0);
  });

  test("claude-ai is refused with the rule named", async () => {
    const { project, json } = sandbox({
      "skills/claude-helper/SKILL.md": skillMd("claude-helper"),
      "skills/markup/SKILL.md": "---\nname: markup\ndescription: Reads a <file>.\n---\n",
      "skills/nested/SKILL.md": skillMd("nested"),
      "skills/nested/examples/SKILL.md": skillMd("inner"),
      "skills/wide/SKILL.md": skillMd("wide"),
      ...Object.fromEntries(
        Array.from({ length: 200 }, (_, index) => [`skills/wide/data/${index}`, ""]),
      ),
    });
    const { data } = await json(["export", "--all", "--target", "claude-ai"]);
    expect(data.skills.map(({ error }: { error: { code: string } }) => error.code)).toEqual([
      "name-reserved",
      "description-markup",
      "nested-skill",
      "upload-too-many-files",
    ]);
    expect(fs.existsSync(join(project, "exports"))).toBe(false);
  });

  test("claude-plugin holds many skills, and is its own marketplace", async () => {
    const { json } = sandbox({ ...DEMO, "skills/_workflows/flow.md": skillMd("flow") });
    const { data } = await json([
      "export",
      "--all",
      "--target",
      "claude-plugin",
      "--plugin-name",
      "kit",
    ]);
    const files = snapshot(data.file);
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining(["skills/flow/SKILL.md", "skills/demo/_deps/docs/guide.md"]),
    );
    expect(JSON.parse(String(files[".claude-plugin/plugin.json"]))).toMatchObject({
      name: "kit",
      version: expect.stringMatching(/^0\.0\.0-g/),
    });
    expect(JSON.parse(String(files[".claude-plugin/marketplace.json"]))).toMatchObject({
      description: "Skills: demo, flow",
      owner: { name: "kit" },
      plugins: [{ name: "kit", source: "./" }],
    });
  });

  test("claude-plugin refuses a name that Claude Code reserves", async () => {
    const { json } = sandbox(DEMO);
    const args = ["export", "demo", "-t", "claude-plugin", "--plugin-name", "claude-kit"];
    expect(await json(args)).toMatchObject({
      status: 2,
      data: { error: { code: "name-reserved", hint: expect.stringMatching(/such as kit\.$/) } },
    });
  });

  test("agent is one subagent that can reach its files", async () => {
    const entry = DEMO["skills/demo/SKILL.md"]
      .replace("name: demo", "name: My Demo")
      .replace(/Does.*/, '"Use when: asked # twice"');
    const { project, json } = sandbox({ ...DEMO, "skills/demo/SKILL.md": entry });
    const { data } = await json(["export-agent", "demo"]);
    expect(Object.keys(snapshot(join(project, ".claude/agents")))).toEqual(["my-demo.md"]);
    const [, header = "", body = ""] = fs.readFileSync(data.file, "utf8").split("---\n");
    expect(parse(header)).toEqual({
      name: "my-demo",
      description: "Use when: asked # twice",
      tools: "Bash, Grep, Read",
      model: "haiku",
    });
    const [, guide = "", script = ""] = /\]\((.*)#top\), then run `(.*)`/.exec(body) ?? [];
    expect(fs.readFileSync(join(project, guide), "utf8")).toBe("# Guide\n");
    expect(execSync(script, { cwd: project, encoding: "utf8" })).toBe("ran\n");
  });
});

describe("verify", () => {
  test("tells unsigned, unknown, known and blacklisted signers apart", async () => {
    const { project, json } = sandbox(DEMO);
    const verify = async (...flags: string[]) => {
      const { status, data } = await json(["verify", "demo-1.2.0.zip", ...flags]);
      return `${status} ${data.status}`;
    };
    await json(["export", "demo"]);
    expect(await verify()).toBe("0 unsigned");

    const { file, publicKey: key } = (await json(["keygen"])).data;
    if (process.platform !== "win32") expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect((await json(["keygen"])).status).toBe(4);
    const env = { SKILLBERTH_SIGNING_KEY: fs.readFileSync(file, "utf8") };
    fs.rmSync(file);
    expect((await json(["export", "demo", "--sign"])).data.error.code).toBe("signing-key-missing");
    expect((await json(["export", "demo", "--sign"], { env })).data.signer).toBe(key);
    expect(await verify("--require-signature")).toBe("3 unknown-signer");

    write(project, { ".skillberth/sources.json": JSON.stringify({ keys: [{ key }] }) });
    expect(await verify("--require-signature")).toBe("0 known-signer");
    write(project, {
      ".skillberth/blacklist.json": JSON.stringify({ entries: [{ key, reason: "leaked" }] }),
    });
    expect(await verify()).toBe("3 blacklisted");
  });

  test("gives 4 for a ZIP that has no manifest", async () => {
    const { json } = sandbox(DEMO);
    const { data } = await json(["export", "demo", "--target", "claude-ai"]);
    expect(await json(["verify", data.file])).toMatchObject({
      status: 4,
      data: { error: { code: "manifest-missing" } },
    });
  });
});

test("a batch large enough for a second thread gives what each skill gives alone", async () => {
  const body = "Read [the guide](../../docs/guide.md).\n";
  const names = Array.from({ length: 200 }, (_, index) => `s${String(index).padStart(3, "0")}`);
  const { project, json } = sandbox({
    ...Object.fromEntries(
      names.map((name) => [`skills/${name}/SKILL.md`, skillMd(name, { body })]),
    ),
    "skills/s001/SKILL.md": skillMd("s001", { header: "dependencies: { tools: [absent] }" }),
    "skills/twin/SKILL.md": skillMd("s002"),
    "skills/triplet/SKILL.md": skillMd("s002"),
    "docs/guide.md": "# Guide\n",
  });
  const { status, data, stderr } = await json(["export", "--all"], { env: SPYING });
  expect(status).toBe(1);
  expect(answeredIn(stderr)).toBeGreaterThan(10);
  expect(stderr).not.toContain("warning");
  expect(data.skills.filter(({ error }) => error)).toMatchObject([
    { name: "s001", error: { code: "dependency-missing" } },
  ]);
  const written = snapshot(join(project, "exports"));
  expect(Object.keys(written)).toHaveLength(201);
  expect(Object.keys(written)).toEqual(expect.arrayContaining(["s002_2.zip", "s002_3.zip"]));

  await json(["export", "s000", "s199", "-o", "alone"]);
  const { "s000.zip": first, "s199.zip": last } = written;
  expect(snapshot(join(project, "alone"))).toEqual({ "s000.zip": first, "s199.zip": last });
});
