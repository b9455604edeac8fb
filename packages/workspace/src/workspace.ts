import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isMissing, systemCode } from "@skillberth/schema";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Everything that Skillberth takes from the outside world. Libraries never look for themselves. */
export interface Surroundings {
  cwd: string;
  home: string;
  env: Environment;
  now?(): Date;
}

/** A project, or the user: each has its own skills, policy and lock. */
export interface Scope {
  kind: "project" | "user";
  /** The project's folder, or the home folder. Agents' skill folders lie below it. */
  root: string;
  /** `.skillberth/` in a project; `$SKILLBERTH_HOME` for the user. */
  stateDir: string;
  /** The folder that holds `skills/` and `tools/`. Export gathers from nowhere else. */
  libraryRoot: string;
  skillsDir: string;
  toolsDir: string;
}

export interface Workspace extends Required<Surroundings> {
  /** Null in the home folder itself. */
  project: Scope | null;
  user: Scope;
}

export const STATE_FOLDER = ".skillberth";

/** Finds the project: the nearest folder upward with `.skillberth/` or `.git`, else `cwd`. */
export function openWorkspace({ env, now = () => new Date(), ...given }: Surroundings): Workspace {
  const cwd = realPath(given.cwd);
  const home = realPath(given.home);
  // Where the variable comes from a CI file or an MCP client's settings, no shell has expanded ~.
  const stated = expandHome(env.SKILLBERTH_HOME ?? "", home);
  const userState = realPath(resolve(cwd, stated || join(home, STATE_FOLDER)));
  const user = scope("user", home, userState, userState);

  const isProject = (folder: string): boolean => {
    const state = join(folder, STATE_FOLDER);
    if (folder === home) return false;
    return existsSync(join(folder, ".git")) || (state !== userState && existsSync(state));
  };
  let root = cwd;
  while (!isProject(root) && dirname(root) !== root) root = dirname(root);
  if (!isProject(root)) root = cwd;

  const project = cwd === home ? null : projectAt(root);
  return { cwd, home, env, now, project, user };
}

/** The scope of the project whose top folder is `root`. */
export function projectAt(root: string): Scope {
  return scope("project", root, join(root, STATE_FOLDER), root);
}

/** The scope that a command acts on: the user's with `-g`, or where there is no project. */
export function scopeFor({ project, user }: Workspace, global = false): Scope {
  return global || !project ? user : project;
}

/** The scopes to search, nearest first. */
export function scopesOf({ project, user }: Workspace): Scope[] {
  return project ? [project, user] : [user];
}

/** The system's own is several times faster, but elsewhere it also respells case and drives. */
const followLinks = process.platform === "linux" ? realpathSync.native : realpathSync;

/** Like `realpath`, for a path whose end need not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return followLinks(absolute);
  } catch (error) {
    const parent = dirname(absolute);
    const isAbsent = isMissing(error) || systemCode(error) === "ENAMETOOLONG";
    if (!isAbsent || parent === absolute) throw error;
    return join(realPath(parent), relative(parent, absolute));
  }
}

/** A leading `~` as a shell would read it. */
export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => home);
}

/** Whether `path` is `folder` or lies below it, by this platform's rules. Links are not followed. */
export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from one path to another with forward slashes, as stored files spell it. */
export function portableRelative(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

function scope(kind: Scope["kind"], root: string, stateDir: string, libraryRoot: string): Scope {
  const [skillsDir, toolsDir] = [join(libraryRoot, "skills"), join(libraryRoot, "tools")];
  return { kind, root, stateDir, libraryRoot, skillsDir, toolsDir };
}
