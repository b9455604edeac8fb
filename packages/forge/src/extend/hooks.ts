import { messageOf, SkillberthError } from "@skillberth/schema";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { askModule, type Host, type Reply } from "./child.js";
import { clear, readConsent } from "./consent.js";
import { listEntries } from "./scan.js";

export const HOOK_EVENTS: readonly string[] = [
  "after_skill_create",
  "after_skill_reload",
  "after_install",
  "after_update",
  "after_export",
  "after_publish",
];

export interface HookEvent {
  name: string;
  payload: object;
}

export interface HookRun {
  /** Null when the hooks could not even be listed. */
  hook: string | null;
  /** Null when the hook was not started. */
  event: string | null;
  /** Null when it ran well. */
  problem: string | null;
}

const TIMEOUT_SECONDS = 60;
/** Set for a hook's process, so that a command which it runs cannot start it again. */
const INSIDE_HOOK = "SKILLBERTH_HOOK";

/** Runs the project's hooks, then the user's, each in name order. It never throws. */
export async function runHooks(
  workspace: Workspace,
  host: Host,
  events: readonly HookEvent[],
): Promise<HookRun[]> {
  if (workspace.env[INSIDE_HOOK]) return [];
  const runs: HookRun[] = [];
  for (const scope of scopesOf(workspace)) {
    try {
      for await (const run of runScope(workspace, host, scope, events)) runs.push(run);
    } catch (error) {
      runs.push({ hook: null, event: null, problem: `No hook was run. ${explain(error)}` });
    }
  }
  return runs;
}

async function* runScope(
  workspace: Workspace,
  host: Host,
  scope: Scope,
  events: readonly HookEvent[],
): AsyncGenerator<HookRun> {
  const entries = listEntries(scope, "hook");
  const consent = entries.length > 0 ? readConsent(workspace, scope) : null;
  const { root } = workspace.project ?? scope;

  for (const entry of entries) {
    const hook = entry.name;
    try {
      const { extension, module } = clear(workspace, scope, consent, entry);
      for (const event of extension.events) {
        // One process takes all the skills of a batch, or a large install would start thousands.
        const payloads = events.flatMap(({ name, payload }) => (name === event ? [payload] : []));
        if (payloads.length === 0) continue;
        const inside = { cwd: root, env: { ...workspace.env, [INSIDE_HOOK]: event } };
        const call = { event, root, skillberth: host.skillberth };
        const request = { action: "notify", payloads, call } as const;
        const reply = await askModule(
          inside,
          host,
          module,
          request,
          TIMEOUT_SECONDS + payloads.length - 1,
        );
        const failure = failureIn(reply, payloads.length);
        yield {
          hook,
          event,
          problem: failure && `The hook ${hook} failed on ${event}: ${failure}`,
        };
      }
    } catch (error) {
      yield { hook, event: null, problem: `A hook was not run. ${explain(error)}` };
    }
  }
}

function failureIn(reply: Reply, calls: number): string | null {
  if ("failure" in reply) return reply.failure || "it gave no reason";
  return reply.result === null && calls > 1 ? "it ended the process before its last call" : null;
}

function explain(error: unknown): string {
  return error instanceof SkillberthError ? `${error.message} ${error.hint}` : messageOf(error);
}
