import { existsSync } from "node:fs";
import { listQuarantine } from "@skillberth/review";
import { type Advice, advise, next } from "@skillberth/schema";
import { readLock, Targets } from "@skillberth/standing";
import { contains, type Scope, type Workspace } from "@skillberth/workspace";
import { listBackups } from "./backups.js";

/**
 * How a skill that came from outside is brought back, by what became of it. Null if nothing of
 * that name is kept. It only points, since each way has its own questions of trust and of edits.
 *
 * @internal
 */
export function wayBack(workspace: Workspace, scope: Scope, name: string): Advice | null {
  const target = { subject: name, scope };
  if (isQuarantined(workspace, scope, name)) {
    return advise`${name} is in quarantine. ${next("unquarantine", target)} moves it back.`;
  }
  const entry = readLock(scope).get(name);
  if (entry?.disabled) return advise`${name} is disabled. ${next("enable", target)} puts it back.`;

  const spots = entry ? new Targets(workspace, scope).spotsOf(name, entry) : [];
  if (spots.some(({ path }) => !existsSync(path))) {
    const install = next("install-locked", { scope });
    return advise`${name} is in the lock, and its folder is missing. ${install} puts it back.`;
  }
  const canRollBack = listBackups(workspace, scope, name).length > 0;
  const rollback = next("rollback", target);
  if (!entry) return canRollBack ? advise`${name} was removed. ${rollback} undoes that.` : null;

  const reinstall = next("install-locked", { scope, overwrite: true });
  const undo = canRollBack ? advise` ${rollback} undoes its last change.` : "";
  return advise`${name} is installed.${undo} ${reinstall} replaces every edited skill with its locked bytes, and keeps backups.`;
}

function isQuarantined(workspace: Workspace, scope: Scope, name: string): boolean {
  return listQuarantine(workspace).some((item) => {
    if (item.name !== name || item.scope !== scope.kind || item.from === null) return false;
    return scope.kind === "user" || contains(scope.root, item.from);
  });
}
