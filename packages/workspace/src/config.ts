import { join } from "node:path";
import {
  DEFAULT_LIMITS,
  type DocumentFormat,
  type Limits,
  type SkillType,
  unsafe,
} from "@skillberth/schema";
import { readDocument } from "./files.js";
import type { Mute } from "./mutes.js";
import { type Scope, scopeFor, type Workspace } from "./workspace.js";

/** Patterns, from a project's top, for the folders of its own skills by type, and of its tools. */
export type LibraryConfig = Partial<
  Record<`${Exclude<SkillType, "os">}s` | "os" | "tools", string[]>
>;

/** `config.json` as it is stored. */
interface StoredConfig {
  formatVersion?: 1;
  agents?: string[];
  author?: string;
  library?: LibraryConfig;
  registry?: string;
  registries?: Record<string, string>;
  marketplaces?: string[];
  sets?: string[];
  publish?: { profile?: string };
  validate?: Budgets & { mute?: Omit<Mute, "base">[] };
  requireEvals?: ("publish" | "forge")[];
  network?: { timeoutSeconds?: number; downloadSeconds?: number; retries?: number };
  limits?: Partial<Limits>;
}

/** In tokens. */
export interface Budgets {
  listingBudget?: number | undefined;
  bodyBudget?: number | undefined;
}

/** The user's configuration under the project's, with defaults filled in. */
export interface Config {
  agents: string[];
  author: string | null;
  /** A relative location is resolved against the `base` of the file that gave it. */
  registry: { location: string; base: string } | null;
  registries: Map<string, { location: string; base: string }>;
  /** Where `find` looks, besides the registries. The lists of both files count. */
  marketplaces?: { location: string; base: string }[];
  sets?: { location: string; base: string }[];
  publish: { profile: string };
  validate?: Budgets & { mute: Mute[] };
  requireEvals?: ("publish" | "forge")[];
  network: { timeoutSeconds: number; downloadSeconds?: number; retries: number };
  limits: Limits;
}

const CONFIG_FORMAT: DocumentFormat<StoredConfig> = { name: "config", version: 1 };

/** For the user scope a project's file plays no part. */
export function loadConfig(workspace: Workspace, scope: Scope = scopeFor(workspace)): Config {
  const config: Config = {
    agents: [],
    author: null,
    registry: null,
    registries: new Map(),
    publish: { profile: "lenient" },
    network: { timeoutSeconds: 60, retries: 2 },
    limits: { ...DEFAULT_LIMITS },
  };
  for (const layer of scope.kind === "user" ? [scope] : [workspace.user, scope]) {
    const stored = readStoredConfig(layer);
    const base = layer.libraryRoot;
    config.agents = stored.agents ?? config.agents;
    config.author = stored.author ?? config.author;
    if (stored.registry) config.registry = { location: stored.registry, base };
    for (const [name, location] of Object.entries(stored.registries ?? {})) {
      config.registries.set(name, { location, base });
    }
    for (const key of ["marketplaces", "sets"] as const) {
      const listed = stored[key]?.map((location) => ({ location, base }));
      if (listed) config[key] = [...(config[key] ?? []), ...listed];
    }
    Object.assign(config.publish, stored.publish);
    const mutes = (stored.validate?.mute ?? []).map((mute) => ({ ...mute, base }));
    const mute = [...(config.validate?.mute ?? []), ...mutes];
    if (stored.validate) config.validate = { ...config.validate, ...stored.validate, mute };
    if (stored.requireEvals) config.requireEvals = stored.requireEvals;
    Object.assign(config.network, stored.network);
    Object.assign(config.limits, stored.limits);
  }
  return config;
}

/** Only a project has one: the user's library lies beside the cache, so it stays in `skills/`. */
export function loadLibraryConfig(scope: Scope): LibraryConfig {
  return scope.kind === "user" ? {} : (readStoredConfig(scope).library ?? {});
}

export function libraryKeyOf(type: SkillType): keyof LibraryConfig {
  return type === "os" ? type : `${type}s`;
}

/** One scope's file by itself; empty where there is none. */
export function readStoredConfig(scope: Scope): StoredConfig {
  const stored = readDocument(CONFIG_FORMAT, configPath(scope)) ?? {};
  if (scope.kind === "project" || !stored.library) return stored;
  throw unsafe(
    "config-corrupt",
    `${configPath(scope)} has the key "library", which only a project's configuration takes.`,
    "Move it to the project's .skillberth/config.json.",
  );
}

function configPath({ stateDir }: Scope): string {
  return join(stateDir, "config.json");
}
