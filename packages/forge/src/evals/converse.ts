// One prompt, given to the author's own agent program in a project that is thrown away afterwards.
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { unsafe } from "@skillberth/schema";
import { maskSecrets } from "@skillberth/vet";
import {
  type Environment,
  openWorkspace,
  readIfPresent,
  STATE_FOLDER,
  type Workspace,
} from "@skillberth/workspace";
import { inScratch, type RunLimits, supervise } from "../testing/supervise.js";
import {
  type Access,
  argsFor,
  type Conversation,
  type Event,
  type HeadlessAgent,
  recordOf,
} from "./agents/agent.js";

export interface Launch extends RunLimits {
  agent: HeadlessAgent;
  program: string;
  /** The author's arguments, which follow ours. */
  args: readonly string[];
}

export interface TimedConversation extends Conversation {
  seconds: number;
  timedOut: boolean;
}

/** Our own keys and tokens, and what ties a program to the repository or agent that started us. */
const WITHHELD =
  /^(SKILLBERTH_\w*(KEY|TOKEN)\w*|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)|CLAUDECODE|CLAUDE_PROJECT_DIR)$/;
const MAX_STDERR = 600;

/** Gives `work` an empty project, as an agent that is started there would see it. */
export function inProject<T>(
  workspace: Workspace,
  work: (project: Workspace) => Promise<T>,
): Promise<T> {
  return inScratch((scratch) => {
    const cwd = join(scratch, "project");
    mkdirSync(join(cwd, STATE_FOLDER), { recursive: true });
    const kept = Object.entries(workspace.env).filter(([name]) => !WITHHELD.test(name));
    const env: Environment = { ...Object.fromEntries(kept), PWD: cwd };
    // Agents look for skills and instructions up to a repository's top. Without git, that is all.
    spawnSync("git", ["init", "--quiet"], { cwd, env, stdio: "ignore" });
    return work(openWorkspace({ ...workspace, cwd, env }));
  });
}

/** Throws if the agent fails, since that says nothing of the skill. Running out of time does. */
export async function converse(
  { agent, program, args, timeoutSeconds, signal }: Launch,
  { cwd, env }: Workspace,
  prompt: string,
  access: Access,
): Promise<TimedConversation> {
  const usageFile = join(cwd, "..", "usage.json");
  const printed = { stdout: "", stderr: "" };
  const started = performance.now();
  const { status, timedOut } = await supervise(
    [program, ...argsFor(agent, access, usageFile, args)],
    {
      ...{ cwd, env, input: prompt, timeoutSeconds, signal },
      onOutput(text, stream) {
        printed[stream] += text;
      },
    },
  );
  const seconds = (performance.now() - started) / 1000;
  signal?.throwIfAborted();

  const usage = eventIn(readIfPresent(usageFile)?.toString() ?? "");
  const conversation = agent.read(printed.stdout.split("\n").map(eventIn), usage);
  const { ended, fault } = conversation;
  if (timedOut || (status === 0 && ended && fault === null)) {
    return { ...conversation, seconds, timedOut };
  }
  const how = status === 0 && !ended ? "printed no result that can be read" : "failed";
  const said = maskSecrets(fault || printed.stderr.trim() || printed.stdout.trim()).slice(
    -MAX_STDERR,
  );
  throw unsafe(
    "agent-failed",
    `${agent.program} ${how}${said ? `: ${said}` : "."}`,
    `Check that ${agent.program} is up to date and signed in, and that it answers a prompt. Runs that finished are kept.`,
  );
}

/** Agents print warnings between their events. */
function eventIn(text: string): Event {
  try {
    return recordOf(JSON.parse(text));
  } catch {
    return {};
  }
}
