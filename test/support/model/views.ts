// What each view says of a clone's skills, as `[state, trust]` by folder or by name.
import { join } from "node:path";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { audit } from "@skillberth/install";
import { type Library, openLibrary } from "@skillberth/library";
import { createServer } from "@skillberth/mcp";
import type { Workspace } from "@skillberth/workspace";
import { createApp } from "../../../packages/board/src/http/app.js";
import { LiveLibrary } from "../../../packages/board/src/live/live.js";
import type { Listing } from "../../../packages/board/src/wire.js";

interface Said {
  state: string | null;
  trust: string | null;
}

export type Answers = Record<string, [state: string | null, trust: string | null]>;

export function answersOf<T extends Said>(all: readonly T[], keyOf: (one: T) => string): Answers {
  return Object.fromEntries(all.map((one) => [keyOf(one), [one.state, one.trust]]));
}

export async function askAudit(workspace: Workspace): Promise<Answers> {
  return answersOf((await audit(workspace, { offline: true })).skills, ({ path }) => path);
}

export async function askShow(library: Library, names: readonly string[]): Promise<Answers> {
  const folders = [];
  for (const name of names) {
    const description = await library.describe(name);
    // The decision comes from a second reading, and is what the rest of the page explains.
    folders.push({ ...description, trust: description.decision?.class ?? description.trust });
    folders.push(...description.copies);
  }
  return answersOf(folders, ({ dir }) => dir);
}

export async function askBoard(workspace: Workspace): Promise<Answers> {
  const live = new LiveLibrary(workspace, {});
  try {
    const assets = { page: () => "", file: () => null };
    const app = createApp({ live, assets, port: 8000, token: "token" });
    const headers = { Host: "localhost:8000", Authorization: "Bearer token" };
    const { rows } = (await (await app.request("/api/skills", { headers })).json()) as Listing;
    const folders = rows.flatMap((row) =>
      [row.place, ...row.otherPlaces].map((place) => ({ ...row, place })),
    );
    return answersOf(folders, ({ place }) => join(workspace.cwd, place));
  } finally {
    await live.close();
  }
}

/** A library and an MCP connection that outlive many steps, as they do beside an agent. */
export async function openSession(workspace: Workspace) {
  const library = openLibrary(workspace);
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "model", version: "1.0.0" });
  await createServer(library).connect(far);
  await client.connect(near);
  const close = () => client.close().finally(() => library.close());
  return { library, client, close };
}

export type Session = Awaited<ReturnType<typeof openSession>>;

/** `load` names the skills to load, besides listing all. */
export async function askMcp({ client }: Session, load: readonly string[]) {
  const call = async (name: string, input = {}) =>
    (await client.callTool({ name, arguments: input })).structuredContent;
  const listed = (await call("list_skills")).skills;
  const loaded = [];
  for (const name of load) loaded.push(await call("load_skill", { name }));
  const byName = ({ name }) => name;
  return { listed: answersOf(listed, byName), loaded: answersOf(loaded, byName) };
}
