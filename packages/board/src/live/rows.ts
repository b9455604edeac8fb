import { relative, sep } from "node:path";
import { sha256 } from "@skillberth/bundle";
import type { Catalogue, GraphNode as LibraryNode, Skill } from "@skillberth/library";
import { reworded, usage } from "@skillberth/schema";
import type { Decision } from "@skillberth/trust";
import { contains, portableRelative, type Workspace } from "@skillberth/workspace";
import {
  type Central,
  CONCERNS,
  type Concern,
  type Detail,
  type GraphNode,
  type Row,
  type Vetting,
} from "../wire.js";
import { wordStep } from "../wording.js";
import type { Locked } from "./centrals.js";
import type { LiveLibrary } from "./live.js";

const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;
/** Kept for each catalogue, since every keystroke asks for them. */
const directories = new WeakMap<Catalogue, { skills: Skill[]; lowerNames: string[] }>();
const LOADABLE = ["seen", "limited", "degraded"];

/** One catalogue's skills, as the page addresses and lists them. */
export class Rows {
  static async of(live: LiveLibrary): Promise<Rows> {
    return new Rows(live, await live.catalogue());
  }

  /** For a skill installed for several agents, its other copies. They share its row while they are alike. */
  readonly #twins = new Map<Skill, Skill[]>();
  readonly #folded = new Set<Skill>();

  constructor(
    private readonly live: LiveLibrary,
    readonly catalogue: Catalogue,
  ) {
    const firsts = new Map<Locked, Skill>();
    for (const skill of live.centrals.locked.length > 0 ? catalogue.skills : []) {
      const locked = live.centrals.lockedAs(skill);
      if (!locked || this.has(skill, "edited")) continue;
      const first = firsts.get(locked);
      if (!first) firsts.set(locked, skill);
      else if (first.hash === skill.hash) {
        this.#twins.set(first, [...(this.#twins.get(first) ?? []), skill]);
        this.#folded.add(skill);
      }
    }
  }

  /** In order of name, those whose name holds `part`. */
  byName(part = ""): Skill[] {
    let directory = directories.get(this.catalogue);
    if (!directory) {
      const skills = this.catalogue.list();
      directory = { skills, lowerNames: skills.map(({ name }) => name.toLowerCase()) };
      directories.set(this.catalogue, directory);
    }
    const [{ skills, lowerNames }, lower] = [directory, part.toLowerCase()];
    return skills.filter((_, index) => lowerNames[index]?.includes(lower));
  }

  /** Those that get a row. */
  listed(skills: readonly Skill[] = this.byName()): readonly Skill[] {
    return this.#folded.size === 0 ? skills : skills.filter((skill) => !this.#folded.has(skill));
  }

  idOf(skill: Skill): string {
    const isPlain = PLAIN_NAME.test(skill.name);
    if (isPlain && this.catalogue.find(skill.name) === skill) return skill.name;
    return `${isPlain ? skill.name : "skill"}~${sha256(skill.entry).slice(0, 10)}`;
  }

  find(id: string): Skill | null {
    const [stem, mark] = id.split("~");
    if (mark === undefined) return this.catalogue.find(id);
    const isMeant = ({ name, entry }: Skill): boolean =>
      (name === stem || !PLAIN_NAME.test(name)) && sha256(entry).slice(0, 10) === mark;
    return this.catalogue.skills.find(isMeant) ?? null;
  }

  get(id: string): Skill {
    const skill = this.find(id);
    if (skill) return skill;
    const message = `There is no skill called "${id}".`;
    throw usage("skill-not-found", message, "It may have been renamed, archived or removed.");
  }

  has(skill: Skill, concern: Concern): boolean {
    const { survey, centrals } = this.live;
    switch (concern) {
      case "blacklisted":
      case "untrusted":
        return survey.of(skill)?.trust === concern;
      case "broken":
        return skill.broken;
      case "outdated":
        return ["behind", "diverged"].includes(centrals.of(skill)?.status ?? "");
      case "edited":
        return skill.distribution === "own"
          ? ["edited", "diverged"].includes(centrals.of(skill)?.status ?? "")
          : survey.of(skill)?.edited === true;
      case "shadowed":
        return skill.shadowed;
      case "warnings":
        return !skill.broken && this.#warningsOf(skill).length > 0;
      case "unused":
        return !skill.broken && !skill.shadowed && skill.loads === 0;
    }
  }

  sightingsOf(skill: Skill): Detail["sightings"] {
    const copies = [skill, ...(this.#twins.get(skill) ?? [])];
    return copies.flatMap(({ entry }) => this.live.sightings?.get(entry) ?? []);
  }

  agentsOf(skill: Skill): string[] | null {
    if (!this.live.sightings) return null;
    const seeing = this.sightingsOf(skill).filter(({ status }) => LOADABLE.includes(status));
    return [...new Set(seeing.map(({ agent }) => agent))];
  }

  rowOf(skill: Skill): Row {
    const { name, description, type, version, scope, distribution, loads, lastLoad } = skill;
    const reading = this.live.survey.of(skill);
    return {
      ...{ name, description, type, version, scope, distribution, loads, lastLoad },
      id: this.idOf(skill),
      place: displayPath(this.live.workspace, skill.flat ? skill.entry : skill.dir),
      warnings: this.#warningsOf(skill),
      concerns: CONCERNS.filter((concern) => this.has(skill, concern)),
      trust: reading?.trust ?? null,
      index: reading?.index ?? null,
      agents: this.agentsOf(skill),
      central: this.#centralOf(skill),
    };
  }

  nodeOf({ id: key, name, type, missing }: LibraryNode): GraphNode {
    const skill = missing || type === "tool" ? null : this.catalogue.find(name);
    return { key, name, type, missing, id: skill && this.idOf(skill) };
  }

  /** A source is compared with all copies at once, and an edit of one says nothing of the others. */
  #centralOf(skill: Skill): Central | null {
    const central = this.live.centrals.of(skill);
    if (!central || this.has(skill, "edited")) return central;
    if (central.status === "edited") return { ...central, status: "current" };
    return central.status === "diverged" ? { ...central, status: "behind" } : central;
  }

  #warningsOf(skill: Skill): string[] {
    const fault = this.live.survey.of(skill)?.fault;
    return fault ? [...skill.warnings, fault] : skill.warnings;
  }
}

/** Relative to the project, or under `~`. */
export function displayPath({ project, home }: Workspace, path: string): string {
  if (project && contains(project.root, path) && relative(project.root, path) !== "") {
    return portableRelative(project.root, path);
  }
  return contains(home, path) ? `~/${portableRelative(home, path)}` : path;
}

/** A library's sentence, with the paths in it as short as the page's own. */
export function withShortPaths({ project, home }: Workspace, sentence: string): string {
  const text = ` ${sentence}`;
  const local = project ? text.replaceAll(` ${project.root}${sep}`, ` .${sep}`) : text;
  return local.replaceAll(` ${home}${sep}`, ` ~${sep}`).slice(1);
}

export function forDisplay(workspace: Workspace, decision: Decision): Vetting["decision"] {
  const steps = decision.steps.map((step) => ({
    ...step,
    message: withShortPaths(workspace, step.message),
  }));
  return { ...reworded(decision, wordStep), steps };
}
