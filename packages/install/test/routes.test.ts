// What must hold whichever way a skill arrives.
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readFolder, writeZip } from "@skillberth/bundle";
import { describe, expect, it } from "vitest";
import { commit, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { checkInstalled, listSource, planInstall } from "../src/index.js";
import { codesOf, project, REVIEWED } from "./support.js";

const EVERY_BYTE = Buffer.from(Array.from({ length: 256 }, (_, value) => value));

type Box = ReturnType<typeof project>;

/** Each makes a source of the folder as it is now, and returns its spelling. */
const ROUTES: Record<string, (box: Box) => Promise<string>> = {
  folder: async ({ source }) => source,
  async git({ source }) {
    commit(source, {});
    return pathToFileURL(source).href;
  },
  async zip({ root, source }) {
    write(root, { "demo.zip": await writeZip(readFolder(source).files) });
    return join(root, "demo.zip");
  },
};

it.each(Object.entries(ROUTES))(
  "keeps bytes and executable bits from a %s, through an update",
  async (_, offer) => {
    const box = project({
      "alpha/SKILL.md": skillMd("beta"),
      "alpha/run.sh": { executable: "#!/bin/sh\r\n" },
      "alpha/all.bin": EVERY_BYTE,
    });
    const original = () => snapshot(join(box.source, "alpha"));
    await box.install(REVIEWED, await offer(box));
    expect(box.installed("beta")).toEqual(original());
    expect(box.lock().beta?.source.path).toBe("alpha");
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "current" }]);

    write(box.source, { "alpha/all.bin": Buffer.from(EVERY_BYTE).reverse() });
    await offer(box);
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "behind" }]);
    await box.update(REVIEWED);
    expect(box.installed("beta")).toEqual(original());

    box.drop(box.source, join(box.root, "demo.zip"));
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "unknown" }]);
  },
);

describe("a repository", () => {
  it("changes only the updated skill's entry, and no agent's folder but the recorded one", async () => {
    const box = project({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
    await box.install(REVIEWED, await ROUTES.git(box));
    const { a, b } = box.lock();
    commit(box.source, { "a/new.md": "n" });
    write(box.home, { ".codex/config.toml": "", ".cursor/settings.json": "{}" });
    await box.update(REVIEWED);
    expect(box.lock().b).toEqual(b);
    expect(box.lock().a?.source.resolved).not.toBe(a?.source.resolved);
    expect(fs.readdirSync(box.project).sort()).toEqual([".claude", ".skillberth"]);
  });

  it("is searched for a skill that left its folder, unless two have its name", async () => {
    const box = project({ "a/SKILL.md": skillMd("a") });
    await box.install(REVIEWED, await ROUTES.git(box));
    box.drop(join(box.source, "a"));
    commit(box.source, { "one/a/SKILL.md": skillMd("a"), "two/a/SKILL.md": skillMd("a") });
    expect(codesOf(await box.update())).toEqual({ a: "skill-missing" });
    box.drop(join(box.source, "two"));
    commit(box.source, {});
    expect((await box.update()).changes[0]?.warnings.join()).toMatch(/source becomes.*one\/a/);
    expect(box.lock().a?.source.path).toBe("one/a");
  });

  it.skipIf(process.platform === "win32")("may hold unportable names beside a skill", async () => {
    const box = project({ "demo/SKILL.md": skillMd("demo"), "notes/a:b.md": "" });
    await box.install(REVIEWED, await ROUTES.git(box));
    expect(Object.keys(box.installed("demo"))).toEqual(["SKILL.md"]);
  });
});

it("leaves the old copy when --overwrite names a source that is not there", async () => {
  const box = project({ "SKILL.md": skillMd("demo") });
  await box.install();
  const before = snapshot(box.project);
  await expect(box.install({ overwrite: true }, "./gone")).rejects.toMatchObject({
    code: "source-missing",
  });
  expect(snapshot(box.project)).toEqual(before);
});

it("takes skills with commas between them, or by a path as a shell completes it", async () => {
  const box = project({
    "a/SKILL.md": skillMd("a"),
    "b/SKILL.md": skillMd("b"),
    "more/c/SKILL.md": skillMd("c"),
    "d/SKILL.md": skillMd("d"),
  });
  const plan = await planInstall(box.source, { ...box.options, skills: ["a,b", "./more/c/"] });
  expect(plan.changes.map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

it("says what BACH's folder export keeps beside the skill", async () => {
  const box = project({
    "manifest.json": JSON.stringify({ export_tool: "skill_export.py" }),
    "demo/SKILL.md": skillMd("demo"),
    "_deps/tools/count.py": "",
    "requirements.txt": "",
  });
  expect((await listSource(box.source, box.options)).warnings).toEqual([
    expect.stringContaining("demo comes without _deps and requirements.txt"),
  ]);
});

it("installs a source too large to hold in memory, whole", async () => {
  const large = (fill: number) => Buffer.alloc(25 * 1024 * 1024, Buffer.from([0, fill]));
  const box = project({
    "a/SKILL.md": skillMd("a"),
    "a/run.sh": { executable: "x" },
    "b/SKILL.md": skillMd("b"),
    "b/data.bin": large(1),
    "c/SKILL.md": skillMd("c"),
    "c/data.bin": large(2),
  });
  await box.install();
  expect(box.installed("a")).toEqual(snapshot(join(box.source, "a")));
  expect(fs.readFileSync(box.at(".claude/skills/c/data.bin")).equals(large(2))).toBe(true);
});
