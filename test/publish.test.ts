import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { commit, sandbox, scratch, skillMd, snapshot, write } from "./support/sandbox.js";

const versioned = (name: string, version: string, header = "") =>
  skillMd(name, { header: `version: ${version}\n${header}` });
const tool = (version: string, body = "") => ({
  executable: `#!/bin/sh\n# @version ${version}\n${body}`,
});

test("from author to agent: publish, install, bump, compare, yank", async () => {
  const registry = join(scratch(), "registry");
  const at = ["--registry", registry];
  const author = sandbox({
    "skills/demo/SKILL.md": versioned("demo", "1.0.0", "dependencies:\n  tools: [count]"),
    "skills/other/SKILL.md": versioned("other", "0.1.0"),
    "tools/count.sh": tool("1.0.0"),
  });
  const user = sandbox({ ".skillberth/sources.json": JSON.stringify({ sources: [registry] }) });
  const toolStatus = async () => (await author.json(["version", "--tool", "count", ...at])).data;

  expect((await author.run(["publish", ...at])).stdout).toContain("Published 2 skills");
  expect((await user.run(["install", "demo@^1", "-a", "claude-code", "-y", ...at])).status).toBe(0);
  expect(snapshot(join(user.project, ".claude/skills/demo"))["tools/count.sh"]).toEqual(
    tool("1.0.0"),
  );

  write(author.project, { "tools/count.sh": tool("1.0.0", "wc\n") });
  const stale = await author.json(["publish", ...at]);
  expect(stale).toMatchObject({
    status: 1,
    data: {
      skills: [{ status: "failed" }, { status: "unchanged" }],
      error: { code: "version-exists", message: expect.stringContaining("tools/count.sh") },
    },
  });
  expect(await toolStatus()).toMatchObject({
    status: "edited",
    command: "skillberth bump --tool count",
  });

  await author.run(["bump", "--tool", "count", "minor"]);
  await author.run(["bump", "./skills/demo/", "minor", "-m", "Count words"]);
  expect((await author.json(["version", "demo", ...at])).data).toMatchObject({
    name: "demo",
    local: "1.1.0",
    central: "1.0.0",
    status: "ahead",
    newest: "local",
  });
  expect((await author.run(["publish", "demo", ...at])).status).toBe(0);
  write(author.project, { "tools/count.sh": tool("1.0.0") });
  expect(await toolStatus()).toMatchObject({
    status: "behind",
    central: "1.1.0",
    command: expect.stringContaining("demo@1.1.0"),
  });
  expect((await user.json(["version", "demo"])).data).toMatchObject({
    local: "1.0.0",
    central: "1.1.0",
    status: "behind",
    command: "skillberth update demo",
  });

  expect((await author.run(["yank", "demo@1.1.0", "--reason", "Too soon", ...at])).status).toBe(0);
  expect((await user.json(["search", "demo", ...at])).data.skills).toMatchObject([
    { version: "1.0.0" },
  ]);
});

test("an installed skill with no version is compared by content, and nothing is written", async () => {
  const repository = scratch();
  commit(repository, { "demo/SKILL.md": skillMd("demo") });
  const url = pathToFileURL(repository).href;
  const { project, root, run, json } = sandbox({
    ".skillberth/sources.json": JSON.stringify({ sources: [url] }),
  });
  await run(["install", url, "-a", "claude-code", "-y"]);
  const status = async () => (await json(["version", "demo"])).data.status;

  expect(await status()).toBe("current");
  commit(repository, { "demo/more.md": "More" });
  const before = snapshot(root);
  expect(await status()).toBe("behind");
  expect(snapshot(root)).toEqual(before);
  write(project, { ".claude/skills/demo/notes.md": "Mine" });
  expect(await status()).toBe("diverged");
  fs.rmSync(join(repository, ".git"), { recursive: true });
  expect(await json(["version", "demo"])).toMatchObject({ status: 4, data: { status: "unknown" } });
});

test("parallel publishers lose nothing, and only one content gets a version", async () => {
  const registry = join(scratch(), "registry");
  const results = await Promise.all(
    ["a", "b", "c", "d"].map((name, index) =>
      sandbox({
        [`skills/${name}/SKILL.md`]: versioned(name, "1.0.0"),
        "skills/shared/SKILL.md": versioned("shared", `1.${index}.0`),
        "skills/contested/SKILL.md": `${versioned("contested", "1.0.0")}${name}`,
      }).run(["publish", "--registry", registry]),
    ),
  );
  const read = (path: string) => JSON.parse(fs.readFileSync(join(registry, path), "utf8"));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1, 1]);
  expect(read("releases/shared/releases.json").releases).toHaveLength(4);
  expect(read(".well-known/agent-skills/index.json").skills).toHaveLength(6);
});

test("CI signs with the key in its environment, and only the team's own skills go out", async () => {
  const { json, home, project } = sandbox({
    "skills/demo/SKILL.md": versioned("demo", "1.0.0"),
    "skills/cloned/SKILL.md": versioned("cloned", "1.0.0"),
    "skills/cloned/.git/HEAD": "",
    ".skillberth/config.json": JSON.stringify({
      registry: "team",
      registries: { team: "dist/registry" },
    }),
  });
  const { publicKey } = (await json(["keygen"])).data;
  const env = {
    SKILLBERTH_SIGNING_KEY: fs.readFileSync(join(home, ".skillberth/signing-key.pem"), "utf8"),
  };
  expect(await json(["publish"], { env, cwd: join(project, "skills") })).toMatchObject({
    status: 0,
    data: {
      registry: join(project, "dist/registry"),
      signer: publicKey,
      skills: [{ name: "demo" }],
      skipped: [{ name: "cloned" }],
    },
  });
  expect((await json(["publish", "cloned"], { env })).status).toBe(3);
  expect((await json(["publish", "--registry", "teams"])).data.error.hint).toContain("team");
});
