import fs from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** A loopback server that lasts for the current test, and remembers what it was asked. */
export async function serve(handler: Handler) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    handler(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  const { port } = server.address() as AddressInfo;
  const paths = () => requests.map(({ url }) => url);
  return { url: `http://127.0.0.1:${port}`, port, requests, paths, stop };
}

/** Answers as a static host does. */
export function filesIn(folder: string): Handler {
  return (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://host");
    const path = join(folder, decodeURIComponent(pathname));
    if (fs.existsSync(path) && fs.statSync(path).isFile()) response.end(fs.readFileSync(path));
    else response.writeHead(404).end();
  };
}
