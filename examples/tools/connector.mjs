// The base class of the connectors: HTTP with rate limits, an event queue, and a command line.
// @version 1.0.0
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { EventQueue } from "./event-queue.mjs";

const MAX_ATTEMPTS = 5;
const MAX_WAIT_SECONDS = 120;
const TIMEOUT_MS = 30_000;
const USAGE = "Usage: send <to> <text> | receive | ack <id>...";

/**
 * A subclass provides:
 *
 * - `name` and `maxLength`, the most UTF-16 units that one message may have;
 * - `endpoint(path)`, giving `{ url, headers }`;
 * - `deliver(to, text)`, which sends one message and gives its id;
 * - `poll(cursor)`, giving `{ events, cursor }` for what came after that cursor.
 */
export class Connector {
  maxLength = Number.POSITIVE_INFINITY;
  #notBefore = 0;

  /** A long text goes out as several messages. */
  async send(to, text) {
    const ids = [];
    for (const part of split(text, this.maxLength)) ids.push(await this.deliver(to, part));
    return { sent: ids };
  }

  /** Queues what is new, and gives every event that has not been acknowledged. */
  async receive() {
    const queue = this.#queue();
    for (;;) {
      const { events, cursor } = await this.poll(queue.cursor);
      if (cursor === queue.cursor) return { events: queue.pending };
      queue.add(events, cursor);
    }
  }

  acknowledge(ids) {
    this.#queue().acknowledge(ids);
    return { acknowledged: ids };
  }

  /** Only a 429 is tried again: after any other failure a message may have gone out. */
  async request(method, path, body) {
    const { url, headers } = this.endpoint(path);
    for (let attempt = 1; ; attempt++) {
      await sleep(Math.max(this.#notBefore - Date.now(), 0));
      const response = await fetch(url, {
        method,
        headers: { ...headers, ...(body && { "content-type": "application/json" }) },
        body: body && JSON.stringify(body),
        redirect: "error",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((error) => {
        // The error's own text may hold the URL, and a URL may hold a token.
        throw new Error(`${this.name} could not be reached (${error.cause?.code ?? error.name}).`);
      });
      const reply = await response.json().catch(() => null);
      const wait = this.secondsToWait(response, reply);
      this.#notBefore = Date.now() + Math.min(wait, MAX_WAIT_SECONDS) * 1000;
      if (response.ok && reply !== null) return reply;
      if (response.status !== 429) {
        throw new Error(
          `${this.name} answered ${response.status}: ${reply?.description ?? reply?.message ?? "no JSON reply"}`,
        );
      }
      if (attempt === MAX_ATTEMPTS || wait > MAX_WAIT_SECONDS) {
        throw new Error(`${this.name} is limiting requests. Try again in ${wait} seconds.`);
      }
    }
  }

  /** How long a reply asks the next request to wait. */
  secondsToWait({ status, headers }) {
    if (status !== 429) return 0;
    const after = headers.get("retry-after") ?? "1";
    return Number.isFinite(Number(after))
      ? Number(after)
      : (Date.parse(after) - Date.now()) / 1000 || 1;
  }

  setting(name, fallback) {
    const value = process.env[name]?.trim() || fallback;
    if (value === undefined) throw new Error(`Set the environment variable ${name}.`);
    return value;
  }

  /** Each source of events needs a queue of its own. */
  get queueName() {
    return this.name;
  }

  async command([verb, ...words]) {
    if (verb === "send" && words.length > 1) return this.send(words[0], words.slice(1).join(" "));
    if (verb === "receive") return this.receive();
    if (verb === "ack" && words.length > 0) return this.acknowledge(words);
    throw new Error(USAGE);
  }

  /** Runs the process's command line, and prints the result as JSON. */
  async main() {
    try {
      console.log(JSON.stringify(await this.command(process.argv.slice(2)), null, 2));
    } catch (error) {
      console.error(error.message);
      process.exitCode = 1;
    }
  }

  #queue() {
    const folder = this.setting(
      "CONNECTOR_STATE_DIR",
      join(homedir(), ".local", "state", "connectors"),
    );
    return new EventQueue(join(folder, `${encodeURIComponent(this.queueName)}.json`));
  }
}

/** Never cuts through a character. */
function split(text, maxLength) {
  const parts = [""];
  for (const character of text) {
    if (parts.at(-1).length + character.length > maxLength) parts.push("");
    parts[parts.length - 1] += character;
  }
  return parts;
}
