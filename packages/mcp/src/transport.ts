import { EventEmitter, once } from "node:events";
import { PassThrough, pipeline, type Readable, type Writable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";

/**
 * The SDK's transport drops the requests under way when its input ends, so that a script which
 * pipes some in would get no answer. This one keeps the end from it until they are answered.
 */
export class AnsweringTransport extends StdioServerTransport {
  readonly closed: Promise<unknown>;
  readonly #unanswered = new Set<unknown>();
  readonly #events = new EventEmitter();

  constructor(input: Readable, output: Writable) {
    const held = new PassThrough({ flush: (done) => void this.#answered().then(() => done()) });
    super(held, output);
    // The transport itself reports an error of its input.
    pipeline(input, held, () => {});
    this.closed = once(this.#events, "closed").then(() => held.destroy());
  }

  override async start(): Promise<void> {
    const { onmessage } = this;
    this.onmessage = (message) => {
      if ("method" in message) {
        // Neither a subscription nor a cancelled request is ever answered.
        if (message.method === "notifications/cancelled") this.#settle(message.params?.requestId);
        else if ("id" in message && message.method !== "subscriptions/listen") {
          this.#unanswered.add(message.id);
        }
      }
      onmessage?.(message);
    };
    await super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.#settle(message.id);
  }

  override async close(): Promise<void> {
    await super.close();
    this.#events.emit("closed");
  }

  #settle(id: unknown): void {
    this.#unanswered.delete(id);
    this.#events.emit("settled");
  }

  async #answered(): Promise<void> {
    // The last lines may not have been read yet.
    await setImmediate();
    while (this.#unanswered.size > 0) await once(this.#events, "settled");
  }
}
