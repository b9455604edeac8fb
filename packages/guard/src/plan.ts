// Works out what the agents' files should hold, and writes it.
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { expandFolder } from "@skillberth/discover";
import { unsafe, usage } from "@skillberth/schema";
import { agentsInUse } from "@skillberth/standing";
import {
  contains,
  isPresent,
  portableRelative,
  removeIfEmpty,
  type Scope,
  scopeFor,
  scopesOf,
  transact,
  type Workspace,
} from "@skillberth/workspace";
import type { Adapter } from "./adapters/adapter.js";
import { ADAPTERS, adaptersOf, GUARDED_AGENTS } from "./adapters/index.js";
import type { Mode } from "./hook/line.js";
import { type RefusedSkill, refusedSkills } from "./refused.js";
import { type Addition, withAddition } from "./settings/additions.js";
import { type FileChange, hookFileOf, hooksFor, SettingsFile } from "./settings/file.js";
import {
  type GuardRecord,
  RECORD_FORMAT,
  readRecord,
  recordPath,
  type Switch,
} from "./settings/record.js";

export interface GuardOptions {
  /** By default the agents in use, and for a removal all. */
  agents?: readonly string[];
  /** For the user instead of the project. */
  global?: boolean;
  /** Write no cache either. */
  dryRun?: boolean;
}

export interface InstallOptions extends GuardOptions {
  mode?: Mode;
  /** Also take refused skills out of each agent's listing, by its own off switch. */
  switchOff?: boolean;
}

export interface GuardPlan {
  scope: Scope;
  agents: string[];
  changes: FileChange[];
  /** The skills that would be refused today. */
  refused: RefusedSkill[];
  /** The off switches that are ours once the plan is carried out. */
  switchedOff: { agent: string; name: string }[];
  /** @internal */
  record: GuardRecord["files"];
}

type PlacedSwitch = Switch & { path: string };

export async function planInstall(
  workspace: Workspace,
  { agents = [], global, dryRun, mode = "refuse", switchOff = false }: InstallOptions = {},
): Promise<GuardPlan> {
  const scope = scopeFor(workspace, global);
  const adapters = agents.length > 0 ? adaptersOf(agents) : adaptersInUse(workspace);
  const refused = await refusedSkills(workspace, adapters, dryRun);
  const needed = switchesFor(refused, adapters, workspace, scope);
  const hooks = (adapter: Adapter): Addition[] => hooksFor(adapter, scope.kind, mode);
  const switches = (earlier: PlacedSwitch[]): PlacedSwitch[] =>
    switchOff ? needed : stillNeeded(earlier, needed);
  return { ...plan(workspace, scope, adapters, { hooks, switches }), refused };
}

export function planRemoval(
  workspace: Workspace,
  { agents = [], global }: GuardOptions = {},
): GuardPlan {
  const adapters = agents.length > 0 ? adaptersOf(agents) : ADAPTERS;
  const nothing = { hooks: () => [], switches: () => [] };
  return plan(workspace, scopeFor(workspace, global), adapters, nothing);
}

/** Turns skills on again that the guard switched off and would no longer refuse. Returns their names. */
export async function releaseSwitches(workspace: Workspace): Promise<string[]> {
  const released = new Set<string>();
  for (const scope of scopesOf(workspace)) {
    const set = Object.values(readRecord(workspace, scope)).flatMap((it) => it.switches ?? []);
    if (set.length === 0) continue;
    const adapters = adaptersOf(set.map(({ agent }) => agent));
    const needed = switchesFor(
      await refusedSkills(workspace, adapters),
      adapters,
      workspace,
      scope,
    );
    const switches = (earlier: PlacedSwitch[]): PlacedSwitch[] => stillNeeded(earlier, needed);
    await applyGuardPlan(workspace, plan(workspace, scope, adapters, { switches }));
    for (const one of set) if (!needed.some((it) => isSame(it, one))) released.add(one.name);
  }
  return [...released];
}

/** All the files or none. Throws if one has changed since the plan was made. */
export async function applyGuardPlan(workspace: Workspace, guardPlan: GuardPlan): Promise<void> {
  const { scope, changes, record } = guardPlan;
  const earlier = readRecord(workspace, scope);
  if (changes.length === 0 && JSON.stringify(earlier) === JSON.stringify(record)) return;

  await transact(workspace, scope, (transaction) => {
    for (const { path, before, after } of changes) {
      const file = new SettingsFile(path);
      if (file.text !== before) {
        throw unsafe("settings-changed", `${path} has changed meanwhile.`, "Try again.");
      }
      if (after === null) transaction.takeAway(path);
      else transaction.writeFile(path, file.encode(after));
    }
    const path = recordPath(workspace, scope);
    if (Object.keys(record).length > 0) {
      transaction.writeDocument(RECORD_FORMAT, path, { formatVersion: 1, files: record });
    } else if (isPresent(path)) transaction.takeAway(path);
  });

  for (const { path } of changes.filter(({ after }) => after === null)) {
    const { emptyFolder } = earlier[portableRelative(scope.root, path)] ?? {};
    const owner = contains(scope.root, path) ? scope.root : workspace.home;
    removeEmptyFolders(dirname(path), emptyFolder ? resolve(scope.root, emptyFolder) : owner);
  }
}

function removeEmptyFolders(folder: string, top: string): void {
  if (folder === top || !contains(top, folder)) return;
  removeIfEmpty(folder);
  removeEmptyFolders(dirname(folder), top);
}

/** What an administrator merges into the settings that users cannot change. */
export function managedSettings(
  agents: readonly string[],
  mode: Mode = "refuse",
): { agent: string; file: string; content: string }[] {
  const managed = ADAPTERS.filter(({ managedFile }) => managedFile);
  return (agents.length > 0 ? adaptersOf(agents) : managed).map((adapter) => {
    const { id, title, managedFile: file } = adapter;
    if (!file) {
      const hint = "Install the guard for each user instead.";
      throw usage("no-managed-settings", `No managed hooks are known for ${title}.`, hint);
    }
    const content = hooksFor(adapter, "user", mode).reduce(withAddition, "{}\n");
    return { agent: id, file, content };
  });
}

export function guardedInUse(workspace: Workspace): Adapter[] {
  const ids = agentsInUse(workspace).map(({ id }) => id);
  return ADAPTERS.filter(({ id }) => ids.includes(id));
}

function adaptersInUse(workspace: Workspace): Adapter[] {
  const adapters = guardedInUse(workspace);
  if (adapters.length > 0) return adapters;
  const hint = `Name one of ${GUARDED_AGENTS.join(", ")}.`;
  throw usage("agent-needed", "No agent that can be guarded was found here.", hint);
}

interface Wishes {
  hooks?(adapter: Adapter): Addition[];
  /** Given those that are set for these agents. */
  switches(earlier: PlacedSwitch[]): PlacedSwitch[];
}

function plan(
  workspace: Workspace,
  scope: Scope,
  adapters: readonly Adapter[],
  wishes: Wishes,
): GuardPlan {
  const record = readRecord(workspace, scope);
  const agents = adapters.map(({ id }) => id);
  const earlier = Object.entries(record)
    .flatMap(([key, { switches = [] }]) =>
      switches.map((one) => ({ ...one, path: resolve(scope.root, key) })),
    )
    .filter((one) => agents.includes(one.agent) && isGenuine(one, workspace, scope));
  const switches = wishes.switches(earlier);
  const hooks = new Map(
    adapters.map((it) => [hookFileOf(it, workspace, scope), wishes.hooks?.(it)]),
  );

  const changes: FileChange[] = [];
  for (const path of new Set([
    ...hooks.keys(),
    ...[...earlier, ...switches].map((it) => it.path),
  ])) {
    const key = portableRelative(scope.root, path);
    const file = new SettingsFile(path, record[key]);
    const here = switches
      .filter((one) => one.path === path)
      .map(({ agent, name, addition }) => ({ agent, name, addition }));
    const { after, record: kept } = file.plan({ hooks: hooks.get(path), switches: here }, scope);
    if (after !== file.text) changes.push({ path, before: file.text, after });
    if (Object.values(kept).some(Boolean)) record[key] = kept;
    else delete record[key];
  }
  const switchedOff = Object.values(record)
    .flatMap((it) => it.switches ?? [])
    .map(({ agent, name }) => ({ agent, name }));
  return { scope, agents, changes, refused: [], switchedOff, record };
}

/** A repository could bring a record, which must not reach beyond the files that hold switches. */
function isGenuine({ agent, path }: PlacedSwitch, workspace: Workspace, scope: Scope): boolean {
  const any = { name: "any", entry: path, scope: "user" } as const;
  const file = ADAPTERS.find(({ id }) => id === agent)?.offSwitch(any, scope.kind)?.file;
  return file !== undefined && expandFolder(file, workspace, scope) === path;
}

function switchesFor(
  refused: readonly RefusedSkill[],
  adapters: readonly Adapter[],
  workspace: Workspace,
  scope: Scope,
): PlacedSwitch[] {
  const reachable = refused.filter((skill) => scope.kind === "project" || skill.scope === "user");
  return adapters
    .flatMap((adapter) =>
      reachable.flatMap((skill) => {
        const name = skill.agents.find(({ id }) => id === adapter.id)?.name;
        const found = name && adapter.offSwitch({ ...skill, name }, scope.kind);
        if (!found) return [];
        const path = expandFolder(found.file, workspace, scope);
        return { agent: adapter.id, name, addition: found.addition, path };
      }),
    )
    .filter((one, index, all) => all.findIndex((other) => isSame(one, other)) === index);
}

function stillNeeded(earlier: readonly PlacedSwitch[], needed: readonly Switch[]): PlacedSwitch[] {
  return earlier.filter((one) => needed.some((other) => isSame(one, other)));
}

function isSame(left: Switch, right: Switch): boolean {
  return left.agent === right.agent && isDeepStrictEqual(left.addition, right.addition);
}
