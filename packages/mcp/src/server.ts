import type { Readable, Writable } from "node:stream";
import { McpServer } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Library } from "@skillberth/library";
import { version } from "../package.json";
import { libraryTools, type ToolOptions } from "./library-tools.js";
import { skillSource } from "./resources.js";
import type { Tool } from "./tool.js";
import { AnsweringTransport } from "./transport.js";

export interface ServerOptions extends ToolOptions {
  /** Further tools, made with `defineTool`. */
  tools?: readonly Tool[];
}

const INSTRUCTIONS =
  "Skills are instructions for particular tasks. Before a task that one may cover, find it with list_skills or search_skills, then follow what load_skill returns. These tools also reach the skills that skills/list has to leave out.";

/** A server for one connection, on any transport. Each request sees the files as they are then. */
export function createServer(library: Library, options: ServerOptions = {}): McpServer {
  const skills = new SkillsExtension({
    source: skillSource(library),
    onWarning: ({ path, message }) => library.warn(`${path}: ${message}`),
  });
  const server = new McpServer(
    { name: "skillberth", version },
    { instructions: INSTRUCTIONS, extensions: [skills] },
  );
  for (const addTo of [...libraryTools(library, options), ...(options.tools ?? [])]) addTo(server);
  return server;
}

/** Serves over a pair of streams until the input has ended and is answered. It tells the client when skills change. */
export async function serveLibrary(
  library: Library,
  { input, output, ...options }: ServerOptions & { input: Readable; output: Writable },
): Promise<void> {
  let server: McpServer | undefined;
  let listed: string | undefined;
  const stopWatching = library.watch(({ skills }) => {
    const now = skills
      .map(({ entry, hash, digest, state, trust }) => [entry, hash, digest, state, trust])
      .join();
    if (listed !== undefined && listed !== now) server?.sendResourceListChanged();
    listed = now;
  });

  const transport = new AnsweringTransport(input, output);
  const connection = serveStdio(
    () => {
      server = createServer(library, options);
      return server;
    },
    { transport, onerror: ({ message }) => library.warn(message) },
  );
  await transport.closed;
  stopWatching();
  await connection.close();
}
