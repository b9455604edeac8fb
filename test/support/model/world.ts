// Real repositories: two that skills come from, the project's own, and its clones.
import fs from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openWorkspace, type Scope } from "@skillberth/workspace";
import { onTestFinished } from "vitest";
import { commit, git, scratch, write } from "../sandbox.js";
import { readContent, writeContent } from "./content.js";
import { AGENTS, type Agent, perAgent, type Shared, SkillModel } from "./model.js";
import { openSession, type Session } from "./views.js";

export const FOLDERS = { "claude-code": ".claude/skills", codex: ".agents/skills" };

export class Upstream {
  readonly url: string;
  readonly versions = new Map<string, number>();
  head = "";

  constructor(
    private readonly folder: string,
    readonly names: string[],
  ) {
    this.url = pathToFileURL(folder).href;
    for (const name of names) this.release(name);
  }

  release(name: string) {
    const version = (this.versions.get(name) ?? -1) + 1;
    this.versions.set(name, version);
    writeContent(name, join(this.folder, "skills", name), { version, edits: [] });
    this.head = commit(this.folder, {});
  }
}

/** What a commit of the project holds, by skill. A commit is known by its object's identity. */
export type Commit = Record<string, Shared>;

export class World {
  readonly root = scratch();
  readonly trusted = new Upstream(join(this.root, "trusted"), ["anchor"]);
  readonly outside = new Upstream(join(this.root, "outside"), ["buoy"]);
  readonly remote = join(this.root, "remote.git");
  readonly clones: Clone[];
  pushed: Commit;
  edits = 0;

  /** `committed` are the agents whose folders the project commits. It ignores the others. */
  constructor(
    clones: number,
    readonly committed: readonly Agent[],
  ) {
    const ignored = AGENTS.filter((agent) => !committed.includes(agent));
    commit(join(this.root, "first"), {
      ".gitignore": ignored.map((agent) => `/${FOLDERS[agent]}/\n`).join(""),
      ".skillberth/sources.json": JSON.stringify({ sources: [this.trusted.url] }),
      ".skillberth/lock.json": `${JSON.stringify({ formatVersion: 1, skills: {} }, null, 2)}\n`,
    });
    git(this.root, "clone", "--quiet", "--bare", "first", this.remote);
    this.pushed = this.commitOf(this.newModels());
    this.clones = Array.from({ length: clones }, (_, index) => new Clone(this, `clone-${index}`));
  }

  upstreamOf({ needsReview }: SkillModel): Upstream {
    return needsReview ? this.outside : this.trusted;
  }

  newModels(): SkillModel[] {
    return [
      ...this.trusted.names.map((name) => new SkillModel(name, false)),
      ...this.outside.names.map((name) => new SkillModel(name, true)),
    ];
  }

  commitOf(skills: readonly SkillModel[]): Commit {
    const sharedOf = ({ entry, folders, reviewed }: SkillModel): Shared => ({
      entry,
      folders: perAgent((agent) => (this.committed.includes(agent) ? folders[agent] : null)),
      reviewed,
    });
    return structuredClone(Object.fromEntries(skills.map((it) => [it.name, sharedOf(it)])));
  }
}

export class Clone {
  readonly home: string;
  readonly skills: SkillModel[];
  project: string;
  head: Commit;
  /** The remote's commit when this clone last pushed or pulled, and so the base of its next merge. */
  synced: Commit;
  #moves = 0;
  #session: Session | undefined;

  constructor(
    readonly world: World,
    readonly name: string,
  ) {
    this.home = write(join(world.root, name, "home"), {});
    this.project = join(world.root, name, "project");
    git(world.root, "clone", "--quiet", world.remote, this.project);
    this.skills = world.newModels();
    this.head = world.pushed;
    this.synced = world.pushed;
    onTestFinished(() => this.#session?.close());
  }

  /** Made afresh, as each command does. */
  get options() {
    const { PATH, SystemRoot } = process.env;
    const env = { PATH, SystemRoot, HOME: this.home, GIT_CONFIG_NOSYSTEM: "1" };
    const workspace = openWorkspace({ cwd: this.project, home: this.home, env });
    return { workspace, scope: workspace.project as Scope };
  }

  pathOf({ name }: SkillModel, agent: Agent): string {
    return join(this.project, FOLDERS[agent], name);
  }

  read(skill: SkillModel) {
    return perAgent((agent) => readContent(skill.name, this.pathOf(skill, agent)));
  }

  git(...args: string[]): string {
    return git(this.project, "-c", "maintenance.auto=false", ...args);
  }

  async session(): Promise<Session> {
    this.#session ??= await openSession(this.options.workspace);
    return this.#session;
  }

  async move() {
    await this.#session?.close();
    this.#session = undefined;
    const next = join(this.world.root, this.name, `project-${++this.#moves % 3}`);
    fs.renameSync(this.project, next);
    this.project = next;
  }
}
