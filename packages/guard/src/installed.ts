// Whether the agents' settings hold the guard. Nothing is run here, so the answer is the same in CI.
import { advise, expected, type Hint, next } from "@skillberth/schema";
import { describeCitation, type Policy } from "@skillberth/trust";
import { type Scope, scopeFor, scopesOf, type Workspace } from "@skillberth/workspace";
import type { Adapter } from "./adapters/adapter.js";
import { adapterOf } from "./adapters/index.js";
import type { Mode } from "./hook/line.js";
import { hookFileOf, hooksFor, SettingsFile } from "./settings/file.js";

export interface Problem {
  reason: string;
  remedy: Hint;
}

export interface Installed {
  /** Null for an administrator's managed settings. */
  scope: Scope | null;
  file: string;
  /** Null when the hooks are not those that this release writes. */
  mode: Mode | null;
  problems: Problem[];
}

const MODES: readonly Mode[] = ["refuse", "warn"];

export function installedFor(adapter: Adapter, workspace: Workspace): Installed[] {
  const places = [
    ...scopesOf(workspace).map((scope) => ({ scope, file: hookFileOf(adapter, workspace, scope) })),
    ...(adapter.managedFile ? [{ scope: null, file: adapter.managedFile }] : []),
  ];
  return places.flatMap(({ scope, file }) => {
    const settings = new SettingsFile(file);
    if (!settings.hasHooks) return [];
    const kind = scope?.kind ?? "user";
    const mode = MODES.find((one) => settings.hasOnly(hooksFor(adapter, kind, one))) ?? null;

    const problems: Problem[] = [];
    try {
      settings.check();
    } catch (error) {
      const reason = expected(error).message.replace("cannot be changed", "cannot be read");
      problems.push({ reason, remedy: "Mend it." });
    }
    if (mode === null) {
      const reason = "Its hooks were edited, or written by another release.";
      const again = next("guard-install", { agent: adapter.id, scope: kind, managed: !scope });
      problems.push({ reason, remedy: advise`Write them afresh with ${again}.` });
    }
    const turnedOff = scope && adapter.turnedOff?.(workspace);
    return { scope, file, mode, problems: turnedOff ? [...problems, turnedOff] : problems };
  });
}

/** One problem for each agent that the policy wants guarded, and that no settings here guard. */
export function unguarded(workspace: Workspace, { requireGuard = [] }: Policy): Problem[] {
  const required = new Map(requireGuard.map(({ value, cite }) => [adapterOf(value), cite]));
  return [...required].flatMap(([adapter, cite]) => {
    const installed = installedFor(adapter, workspace);
    if (installed.some(({ mode, problems }) => mode === "refuse" && problems.length === 0))
      return [];

    const demand = `The guard is required for ${adapter.title} (${describeCitation(cite)})`;
    const [problem] = installed.flatMap(({ problems }) => problems);
    if (problem) return { ...problem, reason: `${demand}, and would not run. ${problem.reason}` };
    const step = next("guard-install", { agent: adapter.id, scope: scopeFor(workspace) });
    const state = installed.length > 0 ? "only warns" : "is not installed";
    return { reason: `${demand}, and ${state}.`, remedy: advise`Turn it on with ${step}.` };
  });
}
