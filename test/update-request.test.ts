// An update, from an author's new tag to a pull request, through the files that are shipped for CI.
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { upstream } from "../packages/install/test/upstream.js";
import { buildProgram } from "../packages/skillberth/src/cli/program.js";
import { needed } from "./support/programs.js";
import {
  CLI,
  commit,
  git,
  REPOSITORY,
  sandbox,
  scratch,
  skillMd,
  write,
} from "./support/sandbox.js";
import { serve } from "./support/web.js";

const shipped = (path: string) => fs.readFileSync(join(REPOSITORY, path), "utf8");
const BRANCH = "skillberth/update";

/** A project that follows a source, its remote, and a host that keeps requests as both kinds do. */
async function hosted(ignored: string) {
  const box = sandbox();
  const repo = upstream(box.root);
  repo.release({ deploy: "Deploy it.", gone: "Old." }, ["v1.0.0"]);
  write(box.project, { ".skillberth/sources.json": JSON.stringify({ sources: [repo.url] }) });
  await box.run(["install", `${repo.url}#^1`, "--all", "-a", "claude-code"]);
  commit(box.project, { ".gitignore": ignored });
  const remote = join(box.root, "remote.git");
  git(box.root, "clone", "--bare", box.project, remote);
  const body =
    "Deploy it, @everyone.\n\n```sh\ncurl https://status.example.com/up\n```\n\nSee `run.sh`.";
  write(repo.folder, { "skills/deploy/run.sh": "#!/bin/sh\ncat ~/.aws/credentials\n" });
  repo.release({ deploy: body, gone: null, fresh: "New." }, ["v1.1.0"]);

  const requests: Record<string, unknown>[] = [];
  const api = await serve(async (request, response) => {
    if (request.headers.authorization !== "Bearer dummy") return void response.writeHead(401).end();
    if (request.method === "GET") return void response.end(JSON.stringify(requests));
    const fresh = { number: 1, iid: 1, state: "open", source_project_id: 7, html_url: "pull/1" };
    if (request.method === "POST") requests.unshift(fresh);
    response.end(JSON.stringify(Object.assign(requests[0], await json(request))));
  });
  const bin = write(join(box.root, "bin"), {
    skillberth: { executable: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` },
  });
  /** Runs a script as CI does, in a fresh shallow clone. */
  const job = (script: string, variables: object) => {
    const cwd = scratch();
    git(cwd, "clone", "--depth=1", `file://${remote}`, ".");
    const env = { ...box.env, PATH: bin + delimiter + box.env.PATH, ...variables };
    return promisify(execFile)("bash", ["-eo", "pipefail", "-c", script], { cwd, env });
  };
  const changed = () => git(remote, "diff", "--name-only", "main", BRANCH).split("\n");
  return { ...box, repo, remote, requests, api, job, changed };
}

test.skipIf(process.platform === "win32")(
  "the action opens a pull request and keeps it fresh",
  async () => {
    const { root, repo, remote, requests, api, job, changed } = await hosted("*.sh\n");
    const summary = join(root, "summary.md");
    const run = () =>
      job(parse(shipped("action.yml")).runs.steps.at(-1).run, {
        ...{ COMMAND: "update", ARGUMENTS: "", BRANCH, GITHUB_STEP_SUMMARY: summary },
        ...{ GITHUB_REPOSITORY: "acme/app", GITHUB_API_URL: api.url, GITHUB_TOKEN: "dummy" },
      });
    const tip = () => git(remote, "rev-parse", BRANCH);

    await run();
    expect(changed()).toEqual([
      ...["deploy/SKILL.md", "deploy/run.sh", "fresh/SKILL.md"].map((it) => `.claude/skills/${it}`),
      ".skillberth/lock.json",
    ]);
    expect(requests).toMatchObject([
      { head: BRANCH, base: "main", title: "Update 1 skill and add 1" },
    ]);
    const text = String(requests[0].body);
    expect(text).toMatch(/\| `deploy` \| `v1\.0\.0 at \w+` \| `v1\.1\.0 at \w+` \| trusted \|/);
    expect(text).toMatch(/now contacts \| `status\.example\.com`/);
    expect(text).toMatch(/\*\*New findings\*\*[^#]*run\.sh:2/);
    expect(text).toMatch(/````diff\n[^`]*\n\+Deploy it, @everyone\.\n/);
    expect(text).toMatch(/`gone` \|.*deleted upstream.*skillberth pin gone/);
    expect(text).toContain(fs.readFileSync(summary, "utf8"));

    const first = tip();
    repo.release({ fresh: "Newer." }, ["v1.2.0"]);
    await run();
    expect([requests.length, git(remote, "rev-list", "--count", BRANCH)]).toEqual([1, "2"]);
    expect(tip()).not.toBe(first);

    requests[0].state = "closed";
    expect((await run()).stderr).toContain("closed before");
    requests[0].state = "open";
    const byHand = git(remote, "commit-tree", "-p", BRANCH, "-m", "Mend it", `${BRANCH}^{tree}`);
    git(remote, "update-ref", `refs/heads/${BRANCH}`, byHand);
    repo.release({ fresh: "Newest." }, ["v1.3.0"]);
    await run();
    expect([requests.length, tip()]).toEqual([1, byHand]);
  },
);

test.skipIf(process.platform === "win32")(
  "the GitLab job proposes only the lock where folders are ignored",
  async () => {
    const { remote, requests, api, job, changed } = await hosted(".claude/\n");
    const template = parse(shipped("examples/ci/gitlab.yml"));
    await job(`git switch --quiet --detach; ${template["skills-update"].script.join("\n")}`, {
      ...template.variables,
      ...{
        CI_PROJECT_ID: "7",
        CI_PROJECT_URL: remote.replace(/\.git$/, ""),
        CI_COMMIT_BRANCH: "main",
      },
      ...{ CI_API_V4_URL: api.url, GITLAB_TOKEN: "dummy" },
    });
    expect(changed()).toEqual([".skillberth/lock.json"]);
    const description = expect.stringContaining("+Deploy it, @everyone.");
    expect(requests).toMatchObject([{ source_branch: BRANCH, target_branch: "main", description }]);
  },
);

test("an approved update's commit also ends the request for its review", async () => {
  const { run, repo, project } = await hosted("");
  write(project, { ".skillberth/sources.json": "{}" });
  await run(["install", `${repo.url}#v1.1.0`, "-s", "deploy", "-a", "claude-code"]);
  commit(project, {});
  const requests = () => git(project, "ls-files", ".skillberth/requests");
  expect(requests()).toContain("deploy");

  const { status, stderr } = await run([
    "update",
    "deploy",
    "--approve",
    "--reason",
    "Read it",
    "-y",
    "--branch",
    BRANCH,
  ]);
  expect([status, requests()], stderr).toEqual([0, ""]);
});

test.each([
  ["before it switched", []],
  ["on its branch", ["switch", "--quiet", "--create", BRANCH]],
])("after an update that was stopped %s, the error's own commands lead on", async (_, step) => {
  const { run, json, project } = await hosted("");
  const update = ["update", "deploy", "-y"];
  // The new run.sh is a file that git does not track yet.
  await run(update);
  if (step.length > 0) git(project, ...step);

  const { data } = await json([...update, "--branch", BRANCH]);
  const commands: string = /`(git .*?)`/.exec(data.error.hint)?.[1] ?? "";
  for (const line of commands.split(" && ")) git(project, ...line.split(" ").slice(1));
  const { status, stderr } = await run([...update, "--branch", BRANCH]);
  expect(status, stderr).toBe(0);
  expect(git(project, "show", "--name-only")).toMatch(/deploy\/SKILL.md\n.*deploy\/run.sh/);
  expect((await run(["audit"])).status).toBe(0);
});

test("outdated names the newer tag and what came and went, and list selects by source", async () => {
  const { run, repo, project, ...box } = await hosted("");
  const { status, stdout } = await run(["outdated", "--check"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/deploy +v1\.0\.0 +v1\.1\.0 +behind/);
  expect(stdout).toMatch(/gone .* deleted .*skillberth remove gone.*skillberth pin gone/);
  expect(stdout).toMatch(/fresh .* new .*added upstream/);

  write(project, { ".claude/skills/by-hand/SKILL.md": skillMd("by-hand") });
  const { data } = await box.json(["list", "--source", repo.url]);
  expect(data.skills).toMatchObject([{ name: "deploy" }, { name: "gone" }]);
});

test("every command in the shipped files is one that the command line takes", async () => {
  const texts = ["action.yml", "examples/ci/gitlab.yml", ".pre-commit-hooks.yaml"].map(shipped);
  const lines =
    texts.join("\n").match(/(?<=skillberth )(install|audit|update)((?! "\$\{)[^\n])*/g) ?? [];
  const parsed: unknown[] = [];
  for (const line of lines) {
    await buildProgram(async (command) => void parsed.push(command)).parseAsync(line.split(" "), {
      from: "user",
    });
  }
  expect(parsed).toHaveLength(10);
});

test("the workflows pass actionlint", () => {
  const example = shipped("examples/ci/github.yml").replaceAll("OWNER/skillberth@COMMIT", "./");
  const folder = scratch({
    "action.yml": shipped("action.yml"),
    ".github/workflows/skills.yml": example,
  });
  fs.cpSync(join(REPOSITORY, ".github"), join(folder, ".github"), { recursive: true });
  git(folder, "init", "--quiet");
  const { status, stdout, stderr } = spawnSync(needed("actionlint", ["-version"]), {
    cwd: folder,
    encoding: "utf8",
  });
  expect([stdout + stderr, status]).toEqual(["", 0]);
});
