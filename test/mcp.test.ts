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
    { name: "beta", state: "unmanaged", trust: "untrusted" },
  ]);
  const { text, data } = await call("load_skill", { name: "alpha" });
  expect(data).toMatchObject({ state: "own", trust: "gold", content: text });
  await vi.waitUntil(() => changed.mock.calls.length > 0, 60_000);
});

test("words a next step as a tool where the model has one, and else as the user's to take", async () => {
  const box = place({ "skills/quoted/SKILL.md": "---\nname: quoted\ndescription: a: b\n---\n" });
  const { call } = await connect(box, ["--write"]);
  const content = skillMd("fresh", { header: "version: 1.10" });
  const [{ remedy }] = (await call("write_skill", { name: "fresh", content })).data.diagnostics;
  expect(remedy).toContain("`skillberth validate --fix` (for the user, in a terminal) does");
  const { text } = await call("forge_draft", { name: "fresh", evidence: [], recurs: 3 });
  expect(text).toContain("with the evidence input.");
  expect(text).toContain('Improve it with the forge_revise tool with {"name":"fresh"}.');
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
      "skills/nested/SKILL.md": skillMd("nested", { header: "metadata:\n  tags: [a, b]" }),
      "secret.txt": "",
      "skills/alpha/linked.txt": { link: "../../secret.txt" },
      ...BAN,
    });
    const { client, call } = await connect(box, [], mode);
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

    // What breaks the specification is no entry of the extension, and is served all the same.
    const { resources } = await client.listResources();
    expect(resources).toHaveLength(58);
    const labels = { "skillberth/state": "own", "skillberth/trust": "gold" };
    expect(alpha._meta).toEqual({ ...labels, "skillberth/standing": "own" });
    expect(resources.find(({ name }) => name === "alpha")._meta).toEqual(labels);
    const { uri } = resources.find(({ name }) => name === "nested");
    expect((await client.readResource({ uri })).contents[0].text).toContain("tags: [a, b]");
    expect((await call("load_skill", { name: "Odd Name" })).isError).toBe(false);
    for (const path of [
      "banned/SKILL.md",
      "alpha/..%2F..%2Fsecret.txt",
      "alpha/linked.txt",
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

test("answers what was piped in before it ends", async () => {
  const clientInfo = { name: "script", version: "1" };
  const load = {
    method: "tools/call",
    params: { name: "load_skill", arguments: { name: "alpha" } },
  };
  const messages = [
    {
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
    },
    { method: "notifications/initialized" },
    { id: 2, ...load },
    { id: 3, ...load },
    { method: "notifications/cancelled", params: { requestId: 3 } },
  ];
  const input = messages.map((one) => `${JSON.stringify({ jsonrpc: "2.0", ...one })}\n`).join("");
  const { status, stdout } = await place(skillsAt("skills/alpha")).run(["mcp"], { input });
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(answers.find(({ id }) => id === 2).result.content[0].text).toContain("# alpha");
  expect(status).toBe(0);
});

test("runs a hook from the moment that reload has consent for it", async () => {
  const box = place({
    ".skillberth/hooks/note.mjs": `import { appendFileSync } from "node:fs";
export function after_skill_create({ name }, { root }) { appendFileSync(root + "/made.txt", name); }`,
  });
  const { call } = await connect(box, ["--write"]);
  await call("write_skill", { name: "before", content: skillMd("before") });
  await box.run(["reload", "--approve"]);
  await call("write_skill", { name: "after", content: skillMd("after") });
  expect(fs.readFileSync(box.pathOf("made.txt"), "utf8")).toBe("after");
});

test("ends when its input does", async () => {
  expect(await place().run(["mcp"])).toEqual({ status: 0, stdout: "", stderr: "" });
});
