import { listOwnSkills } from "@skillberth/discover";
import { realPath, type Scope } from "@skillberth/workspace";
import type { Context } from "./command.js";

/** A shell completes paths and not names, so the path of an own skill stands for its name. */
export function ownNameOf(typed: string, scope: Scope, { resolve }: Context): string {
  if (!/[/\\]|^\.$/.test(typed)) return typed;
  const wanted = realPath(resolve(typed));
  const isThere = (path: string): boolean => realPath(path) === wanted;
  return listOwnSkills(scope).find((it) => isThere(it.path) || isThere(it.entry))?.name ?? typed;
}
