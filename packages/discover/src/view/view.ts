// One agent's view, in the agent's own steps: find, read, settle namesakes, switch off, list.
import type { Advice } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import type { Agent, Configuration, Listed, Obstacle } from "../agents/agent.js";
import { readStrictly } from "../agents/assumed.js";
import { agentOf } from "../agents/index.js";
import type { SkillFile } from "../agents/skill-file.js";
import type { DiscoveredSkill } from "../discover.js";
import type { Harness } from "../harness/harness.js";
import type { Root } from "../roots.js";
import type { Skipped } from "../walk.js";
import { applyBudget, type Overflow } from "./budget.js";
import { Disk } from "./files.js";
import { foldersSearchedBy, rootsReadBy, type SearchedFolder } from "./folders.js";
import { type Contender, settleNamesakes } from "./namesakes.js";
import { liesAtTop, misplacement } from "./placement.js";
import { straysIn } from "./strays.js";

/** What one agent makes of one thing in its folders. */
export interface Sighting {
  /** What the agent calls it. */
  name: string;
  /** Its entry file; for something that is no skill, the file or folder. */
  path: string;
  status: "seen" | Obstacle["status"];
  reason: string | null;
  remedy: string | null;
  /** The remedy as data, where it holds a step. */
  advice?: Advice;
  /** How much of it the model is told in every conversation. */
  listed?: Listed;
  /** The description as the agent reads it, when the model is told that. */
  description?: string | null;
  /** An estimate of what its name and description add to every conversation. */
  tokens: number;
  skill: DiscoveredSkill | null;
}

export interface HarnessView {
  agent: string;
  /** The folders that it searches, strongest first. */
  folders: SearchedFolder[];
  sightings: Sighting[];
  /** Null when its listing has room for every skill, or has no known limit. */
  overflow?: Overflow | null;
  /** What cannot be told from the files. */
  notes: string[];
  /** Settings files that could not be read. */
  skipped: Skipped[];
}

type Judged = Contender & { listed: Listed };

/** So that the views of one discovery open and parse each file once between them. */
const FILES = new WeakMap<readonly DiscoveredSkill[], (skill: DiscoveredSkill) => SkillFile>();

/** Judges discovered skills by one harness's own rules. Discover with `everywhere` first. */
export async function viewOf(
  harness: Harness,
  workspace: Workspace,
  { skills, roots }: { skills: readonly DiscoveredSkill[]; roots: readonly Root[] },
): Promise<HarnessView> {
  const agent = agentOf(harness);
  const skipped: Skipped[] = [];
  const fileOf = filesOf(skills);
  const configuration = await agent.configure?.(workspace, skipped);
  const folders = foldersSearchedBy(harness, workspace, roots, skipped);

  const byRoot = rootsReadBy(harness, workspace, roots).map((root) => {
    const inRoot = skills.filter((skill) => skill.root === root.path);
    const strays = root.kind === "harness" ? straysIn(root.path, inRoot) : [];
    return { found: readRoot(agent, root, inRoot, fileOf), strays };
  });
  const found = byRoot.flatMap((root) => root.found);
  for (const one of found) switchOff(one, configuration);
  settleNamesakes(agent, found.filter(loads));
  for (const one of found) one.listed = listingOf(one, configuration);
  const wanted = found.filter(({ listed }) => listed !== "nothing");
  const overflow = configuration?.budget ? applyBudget(configuration.budget, wanted) : null;

  const sightings = byRoot.flatMap((root): Sighting[] => [
    ...root.found.map(toSighting),
    ...root.strays.map((stray) => ({
      ...stray,
      listed: "nothing" as const,
      tokens: 0,
      skill: null,
    })),
  ]);
  return { agent: harness.id, folders, sightings, overflow, notes: agent.notes ?? [], skipped };
}

/** Whether the agent can use it at all, though perhaps only when a person asks for it. */
export function isLoadable({ status }: Pick<Sighting, "status">): boolean {
  return status === "seen" || status === "limited" || status === "degraded";
}

function loads({ obstacle }: Contender): boolean {
  return obstacle === null || isLoadable(obstacle);
}

function filesOf(skills: readonly DiscoveredSkill[]): (skill: DiscoveredSkill) => SkillFile {
  const known = FILES.get(skills);
  if (known) return known;
  const disk = new Disk();
  const files = new Map<DiscoveredSkill, SkillFile>();
  const fileOf = (skill: DiscoveredSkill): SkillFile => {
    const file = files.get(skill) ?? disk.file(skill, skill);
    files.set(skill, file);
    return file;
  };
  FILES.set(skills, fileOf);
  return fileOf;
}

function readRoot(
  agent: Agent,
  root: Root,
  skills: readonly DiscoveredSkill[],
  fileOf: (skill: DiscoveredSkill) => SkillFile,
): Judged[] {
  const top = skills.find(liesAtTop);
  return (agent.compare ? skills.toSorted(agent.compare) : skills).flatMap((skill) => {
    const misplaced = misplacement(agent, skill, root, top);
    // Nobody expects an agent to load what lies in clutter, so it matters only if this one does.
    if (misplaced && skill.inClutter) return [];
    const file = fileOf(skill);
    const isUnreadable = skill.diagnostics.some(({ code }) => code === "skill-unreadable");
    const reading =
      isUnreadable || (skill.flat && skill !== top) ? readStrictly(file) : agent.read(file);
    const obstacle = misplaced ?? reading.obstacle;
    return { ...reading, obstacle, skill, root, file, listed: "nothing" as const };
  });
}

/** A switch that turns a skill off beats any fault. One that hides it yields to a skill that is worse off. */
function switchOff(one: Judged, configuration: Configuration | undefined): void {
  if (one.obstacle?.status === "misplaced") return;
  const off = configuration?.switchedOff(one);
  if (!off) return;
  const isHidden = one.obstacle?.listed === "nothing" || !loads(one);
  if (off.status === "disabled" || !isHidden) one.obstacle = off;
}

function listingOf(one: Judged, configuration: Configuration | undefined): Listed {
  const listed = one.obstacle ? (one.obstacle.listed ?? "nothing") : "description";
  return listed === "description" && configuration?.describes === false ? "name" : listed;
}

function toSighting({ name, skill, obstacle, listed, ...one }: Judged): Sighting {
  const description = listed === "description" ? one.description : null;
  const isTold = listed !== "nothing" && !one.isSpare;
  return {
    name,
    path: skill.entry,
    status: obstacle?.status ?? "seen",
    reason: obstacle?.reason ?? one.remark ?? null,
    remedy: obstacle?.remedy ?? null,
    ...(obstacle?.advice && { advice: obstacle.advice }),
    listed,
    description,
    tokens: isTold ? estimateTokens(description === null ? name : `${name}: ${description}`) : 0,
    skill,
  };
}

/** About four characters a token for ASCII, and one for most other scripts. No tokenizer is run. */
export function estimateTokens(text: string): number {
  const wide = text.match(/[\u0800-\uffff]/g)?.length ?? 0;
  return Math.ceil((text.length - wide) / 4) + wide;
}
