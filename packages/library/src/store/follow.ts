import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { checkoutOf, type Workspace } from "@skillberth/workspace";
import { ownKeyOf } from "../checkout.js";
import type { Database } from "./database.js";

/** Gives the project the rows that were written under its path, or under one that it had before. */
export function followProject(database: Database, workspace: Workspace): void {
  const { project } = workspace;
  const key = project && ownKeyOf(workspace, project);
  if (!project || key === null) return;
  const { rebaseShared } = checkoutOf(workspace, project);
  const distinct = (column: string, table: string): string[] =>
    database.value(`SELECT json_group_array(DISTINCT ${column}) FROM ${table}`);

  const paths = distinct("project", "loads").filter(
    (path) => isAbsolute(path) && rebaseShared(path) === project.root,
  );
  const roots = distinct("root", "skills").filter(
    (root) => rebaseShared(root) !== root && !existsSync(root),
  );
  if (paths.length + roots.length === 0) return;
  database.transaction(() => {
    for (const path of paths) moveLoads(database, { project: path }, { project: key });
    for (const root of roots) moveSkills(database, root, rebaseShared(root));
  });
}

/** Adds a project's loads, or those of one name in it, to another project's or name's. */
export function moveLoads(
  database: Database,
  from: { project: string; name?: string },
  to: { project?: string; name?: string },
): void {
  const meant = "project = ?1 AND name = coalesce(?2, name)";
  const target = "coalesce(?3, project), coalesce(?4, name)";
  const source = [from.project, from.name ?? null];
  const values = [...source, to.project ?? null, to.name ?? null];
  database.run(
    `INSERT INTO loads SELECT ${target}, day, load_count, last_load FROM loads WHERE ${meant}
     ON CONFLICT DO UPDATE
     SET load_count = load_count + excluded.load_count, last_load = max(last_load, excluded.last_load)`,
    ...values,
  );
  database.run(
    `INSERT INTO agent_loads SELECT ${target}, agent, load_count FROM agent_loads WHERE ${meant}
     ON CONFLICT DO UPDATE SET load_count = load_count + excluded.load_count`,
    ...values,
  );
  for (const table of ["loads", "agent_loads"]) {
    database.run(`DELETE FROM ${table} WHERE ${meant}`, ...source);
  }
}

/** The rest of a row could be read again, but not when its skill was first seen. */
function moveSkills(database: Database, from: string, to: string): void {
  database.run(
    `UPDATE OR IGNORE skills SET root = ?2, path = ?2 || substr(path, length(?1) + 1), stamp = NULL
     WHERE root = ?1`,
    from,
    to,
  );
}
