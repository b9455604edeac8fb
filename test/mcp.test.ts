import fs from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test, vi } from "vitest";
import { place, skillsAt } from "./support/place.js";
import { CLI, skillMd } from "./support/sandbox.js";

async function connect({ project, env }, flags: string[] = [], mode = "legacy") {
  const client = new Client({ name: "test", version: "1.0.0" }, { versionNegotiation: { mode } });
  const args = [CLI, "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args,
      cwd: project,
      env,
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  const call = async (name: string, input = {}) => {
    const { content, isError, structuredContent } = await client.callTool({
      name,
      arguments: input,
    });
    return { text: content[0].text, isError, data: structuredContent };
  };
  return { client, call };
}

const BAN = { ".skillberth/blacklist.json": '{"entries": [{"name": "banned", "reason": "Bad"}]}' };

test("lists, searches and loads, and sees changes without a restart", async () => {
  const box = place({ ...skillsAt("skills/alpha", "skills/banned"), ...BAN });
  const { client, call } = await connect(box);
  const changed = vi.fn();
  client.setNotificationHandler("notifications/resources/list_changed", changed);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    "list_skills",
    "search_skills",
    "load_skill",
  ]);
  expect((await call("load_skill", { name: "alpha" })).text).toMatch(
    /^<skill-loaded name="alpha">.*# alpha/s,
  );
  expect(await call("load_skill", { name: "banned" })).toMatchObject({
    isError: true,
    data: { error: { code: "blacklisted" } },
  });
  expect((await call("list_skills")).text).toBe("- alpha (1 use): Does the alpha job.");

  box.add(skillsAt(".agents/skills/beta"));
  expect((await call("search_skills", { query: "beta or banned" })).data.skills).toMatchObject([
    { name: "beta" },
  ]);
  await vi.waitUntil(() => changed.mock.calls.length > 0, 60_000);
});

test.each(["legacy", "auto"])(
  "serves skills as resources that the client verifies (%s)",
  async (mode) => {
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const box = place({
      ...skillsAt(
        "skills/alpha",
        "skills/banned",
        ...Array.from({ length: 55 }, (_, index) => `.agents/skills/s${index}`),
      ),
      "skills/alpha/data/all 100%.bin": bytes,
      "skills/_workflows/flow.md": skillMd("flow").replaceAll("\n", "\r\n"),
      "skills/odd/SKILL.md": skillMd("Odd Name"),
      "secret.txt": "",
      ...BAN,
    });
    const { client } = await connect(box, [], mode);
    const skills = new SkillsClient(client);
    const listed = (await skills.list()).skills;
    expect(listed).toHaveLength(57);
    const [alpha, flow] = listed;
    expect(await skills.read(flow)).toMatchObject({
      verified: true,
      frontmatter: { name: "flow" },
    });
    expect(Buffer.from((await skills.read(alpha, alpha.resources[1].uri)).bytes)).toEqual(bytes);
    expect((await skills.get(alpha.uri)).skill).toEqual(alpha);
    expect((await client.listResources()).resources).toHaveLength(57);
    for (const path of [
      "banned/SKILL.md",
      "alpha/..%2F..%2Fsecret.txt",
      "alpha/constructor",
      "none/SKILL.md",
    ]) {
      await expect(client.readResource({ uri: `skill://${path}` })).rejects.toMatchObject({
        code: -32602,
      });
    }
  },
);

test("writes and archives with --write, and never over an edit that it has not seen", async () => {
  const box = place();
  const { call } = await connect(box, ["--write"]);
  const save = (body: string) =>
    call("write_skill", { name: "a", content: skillMd("a", { body }) });
  expect((await save("One.")).data.status).toBe("created");
  expect((await save("Two.")).data.status).toBe("updated");
  box.add({ "skills/a/SKILL.md": skillMd("a", { body: "By hand." }) });
  expect(await save("Three.")).toMatchObject({
    isError: true,
    text: expect.stringContaining("By hand."),
  });
  expect(await call("write_skill", { name: "../a", content: skillMd("a") })).toMatchObject({
    isError: true,
  });
  await call("archive_skill", { name: "a" });
  expect(fs.readFileSync(box.pathOf("skills/_archive/a/SKILL.md"), "utf8")).toContain("By hand.");
});

test("ends when its input does", async () => {
  expect(await place().run(["mcp"])).toEqual({ status: 0, stdout: "", stderr: "" });
});
