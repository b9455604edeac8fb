import { spawn } from "node:child_process";
import { pathToFileURL } from "node:url";
import { isRecord } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { RUNNER } from "../assets.js";

/** What the program that runs handlers and hooks lends them. */
export interface Host {
  /** Their standard input, output and error: file descriptors, or nothing. */
  stdio: [number | "ignore", number | "ignore", number | "ignore"];
  /** The program and first argument that run Skillberth. */
  skillberth: string[];
}

export type Reply = { result: unknown } | { failure: string };

interface Request {
  action: "describe" | "operate" | "notify";
  [detail: string]: unknown;
}

/** Sends one request to a module in a process of its own. It never throws. */
export function askModule(
  { cwd, env }: Pick<Workspace, "cwd" | "env">,
  { stdio }: Host,
  module: string,
  request: Request,
  timeoutSeconds?: number,
): Promise<Reply> {
  return new Promise((resolve) => {
    const child = spawn(process.execPath, [RUNNER], {
      cwd,
      env,
      stdio: [...stdio, "ipc"],
      timeout: timeoutSeconds && timeoutSeconds * 1000,
      killSignal: "SIGKILL",
    });
    let reply: Reply = { result: null };
    child.on("message", (message) => {
      if (isRecord(message) && isRecord(message.skillberth)) reply = message.skillberth as Reply;
    });
    child.on("error", ({ message }) => resolve({ failure: message }));
    child.on("close", (status, signal) => {
      if (child.killed) resolve({ failure: `it did not end within ${timeoutSeconds} seconds` });
      else if (status === 0) resolve(reply);
      else resolve({ failure: `it ended with ${signal ?? `status ${status}`}` });
    });
    child.send({ ...request, url: pathToFileURL(module).href });
  });
}
