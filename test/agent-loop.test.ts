import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import { expect, onTestFinished, test } from "vitest";
import { startConversation } from "../examples/agent-loop/conversation.mjs";
import { shelve, skillsAt } from "./support/place.js";
import { skillMd } from "./support/sandbox.js";

/** A Messages API on loopback that gives these replies in turn, and keeps the requests. */
async function mockApi(replies: object[][]) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const content = replies[requests.push(await json(request)) - 1];
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ type: "message", role: "assistant", content }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  return {
    requests,
    client: new Anthropic({ baseURL, apiKey: "test", authToken: null, maxRetries: 0 }),
  };
}

test("the system prompt never changes, and messages are only appended", async () => {
  const { library, add } = shelve({
    ...skillsAt("skills/alpha"),
    "skills/omega/SKILL.md": skillMd("omega", { body: "THE BODY" }),
  });
  const load = (id: string, name: string) => ({
    type: "tool_use",
    id,
    name: "Skill",
    input: { name },
  });
  const text = (words: string) => ({ type: "text", text: words });
  const { client, requests } = await mockApi([
    [text("Looking."), load("1", "omega"), load("2", "absent")],
    [text("First answer.")],
    [load("3", "omega")],
    [text("Second answer.")],
  ]);

  const ask = await startConversation({ client, library, model: "mock" });
  expect(await ask("One?")).toBe("First answer.");
  // The count has changed by now, and so has the library.
  add(skillsAt("skills/late"));
  expect(await ask("Two?")).toBe("Second answer.");

  const [first] = requests;
  expect(first.system[0].text).toContain("- omega (never used)");
  expect(JSON.stringify(first)).not.toContain("THE BODY");
  expect(requests.map(({ messages }) => messages.length)).toEqual([1, 3, 5, 7]);
  for (const [index, { messages, ...fixed }] of requests.slice(1).entries()) {
    const { messages: earlier, ...before } = requests[index];
    expect(JSON.stringify(fixed)).toBe(JSON.stringify(before));
    expect(messages.slice(0, earlier.length)).toEqual(earlier);
  }
  expect(requests[1].messages[2].content).toMatchObject([
    {
      tool_use_id: "1",
      is_error: false,
      content: expect.stringMatching(/^<skill-loaded name="omega">.*THE BODY/s),
    },
    { tool_use_id: "2", is_error: true },
  ]);
  expect((await library.menu()).text).toMatch(/^- omega \(2 uses\)/);
});
