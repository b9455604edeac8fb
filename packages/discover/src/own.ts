import { basename } from "node:path";
import {
  advise,
  closestMatch,
  compareText,
  type Diagnostic,
  type Header,
  hasErrors,
  nameProblem,
  next,
  type SkillType,
  usage,
} from "@skillberth/schema";
import { contains, type Scope, scopesOf, type Workspace } from "@skillberth/workspace";
import { isNote, nameAt, readEntry, shortNameOf, typeAt } from "./entry.js";
import { type OwnFolder, OwnFolders } from "./own-folders.js";
import { type Place, walkRoot } from "./walk.js";

/** A skill in a scope's library. Lying there does not prove who wrote it. */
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
  return placesIn(new OwnFolders(scope))
    .filter((place) => !place.flat || !isNote(place, readEntry(place).diagnostics))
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
  throw usage(
    "skill-not-found",
    `There is no skill called "${name}" in ${scopes.map(describeLibrary).join(" or ")}.`,
    near ? `Did you mean ${near}?` : advise`${next("list")} shows every skill and where it lies.`,
  );
}

/**
 * The skill that one is only a part of: it lies inside that one, and under a name that a skill by
 * itself could not be published with.
 */
export function carrierOf(skill: OwnSkill, all: readonly OwnSkill[]): OwnSkill | undefined {
  if (skill.name === basename(skill.path).normalize("NFC")) return undefined;
  return all.find((other) => other !== skill && contains(other.path, skill.path));
}

/** The name of its folder or file, if that is not its name yet, is valid, and is free to take. */
export function nameToTake(skill: OwnSkill, all: readonly OwnSkill[]): string | null {
  const name = nameByPlace(skill);
  if (name === skill.name || nameProblem(name) || carrierOf(skill, all)) return null;
  const claims = (other: OwnSkill): boolean =>
    other.name === name || (nameByPlace(other) === name && !carrierOf(other, all));
  return all.some((other) => other !== skill && claims(other)) ? null : name;
}

/** The name that it has to have, to be published. */
export function nameByPlace({ path, flat }: OwnSkill): string {
  return (flat ? basename(path).replace(/\.md$/i, "") : basename(path)).normalize("NFC");
}

/** The skills that were put away from one of a library's folders. */
export function listArchived(own: OwnFolders, folder: OwnFolder): OwnSkill[] {
  const archive = own.archiveOf(folder);
  const before = (path: string): string => folder.path + path.slice(archive.length);
  const annotate = (path: string): Partial<Place> =>
    own.searchOf(folder).annotate?.(before(path)) ?? {};
  const { places } = walkRoot(archive, { flat: true, annotate });
  return readLibrary(own.scope, places)
    .map(({ skill }) => skill)
    .sort((left, right) => compareText(left.name, right.name));
}

/** @internal One folder may lie within another, and a skill is met once. */
export function placesIn(own: OwnFolders): Place[] {
  const entries = new Set<string>();
  return own.folders
    .flatMap((folder) => walkRoot(folder.path, own.searchOf(folder)).places)
    .filter(({ entry }) => !entries.has(entry) && entries.add(entry));
}

function describeLibrary(scope: Scope): string {
  return new OwnFolders(scope).isConfigured ? `the library of ${scope.root}` : scope.skillsDir;
}

/** @internal Strongest first. A broken skill claims no name, so those come last. */
export function readLibrary(
  scope: Scope,
  places: readonly Place[] = placesIn(new OwnFolders(scope)),
): { place: Place; skill: OwnSkill }[] {
  const found = places.flatMap((place) => {
    const { header, diagnostics } = readEntry(place);
    if (isNote(place, diagnostics)) return [];
    const { path, entry, flat } = place;
    const [name, type] = [nameAt(place, header), typeAt(place, header)];
    return { place, skill: { name, type, path, entry, flat, header, diagnostics, scope } };
  });
  const broken = ({ skill }: { skill: OwnSkill }): number => Number(hasErrors(skill.diagnostics));
  return found.sort((left, right) => broken(left) - broken(right));
}
