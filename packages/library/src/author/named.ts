import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { findOwnSkill, type SkillAtPath, type Skipped, skillsAtPath } from "@skillberth/discover";
import { advise, next, SkillberthError } from "@skillberth/schema";
import {
  contains,
  loadConfig,
  type Previewable,
  realPath,
  scopeFor,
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
}

/** The skills below the paths or names that an author gave. Throws if there is none. */
export async function skillsNamedBy(
  workspace: Workspace,
  { paths = [], onSkip }: Naming,
): Promise<{ skills: NamedSkill[]; skipped: Skipped[] }> {
  const { limits } = loadConfig(workspace);
  const { skillsDir } = scopeFor(workspace);
  const given = paths.length > 0 ? paths : [existsSync(skillsDir) ? skillsDir : workspace.cwd];
  const libraries = scopesOf(workspace).map((scope) => realPath(scope.skillsDir));
  const isInLibrary = (path: string): boolean => libraries.some((one) => contains(one, path));
  const skills = new Map<string, NamedSkill>();
  const skipped: Skipped[] = [];
  const empty: string[] = [];

  for (const word of given) {
    const typed = resolve(workspace.cwd, word);
    const byName = existsSync(typed) ? null : findOwnSkill(workspace, word);
    const path = byName?.path ?? typed;
    const found = await skillsAtPath(path, limits);
    const real = realPath(path);
    for (const skill of found.skills) {
      // A skill that is linked into the library is found under its real path, outside it.
      const isSweptUp = !contains(skill.path, real) && [real, skill.path].some(isInLibrary);
      skills.set(skill.path, { ...skill, takenForOwn: byName !== null || isSweptUp });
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
  const scope = scopesOf(workspace).find(({ skillsDir }) => {
    const library = realPath(skillsDir);
    return skills.some(({ path }) => contains(library, path));
  });
  return scope ? transact(workspace, scope, stage) : transactAt(workspace, workspace.cwd, stage);
}
