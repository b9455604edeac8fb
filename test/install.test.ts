import { execFile } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { LINK_MODE, type RawEntry, rawZip } from "./support/raw-zip.js";
import { REPOSITORY, sandbox, skillMd, snapshot, tracked, write } from "./support/sandbox.js";

const APPROVE = ["--approve", "--reason", "Read it"];
const ENTRY = { name: "demo/SKILL.md", content: skillMd("demo") };

describe("install", () => {
  it("goes from refusal to approval, update, conflict and removal", async () => {
    const box = sandbox();
    const source = write(join(box.root, "source"), {
      "a/SKILL.md": skillMd("a", { body: "first\n" }),
      "b/SKILL.md": skillMd("b"),
    });
    const several = await box.json(["add", source]);
    expect([several.status, several.data.error.message]).toEqual([
      2,
      expect.stringContaining("a, b"),
    ]);
    const refused = await box.json(["add", source, "-y"]);
    expect([refused.status, refused.data.refused.length]).toEqual([3, 2]);
    expect(Object.keys(tracked(box.project))).toEqual([
      expect.stringMatching(/^\.skillberth\/requests\/a-/),
      expect.stringMatching(/^\.skillberth\/requests\/b-/),
    ]);

    const installed = await box.run(["i", source, "-s", "a", "-a", "claude-code", ...APPROVE]);
    expect(installed.stdout).toContain(`Installed a in ${join(".claude", "skills", "a")}`);

    write(source, { "a/SKILL.md": skillMd("a", { body: "second\x1b[2J\n" }) });
    const unasked = await box.run(["update", ...APPROVE]);
    expect([unasked.status, unasked.stderr]).toEqual([
      2,
      expect.stringContaining("+second\\u001b"),
    ]);
    write(box.project, { ".claude/skills/a/SKILL.md": skillMd("a", { body: "mine\n" }) });
    const before = snapshot(box.project);
    const conflict = await box.run(["update", "-y", ...APPROVE]);
    expect([conflict.status, conflict.stderr]).toEqual([4, expect.stringContaining("--prefer")]);
    expect((await box.run(["rm", "a", "-y"])).status).toBe(4);
    expect(snapshot(box.project)).toEqual(before);
    expect((await box.run(["rm", "a", "--overwrite"])).status).toBe(0);
    expect(snapshot(join(box.project, ".claude"))).toEqual({});
  });

  it("holds, hides, compares and rolls back, and says what it did", async () => {
    const box = sandbox({ ".skillberth/sources.json": JSON.stringify({ sources: ["../source"] }) });
    const source = write(join(box.root, "source"), {
      "a/SKILL.md": skillMd("a"),
      "b/SKILL.md": skillMd("b"),
    });
    const said = async (...args: string[]) => {
      const { status, stdout } = await box.run(args);
      return `${status} ${stdout.replaceAll("\\", "/")}`;
    };
    expect(await said("add", "-y", "-a", "claude-code", source)).toMatch(/^0 Installed a in/);
    write(source, { "a/new.md": "n", "b/new.md": "n" });
    expect(await said("pin", "b", "--reason", "Later")).toBe("0 Pinned b\n");
    expect(await said("outdated", "--check")).toMatch(/^1 .*\na .*content changed.*\nb .*pinned/);
    expect(await said("update", "-y")).toMatch(/\+n\n.*Updated a.*b: pinned: Later/s);
    expect(await said("rollback", "a")).toMatch(/^0 Rolled back a in .claude\/skills\/a/);
    expect(await said("disable", "b")).toBe("0 Disabled b\n");
    expect(snapshot(join(box.project, ".claude"))).toEqual({ "skills/a/SKILL.md": skillMd("a") });
    expect(await said("enable", "b")).toMatch(/^0 Enabled b/);
    expect(await said("unpin", "b")).toBe("0 Unpinned b\n");

    fs.rmSync(source, { recursive: true });
    const lost = await box.run(["update", "-y"]);
    expect(lost).toMatchObject({ status: 4, stderr: expect.stringContaining("update a --from") });
    expect(lost.stdout).toMatch(/^Not done: a, b\n.*does not exist.\n$/);
  });

  it("installs for the user where CLAUDE_CONFIG_DIR says", async () => {
    const box = sandbox({ "demo.zip": rawZip([ENTRY]) });
    const env = { CLAUDE_CONFIG_DIR: join(box.root, "config") };
    await box.run(["install", "demo.zip", "-g", "-a", "claude-code", ...APPROVE], { env });
    expect(snapshot(env.CLAUDE_CONFIG_DIR)).toEqual({ "skills/demo/SKILL.md": ENTRY.content });
    expect(Object.keys(snapshot(box.project))).toEqual(["demo.zip"]);
  });

  it("trusts a signed bundle again on restore only while its key is trusted", async () => {
    const author = sandbox({ "skills/demo/SKILL.md": skillMd("demo") });
    const { publicKey } = (await author.json(["keygen"])).data;
    const { file } = (await author.json(["export", "demo", "--sign"])).data;
    const box = sandbox({
      ".skillberth/sources.json": JSON.stringify({ keys: [{ key: publicKey }] }),
    });
    expect((await box.json(["install", file])).data.skills).toMatchObject([{ trust: "trusted" }]);

    fs.rmSync(file);
    fs.rmSync(join(box.project, ".agents"), { recursive: true });
    expect((await box.run(["install", "--frozen", "--offline"])).status).toBe(0);
    write(box.project, {
      ".skillberth/blacklist.json": JSON.stringify({ entries: [{ key: publicKey }] }),
    });
    expect((await box.run(["install", "--frozen"])).status).toBe(3);
  });
});

describe("bad input", () => {
  const withEntry = (entry: RawEntry) => rawZip([ENTRY, entry]);

  it.each([
    [/truncated/, rawZip([ENTRY]).subarray(0, 80)],
    [/encrypted/, withEntry({ name: "demo/a", content: "a", flags: 1 })],
    [/corrupt/, withEntry({ name: "demo/a", content: "a", crc: 1 })],
    [/over the limit/, withEntry({ name: "demo/a", content: "a", declaredSize: 2 ** 31 })],
    [/leaves/, withEntry({ name: "demo/../../a" })],
    [/outside/, withEntry({ name: "demo/a", content: "../../x", mode: LINK_MODE })],
    [/letter case/, withEntry({ name: "demo/skill.MD" })],
  ])("%s: exit 4, the cause named, nothing written", async (cause, zip) => {
    const box = sandbox({ "bad.zip": zip });
    const before = snapshot(box.root);
    const { status, data } = await box.json(["install", "bad.zip", "-y", ...APPROVE]);
    expect([status, data.error.message]).toEqual([4, expect.stringMatching(cause)]);
    expect(snapshot(box.root)).toEqual(before);
  });
});

it("loses nothing to kill -9 or to parallel installs", async () => {
  const script = join(REPOSITORY, "scripts", "kill-run.mjs");
  const flags = ["--kills", "4", "--parallel", "4", "--seed", "1"];
  const { stdout } = await promisify(execFile)(process.execPath, [script, ...flags]);
  expect(stdout).toMatch(/^4 kills in 4 scenes, of which 0 failed.*\n4 parallel installs/);
});
