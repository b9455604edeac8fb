// Loads are counted by name, so that they outlast an update, a move or a stay in the archive.
// A project's skills are counted for that project alone.
import type { Workspace } from "@skillberth/workspace";
import { markProject, ownKeyOf } from "../checkout.js";
import type { Shelf } from "../shelf.js";
import { qualifiedName, type Skill } from "../skill.js";
import type { Database } from "../store/database.js";
import { followProject, moveLoads } from "../store/follow.js";

export interface DayOfUse {
  /** YYYY-MM-DD, in UTC. */
  day: string;
  loads: number;
}

/** Counts one use now, and says whether the count will last. */
export async function recordLoad(
  { store, workspace, dryRun }: Shelf,
  skill: Skill,
): Promise<boolean> {
  if (dryRun) return false;
  if (skill.scope === "project") await markProject(workspace);
  store.use((database) => {
    if (!database) return;
    // Marking may have given the project its key.
    followProject(database, workspace);
    database.transaction(() => countLoad(database, workspace, skill, workspace.now()));
  });
  return store.durable;
}

export function countLoad(
  database: Database,
  workspace: Workspace,
  skill: Skill,
  at: Date,
  agent?: string,
): void {
  const project = ownerOf(skill, projectOf(workspace));
  addLoad(database, { project, name: qualifiedName(skill), time: at.toISOString(), agent });
}

export function addLoad(
  database: Database,
  { project, name, time, agent }: { project: string; name: string; time: string; agent?: string },
): void {
  database.run(
    `INSERT INTO loads VALUES (?, ?, ?, 1, ?) ON CONFLICT DO UPDATE
     SET load_count = load_count + 1, last_load = max(last_load, excluded.last_load)`,
    ...[project, name, time.slice(0, 10), time],
  );
  if (agent === undefined) return;
  database.run(
    "INSERT INTO agent_loads VALUES (?, ?, ?, 1) ON CONFLICT DO UPDATE SET load_count = load_count + 1",
    ...[project, name, agent],
  );
}

/** A shadowed skill has no loads: those of its name stay with the winner. */
export function renameLoads({ store, workspace, dryRun }: Shelf, skill: Skill, name: string): void {
  if (dryRun || skill.loads === 0) return;
  const project = ownerOf(skill, projectOf(workspace));
  const [from, to] = [qualifiedName(skill), qualifiedName({ ...skill, name })];
  store.use((database) =>
    database?.transaction(() => moveLoads(database, { project, name: from }, { name: to })),
  );
}

/** Of all that are seen from here. What Skillberth served itself has no agent. */
export function loadsByAgent(database: Database, workspace: Workspace): Record<string, number> {
  return database.value(
    `SELECT json_group_object(agent, total) FROM (
       SELECT agent, sum(load_count) AS total FROM agent_loads WHERE project IN ('', ?)
       GROUP BY agent ORDER BY total DESC)`,
    projectOf(workspace),
  );
}

/** Gives each count to the strongest skill of its name and scope. */
export function attachCounts(
  database: Database,
  workspace: Workspace,
  skills: readonly Skill[],
): void {
  const here = projectOf(workspace);
  const rows = database.value<[project: string, name: string, loads: number, last: string][]>(
    `SELECT json_group_array(json_array(project, name, total, last)) FROM (
       SELECT project, name, sum(load_count) AS total, max(last_load) AS last
       FROM loads WHERE project IN ('', ?) GROUP BY project, name)`,
    here,
  );
  const counts = new Map(
    rows.map(([project, name, loads, lastLoad]) => [`${project}\0${name}`, { loads, lastLoad }]),
  );
  for (const skill of skills) {
    if (counts.size === 0) return;
    if (skill.broken) continue;
    const key = `${ownerOf(skill, here)}\0${qualifiedName(skill)}`;
    Object.assign(skill, counts.get(key));
    counts.delete(key);
  }
}

/** Oldest first; days without a load are left out. Without a skill, for all that are seen from here. */
export function loadsByDay(database: Database, workspace: Workspace, skill?: Skill): DayOfUse[] {
  const here = projectOf(workspace);
  return database.value(
    `SELECT json_group_array(json_object('day', day, 'loads', total)) FROM (
       SELECT day, sum(load_count) AS total FROM loads
       WHERE iif(?2 IS NULL, project IN ('', ?1), project = ?1 AND name = ?2)
       GROUP BY day ORDER BY day)`,
    skill ? ownerOf(skill, here) : here,
    skill ? qualifiedName(skill) : null,
  );
}

/** When the database was made or, after an import, the first load that it knows of. */
export function countingSince(database: Database): string {
  return database.value(
    `SELECT json_quote(min(time)) FROM (
       SELECT value AS time FROM meta WHERE key = 'created' UNION SELECT min(last_load) FROM loads)`,
  );
}

/** What the `project` column holds for this project: its checkout's key, else its path. */
function projectOf(workspace: Workspace): string {
  const { project } = workspace;
  return project ? (ownKeyOf(workspace, project) ?? project.root) : "";
}

function ownerOf({ scope }: Skill, project: string): string {
  return scope === "project" ? project : "";
}
