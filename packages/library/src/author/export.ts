import { existsSync } from "node:fs";
import { resolve } from "node:path";
import {
  findOwnSkill,
  listOwnPaths,
  OwnFolders,
  requireOwnSkill,
  type Skipped,
} from "@skillberth/discover";
import { contains, scopeFor, scopesOf, type Workspace } from "@skillberth/workspace";
import { type Naming, skillsNamedBy } from "./named.js";

export interface ExportChoice extends Naming {
  /** Also the skills inside a skill that is named. */
  all?: boolean;
  /** A signature vouches for a skill, so of a library's skills only the own ones are taken. */
  signed?: boolean;
}

/** The paths for `exportSkills` that an author means; given none, those of the whole library. */
export async function chooseExports(
  workspace: Workspace,
  choice: ExportChoice,
): Promise<{ paths: string[]; skipped: Skipped[] }> {
  const paths = await pathsMeant(workspace, choice);
  if (!choice.signed) return { paths, skipped: [] };

  const { NOT_OWN, notOwn, ownershipIn } = await import("@skillberth/standing");
  const ownershipOf = ownershipIn(workspace);
  const libraries = scopesOf(workspace).map((scope) => new OwnFolders(scope));
  const isStranger = (path: string): boolean =>
    libraries.some((library) => library.holding(path)) && !ownershipOf(path);
  const strangers = new Set(paths.filter(isStranger));
  // A link is seen only in the path as it was typed.
  const typed = (choice.paths ?? []).map((word) => resolve(workspace.cwd, word));
  const refused = strangers.size === paths.length ? paths[0] : typed.find(isStranger);
  if (refused) throw notOwn(refused);
  const skipped = [...strangers].map((path) => ({ path, reason: NOT_OWN }));
  for (const one of skipped) choice.onSkip?.(one);
  return { paths: paths.filter((path) => !strangers.has(path)), skipped };
}

async function pathsMeant(workspace: Workspace, choice: ExportChoice): Promise<string[]> {
  const { paths: given = [] } = choice;
  const library = given.length === 0 ? listOwnPaths(scopeFor(workspace)) : [];
  if (library.length > 0) return library;

  const paths: string[] = [];
  for (const word of given.length === 0 ? ["."] : given) {
    const found = await pathsOf(word, workspace, choice);
    // A skill inside the one that was named is one of its files.
    const [outer = ""] = found;
    const isOneSkill = !choice.all && found.every((path) => contains(outer, path));
    paths.push(...(isOneSkill ? [outer] : found));
  }
  return [...new Set(paths)];
}

/** A bare word is a name first, so that an earlier export called the same is not taken for it. */
async function pathsOf(word: string, workspace: Workspace, { onSkip }: Naming): Promise<string[]> {
  if (!/[/\\]|^[.~]/.test(word)) {
    const find = existsSync(resolve(workspace.cwd, word)) ? findOwnSkill : requireOwnSkill;
    const named = find(workspace, word);
    if (named) return [named.path];
  }
  const { skills } = await skillsNamedBy(workspace, { paths: [word], onSkip });
  return skills.map(({ path }) => path);
}
