import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import {
  findOwnSkill,
  listOwnPaths,
  OwnFolders,
  type SkillAtPath,
  type Skipped,
  skillsAtPath,
} from "@skillberth/discover";
import { advise, isMarkdown, next, SkillberthError, type SkillType } from "@skillberth/schema";
import {
  contains,
  loadConfig,
  type Previewable,
  realPath,
  scopesOf,
  transact,
  transactAt,
  type Workspace,
} from "@skillberth/workspace";

export interface Naming {
  /** Skills by path or name, or trees of them. Default: the library, else the working folder. */
  paths?: readonly string[];
  /** Told of each thing that is passed over. */
  onSkip?(skipped: Skipped): void;
}

export interface NamedSkill extends SkillAtPath {
  /** It was reached as one of a library's skills, and not by its own path. */
  takenForOwn: boolean;
  /** What it is if its header does not say. */
  type: SkillType;
  mayLackHeader: boolean;
}

/** The skills below the paths or names that an author gave. Throws if there is none. */
export async function skillsNamedBy(
  workspace: Workspace,
  { paths = [], onSkip }: Naming,
): Promise<{ skills: NamedSkill[]; skipped: Skipped[] }> {
  const { limits } = loadConfig(workspace);
  const libraries = scopesOf(workspace).map((scope) => new OwnFolders(scope));
  const [nearest] = libraries as [OwnFolders];
  const libraryAt = (path: string): OwnFolders | undefined =>
    libraries.find((one) => one.holding(path));
  const whole = paths.length > 0 ? [] : nearest.folders.map(({ path }) => path).filter(existsSync);
  const given = [paths, whole].find(({ length }) => length > 0) ?? [workspace.cwd];
  // Only the configuration tells a one-file skill from any other page in a tree.
  const files = nearest.isConfigured ? listOwnPaths(nearest.scope).filter(isMarkdown) : [];
  const skills = new Map<string, NamedSkill>();
  const skipped: Skipped[] = [];
  const empty: string[] = [];

  for (const word of given) {
    const typed = resolve(workspace.cwd, word);
    const byName = existsSync(typed) ? null : findOwnSkill(workspace, word);
    const path = byName?.path ?? typed;
    const real = realPath(path);
    const found = await skillsAtPath(path, limits);
    for (const file of files.filter((one) => contains(real, one))) {
      found.skills.push(...(await skillsAtPath(file, limits)).skills);
    }
    for (const skill of found.skills) {
      const isLeftOut = contains(real, skill.path) && !libraryAt(skill.path);
      if (given === whole && isLeftOut) continue;
      // A skill that is linked into the library is found under its real path, outside it.
      const isSweptUp = !contains(skill.path, real) && [real, skill.path].some(libraryAt);
      const library = libraryAt(skill.path) ?? nearest;
      skills.set(skill.path, {
        ...skill,
        takenForOwn: byName !== null || isSweptUp || (given === whole && nearest.isConfigured),
        type: library.typeAt(skill.path),
        mayLackHeader: library.mayLackHeader(skill.path),
      });
    }
    skipped.push(...found.skipped);
    if (found.skills.length === 0) empty.push(path);
  }
  if (skills.size > 0) {
    skipped.push(...empty.map((path) => ({ path, reason: "it holds no SKILL.md" })));
  }
  for (const one of skipped) onSkip?.(one);
  if (skills.size === 0) throw noSkillsIn(empty, workspace);
  return { skills: [...skills.values()], skipped };
}

/** Those of the skills that were taken for own and are not, and so are never changed. */
export async function strangersAmong(
  workspace: Workspace,
  skills: readonly NamedSkill[],
): Promise<Map<NamedSkill, Skipped>> {
  const { NOT_OWN, ownershipIn } = await import("@skillberth/standing");
  const ownershipOf = ownershipIn(workspace);
  const strangers = skills.filter(({ takenForOwn, path }) => takenForOwn && !ownershipOf(path));
  return new Map(strangers.map((skill) => [skill, { path: skill.path, reason: NOT_OWN }]));
}

function noSkillsIn(paths: readonly string[], { cwd }: Workspace): SkillberthError {
  const shown = paths.map((path) => (contains(cwd, path) ? relative(cwd, path) || "." : path));
  return new SkillberthError({
    kind: "problems",
    code: "no-skills",
    message: `There is no SKILL.md in ${shown.join(", ")}.`,
    hint: advise`Name a skill's folder, or start one with ${next("create")}.`,
  });
}

/** Changes the skills under the lock of the library that they lie in, if they lie in one. */
export async function changeNamed<T>(
  { workspace, dryRun }: { workspace: Workspace; dryRun?: boolean },
  skills: readonly NamedSkill[],
  stage: Previewable<T>,
): Promise<T> {
  if (dryRun) return stage(null);
  const scope = scopesOf(workspace).find((one) => {
    const library = new OwnFolders(one);
    return skills.some(({ path }) => library.holding(path));
  });
  return scope ? transact(workspace, scope, stage) : transactAt(workspace, workspace.cwd, stage);
}
