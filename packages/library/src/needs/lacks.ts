import { ExportCache, exportOptionsFor, planExport } from "@skillberth/export";
import { expected } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { pathOf, type Skill } from "../skill.js";
import { Machine } from "./machine.js";
import { type Requirement, requirementsOf } from "./needs.js";

export interface Lacks {
  /** Only the skills that lack something. */
  skills: { name: string; path: string; missing: Requirement[] }[];
  /** What could not be checked. */
  unchecked: string[];
}

/** What these skills need and this machine does not have. */
export async function findLacks(workspace: Workspace, skills: readonly Skill[]): Promise<Lacks> {
  const machine = new Machine(workspace.env);
  const cache = new ExportCache();
  const lacks: Lacks = { skills: [], unchecked: [] };
  for (const skill of skills.filter(({ broken, copyOf }) => !broken && copyOf === null)) {
    const path = pathOf(skill);
    try {
      // Its export also holds the shared tools that it runs.
      const needs = await requirementsOf(
        await planExport(path, { ...exportOptionsFor(workspace, path), cache }),
      );
      const missing = structuredClone(needs.filter((need) => machine.lacks(need, skill.dir)));
      if (missing.length > 0) lacks.skills.push({ name: skill.name, path, missing });
    } catch (error) {
      lacks.unchecked.push(`What ${skill.name} needs was not checked. ${expected(error).message}`);
    }
  }
  lacks.unchecked.push(...machine.notes);
  return lacks;
}
