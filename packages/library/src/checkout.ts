// What the library keeps for a project is filed under the project's checkout, so that it follows
// a folder that is renamed or moved.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { SkillberthError, systemCode } from "@skillberth/schema";
import { checkoutOf, claimCheckout, type Scope, type Workspace } from "@skillberth/workspace";

/** Null until the first write in a copy of a project, or in one that has taken another's place. */
export function ownKeyOf(workspace: Workspace, scope: Scope): string | null {
  const { key, isCopy, isNewcomer } = checkoutOf(workspace, scope);
  return isCopy || isNewcomer ? null : key;
}

/** Marks the project so that it is known after a move. A plain folder is not made a project. */
export async function markProject(workspace: Workspace): Promise<void> {
  const { project } = workspace;
  if (!project || ![project.stateDir, join(project.root, ".git")].some(existsSync)) return;
  try {
    await claimCheckout(workspace, project);
  } catch (error) {
    // A project that cannot be written to is known by its path.
    if (!systemCode(error) && !(error instanceof SkillberthError)) throw error;
  }
}
