import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  CLI,
  commit,
  git,
  REPOSITORY,
  sandbox,
  skillMd,
  snapshot,
  write,
} from "./support/sandbox.js";

const CREATE = join(REPOSITORY, "packages/create-skillberth/dist/create-skillberth.js");

function starter() {
  const box = sandbox();
  const bin = write(join(box.root, "bin"), {
    skillberth: { executable: `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"` },
  });
  const options = {
    env: { ...box.env, PATH: `${bin}:${box.env.PATH}` },
    encoding: "utf8",
  } as const;
  const create = (...args: string[]) =>
    spawnSync(process.execPath, [CREATE, ...args], { ...options, cwd: box.root });
  /** Runs a script of the new repository's package.json, as CI would. */
  const script = (cwd: string, name: string, flags = "") =>
    spawnSync(
      `${JSON.parse(readFileSync(join(cwd, "package.json"), "utf8")).scripts[name]} ${flags}`,
      {
        ...options,
        cwd,
        shell: true,
      },
    );
  return { ...box, create, script, folder: join(box.root, "Team Skills") };
}

test("create honours --dry-run, and refuses a bad name without writing", async () => {
  const { json, root, project } = sandbox();
  expect((await json(["create", "demo", "--dry-run"])).data.path).toBe(
    join(project, "skills", "demo"),
  );
  expect(await json(["create", "My Demo"])).toMatchObject({
    status: 2,
    data: { error: { hint: "Try my-demo." } },
  });
  expect(snapshot(root)).toEqual({});
});

test("create drops no repeated input, and makes no second tool of one name", async () => {
  const { json } = sandbox({ "tools/count.py": "" });
  const twice = await json(["create", "a", "--set", "tags=x", "--set", "tags=y"]);
  expect(twice.data.error.code).toBe("input-invalid");
  expect((await json(["create", "count", "--type", "tool"])).data.error.code).toBe(
    "already-exists",
  );
});

test("a new repository passes its check, and its CI publishes to a branch that others install from", async () => {
  const { create, script, folder, root, json } = starter();
  expect(
    create("Team Skills", "--author", 'The "A" team', "--description", "Ours: {{x}}").status,
  ).toBe(0);
  const github = parse(readFileSync(join(folder, ".github/workflows/skills.yml"), "utf8"));
  const gitlab = parse(readFileSync(join(folder, ".gitlab-ci.yml"), "utf8"));
  const steps = [...github.jobs.check.steps.slice(-2), github.jobs.publish.steps.at(-1)];
  expect(steps.map(({ run }) => run)).toEqual([
    ...gitlab.check.script,
    ...gitlab.rehearse.script,
    ...gitlab.publish.script,
  ]);
  expect(script(folder, "check").status).toBe(0);

  const origin = join(root, "origin.git");
  git(root, "init", "--quiet", "--bare", origin);
  commit(folder, {});
  git(folder, "remote", "add", "origin", origin);
  expect(script(folder, "release", "--dry-run").status).toBe(0);
  expect(git(origin, "branch", "--list")).toBe("");
  expect(script(folder, "release").status).toBe(0);
  const first = git(origin, "rev-parse", "registry");

  commit(folder, { "skills/plain/SKILL.md": skillMd("plain", { header: "version: 1.0.0" }) });
  expect(script(folder, "check").status).toBe(1);
  expect(script(folder, "release")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("standard profile"),
  });
  expect(git(origin, "rev-parse", "registry")).toBe(first);

  git(root, "clone", "--quiet", "--branch", "registry", origin, "served");
  const install = [
    "install",
    "hello",
    "--registry",
    join(root, "served"),
    "--approve",
    "--reason",
    "Ours.",
  ];
  expect((await json(install)).status).toBe(0);
});

test("without a terminal it takes flags, asks nothing and replaces nothing", () => {
  const { create, folder } = starter();
  expect(create()).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("A folder is needed"),
  });
  expect(create(folder, "--skill", "Bad Name")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("bad-name"),
  });
  const { files } = JSON.parse(
    create(folder, "--ci", "gitlab", "--registry", "npm:@team", "--dry-run", "--json").stdout,
  );
  expect(files).toEqual([
    ".gitattributes",
    ".gitignore",
    ".gitlab-ci.yml",
    ".skillberth/config.json",
    "README.md",
    "package.json",
    "skills/hello/SKILL.md",
  ]);

  write(folder, { "README.md": "Mine." });
  expect(create(folder).status).toBe(4);
  expect(snapshot(folder)).toEqual({ "README.md": "Mine." });
});
