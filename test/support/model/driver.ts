// Picks steps at random, takes them, and checks the clone after each.
import { createHash } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { check } from "./checks.js";
import * as commands from "./commands.js";
import { writeContent } from "./content.js";
import { AGENTS, type Agent, type Side, type SkillModel } from "./model.js";
import { commit, pull, push } from "./sharing.js";
import { type Clone, World } from "./world.js";

/** All that a step may want, drawn whether it does or not. */
interface Draw extends commands.Flags {
  clone: Clone;
  skill: SkillModel;
  agent: Agent;
  agents: Agent[];
  prefer: Side;
}

interface Step {
  weight: number;
  applies?(draw: Draw): unknown;
  /** May return how it turned out. */
  take(draw: Draw): unknown;
}

const isUpToDate = ({ clone }: Draw) => clone.synced === clone.world.pushed;

const hasNews = ({ clone }: Draw) =>
  !isDeepStrictEqual(clone.world.commitOf(clone.skills), clone.synced);

const STEPS: Record<string, Step> = {
  install: { weight: 4, take: (it) => commands.install(it.clone, it.skill, it.agents, it) },
  restore: { weight: 3, take: ({ clone, overwrite }) => commands.restore(clone, { overwrite }) },
  edit: { weight: 11, applies: ({ skill, agent }) => skill.folders[agent], take: edit },
  upstream: {
    weight: 2,
    take: ({ clone, skill }) => clone.world.upstreamOf(skill).release(skill.name),
  },
  update: {
    weight: 7,
    applies: ({ skill }) => skill.entry,
    take: (it) => commands.update(it.clone, it.skill, it),
  },
  // The everyday way in which the other clones go stale, which chance alone seldom arranges.
  "update and push": {
    weight: 10,
    applies: (it) => isUpToDate(it) && it.skill.entry?.disabled === false,
    async take({ clone, skill }) {
      clone.world.upstreamOf(skill).release(skill.name);
      const result = await commands.update(clone, skill, { approve: true, overwrite: false });
      commit(clone);
      push(clone);
      return result;
    },
  },
  remove: {
    weight: 3,
    applies: ({ skill }) => skill.entry || AGENTS.some((it) => skill.stateOf(it) === "removed"),
    take: (it) => commands.remove(it.clone, it.skill, it),
  },
  disable: {
    weight: 2,
    applies: ({ skill }) => skill.entry,
    take: ({ clone, skill }) => commands.disable(clone, skill),
  },
  enable: {
    weight: 10,
    applies: ({ skill }) => skill.entry?.disabled,
    take: ({ clone, skill }) => commands.enable(clone, skill),
  },
  rollback: {
    weight: 3,
    applies: ({ clone, skill }) => !skill.entry?.disabled && commands.newestBackupOf(clone, skill),
    take: (it) => commands.rollback(it.clone, it.skill, it),
  },
  commit: { weight: 1, take: ({ clone }) => commit(clone) },
  push: {
    weight: 8,
    applies: (it) => isUpToDate(it) && hasNews(it),
    take({ clone }) {
      commit(clone);
      push(clone);
    },
  },
  pull: {
    weight: 22,
    applies: (it) => !isUpToDate(it),
    take: ({ clone, prefer }) => pull(clone, prefer),
  },
  move: { weight: 1, take: ({ clone }) => clone.move() },
  "delete cache": { weight: 1, take: deleteCache },
  "delete receipt": { weight: 1, take: deleteReceipt },
};

const BY_WEIGHT = Object.entries(STEPS).flatMap((named) =>
  Array.from({ length: named[1].weight }, () => named),
);

/** By seed, the project commits no agent's folder, one, or both. */
const COMMITTED: Agent[][] = [[], ["claude-code"], [...AGENTS]];

/** Returns how often each step turned out each way, and how often each state was met. */
export async function drive(seed: number, steps: number): Promise<Record<string, number>> {
  const world = new World(2 + (seed % 2), COMMITTED[seed % COMMITTED.length] as Agent[]);
  const choose = chooserFor(seed);
  const tally: Record<string, number> = {};
  const trail: string[] = [];

  while (trail.length < steps) {
    const [name, step] = choose(BY_WEIGHT);
    const draw = drawFrom(world, choose);
    if (step.applies && !step.applies(draw)) continue;
    trail.push(`${trail.length + 1}. ${describe(name, draw)}`);
    try {
      const result = await step.take(draw);
      const states = await check(draw.clone);
      const keys = [result ? `${name}: ${result}` : name, ...states.map((it) => `state: ${it}`)];
      for (const key of keys) tally[key] = (tally[key] ?? 0) + 1;
    } catch (error) {
      const own = trail.filter((line) => line.includes(draw.clone.name)).slice(-15);
      (error as Error).message += `\n\nSeed ${seed}. That clone's last steps:\n${own.join("\n")}`;
      throw error;
    }
  }
  return tally;
}

function edit({ clone, skill, agent }: Draw) {
  const folder = skill.folders[agent];
  const edited = folder && { ...folder, edits: [...folder.edits, clone.world.edits++] };
  skill.folders[agent] = edited;
  writeContent(skill.name, clone.pathOf(skill, agent), edited);
}

function deleteCache({ clone }: Draw) {
  fs.rmSync(join(clone.home, ".skillberth/cache"), { recursive: true, force: true });
  for (const { cached } of clone.skills) cached.clear();
}

function deleteReceipt({ clone }: Draw) {
  fs.rmSync(join(clone.project, ".skillberth/local/receipt.json"), { force: true });
  for (const { recorded } of clone.skills) recorded.clear();
}

type Choose = <T>(among: readonly T[]) => T;

function chooserFor(seed: number): Choose {
  let draws = 0;
  return (among) => {
    const random = createHash("sha256").update(`${seed} ${draws++}`).digest().readUInt32BE();
    return among[random % among.length];
  };
}

function drawFrom({ clones }: World, choose: Choose): Draw {
  const clone = choose(clones);
  const agent = choose(AGENTS);
  return {
    clone,
    skill: choose(clone.skills),
    agent,
    agents: choose([[agent], [...AGENTS]]),
    overwrite: choose([true, false, false, false]),
    approve: choose([true, true, false]),
    prefer: choose(["local", "incoming"] as const),
  };
}

/** With the skill as it was before the step. */
function describe(name: string, { clone, skill, agent, agents, ...flags }: Draw): string {
  const { overwrite, prefer } = flags;
  const asked = { install: agents, edit: [agent], pull: [prefer] }[name] ?? [];
  const words = [clone.name, name, skill.name, ...asked, ...(overwrite ? ["--overwrite"] : [])];
  return `${words.join(" ")}  [${clone.skills.map(sketch).join("; ")}]`;
}

function sketch({ name, entry, folders }: SkillModel): string {
  const wanted = entry ? `v${entry.version}${entry.disabled ? " off" : ""}` : "-";
  const found = AGENTS.map((agent) => {
    const folder = folders[agent];
    const content = folder ? [`v${folder.version}`, ...folder.edits].join("+") : "-";
    return entry?.agents.includes(agent) ? content : `(${content})`;
  });
  return `${name} ${wanted}: ${found.join(" ")}`;
}
