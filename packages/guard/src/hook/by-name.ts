// From a name to every folder that an agent could mean by it.
import { existsSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import {
  type CalledSkill,
  findHarness,
  foldersBelow,
  foldersSearched,
  type Harness,
} from "@skillberth/discover";
import { type Stamped, stampOf } from "@skillberth/standing";
import { openWorkspace, type Workspace } from "@skillberth/workspace";
import type { Adapter } from "../adapters/adapter.js";
import { Memory } from "./memory.js";
import { type Searched, type Target, targetOf } from "./target.js";

/** What names stood for, while no file or folder that the search looks at has changed. */
export interface Known extends Stamped {
  names: [string, CalledSkill[]][];
}

export interface Question {
  harness: Harness;
  workspace: Workspace;
  name: string;
  roots: readonly Searched[];
  /** The only files that bear on the answer, where a folder's name beats every header's. */
  deciding: string[] | null;
}

/** None means that the name is built in, or unknown to the agent too. */
export async function targetsCalled(
  name: string,
  adapter: Adapter,
  workspace: Workspace,
  dryRun = false,
): Promise<Target[]> {
  const harness = findHarness(adapter.id);
  const from = async (there: Workspace, called: string): Promise<Target[]> => {
    const roots = foldersSearched(harness, there);
    const deciding = adapter.namesByFolder ? entriesNamed(called, roots) : null;
    const question = { harness, workspace: there, name: called, roots, deciding };
    return (await recallOrSearch(question, dryRun)).map((skill) => targetOf(skill, there));
  };

  const targets = await from(workspace, name);
  if (targets.length > 0 || !adapter.loadsFromSubfolders || !workspace.project) return targets;
  const [own = ""] = harness.project;
  for (const root of foldersBelow(workspace.project)) {
    if (!root.replaceAll(sep, "/").endsWith(own) || !existsSync(root)) continue;
    const below = openWorkspace({ ...workspace, cwd: dirname(dirname(root)) });
    targets.push(...(await from(below, name.slice(name.lastIndexOf(":") + 1))));
  }
  return targets;
}

function entriesNamed(name: string, roots: readonly Searched[]): string[] | null {
  if (!/^[a-z\d][a-z\d_-]*$/.test(name)) return null;
  const entryIn = ({ path }: Searched): string => join(path, name, ENTRY_FILE);
  const isThere = roots.some((root) => root.plugin === null && existsSync(entryIn(root)));
  return isThere ? roots.map(entryIn) : null;
}

/** Any header may claim a name, and to stat a thousand files is far quicker than to read them. */
async function recallOrSearch(question: Question, dryRun: boolean): Promise<CalledSkill[]> {
  const { harness, workspace, name, roots, deciding } = question;
  if (roots.length === 0) return [];
  const memory = new Memory<Known>(workspace, "names", [harness.id, roots, deciding]);
  const kept = memory.recall();
  const current = kept?.paths && kept.stamp === stampOf("", kept.paths) ? kept : null;
  const remembered = current?.names.find(([one]) => one === name);
  if (remembered) return remembered[1];

  const { skills, known } = (await import("./afresh.js")).search(question, current);
  if (known && !dryRun) memory.keep(known);
  return skills;
}
