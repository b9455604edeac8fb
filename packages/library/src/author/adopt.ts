// `init`: takes the skills of an existing repository as own where they lie. It moves no file.
import { join, resolve } from "node:path";
import {
  carrierOf,
  nameByPlace,
  nameToTake,
  OwnFolders,
  type OwnSkill,
  proposeLibrary,
  type Skipped,
} from "@skillberth/discover";
import { type CiRequest, planCi, stageFiles } from "@skillberth/scaffold";
import { hasErrors, nameProblem, type SkillType, usage, withSchema } from "@skillberth/schema";
import { NOT_OWN, ownershipIn } from "@skillberth/standing";
import { isSemver } from "@skillberth/versions";
import {
  type LibraryConfig,
  readStoredConfig,
  realPath,
  transactOrPreview,
  type Workspace,
} from "@skillberth/workspace";

export interface AdoptRequest {
  /** Adopt what lies below these and nothing else. Default: all that looks like the author's. */
  paths?: readonly string[];
  ci?: CiRequest;
  dryRun?: boolean;
}

export interface AdoptedSkill {
  name: string;
  type: SkillType;
  path: string;
  version: string | null;
  /** What would keep it from being published, besides its version. */
  obstacle: string | null;
}

export interface Adoption {
  library: LibraryConfig;
  skills: AdoptedSkill[];
  /** How many have no semantic version. */
  unversioned: number;
  /** How many only need the name of their folder, which validation can give them. */
  misnamed: number;
  leftOut: Skipped[];
  /** The files that were written, or would be. */
  files: string[];
}

/** A repeat keeps what is configured, and adds what is new. */
export async function adoptRepository(
  workspace: Workspace,
  { paths = [], ci, dryRun }: AdoptRequest = {},
): Promise<Adoption> {
  const scope = workspace.project;
  if (!scope) {
    throw usage(
      "home-folder",
      "The home folder is not a repository of skills.",
      "Run it in the repository.",
    );
  }
  const chosen = paths.map((path) => realPath(resolve(workspace.cwd, path)));

  return transactOrPreview({ workspace, dryRun }, scope, (transaction) => {
    const stored = readStoredConfig(scope);
    const { library, skills, leftOut } = proposeLibrary(workspace, scope, chosen);
    const config = {
      formatVersion: 1,
      ...stored,
      ...(Object.keys(library).length > 0 && { library }),
    };
    const isChanged =
      JSON.stringify(library) !== JSON.stringify(stored.library ?? {}) || !stored.formatVersion;
    const plan =
      ci && planCi(workspace, scope, { ...ci, registry: ci.registry ?? stored.registry });
    if (transaction && plan) stageFiles(transaction, plan);
    const settings = (isChanged ? withSchema("config", config) : []).map(({ name, text }) => ({
      path: join(scope.stateDir, name),
      text,
    }));
    for (const { path, text } of settings) transaction?.writeFile(path, text);

    const libraries = [new OwnFolders(scope, library)];
    const ownershipOf = ownershipIn(workspace, undefined, libraries);
    const own = skills.filter(({ path }) => ownershipOf(path));
    const strangers = skills.filter((skill) => !own.includes(skill));
    return {
      library,
      skills: own.map((skill) => summarise(skill, own)),
      unversioned: own.filter(({ header }) => !isSemver(header.version)).length,
      misnamed: own.filter((skill) => nameToTake(skill, own)).length,
      leftOut: [...leftOut, ...strangers.map(({ path }) => ({ path, reason: NOT_OWN }))],
      files: [
        ...settings.map(({ path }) => path),
        ...(plan?.files.map(({ path }) => join(plan.folder, path)) ?? []),
      ],
    };
  });
}

function summarise(skill: OwnSkill, all: readonly OwnSkill[]): AdoptedSkill {
  const { name, type, path, header } = skill;
  return {
    name,
    type,
    path,
    version: header.version,
    obstacle: carrierOf(skill, all) ? null : obstacleTo(skill, all),
  };
}

function obstacleTo(skill: OwnSkill, all: readonly OwnSkill[]): string | null {
  const { name, path, diagnostics } = skill;
  if (hasErrors(diagnostics)) return "its header cannot be used";
  if (nameProblem(name)) return "its name is not lower-case letters, digits and hyphens";
  if (name !== nameByPlace(skill)) return "its name differs from its folder's or file's";
  return all.some((other) => other.name === name && other.path !== path)
    ? "another skill has its name"
    : null;
}
