// Teammates with clones of one project, each on a machine of their own.
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openLibrary } from "@skillberth/library";
import { openWorkspace } from "@skillberth/workspace";
import { afterAll } from "vitest";
import {
  commit,
  type FileSpec,
  git,
  scratch,
  skillMd,
  snapshot,
  write,
} from "../../../test/support/sandbox.js";
import { audit, planInstall, planRestore, planUpdate, readLock } from "../src/index.js";
import { done, LINES } from "./support.js";

export const IGNORE_ALL = ".claude/\n.agents/\n.skillberth/linked/\n";

type Settings = { ignore?: string; skills?: string[] };
type Team = ReturnType<typeof teamAt>;

export function team(settings: Settings = {}) {
  return founded(scratch(), settings);
}

/**
 * A team after `history`, for tests that start alike. Playing it takes some fifty starts of git, so
 * that is done once, and each test gets a copy, at the same path.
 */
export function teamAfter(settings: Settings, history: (team: Team) => Promise<void>) {
  let folder: string | undefined;
  afterAll(() => folder && fs.rmSync(folder, { recursive: true, force: true }));
  return async () => {
    folder ??= fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-")));
    const [root, kept] = [join(folder, "team"), join(folder, "kept")];
    const copy = (from: string, to: string) =>
      fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    fs.rmSync(root, { recursive: true, force: true });
    if (fs.existsSync(kept)) copy(kept, root);
    else {
      await history(founded(root, settings));
      copy(root, kept);
    }
    return teamAt(root);
  };
}

function founded(root: string, { ignore = IGNORE_ALL, skills = ["demo"] }: Settings) {
  const world = teamAt(root);
  const { upstream, url } = world;
  const filesOf = (name: string) => [
    [`${name}/SKILL.md`, skillMd(name)],
    [`${name}/a.md`, LINES],
  ];
  commit(upstream, Object.fromEntries(skills.flatMap(filesOf)));
  commit(join(root, "seed"), {
    ".gitignore": ignore,
    ".skillberth/sources.json": JSON.stringify({ sources: [url] }),
  });
  git(root, "clone", "--quiet", "--bare", "seed", "hub");
  return world;
}

function teamAt(root: string) {
  const upstream = join(root, "upstream");
  const url = pathToFileURL(upstream).href;
  /** Changes one word of a skill's a.md upstream. */
  const release = (from: string, to: string, name = "demo") => {
    const text = fs.readFileSync(join(upstream, name, "a.md"), "utf8");
    commit(upstream, { [`${name}/a.md`]: text.replace(from, to) });
  };
  const member = (who: string) => mate(join(root, who), write(join(root, `${who}-home`), {}), url);
  const clone = (who: string, ...settings: string[]) => {
    git(root, "clone", "--quiet", ...settings, "hub", who);
    return member(who);
  };
  return { root, upstream, url, release, clone, member };
}

export function mate(cwd: string, home: string, url: string) {
  const workspace = openWorkspace({ cwd, home, env: { PATH: process.env.PATH, HOME: home } });
  const options = { workspace, scope: workspace.project };
  const at = (path: string) => join(cwd, path);
  const folder = (name = "demo") => at(`.claude/skills/${name}`);
  const text = (name = "demo") => fs.readFileSync(join(folder(name), "a.md"), "utf8");
  const save = (files: Record<string, FileSpec> = {}) => commit(cwd, files);

  /** What `list` says, after checking that `audit` and `show` say the same. */
  const views = async () => {
    const library = openLibrary(workspace);
    try {
      const listed = (await library.read()).list({ absent: true });
      const audited = (await audit(workspace)).skills;
      for (const { name, dir, state, trust } of listed) {
        const shown = await library.describe(name);
        const others = [
          audited.find(({ path }) => path === dir),
          [shown, ...shown.copies].find((copy) => copy.dir === dir),
        ];
        if (others.some((other) => other?.state !== state || other.trust !== trust)) {
          throw new Error(
            `The views of ${dir} disagree: ${JSON.stringify([state, trust, others])}`,
          );
        }
      }
      return listed;
    } finally {
      library.close();
    }
  };

  return {
    cwd,
    home,
    workspace,
    options,
    at,
    folder,
    text,
    save,
    views,
    states: async () => (await views()).map(({ name, state }) => `${name} ${state}`),
    files: (name = "demo") => snapshot(folder(name)),
    lock: () => Object.fromEntries(readLock(options.scope)),
    git: (...args: string[]) => git(cwd, ...args),
    edit: (from: string, to: string, name = "demo") =>
      write(folder(name), { "a.md": text(name).replace(from, to) }),
    install: (skills = ["demo"], more = {}) =>
      done(planInstall(url, { ...options, skills, agents: ["claude-code"], ...more })),
    restore: (more = {}) => done(planRestore({ ...options, ...more })),
    update: (more = {}) => done(planUpdate([], { ...options, ...more })),
    push() {
      save();
      git(cwd, "push", "--quiet");
    },
    pull: () => git(cwd, "pull", "--quiet", "--no-rebase"),
    drop(...paths: string[]) {
      for (const path of paths) fs.rmSync(path, { recursive: true });
    },
  };
}
