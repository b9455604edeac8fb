import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { SkillberthError, systemCode } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { createApp } from "./http/app.js";
import { readAssets } from "./http/assets.js";
import { LiveLibrary, type LiveOptions } from "./live/live.js";

export interface BoardOptions extends LiveOptions {
  /** Default 8000. 0 takes a free one. */
  port?: number;
}

export interface Board {
  /** The address to open. It holds this run's token. */
  url: string;
  port: number;
  close(): Promise<void>;
}

const ASSETS = new URL("../assets/board/", import.meta.url);
const LOOPBACK = "127.0.0.1";
const DEFAULT_PORT = 8000;
const MAX_PORT = 65_535;

/** Serves the board on the loopback address until `close` is called. */
export async function startBoard(workspace: Workspace, options: BoardOptions = {}): Promise<Board> {
  const assets = readAssets(ASSETS);
  // A long reading holds the thread, after which an idle timer would cut a request that has waited.
  const server = createServer({ keepAliveTimeout: 0 });
  const port = await listen(server, options.port ?? DEFAULT_PORT);
  const token = randomBytes(24).toString("base64url");
  const live = new LiveLibrary(workspace, options);
  const app = createApp({ live, assets, port, token });
  server.on("request", getRequestListener(app.fetch, { overrideGlobalObjects: false }));

  return {
    url: `http://${LOOPBACK}:${port}/skills?token=${token}`,
    port,
    async close() {
      const closed = once(server.close(), "close");
      await live.close();
      server.closeAllConnections();
      await closed;
    },
  };
}

async function listen(server: Server, port: number): Promise<number> {
  const hint = "Choose another with --port, or take a free one with --port 0.";
  if (!Number.isInteger(port) || port < 0 || port > MAX_PORT) {
    const message = `${port} is not a port: those run from 1 to ${MAX_PORT}.`;
    throw new SkillberthError({ kind: "usage", code: "port-invalid", message, hint });
  }
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (cause) {
    const isBusy = systemCode(cause) === "EADDRINUSE";
    if (!isBusy && systemCode(cause) !== "EACCES") throw cause;
    throw new SkillberthError({
      kind: "unsafe",
      code: isBusy ? "port-busy" : "port-denied",
      message: isBusy
        ? `Port ${port} is in use, perhaps by another board.`
        : `This account may not listen on port ${port}.`,
      hint,
      cause,
    });
  }
}
