import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import {
  checkInstalled,
  listBackups,
  planDisable,
  planEnable,
  planPin,
  planRollback,
} from "../src/index.js";
import { codesOf, done, LINES, project, REVIEWED, versioned } from "./support.js";

async function installed(options = {}) {
  const box = project({ "demo/SKILL.md": versioned("demo", "1.9"), "demo/a.md": LINES }, options);
  await box.install(REVIEWED);
  const status = async () => (await checkInstalled(box.options))[0]?.status;
  const rollback = (more = {}) => done(planRollback("demo", { ...box.options, ...more }));
  return { ...box, status, rollback };
}

describe("update", () => {
  it("merges edits, keeps added files and carries omitted ones; rollback needs no source or cache", async () => {
    const box = await installed();
    box.edit("demo", {
      "a.md": LINES.replace("one", "MINE"),
      "mine.md": "m",
      "lib/node_modules/x.js": "x",
    });
    const [before, lock] = [box.installed("demo"), box.lock()];
    write(box.source, { "demo/a.md": LINES.replace("seven", "THEIRS") });
    expect(await box.status()).toBe("diverged");

    expect((await box.update()).changes[0]?.merged).toEqual(["a.md", "mine.md"]);
    const merged = { ...before, "a.md": LINES.replace("one", "MINE").replace("seven", "THEIRS") };
    expect(box.installed("demo")).toEqual(merged);

    box.drop(box.source, box.cache);
    await box.rollback({ offline: true });
    expect([box.installed("demo"), box.lock()]).toEqual([before, lock]);
  });

  it("leaves a conflict untouched, and settles only the conflicting lines on request", async () => {
    const box = await installed();
    box.edit("demo", { "a.md": LINES.replace("one", "MINE") });
    write(box.source, { "demo/a.md": LINES.replace("one", "THEIRS").replace("seven", "ALSO") });
    const before = snapshot(box.project);
    const { failures } = await box.update();
    expect(failures[0]).toMatchObject({
      error: { code: "merge-conflict" },
      conflicts: [{ path: "a.md" }],
    });
    expect(snapshot(box.project)).toEqual(before);

    await box.update({ prefer: "local" });
    expect(box.installed("demo")["a.md"]).toBe(
      LINES.replace("one", "MINE").replace("seven", "ALSO"),
    );
    await box.rollback();
    await box.update({ prefer: "incoming" });
    expect(box.installed("demo")).toEqual(snapshot(join(box.source, "demo")));
  });

  it("will not merge without the baseline", async () => {
    const box = await installed();
    box.edit("demo", { "mine.md": "m" });
    write(box.source, { "demo/a.md": "new" });
    box.drop(box.cache);
    expect(codesOf(await box.update())).toEqual({ demo: "baseline-missing" });
  });

  it("needs a new review of changed untrusted bytes, and shows what they can now do", async () => {
    const box = await installed({ trusted: false });
    write(box.source, { "demo/get.sh": "#!/bin/sh\ncurl https://new.example.com/x\n" });
    const [failure] = (await box.update()).failures;
    expect(failure?.error.code).toBe("untrusted");
    expect(failure?.diff?.files).toMatchObject([{ path: "get.sh", change: "added" }]);
    expect(failure?.diff?.capabilities.added).toContainEqual(
      expect.objectContaining({ kind: "host", value: "new.example.com" }),
    );
    const [, digest] = /update demo --approve --digest (\S+)/.exec(failure?.error.hint ?? "") ?? [];
    await box.update({ approve: { reason: "Read the diff", reviewer: "tester", digest } });
    expect(box.installed("demo")).toHaveProperty(["get.sh"]);
  });

  it("compares versions as numbers, and downgrades only when asked", async () => {
    const box = await installed();
    const offer = async (version: string, options = {}) => {
      write(box.source, { "demo/SKILL.md": versioned("demo", version) });
      await box.update(options);
      return box.lock().demo?.version;
    };
    expect(await offer("1.10")).toBe("1.10");
    expect([await offer("1.2"), await box.status()]).toEqual(["1.10", "ahead"]);
    expect(await offer("1.2", { allowDowngrade: true })).toBe("1.2");
    box.edit("demo", { "SKILL.md": versioned("demo", "3.0") });
    expect(await offer("2.0")).toBe("1.2");
  });

  it("takes line endings and litter for no edit, and an unreachable source for unknown", async () => {
    const box = await installed();
    box.edit("demo", { "a.md": LINES.replaceAll("\n", "\r\n"), ".DS_Store": "x" });
    expect(await box.status()).toBe("current");
    write(box.source, { "demo/a.md": "new" });
    expect(await box.status()).toBe("behind");
    box.drop(box.source);
    expect(await box.status()).toBe("unknown");
    expect(codesOf(await box.update())).toEqual({ demo: "source-missing" });
  });

  it("moves a skill to another source and still merges", async () => {
    const box = await installed();
    box.edit("demo", { "mine.md": "m" });
    const from = write(join(box.root, "newer"), { "SKILL.md": versioned("demo", "2.0") });
    await box.update({ ...REVIEWED, from }, ["demo"]);
    expect(Object.keys(box.installed("demo"))).toEqual(["SKILL.md", "mine.md"]);
    expect(box.lock().demo?.source.location).toBe("../newer");
  });

  it("holds a pinned skill against update and install, and says why", async () => {
    const box = await installed();
    await done(planPin(["demo"], { reason: "audit" }, box.options));
    write(box.source, { "demo/a.md": "new" });
    expect((await box.update()).unchanged).toMatchObject([{ message: "pinned: audit" }]);
    expect(codesOf(await box.install())).toEqual({ demo: "skill-pinned" });
    await done(planPin(["demo"], null, box.options));
    expect((await box.update()).changes).toHaveLength(1);
  });
});

describe("rollback", () => {
  it("undoes itself, and does not drop edits made since", async () => {
    const box = await installed();
    await expect(box.rollback()).rejects.toMatchObject({ code: "no-backup" });
    write(box.source, { "demo/a.md": "new" });
    await box.update();
    await box.rollback();
    expect(box.installed("demo")["a.md"]).toBe(LINES);
    await box.rollback();
    expect(box.installed("demo")["a.md"]).toBe("new");
    box.edit("demo", { "a.md": "since" });
    await expect(box.rollback()).rejects.toMatchObject({ code: "local-edits" });
  });

  it("keeps every backup that holds edits, and only the newest of the others", async () => {
    const box = await installed();
    box.edit("demo", { "mine.md": "m" });
    for (const text of ["b", "c", "d"]) {
      write(box.source, { "demo/a.md": text });
      await box.update({ overwrite: true });
    }
    const { workspace, scope } = box.options;
    expect(listBackups(workspace, scope, "demo").map(({ number }) => number)).toEqual([3, 1]);
    await box.rollback({ to: 1 });
    expect(box.installed("demo")["mine.md"]).toBe("m");
  });

  it("does not bring back what has been banned since", async () => {
    const box = await installed();
    box.policy("blacklist", { entries: [{ digest: box.lock().demo?.digest }] });
    write(box.source, { "demo/a.md": "new" });
    await box.update();
    await expect(box.rollback()).rejects.toMatchObject({ kind: "refused" });
  });
});

describe("disable", () => {
  it("hides a skill with its edits, which enable brings back if policy still allows", async () => {
    const box = await installed();
    box.edit("demo", { "mine.md": "m" });
    const before = snapshot(box.project);
    await done(planDisable(["demo"], box.options));
    expect(fs.readdirSync(box.at(".claude/skills"))).toEqual([]);
    expect(codesOf(await box.install())).toEqual({ demo: "skill-disabled" });

    box.policy("blacklist", { entries: [{ name: "demo" }] });
    expect(codesOf(await done(planEnable(["demo"], box.options)))).toEqual({ demo: "blacklisted" });
    box.drop(box.at(".skillberth/blacklist.json"));
    await done(planEnable(["demo"], box.options));
    expect(snapshot(box.project)).toEqual(before);
  });

  it("does not enable over a folder that took the name meanwhile", async () => {
    const box = await installed();
    await done(planDisable(["demo"], box.options));
    box.edit("demo", { "SKILL.md": skillMd("demo") });
    const plan = await done(planEnable(["demo"], box.options));
    expect(codesOf(plan)).toEqual({ demo: "unmanaged-in-the-way" });
  });
});
