import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { scratch, snapshot, write } from "../../../test/support/sandbox.js";
import {
  contains,
  Git,
  loadConfig,
  openWorkspace,
  withMutex,
  writeAtomically,
} from "../src/index.js";

test("the project is the nearest marked folder, and the home folder is never one", () => {
  const home = scratch({
    ".git/HEAD": "",
    ".skillberth/x": "",
    "repo/.git": "",
    "repo/a/b/x": "",
    "loose/x": "",
  });
  const projectFrom = (cwd: string) =>
    openWorkspace({ cwd: join(home, cwd), home, env: {} }).project?.root;
  expect(projectFrom("repo/a/b")).toBe(join(home, "repo"));
  expect(projectFrom("loose")).toBe(join(home, "loose"));
  expect(projectFrom(".")).toBeUndefined();
});

// A "." in the PATH stands in for Windows, which always looks in the working folder first.
test.skipIf(process.platform === "win32")("a project's own program called git is not run", () => {
  const project = scratch({ git: { executable: "#!/bin/sh\necho planted\n" } });
  const git = new Git(project, { PATH: `.:${process.env.PATH}` });
  expect(git.words(["--version"])[0]).toBe("git");
});

test("a ~ in SKILLBERTH_HOME is the home folder", () => {
  const [cwd, home] = [scratch(), scratch()];
  const { user } = openWorkspace({ cwd, home, env: { SKILLBERTH_HOME: "~/state" } });
  expect(user.stateDir).toBe(join(home, "state"));
});

test("a project's configuration lies over the user's, but not for the user scope", () => {
  const root = scratch({
    "state/config.json": '{"author": "user", "limits": {"depth": 40}}',
    "repo/.skillberth/config.json": '{"author": "team", "limits": {"skillFiles": 7}}',
  });
  const env = { SKILLBERTH_HOME: join(root, "state") };
  const workspace = openWorkspace({ cwd: join(root, "repo"), home: root, env });
  expect(loadConfig(workspace)).toMatchObject({
    author: "team",
    limits: { depth: 40, skillFiles: 7 },
  });
  expect(loadConfig(workspace, workspace.user)).toMatchObject({
    author: "user",
    limits: { skillFiles: 10_000 },
  });
});

test("containment goes by whole names", () => {
  expect(["/a/b", "/a/b/..c", "/a/bc", "/a"].map((path) => contains("/a/b", path))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("an atomic write goes through a link and keeps the mode", () => {
  const root = scratch({ real: { executable: "old" }, alias: { link: "real" } });
  writeAtomically(join(root, "alias"), "new");
  expect(snapshot(root)).toEqual({ real: { executable: "new" }, alias: { link: "real" } });
});

test("the mutex admits one holder at a time and leaves nothing behind", async () => {
  const folder = join(scratch(), "mutex");
  let counter = 0;
  const increment = async () => {
    const seen = counter;
    await sleep(2);
    counter = seen + 1;
  };
  await Promise.all(Array.from({ length: 8 }, () => withMutex(folder, increment)));
  expect(counter).toBe(8);
  expect(existsSync(folder)).toBe(false);
});

test("a dead holder does not block, and a living one does", async () => {
  const { pid } = spawnSync(process.execPath, ["-e", "0"]);
  const folder = write(join(scratch(), "mutex"), { [`${pid}_1_00_${hostname()}`]: "" });
  await withMutex(
    folder,
    async () => {
      expect(readdirSync(folder)).toHaveLength(1);
      await expect(withMutex(folder, () => {}, { timeoutMs: 0 })).rejects.toMatchObject({
        code: "busy",
      });
    },
    { timeoutMs: 0 },
  );
});

test("the mutex never works through a link, nor removes what is not a ticket", async () => {
  const root = scratch({ "data/keep.txt": "mine", mutex: { link: "data" } });
  await expect(withMutex(join(root, "mutex"), () => {})).rejects.toMatchObject({
    code: "path-unsafe",
  });
  await withMutex(join(root, "data"), () => {});
  expect(snapshot(join(root, "data"))).toEqual({ "keep.txt": "mine" });
});
