import { rmSync } from "node:fs";
import { join } from "node:path";
import { summarise } from "@skillberth/standing";
import { openWorkspace } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { publisher, signed } from "./support/publisher.js";
import { sandbox, skillMd, write } from "./support/sandbox.js";

test("a publisher's signature admits a skill, and goes on speaking for the installed bytes", async () => {
  const { root, chain } = publisher();
  const box = sandbox({
    "root.pem": root.pem,
    ".skillberth/sources.json": '{"requireSignature": true}',
  });
  const skill = (name: string) => signed({ "SKILL.md": skillMd(name), "run.sh": "echo\n" }, chain);
  write(join(box.root, "vendor/good"), skill("good"));
  write(join(box.root, "vendor/stale"), { ...skill("stale"), "run.sh": "echo later\n" });

  await box.run(["trust", "add", "root.pem"]);
  const installed = await box.run(["install", "../vendor", "-s", "*", "-a", "claude-code", "-y"]);
  expect(installed.status).toBe(3);
  expect(installed.stdout).toContain('signature verified: it is signed by "Example Signer"');
  expect(installed.stdout).toMatch(/Refused stale\n.*run\.sh:1 Has changed since its publisher/);

  // As on a teammate's machine: nothing but the bytes says who signed them.
  for (const gone of [join(box.root, "vendor"), join(box.home, ".skillberth")]) {
    rmSync(gone, { recursive: true });
  }
  expect((await box.run(["guard", "check", "good"])).status).toBe(0);
  const path = join(box.project, ".claude/skills/good");
  const trustIn = async (days: number) => {
    const now = () => new Date(Date.now() + days * 86_400_000);
    const workspace = openWorkspace({ ...box.surroundings, now });
    return (await summarise(workspace, [{ path, scope: "project" }])).summaries[0].trust;
  };
  expect([await trustIn(1), await trustIn(31)]).toEqual(["trusted", "untrusted"]);

  write(path, { "run.sh": "echo edited\n" });
  expect((await box.run(["guard", "check", "good"])).status).toBe(3);
  const audited = await box.json(["audit"]);
  expect(audited.data.skills[0].issues).toContainEqual(
    expect.objectContaining({
      kind: "signature",
      message: expect.stringContaining("run.sh changed"),
    }),
  );
});

test("an audit and a restore name every file that differs, however many", async () => {
  const names = Array.from({ length: 7 }, (_, index) => `file${index}.md`);
  const files = signed({ "SKILL.md": skillMd("demo") }, publisher().chain);
  const box = sandbox({ ".skillberth/sources.json": '{"sources": ["../vendor"]}' });
  write(join(box.root, "vendor/demo"), {
    ...files,
    ...Object.fromEntries(names.map((name) => [name, name])),
  });
  await box.run(["install", "../vendor", "-a", "claude-code", "-y"]);
  rmSync(join(box.project, ".claude"), { recursive: true });
  for (const command of ["install", "audit"]) {
    const { stdout } = await box.run([command]);
    expect(names.filter((name) => !stdout.includes(name))).toEqual([]);
  }
});
