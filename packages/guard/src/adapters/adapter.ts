import { isRecord } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import type { Addition } from "../settings/additions.js";

/** A way in: the skill tool, a name that the user typed, or a tool that reads or runs files. */
export type Gate = "skill" | "prompt" | "files";

export type Input = Record<string, unknown>;

/** What an agent is about to do, in the same words for all. */
export interface Call {
  /** Skills that are asked for by name. */
  names?: string[];
  /** The arguments of a tool that reads or runs files. */
  tool?: Input;
  /** The same for all calls that make up one use, as when two scopes' hooks both see it. */
  id?: string;
  /** Set by agents that read each SKILL.md once, at the start, and serve that text from then on. */
  session?: Session;
}

export interface Session {
  id: string;
  /** Missing where the agent leaves no sign of it. */
  startedAt?: number;
}

/** Something that keeps an agent from running a hook, in silence. */
export interface Obstacle {
  reason: string;
  remedy: string;
}

/** Where the agent's settings have a hook of ours. */
export interface Registration {
  gate: Gate;
  event: string;
  /** A regular expression over the names of tools. */
  matcher?: string;
}

/** All that the guard knows of one agent. Where it finds skills is `discover`'s to say. */
export interface Adapter {
  /** The harness's id. */
  id: string;
  title: string;
  registrations: readonly Registration[];
  /** The file that holds the hooks, spelled as in the table of harnesses. */
  file: Record<Scope["kind"], string>;
  /** What that file gains, given the command line for each gate. */
  additions(lineFor: (gate: Gate) => string): Addition[];
  /** Where an administrator puts hooks for every user, on Linux. */
  managedFile?: string;
  /** Names the folder that the agent was started in, where its hooks run in another. */
  startVariable?: string;
  /** What a project's hook does not cover. */
  projectCaveat?: string;
  /** A folder of the name that is asked for beats every header that claims it. */
  namesByFolder?: boolean;
  /** It also loads the skills of any subfolder that it works in. */
  loadsFromSubfolders?: boolean;
  /** It has no skill tool, so to read a SKILL.md is to use the skill. */
  usesByReading?: boolean;
  /** It refuses on exit status 2, but passes on only a reason that comes as JSON. */
  ignoresStderr?: boolean;

  read(input: Input, gate: Gate): Call;
  refusal(reason: string, gate: Gate): object;
  /** How the agent would ask for a skill of that name. */
  probe(name: string): { gate: Gate; input: Input };

  /** A setting that turns all hooks off. */
  turnedOff?(workspace: Workspace): Obstacle | null;
  /** What the user of this machine has yet to approve. */
  unapproved?(workspace: Workspace, scope: Scope): Promise<Obstacle[]> | Obstacle[];
  /** What takes a skill out of its listing. Null where that would reach other projects' skills. */
  offSwitch(
    skill: { name: string; entry: string; scope: Scope["kind"] },
    installedFor: Scope["kind"],
  ): { file: string; addition: Addition } | null;
}

/** Throws, since a call that cannot be read must not pass for one that names no skill. */
export function textAt(input: Input, key: string): string {
  const value = input[key];
  if (typeof value !== "string") throw new Error(`the hook's input has no text for "${key}"`);
  return value;
}

export function recordAt(input: Input, key: string): Input {
  const value = input[key];
  if (!isRecord(value)) throw new Error(`the hook's input has no object for "${key}"`);
  return value;
}

export function optionalText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}
