import { sha256 } from "@skillberth/bundle";
import { isLoadable } from "@skillberth/discover";
import type { Catalogue, GraphNode as LibraryNode, Skill } from "@skillberth/library";
import { usage } from "@skillberth/schema";
import { displayPath } from "../steps/paths.js";
import { type Central, CONCERNS, type Concern, type GraphNode, type Row } from "../wire.js";
import { Directory } from "./directory.js";
import type { AgentSighting, LiveLibrary } from "./live.js";

const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{N}._-]{0,99}$/u;

/** One catalogue's skills, as the page addresses and lists them. */
export class Rows {
  static async of(live: LiveLibrary): Promise<Rows> {
    return new Rows(live, await live.catalogue());
  }

  readonly directory: Directory;

  constructor(
    private readonly live: LiveLibrary,
    readonly catalogue: Catalogue,
  ) {
    this.directory = Directory.of(catalogue);
  }

  idOf(skill: Skill): string {
    const isPlain = PLAIN_NAME.test(skill.name);
    if (isPlain && this.find(skill.name) === skill) return skill.name;
    return `${isPlain ? skill.name : "skill"}~${sha256(skill.entry).slice(0, 10)}`;
  }

  find(id: string): Skill | null {
    const [stem, mark] = id.split("~");
    if (mark === undefined) return this.catalogue.find(id) ?? this.catalogue.findAbsent(id);
    const isMeant = ({ name, entry }: Skill): boolean =>
      (name === stem || !PLAIN_NAME.test(name)) && sha256(entry).slice(0, 10) === mark;
    return this.catalogue.skills.find(isMeant) ?? this.catalogue.absent.find(isMeant) ?? null;
  }

  get(id: string): Skill {
    const skill = this.find(id);
    if (skill) return skill;
    const message = `There is no skill called "${id}".`;
    throw usage("skill-not-found", message, "It may have been renamed, archived or removed.");
  }

  has(skill: Skill, concern: Concern): boolean {
    const { centrals } = this.live;
    switch (concern) {
      case "blacklisted":
      case "untrusted":
        return skill.trust === concern;
      case "missing":
      case "stale":
      case "removed":
        return skill.state === concern;
      case "yanked":
      case "deprecated":
        return Boolean(centrals.of(skill)?.[concern]);
      case "incomplete":
        return this.directory.lacksOf(skill).length > 0;
      case "broken":
        return skill.broken;
      case "outdated":
        return skill.behind || ["behind", "diverged"].includes(centrals.of(skill)?.status ?? "");
      case "edited":
        return skill.state === "own"
          ? ["edited", "diverged"].includes(centrals.of(skill)?.status ?? "")
          : skill.state === "edited";
      case "shadowed":
        return (
          skill.shadowed && !this.twinsOf(skill).some(({ entry }) => entry === skill.shadowedBy)
        );
      case "warnings":
        return !skill.broken && skill.warnings.length > 0;
      case "unused":
        return this.directory.unused.has(skill);
    }
  }

  /** What the same entry of the lock has in other agents' folders, where that differs from this. */
  twinsOf(skill: Skill): Skill[] {
    const copies = this.live.centrals.lockedAs(skill)?.copies ?? [];
    const firsts = new Set(copies.map((copy) => this.directory.firstOf(copy)));
    firsts.delete(this.directory.firstOf(skill));
    return [...firsts];
  }

  sightingsOf(skill: Skill): AgentSighting[] {
    const copies = this.directory.copiesOf(skill);
    return copies.flatMap(({ entry }) => this.live.sightings?.get(entry) ?? []);
  }

  agentsOf(skill: Skill): string[] | null {
    if (!this.live.sightings) return null;
    const seeing = this.sightingsOf(skill).filter(isLoadable);
    return [...new Set(seeing.map(({ agent }) => agent))];
  }

  rowOf(skill: Skill): Row {
    const { name, description, type, version, scope, distribution, loads, lastLoad } = skill;
    const { state, trust, behind, warnings } = skill;
    const placeOf = ({ flat, entry, dir }: Skill): string =>
      displayPath(this.live.workspace, flat ? entry : dir);
    const others = this.directory.copiesOf(skill).filter(({ entry }) => entry !== skill.entry);
    return {
      ...{ name, description, type, version, scope, distribution, loads, lastLoad },
      id: this.idOf(skill),
      ...{ state, trust, behind, warnings },
      place: placeOf(skill),
      hasNamesake: this.directory.hasNamesake(skill),
      otherPlaces: others.map(placeOf),
      concerns: CONCERNS.filter((concern) => this.has(skill, concern)),
      lacks: this.directory.lacksOf(skill),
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
    const answer = this.live.centrals.of(skill);
    if (!answer) return null;
    const { status, version, yanked, deprecated, error } = answer;
    const central = { status, version, yanked, deprecated, problem: error?.message ?? null };
    if (this.has(skill, "edited")) return central;
    if (central.status === "edited") return { ...central, status: "current" };
    return central.status === "diverged" ? { ...central, status: "behind" } : central;
  }
}
