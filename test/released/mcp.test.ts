// An MCP client written against release 0.1 can call each tool as it did.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { skillMd } from "../support/sandbox.js";
import { expectAsReleased, PROGRAM } from "./answers.js";
import { busyProject } from "./project.js";

const evidence = ["work.log"];
const DRAFT = { name: "rotate-certs" };
const CALLS: [tool: string, input: object][] = [
  ["list_skills", { offset: 0, limit: 5 }],
  ["search_skills", { query: "own", limit: 5 }],
  ["load_skill", { name: "own" }],
  ["load_skill", { name: "banned" }],
  ["write_skill", { name: "fresh", content: skillMd("fresh") }],
  ["archive_skill", { name: "fresh" }],
  ["forge_draft", { ...DRAFT, evidence, recurs: 4, description: "Rotates certificates." }],
  ["forge_edit", { ...DRAFT, file: "notes.md", content: "Notes\n" }],
  ["forge_resume", {}],
  ["forge_commit", DRAFT],
  ["forge_record", { name: "own", outcome: "failure", note: "Slow", evidence }],
  ["forge_revise", { name: "own", failure: "Broke.", evidence, step: "1" }],
  ["forge_log", { name: "own" }],
  ["forge_audit", { days: 1 }],
  ["forge_test", { name: "own", timeoutSeconds: 60 }],
  ["forge_retire", { name: "spare", successor: "own", reason: "Unused" }],
];

test("each tool takes the inputs that it took, and gives the fields that it gave", async () => {
  const { project: cwd, env } = busyProject();
  const client = new Client({ name: "test", version: "1.0.0" });
  const args = [PROGRAM, "mcp", "--write"];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: "ignore" }),
  );
  onTestFinished(() => client.close());

  const answers = new Map<string, unknown>();
  const { tools } = await client.listTools();
  for (const [at, [name, input]] of CALLS.entries()) {
    const { properties = {}, required = [] } =
      tools.find((it) => it.name === name)?.inputSchema ?? {};
    // As keys, since only those are compared.
    const inputs = Object.entries(properties).map(([key, { type }]) => [
      key,
      { [type]: null, ...(!required.includes(key) && { optional: null }) },
    ]);
    const { isError = false, structuredContent } = await client.callTool({
      name,
      arguments: input,
    });
    expect(isError, name).toBe(input.name === "banned");
    answers.set(`${at} ${name}`, {
      takes: Object.fromEntries(inputs),
      gives: structuredContent ?? null,
    });
  }
  answers.set("resources", await client.listResources());
  expectAsReleased("mcp.json", answers);
});
