import { execFile, execFileSync } from "node:child_process";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json as readJson } from "node:stream/consumers";
import { promisify } from "node:util";
import { exportOptionsFor, packBundle, prepareExport } from "@skillberth/export";
import { openWorkspace } from "@skillberth/workspace";
import { expect, onTestFinished, test } from "vitest";
import { unzip } from "./support/programs.js";
import { git, REPOSITORY, sandbox, scratch } from "./support/sandbox.js";

const SKILLS = join(REPOSITORY, "examples", "skills");

interface Request {
  line: string;
  authorization?: string;
  body: unknown;
}
type Reply = [status: number, body: unknown, headers?: Record<string, string>];

/** The `skill/` folder of an example's bundle, unzipped where nothing else is. */
async function unzipped(example: string) {
  const path = join(SKILLS, example);
  const options = exportOptionsFor(openWorkspace(sandbox().surroundings), path);
  const bundle = await packBundle(await prepareExport(path, { ...options, strict: true }));
  return join(unzip(join(scratch({ "bundle.zip": bundle }), "bundle.zip")), "skill");
}

/** An exported connector, pointed at a loopback server that gives `replies` in turn. */
async function connector(
  name: string,
  settings: (url: string) => Record<string, string>,
  replies: Reply[],
) {
  const requests: Request[] = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = method === "POST" ? await readJson(request) : undefined;
    requests.push({ line: `${method} ${url}`, authorization: headers.authorization, body });
    const [status, reply, more] = replies.shift() ?? [500, {}];
    response
      .writeHead(status, { "content-type": "application/json", ...more })
      .end(JSON.stringify(reply));
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());

  const script = join(await unzipped(`_connectors/${name}`), "scripts", `${name}.mjs`);
  const env = {
    CONNECTOR_STATE_DIR: scratch(),
    ...settings(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  };
  const run = async (...args: string[]) =>
    JSON.parse((await promisify(execFile)(process.execPath, [script, ...args], { env })).stdout);
  return { run, requests };
}

test("every example meets the standard profile", async () => {
  const { status, data } = await sandbox().json(["validate", SKILLS, "--profile", "standard"]);
  expect([status, data.skills.length]).toEqual([0, 7]);
});

test("the agent and both its experts run on one copy of their tool", async () => {
  const skill = await unzipped("_agents/release-manager");
  const cwd = scratch();
  git(cwd, "init");
  for (const subject of ["fix: Mend a leak", "feat!: Drop the old format"])
    git(cwd, "commit", "--allow-empty", "-m", subject);
  const run = (script: string) =>
    execFileSync(process.execPath, [join(skill, script)], { cwd, encoding: "utf8" });
  expect(JSON.parse(run("tools/commits.mjs")).bump).toBe("major");
  expect(run("services/changelog-writer/scripts/draft.mjs")).toMatch(
    /## Breaking\n\n- Drop.*\n\n## Fixed\n\n- Mend/,
  );
  expect(run("services/risk-reviewer/scripts/flag.mjs")).toContain(
    "Drop the old format: breaks compatibility",
  );
});

test("Telegram sends through a rate limit, and keeps an update until it is acknowledged", async () => {
  const limited = (seconds: number): Reply => [
    429,
    { ok: false, error_code: 429, parameters: { retry_after: seconds } },
  ];
  const message = {
    message_id: 5,
    date: 0,
    chat: { id: -7 },
    from: { first_name: "user" },
    text: "hi",
  };
  const none: Reply = [200, { ok: true, result: [] }];
  const { run, requests } = await connector(
    "telegram",
    (url) => ({ TELEGRAM_API_URL: url, TELEGRAM_BOT_TOKEN: "1:secret" }),
    [
      limited(0),
      [200, { ok: true, result: message }],
      [
        200,
        {
          ok: true,
          result: [
            { update_id: 40, message },
            { update_id: 41, poll: {} },
          ],
        },
      ],
      ...[none, none, none],
      limited(3600),
      [400, { ok: false, description: "Bad Request: chat not found" }],
    ],
  );

  expect(await run("send", "-7", "hello")).toEqual({ sent: ["5"] });
  const sent = { line: "POST /bot1:secret/sendMessage", body: { chat_id: "-7", text: "hello" } };
  expect(requests).toEqual([sent, sent]);
  const events = [
    { id: "40", channel: "-7", from: "user", text: "hi", at: "1970-01-01T00:00:00.000Z" },
  ];
  expect([await run("receive"), await run("receive")]).toEqual([{ events }, { events }]);
  await run("ack", "40");
  expect(await run("receive")).toEqual({ events: [] });
  expect(requests.slice(2).map(({ body }) => body)).toEqual([
    {},
    { offset: 42 },
    { offset: 42 },
    { offset: 42 },
  ]);
  await expect(run("receive")).rejects.toThrow("Try again in 3600 seconds");
  await expect(run("send", "1", "x")).rejects.toThrow("chat not found");
});

test("Discord splits a long text, heeds rate limits, and reads in order", async () => {
  const message = (id: string, bot = false) => ({
    id,
    author: { username: "user", bot },
    content: id,
    timestamp: "2026-01-01T00:00:00+00:00",
  });
  const { run, requests } = await connector(
    "discord",
    (url) => ({ DISCORD_API_URL: url, DISCORD_BOT_TOKEN: "secret", DISCORD_CHANNEL_ID: "9" }),
    [
      [200, { id: "1" }, { "x-ratelimit-remaining": "0", "x-ratelimit-reset-after": "0.01" }],
      [
        429,
        { message: "You are being rate limited.", retry_after: 0.01, global: false },
        { "retry-after": "3600" },
      ],
      [200, { id: "2" }],
      [200, [message("12"), message("11", true), message("10")]],
      [200, []],
    ],
  );

  expect(await run("send", "9", `${"a".repeat(1999)}😀`)).toEqual({ sent: ["1", "2"] });
  expect(requests[2]).toEqual({
    line: "POST /channels/9/messages",
    authorization: "Bot secret",
    body: { content: "😀", allowed_mentions: { parse: [] } },
  });
  expect((await run("receive")).events).toMatchObject([{ id: "10" }, { id: "12" }]);
  expect(requests.at(-1)?.line).toBe("GET /channels/9/messages?limit=100&after=12");
});

test("Home Assistant calls services through a rate limit, and reports what changed", async () => {
  const state = (id: string, value: string, minute: number) => ({
    entity_id: id,
    state: value,
    attributes: {},
    last_changed: `2026-01-01T00:0${minute}:00+00:00`,
  });
  const later = [state("light.desk", "on", 2), state("sun.sun", "up", 0)];
  const { run, requests } = await connector(
    "home-assistant",
    (url) => ({ HOME_ASSISTANT_URL: `${url}/`, HOME_ASSISTANT_TOKEN: "secret" }),
    [
      [429, {}, { "retry-after": "0" }],
      [200, []],
      [200, [later[0]]],
      [200, [state("light.desk", "off", 1), later[1]]],
      [200, later],
      [200, later],
    ],
  );

  await run("send", "phone", "Done");
  expect(await run("call", "light.turn_on", '{"entity_id":"light.desk"}')).toEqual({
    changed: [later[0]],
  });
  expect(requests.slice(1)).toEqual([
    {
      line: "POST /api/services/notify/phone",
      authorization: "Bearer secret",
      body: { message: "Done" },
    },
    {
      line: "POST /api/services/light/turn_on",
      authorization: "Bearer secret",
      body: { entity_id: "light.desk" },
    },
  ]);
  expect((await run("receive")).events).toMatchObject([
    { text: "up" },
    { text: "off" },
    { text: "on" },
  ]);
});
