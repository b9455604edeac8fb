import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Protocol, Reply, ServerEvent } from "./protocols.js";

/** A function runs when its turn comes, so a test can change files in mid-conversation. */
export type Turn = Reply | (() => Reply | Promise<Reply>);

export interface MockModel {
  url: string;
  /** For each request, every string in it, joined by line breaks. */
  heard: string[];
  /** The same, for the requests that offered tools: the conversation, without titles and the like. */
  turns: string[];
  close(): void;
}

/** A model on loopback that plays `script`, one entry a turn, and then says "Done." */
export async function startMock(protocol: Protocol, script: readonly Turn[]): Promise<MockModel> {
  const heard: string[] = [];
  const turns: string[] = [];

  const answer = async (body: string): Promise<ServerEvent[]> => {
    const request = JSON.parse(body);
    const said = stringsIn(request).join("\n");
    heard.push(said);
    const turn = request.tools?.length > 0 ? script[turns.push(said) - 1] : undefined;
    const reply = typeof turn === "function" ? await turn() : turn;
    return protocol(reply ?? "Done.", String(heard.length));
  };

  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const events = await answer(await text(request));
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(encode).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, heard, turns, close: () => server.close().closeAllConnections() };
}

function encode({ event, data }: ServerEvent): string {
  const line = typeof data === "string" ? data : JSON.stringify(data);
  return `${event ? `event: ${event}\n` : ""}data: ${line}\n\n`;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
