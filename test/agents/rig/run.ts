import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { argsFor, modelArgs } from "../../../packages/forge/src/evals/agents/agent.js";
import type { Driver } from "./drivers.js";
import { startMock, type Turn } from "./mock.js";

export interface Setting {
  /** A scratch home folder. */
  home: string;
  /** A folder in a git repository. */
  cwd: string;
  /** Nothing else of this process's environment but PATH is passed on. Undefined takes one away. */
  env?: Record<string, string | undefined>;
  /** Folders to put first on PATH. */
  path?: string[];
}

export interface Conversation extends Setting {
  prompt?: string;
  /** What the model answers, turn by turn. */
  script?: readonly Turn[];
  /** Further arguments, after the driver's own. */
  args?: string[];
}

export interface Exit {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Transcript extends Exit {
  /** The text of each request in the conversation. The first holds the listing of skills. */
  turns: string[];
  /** Whether this text was in any request to the model. */
  reached(text: string): boolean;
}

const TIME_LIMIT = 240_000;

/** Runs a real agent for one prompt against a scripted model, and keeps what the model was sent. */
export async function converse(driver: Driver, conversation: Conversation): Promise<Transcript> {
  const { home, prompt = "hello", script = [], args = [], env } = conversation;
  settleIn(driver, home);
  const model = await startMock(driver.protocol, script);
  try {
    const connection = driver.connect(model.url);
    const setting = { ...conversation, env: { ...connection.env, ...env }, input: prompt };
    const more = [...modelArgs(connection.model ?? null), ...connection.args, ...args];
    const exit = await runProgram(
      driver,
      argsFor(driver, "work", join(home, "usage.json"), more),
      setting,
    );
    const reached = (wanted: string) => model.heard.some((said) => said.includes(wanted));
    return { ...exit, turns: model.turns, reached };
  } finally {
    model.close();
  }
}

/** Runs an agent's program with no model, as for `claude plugin validate`. */
export async function runProgram(
  driver: Driver,
  args: string[],
  { home, cwd, env, path = [], input }: Setting & { input?: string },
): Promise<Exit> {
  // `npm run` adds this checkout's programs, which a scene without Skillberth must not find.
  const inherited = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.endsWith(join("node_modules", ".bin")));
  const PATH = [...path, ...inherited].join(delimiter);
  const child = spawn(programFile(driver), args, {
    cwd,
    env: { PATH, HOME: home, PWD: cwd, GIT_CONFIG_NOSYSTEM: "1", ...env },
    timeout: TIME_LIMIT,
  });
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout, stderr };
}

/** Throws unless the agent would be cut off from the network. */
export function programFile({ program }: Driver): string {
  requireIsolation();
  return join(installFolder(), "node_modules", ".bin", program);
}

export function settleIn({ settings = {} }: Driver, home: string): void {
  for (const [path, values] of Object.entries(settings)) mergeInto(join(home, path), values);
}

export function installedVersion(driver: Driver): string {
  const manifest = join(installFolder(), "node_modules", driver.package, "package.json");
  return JSON.parse(readFileSync(manifest, "utf8")).version;
}

function installFolder(): string {
  const folder = process.env.SKILLBERTH_AGENTS_DIR;
  if (!folder) throw new Error("No agents are installed. Start this with `npm run test:agents`.");
  return folder;
}

function requireIsolation(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  const isolated = addresses.every((address) => address?.internal);
  if (isolated || process.env.SKILLBERTH_AGENTS_UNISOLATED) return;
  throw new Error("An agent could reach the network. Start this with `npm run test:agents`.");
}

function mergeInto(file: string, settings: object): void {
  const present = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify({ ...settings, ...present }, null, 2));
}
