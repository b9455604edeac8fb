// Where a repository and its CI get Skillberth from: a range on npm, a tarball or a git URL.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createFile, type SkillFile } from "@skillberth/bundle";
import { usage } from "@skillberth/schema";
import { Git, portableRelative, readIfPresent, type Workspace } from "@skillberth/workspace";

export interface Distribution {
  /** As `package.json` has it. */
  dependency: string;
  /** As `npm install` takes it. */
  argument: string;
  /** It comes from git, so npm has to be let run its build. */
  needsBuild: boolean;
  /** A tarball from this machine is kept in the repository, where CI can reach it. */
  files: SkillFile[];
}

const KEPT_TARBALL = ".ci/skillberth.tgz";
const TARBALL = /\.(?:tgz|tar\.gz)$/i;
const GIT = /^(?:git[+@:]|github:|gitlab:|bitbucket:|[\w.-]+\/[\w.-]+(?:#|$))|\.git(?:#|$)/;

export function distributionOf({ cwd }: Workspace, from: string): Distribution {
  if (TARBALL.test(from) && !/^https?:/i.test(from)) {
    const path = resolve(cwd, from.replace(/^file:/, ""));
    const bytes = readIfPresent(path);
    if (!bytes) throw unusable(`There is no tarball at ${path}.`);
    const files = [createFile(KEPT_TARBALL, bytes)];
    return {
      dependency: `file:${KEPT_TARBALL}`,
      argument: `./${KEPT_TARBALL}`,
      needsBuild: false,
      files,
    };
  }
  if (hasCredential(from))
    throw unusable("Its address holds a credential, which would be committed.");
  if (!/^[\w^~<>=*@:/.#%+| -]+$/.test(from))
    throw unusable(`npm cannot install from ${JSON.stringify(from)}.`);

  const isAddress = /[:/]/.test(from);
  const needsBuild =
    isAddress && !TARBALL.test(from) && (GIT.test(from) || /^(?:https?|ssh):/i.test(from));
  if (isAddress && !needsBuild && !TARBALL.test(from))
    throw unusable(`${from} is neither a tarball nor a git URL.`);
  const dependency = needsBuild ? asGitUrl(from) : from;
  return {
    dependency,
    argument: isAddress ? dependency : `skillberth@${from}`,
    needsBuild,
    files: [],
  };
}

/** A password, or a name so long that it is a token, as GitHub takes one. */
export function hasCredential(address: string): boolean {
  return /:\/\/(?:[^/]*:[^/]*|[\w-]{32,})@/.test(address);
}

/**
 * Where the running program came from, given one of its files: what npm noted when it installed it,
 * else the clone that it was built in, else its version on npm.
 */
export function originOfProgram(file: string, version: string, { env }: Workspace): string {
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (basename(dirname(folder)) === "node_modules") return notedByNpm(folder) ?? `^${version}`;
    if (existsSync(join(folder, ".git")) && existsSync(join(folder, "bin", "skillberth.js"))) {
      const [remote = ""] = new Git(folder, env).words(["remote", "get-url", "origin"]);
      const isHosted = /^(?:https?:|ssh:|git@)/.test(remote);
      return isHosted
        ? remote.replace(/(?<=^https?:\/\/)[^/]*@/, "")
        : `git+${pathToFileURL(folder)}`;
    }
  }
  return `^${version}`;
}

function notedByNpm(installed: string): string | null {
  const project = dirname(dirname(installed));
  const notes = readIfPresent(join(project, "node_modules", ".package-lock.json"));
  const resolved: unknown =
    notes &&
    JSON.parse(notes.toString()).packages?.[portableRelative(project, installed)]?.resolved;
  // A registry's own tarballs lie below `/-/`.
  if (typeof resolved !== "string" || resolved.includes("/-/")) return null;
  const sibling = resolved.replace(/create-(?=skillberth-[^/]*$)/, "");
  return sibling.startsWith("file:") ? resolve(project, sibling.slice("file:".length)) : sibling;
}

function asGitUrl(address: string): string {
  if (address.startsWith("git@")) return `git+ssh://${address}`;
  return /^(?:https?|ssh|file):/i.test(address) ? `git+${address}` : address;
}

function unusable(message: string): Error {
  return usage(
    "distribution-invalid",
    message,
    "Say where to get Skillberth: a tarball that `npm pack` made, a git URL, or a range of versions.",
  );
}
