import { findOwnSkill } from "@skillberth/discover";
import { planSkill, stageFiles } from "@skillberth/scaffold";
import { scopeFor, transact } from "@skillberth/workspace";
import type { Context, Outcome } from "../../cli/command.js";
import { run as install } from "../install.js";

const NAME = "skill-forge";

/** It becomes an own skill, so that the lock names no path of this installation. */
export async function run(
  input: { agent?: string[]; global?: boolean },
  context: Context,
): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const scope = scopeFor(workspace, input.global);
  const installIt = (): Promise<Outcome> => install({ ...input, source: NAME }, context);
  if (findOwnSkill(workspace, NAME, [scope])) return installIt();

  const plan = planSkill(workspace, {
    name: NAME,
    template: NAME,
    author: "Skillberth",
    portable: true,
    scope,
  });
  const { name, type, path } = plan;
  if (dryRun)
    return { data: { path, dryRun }, text: `Would write ${context.display(path)} and install it.` };
  await transact(workspace, scope, (transaction) => stageFiles(transaction, plan));
  context.note(`Wrote ${context.display(path)}, which is yours to adapt.`);
  const { data, events = [], ...installed } = await installIt();
  const created = { name: "after_skill_create", payload: { name, type, path } };
  return { ...installed, data: { ...data, path }, events: [created, ...events] };
}
