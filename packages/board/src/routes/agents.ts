// What lies in agents' own settings: the guard's hook, and their plugins.
import { basename } from "node:path";
import type { HookStatus } from "@skillberth/guard";
import { sentence } from "@skillberth/schema";
import { openAccount } from "@skillberth/standing";
import { scopeFor, type Workspace } from "@skillberth/workspace";
import { Hono } from "hono";
import { download } from "../http/download.js";
import { Input } from "../http/input.js";
import type { LiveLibrary } from "../live/live.js";
import { displayPath, remarksOf } from "../steps/paths.js";
import { STEPS } from "../steps/questions.js";
import type { Agents, Done, Guard, Plugin, Step } from "../wire.js";
import { scopeIn, writing } from "./acting.js";

export function agentRoutes(live: LiveLibrary): Hono {
  return new Hono()
    .get("/agents", async (c) => c.json(await agentsOf(live)))
    .post("/agents/guard", writing(live, switchGuard))
    .post("/agents/managed", async (c) => {
      const { managedSettings } = await import("@skillberth/guard");
      const [settings] = managedSettings([(await Input.of(c)).text("agent")]);
      return download(c, Buffer.from(settings?.content ?? ""), basename(settings?.file ?? ""));
    });
}

async function agentsOf({ workspace, options: { dryRun } }: LiveLibrary): Promise<Agents> {
  const { GUARDED_AGENTS, guardStatus } = await import("@skillberth/guard");
  const { hooks, recorded, fault } = await guardStatus(workspace, {
    agents: GUARDED_AGENTS,
    judge: false,
    dryRun,
  });
  const { plugins, warnings } = fault
    ? { plugins: [], warnings: [fault] }
    : await pluginsOf(workspace);
  return {
    guards: hooks.map((hook) => guardOf(workspace, hook)),
    refusals: recorded.map(({ agent, name, outcome, times, last }) => ({
      agent,
      name,
      outcome,
      times,
      last,
    })),
    plugins,
    warnings: remarksOf(workspace, warnings),
  };
}

function guardOf(workspace: Workspace, hook: HookStatus): Guard {
  const { agent, installed, wouldRun, mode, file, problems, caveat } = hook;
  const faults = problems.map(({ reason, remedy }) =>
    installed ? `${sentence(reason)} ${remedy}` : reason,
  );
  const notes = remarksOf(workspace, [...faults, ...(caveat ? [caveat] : [])]);
  const working = mode === "warn" ? "warns" : "on";
  return {
    agent,
    state: wouldRun ? working : installed ? "faulty" : "off",
    file: file && displayPath(workspace, file),
    notes: notes.map(({ text }) => text),
    steps: [...notes.flatMap(({ steps }) => steps), ...switchesOf(workspace, hook)],
  };
}

function switchesOf(workspace: Workspace, { agent, scope }: HookStatus): Step[] {
  if (scope === "managed") return [];
  if (scope === null) return [STEPS.guardOn(agent, scopeFor(workspace).kind)];
  return [STEPS.guardOff(agent, scope)];
}

async function pluginsOf(workspace: Workspace): Promise<{ plugins: Plugin[]; warnings: string[] }> {
  const account = await openAccount(workspace, { offline: true, dryRun: true });
  const plugins = account.plugins().map(async (plugin): Promise<Plugin> => {
    const { name, version, path, components, fault, installed } = plugin;
    const { agent, scope, disabled } = installed;
    return {
      ...{ name, version, agent, scope, components },
      trust: await plugin.trust(),
      note: fault?.message ?? disabled,
      subject: { kind: "plugin", scope, name: path },
    };
  });
  return {
    plugins: await Promise.all(plugins),
    warnings: account.skipped.map(({ path, reason }) => `${path} was skipped: ${reason}`),
  };
}

async function switchGuard(live: LiveLibrary, input: Input): Promise<Done> {
  const { applyGuardPlan, noticesOn, planInstall, planRemoval } = await import("@skillberth/guard");
  const { workspace } = live;
  const [agent, scope, isOn] = [input.text("agent"), scopeIn(live, input), input.flag("on")];
  const options = { agents: [agent], global: scope.kind === "user" };
  const plan = isOn ? await planInstall(workspace, options) : planRemoval(workspace, options);
  await applyGuardPlan(workspace, plan);
  if (!isOn) return { message: `Took the guard's hook out of ${agent}.`, warnings: [] };

  const refused = plan.refused.map(({ name }) => name);
  return {
    message: `Added the guard's hook to ${agent}.`,
    warnings: [
      ...(refused.length > 0 ? [`It refuses ${refused.join(", ")} as things stand.`] : []),
      ...(await noticesOn(workspace, scope, [agent])),
    ],
  };
}
