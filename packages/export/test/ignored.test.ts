import { join } from "node:path";
import { expect, test } from "vitest";
import { commit, git, scratch, skillMd, write } from "../../../test/support/sandbox.js";
import { planExport } from "../src/index.js";
import { exported } from "./support.js";

const demo = (body?: string) => ({ "skills/demo/SKILL.md": skillMd("demo", { body }) });

test("what git ignores is left out and named, by whichever list", async () => {
  const { paths, diagnostics } = await exported({
    ...demo("Settings are in `./my-account.json`.\n"),
    ".gitignore": "my-*.json\r\nout/\r\n",
    ".git/info/exclude": "notes.txt",
    "skills/demo/data/.gitignore": "*.csv\n!my-sample.json",
    "skills/demo/my-account.json": "{}",
    "skills/demo/notes.txt": "",
    "skills/demo/out/a": "",
    "skills/demo/data/rows.csv": "",
    "skills/demo/data/my-sample.json": "{}",
  });
  expect(paths).toEqual(["SKILL.md", "data/.gitignore", "data/my-sample.json"]);
  const named = diagnostics.filter(({ code }) => code === "file-ignored").map(({ file }) => file);
  expect(named.sort()).toEqual(["data/rows.csv", "my-account.json", "notes.txt", "out"]);
  expect(diagnostics.filter(({ severity }) => severity !== "warning")).toEqual([]);
});

test("a tracked file stays, and so does one that .skillignore asks for", async () => {
  const root = scratch();
  commit(root, { ...demo(), ".gitignore": "lib/\ndist/\n", "skills/demo/.skillignore": "!dist/" });
  write(root, {
    "skills/demo/lib/kept.py": "",
    "skills/demo/lib/mine.py": "",
    "skills/demo/dist/a/b.js": "",
  });
  git(root, "add", "--force", "skills/demo/lib/kept.py");
  const { tree } = await planExport(join(root, "skills/demo"), { root });
  expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md", "dist/a/b.js", "lib/kept.py"]);
});

test("the lists of the repository count for a library deep in a linked work tree", async () => {
  const [clone, top] = [scratch(), join(scratch(), "tree")];
  commit(clone, { ".gitignore": "*.local\n/a/team/skills/demo/b\n/skills/demo/c" });
  write(clone, { ".git/info/exclude": "notes.txt" });
  git(clone, "worktree", "add", "--quiet", top);
  const names = ["a.local", "b", "c", "notes.txt"];
  const root = write(join(top, "a/team"), {
    ...demo(),
    ...Object.fromEntries(names.map((name) => [`skills/demo/${name}`, ""])),
  });
  const { tree } = await planExport(join(root, "skills/demo"), { root });
  expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md", "c"]);
});

test("a skill in an ignored folder keeps its files, but for its own list", async () => {
  const { paths } = await exported({
    ...demo(),
    ".gitignore": "skills/",
    "skills/demo/.gitignore": "b",
    "skills/demo/a": "",
    "skills/demo/b": "",
  });
  expect(paths).toEqual([".gitignore", "SKILL.md", "a"]);
});

test("an ignored file that the skill links to stops the export", async () => {
  const { codes } = await exported({
    ...demo("[a](a.md)"),
    ".gitignore": "a.md",
    "skills/demo/a.md": "",
  });
  expect(codes).toContain("error reference-lost");
});

test("a name that Windows cannot store is named for what it is", async () => {
  expect((await exported({ ...demo(), "skills/demo/aux.txt": "" })).codes).toEqual([
    "warning path-not-portable",
  ]);
  await expect(exported({ ...demo(), "skills/demo/a:b.md": "" })).rejects.toThrow(
    /colon, which Windows cannot store/,
  );
});
