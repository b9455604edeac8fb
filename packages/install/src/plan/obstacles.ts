// Why a folder may not be touched.
import { dirname, join } from "node:path";
import { foldersReadBy, HARNESSES } from "@skillberth/discover";
import { advise, blank, type Hint, next, type SkillberthError, unsafe } from "@skillberth/schema";
import { sameEntry } from "@skillberth/standing";
import { contains, realPath } from "@skillberth/workspace";
import type { Action } from "./model.js";
import type { Held, Intent, Site } from "./place.js";

export function inTheWay(
  { scope }: Site,
  { name, action, before }: Intent,
  { path, occupant, condition }: Held,
): SkillberthError {
  const verb = action === "remove" ? "removes" : "replaces";
  const rollback = next("rollback", { subject: name, scope });
  const overwrite = advise`${next("repeat", { overwrite: true })} ${verb} it and keeps a backup, which ${rollback} restores.`;
  if (condition === "unmanaged") {
    const message = `${path} is in the way, and Skillberth did not install it.`;
    const alias = next("repeat", { as: blank("name") });
    const hints: Partial<Record<Action, Hint>> = {
      install: advise`Install under another name with ${alias}. ${overwrite}`,
      disable: "Move it elsewhere.",
    };
    const hint = hints[action] ?? advise`Move it elsewhere. Or: ${overwrite}`;
    return unsafe("unmanaged-in-the-way", message, hint);
  }

  const problem = occupant.kind === "other" ? ` ${occupant.problem}` : "";
  if (action === "remove" && before === null) {
    const message = `The lock no longer has ${name}, but ${path} has local edits, so it was left.`;
    const keep = next("import", { subject: name, scope });
    return unsafe("local-edits", message + problem, advise`${overwrite} Or keep it with ${keep}.`);
  }
  const update = next("update", { subject: name, scope });
  const merge = action === "install" ? advise`${update} merges them with a new version. ` : "";
  const message = `${name} has local edits in ${path}.${problem}`;
  return unsafe("local-edits", message, advise`${merge}${overwrite}`);
}

/** A repository can make an agent's folder a link to anywhere, and its lock can name any skill. */
export function checkWithinScope(
  { workspace, scope }: Site,
  { action, before, after }: Intent,
  { path, occupant }: Held,
  isTakenAway: boolean,
): void {
  if (contains(join(scope.root, ".git"), path)) {
    const message = `An agent's folder is a link to ${dirname(path)}, which is git's.`;
    throw unsafe("target-outside-project", message, "Replace the link with a folder.");
  }
  if (scope.kind === "user" || contains(scope.root, path)) return;
  const isLockAlone = isTakenAway
    ? sameEntry(before, after)
    : action === "restore" || (action === "update" && occupant.kind === "nothing");
  const userFolders = HARNESSES.flatMap((it) => foldersReadBy(it, workspace, workspace.user));
  const isUsers = [...userFolders, workspace.user.stateDir].some((folder) =>
    contains(realPath(folder), path),
  );
  if (!isLockAlone && (isTakenAway || !isUsers)) return;
  throw unsafe(
    "target-outside-project",
    `An agent's folder of this project leads to ${dirname(path)}, outside it.`,
    isUsers
      ? advise`That folder is the user's, which a project's policy does not speak for. Install with ${next("repeat", { scope: "user" })}, or replace the link with a folder.`
      : "A lock alone changes nothing outside its project. Install the skill by its source, or use a folder inside the project.",
  );
}
