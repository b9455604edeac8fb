import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Protocol, Reply, ServerEvent } from "./protocols.js";

/** A function runs when its turn comes, so a test can change files in mid-conversation. */
export type Turn = Reply | (() => Reply | Promise<Reply>);

/** Decides each turn from the text of its request, so it can serve many conversations. */
export type Responder = (said: string) => Reply;

/** Thrown by a turn, it is sent as an error of the API. */
export class Rejection extends Error {}

export interface MockModel {
  url: string;
  /** For each request, every string in it, joined by line breaks. */
  heard: string[];
  /** The same, for the requests that offered tools: the conversation, without titles and the like. */
  turns: string[];
  close(): void;
}

/** A model on loopback that plays `script`, one entry a turn, and then says "Done." */
export async function startMock(
  protocol: Protocol,
  script: readonly Turn[] | Responder,
): Promise<MockModel> {
  const heard: string[] = [];
  const turns: string[] = [];

  const answer = async (body: string): Promise<ServerEvent[]> => {
    const request = JSON.parse(body);
    const said = stringsIn(request).join("\n");
    heard.push(said);
    const isTurn = request.tools?.length > 0 && turns.push(said) > 0;
    const turn = Array.isArray(script) ? script[turns.length - 1] : script;
    const reply = isTurn ? await (typeof turn === "function" ? turn(said) : turn) : undefined;
    return protocol(reply ?? "Done.", String(heard.length));
  };

  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    try {
      const events = await answer(await text(request));
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map(encode).join(""));
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      response.writeHead(400, { "content-type": "application/json" });
      response.end(
        JSON.stringify({ error: { type: "invalid_request_error", message: error.message } }),
      );
    }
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
