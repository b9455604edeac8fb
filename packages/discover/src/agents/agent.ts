// What a module in this folder says about its agent. `test/agents` holds each against the real one.
import type { Advice } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { DiscoveredSkill } from "../discover.js";
import type { Harness } from "../harness/harness.js";
import type { Root } from "../roots.js";
import type { Skipped } from "../walk.js";
import type { SkillFile } from "./skill-file.js";

export interface Agent {
  harness: Harness;
  /** Whether its project folders count in the working folder and nowhere above. */
  readsOnlyWorkingFolder?: boolean;
  /** A kind of root that is no part of the table, and that it reads last. */
  alsoReads?: "plugin" | "bundled";
  /** Whether a skill goes by the name of its folder, and not by that in its header. */
  namesByFolder?: boolean;
  /** Whether the winner among namesakes changes from run to run. */
  namesakesVary?: boolean;
  /** What cannot be told from the files. */
  notes?: string[];

  /** The folders that its settings add. */
  moreFolders?(workspace: Workspace, scope: Scope, skipped: Skipped[]): string[];
  /** Why it passes over a skill that is within the harness's reach. */
  passesOver?(skill: DiscoveredSkill, trail: readonly string[], root: Root): Obstacle | null;
  /** The order of the skills in one root, strongest first. */
  compare?(left: DiscoveredSkill, right: DiscoveredSkill): number;
  read(file: SkillFile): Reading;
  configure?(workspace: Workspace, skipped: Skipped[]): Configuration | Promise<Configuration>;
}

/** What an agent makes of a SKILL.md. */
export interface Reading {
  name: string;
  /** Another name to which it answers. */
  alias?: string | undefined;
  /** What it tells the model, if it has room. */
  description: string | null;
  /** The header, from an agent that takes more than a name and a description from it. */
  fields?: Record<string, unknown>;
  obstacle: Obstacle | null;
}

/** How much of a skill an agent puts into every conversation. */
export type Listed = "description" | "name" | "nothing";

/** What keeps a skill from an agent, wholly or in part. */
export interface Obstacle {
  /** `limited` by choice or for lack of room, or `degraded` by a fault: it loads all the same. */
  status: "limited" | "degraded" | "shadowed" | "disabled" | "broken" | "misplaced";
  reason: string;
  remedy: string;
  /** The remedy as data, where it holds a step. */
  advice?: Advice;
  /** For a skill that still loads, what still reaches the model. */
  listed?: Listed;
}

/** A skill in one of an agent's roots, as that agent has read it. */
export interface Candidate extends Reading {
  skill: DiscoveredSkill;
  root: Root;
}

/** What follows from an agent's settings. */
export interface Configuration {
  switchedOff(candidate: Candidate): Obstacle | null;
  /** False when it lists only names, however much room there is. */
  describes?: boolean;
  budget?: Budget;
}

export interface Budget {
  /** Such as "15,000 characters". */
  size: string;
  /** How to turn one skill off. */
  offSwitch: string;
  /** How much of each there is room for. They are given strongest first. */
  fit(candidates: readonly (Candidate & { listed: Listed })[]): Listed[];
}
