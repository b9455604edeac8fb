import { basename, dirname } from "node:path";
import { folderSource, selectFiles } from "@skillberth/bundle";
import { hasErrors, SkillberthError, usage } from "@skillberth/schema";
import {
  type Environment,
  openWorkspace,
  projectAt,
  type Scope,
  scopesOf,
  type Workspace,
} from "@skillberth/workspace";
import { isNote } from "./entry.js";
import { type Facts, readFacts } from "./facts.js";
import { clutterRules } from "./reach.js";
import { findRoots, type Root } from "./roots.js";
import { look, type Place, type Skipped, type WalkOptions, walkRoot } from "./walk.js";

/** Where to look, for callers that have no workspace. One of the two folders is enough. */
export interface Folders {
  project?: string;
  home?: string;
  env?: Environment;
}

export interface DiscoveredSkill extends Facts {
  /** The folder that holds its entry file. */
  dir: string;
  /** Its SKILL.md, or its one file. */
  entry: string;
  flat: boolean;
  link: Place["link"];
  /** Whether it lies below another skill's SKILL.md. */
  inSkill?: boolean;
  /** Whether it lies in an archive, a dependency, a cache or another skill's support folder. */
  inClutter?: boolean;
  scope: Scope["kind"];
  /** The searched folder in which it was found. */
  root: string;
  /** `name@marketplace`, when a Claude Code plugin brings it. */
  plugin: string | null;
  /** Bytes in all its files, when asked for. Null when they cannot be listed. */
  size?: number | null;
  warnings: string[];
  /** A broken skill claims no name, so it shadows nothing. */
  broken: boolean;
  shadowed: boolean;
  /** The entry file of the skill that has its name. */
  shadowedBy: string | null;
  /** Why it is broken or shadowed. */
  reason: string | null;
}

export interface Discovery {
  /** Strongest first. Losers and broken skills are among them. */
  skills: DiscoveredSkill[];
  roots: Root[];
  skipped: Skipped[];
}

export interface DiscoverOptions {
  size?: boolean;
  /** Look wherever any agent does, present or not, and in disabled plugins. `viewOf` needs it. */
  everywhere?: boolean;
  /** Gives the facts for each place in a root, for a caller that has them cached. */
  factsFor?(places: readonly Place[], root: Root): Facts[];
}

/** Finds every skill where it lies. Writes nothing, and fails only with nowhere to look. */
export function discoverSkills(
  where: Workspace | Folders,
  { size = false, everywhere = false, factsFor = readAll }: DiscoverOptions = {},
): Discovery {
  const { workspace, scopes } = toWorkspace(where);
  const skipped: Skipped[] = [];
  const roots = findRoots(workspace, scopes, { everywhere, skipped });
  const skills: DiscoveredSkill[] = [];
  const winners = new Map<string, DiscoveredSkill>();
  const entries = new Set<string>();
  const clutterRuleOf = clutterRules(workspace, scopes, roots, everywhere);

  for (const root of roots) {
    const walk = walkRoot(root.path, { ...shapesIn(root), entersClutter: clutterRuleOf(root) });
    for (const one of walk.skipped) skipped.push(one);
    // One root may lie within another.
    const places = walk.places.filter(({ entry }) => !entries.has(entry) && entries.add(entry));
    const facts = factsFor(places, root);
    places.forEach((place, index) => {
      const skill = toSkill(place, facts[index] as Facts, root);
      // At the top of `skills/`, Markdown without a header is more likely a slip than a note.
      if (isNote(place, skill.diagnostics) && (place.trail.length > 1 || root.search?.self)) return;
      if (size) skill.size = sizeOf(skill);
      const competes = !skill.broken && !root.elsewhere;
      const winner = competes ? winners.get(skill.name) : undefined;
      if (winner) markShadowed(skill, winner);
      // What was put aside must not take a name from a skill in a later root.
      else if (competes && root.disabled === null && !place.inClutter) {
        winners.set(skill.name, skill);
      }
      skills.push(skill);
    });
  }
  return { skills, roots, skipped };
}

/** Where `discoverSkills` would find skills. No file is opened. @internal */
export function listPlaces(workspace: Workspace): Place[] {
  const roots = findRoots(workspace, scopesOf(workspace), { everywhere: false, skipped: [] });
  const places = roots.flatMap((root) => walkRoot(root.path, shapesIn(root)).places);
  return [...new Map(places.map((place) => [place.entry, place])).values()];
}

function shapesIn({ kind, search }: Root): WalkOptions {
  return {
    flat: kind === "library" || kind === "custom",
    self: kind === "plugin" || kind === "custom",
    ...search,
  };
}

/** The bytes in the files that make up a skill; null when they cannot be listed. */
export function sizeOf({ dir, entry, flat }: DiscoveredSkill): number | null {
  if (flat) {
    const stats = look(entry);
    return stats instanceof Error ? null : stats.size;
  }
  try {
    const { files } = selectFiles(folderSource(dir), "", { outsideLinks: "omit" });
    return files.reduce((total, file) => total + file.size, 0);
  } catch (error) {
    if (error instanceof SkillberthError) return null;
    throw error;
  }
}

/** The name of a skill's folder, or of its one file without `.md`. */
export function folderNameOf({ dir, entry, flat }: DiscoveredSkill): string {
  return (flat ? basename(entry, ".md") : basename(dir)).normalize("NFC");
}

function readAll(places: readonly Place[]): Facts[] {
  return places.map((place) => readFacts(place).facts);
}

function toSkill(place: Place, facts: Facts, root: Root): DiscoveredSkill {
  const { entry, flat, link } = place;
  const warnings = facts.diagnostics.map(({ message }) => message);
  if (link === "entry" && !flat) {
    warnings.push("Its SKILL.md is a symbolic link, which Codex skips.");
  }
  const broken = hasErrors(facts.diagnostics);
  const fault = broken ? facts.diagnostics.find(({ severity }) => severity === "error") : undefined;
  // Spelled out, because V8 turns an object that is given this many more keys into a slow dictionary.
  return {
    name: facts.name,
    description: facts.description,
    version: facts.version,
    type: facts.type,
    whenToUse: facts.whenToUse,
    tags: facts.tags,
    category: facts.category,
    priority: facts.priority,
    triggerPhrases: facts.triggerPhrases,
    active: facts.active,
    manualOnly: facts.manualOnly,
    needs: facts.needs,
    diagnostics: facts.diagnostics,
    dir: flat ? dirname(entry) : place.path,
    entry,
    flat,
    link,
    inSkill: place.inSkill ?? false,
    inClutter: place.inClutter ?? false,
    scope: root.scope,
    root: root.path,
    plugin: root.plugin,
    warnings,
    broken,
    shadowed: false,
    shadowedBy: null,
    reason: fault?.message ?? null,
  };
}

function markShadowed(skill: DiscoveredSkill, winner: DiscoveredSkill): void {
  let rule = "an earlier root beats a later one";
  if (winner.scope === "project" && skill.scope === "user") rule = "project beats user";
  else if (winner.root === skill.root) {
    rule = winner.flat && !skill.flat ? "a flat file beats a folder" : "it comes first in its root";
  }
  skill.shadowed = true;
  skill.shadowedBy = winner.entry;
  skill.reason = `${winner.entry} has the same name, and ${rule}.`;
}

function toWorkspace(where: Workspace | Folders): { workspace: Workspace; scopes: Scope[] } {
  if ("user" in where) return { workspace: where, scopes: scopesOf(where) };
  const { project, home, env = {} } = where;
  const cwd = project || home;
  if (!cwd) {
    throw usage(
      "nowhere-to-look",
      "Discovery was given neither a project nor a home folder.",
      "Pass at least one of the two.",
    );
  }
  const opened = openWorkspace({ cwd, home: home || cwd, env });
  // The project is taken as given; nothing above it is looked at.
  const scope = project && (!home || opened.project) ? projectAt(opened.cwd) : null;
  const workspace = { ...opened, project: scope };
  return { workspace, scopes: home || !scope ? scopesOf(workspace) : [scope] };
}
