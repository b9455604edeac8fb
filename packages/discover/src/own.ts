import {
  advise,
  closestMatch,
  compareText,
  type Diagnostic,
  type Header,
  hasErrors,
  next,
  SkillberthError,
  type SkillType,
} from "@skillberth/schema";
import { type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { isNote, nameAt, readEntry, shortNameOf, typeAt } from "./entry.js";
import { type Place, walkRoot } from "./walk.js";

/** A skill in a scope's `skills/` folder. Lying there does not prove who wrote it. */
export interface OwnSkill {
  name: string;
  type: SkillType;
  /** Its folder, or its one `.md` file. */
  path: string;
  /** The file that holds its header. */
  entry: string;
  flat: boolean;
  header: Header;
  diagnostics: Diagnostic[];
  scope: Scope;
}

/** Every skill in a scope's library, broken ones too, by name. Of two namesakes the winner is first. */
export function listOwnSkills(scope: Scope): OwnSkill[] {
  return readLibrary(scope)
    .map(({ skill }) => skill)
    .sort((left, right) => compareText(left.name, right.name));
}

/** The paths of those skills, by folder name, found without reading a folder's header. */
export function listOwnPaths(scope: Scope): string[] {
  return walkRoot(scope.skillsDir, { flat: true })
    .places.filter((place) => !place.flat || !isNote(place, readEntry(place).diagnostics))
    .sort((left, right) => compareText(shortNameOf(left), shortNameOf(right)))
    .map(({ path }) => path);
}

/** By its name, else by its folder's; in the project, then in the user's library. */
export function findOwnSkill(
  workspace: Workspace,
  name: string,
  scopes: readonly Scope[] = scopesOf(workspace),
): OwnSkill | null {
  const wanted = name.normalize("NFC");
  for (const scope of scopes) {
    const found = readLibrary(scope);
    const match =
      found.find(({ skill }) => skill.name === wanted) ??
      found.find(({ place }) => shortNameOf(place) === wanted);
    if (match) return match.skill;
  }
  return null;
}

/** Like `findOwnSkill`, but throws a usage error that names the nearest skill. */
export function requireOwnSkill(
  workspace: Workspace,
  name: string,
  scopes: readonly Scope[] = scopesOf(workspace),
): OwnSkill {
  const skill = findOwnSkill(workspace, name, scopes);
  if (skill) return skill;
  const names = scopes.flatMap(listOwnSkills).map((own) => own.name);
  const near = closestMatch(name, names);
  throw new SkillberthError({
    kind: "usage",
    code: "skill-not-found",
    message: `There is no skill called "${name}" in ${scopes.map(({ skillsDir }) => skillsDir).join(" or ")}.`,
    hint: near
      ? `Did you mean ${near}?`
      : advise`${next("list")} shows every skill and where it lies.`,
  });
}

/** Strongest first. A broken skill claims no name, so those come last. */
function readLibrary(scope: Scope): { place: Place; skill: OwnSkill }[] {
  const found = walkRoot(scope.skillsDir, { flat: true }).places.flatMap((place) => {
    const { header, diagnostics } = readEntry(place);
    if (isNote(place, diagnostics)) return [];
    const { path, entry, flat } = place;
    const [name, type] = [nameAt(place, header), typeAt(place, header)];
    return { place, skill: { name, type, path, entry, flat, header, diagnostics, scope } };
  });
  const broken = ({ skill }: { skill: OwnSkill }): number => Number(hasErrors(skill.diagnostics));
  return found.sort((left, right) => broken(left) - broken(right));
}
