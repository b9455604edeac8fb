import fs from "node:fs";
import { join } from "node:path";
import { openWorkspace, type Scope } from "@skillberth/workspace";
import { type FileSpec, sandbox, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import {
  applyPlan,
  type InstallOptions,
  type Plan,
  planInstall,
  planUpdate,
  readLock,
  type UpdateOptions,
} from "../src/index.js";

export const REVIEWED = { approve: { reason: "Read it", reviewer: "tester" } };
export const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\n";

export function versioned(name: string, version: string, { body = LINES, needs = {} } = {}) {
  const dependencies = `dependencies:\n  skills: ${JSON.stringify(needs)}`;
  return skillMd(name, { header: `version: ${version}\n${dependencies}`, body });
}

/** A project whose policy trusts the folder `source` beside it, and the library pointed at it. */
export function project(sourceFiles: Record<string, FileSpec> = {}, { trusted = true } = {}) {
  const box = sandbox();
  const source = write(join(box.root, "source"), sourceFiles);
  const policy = (name: string, content: object) =>
    write(box.project, { [`.skillberth/${name}.json`]: JSON.stringify(content) });
  if (trusted) policy("sources", { sources: [source] });
  const workspace = openWorkspace(box.surroundings);
  const options = { workspace, scope: workspace.project as Scope };
  const at = (path: string) => join(box.project, path);

  return {
    ...box,
    source,
    options,
    policy,
    at,
    install: (more: Partial<InstallOptions> = {}, text = source) =>
      done(planInstall(text, { ...options, agents: ["claude-code"], skills: ["*"], ...more })),
    update: (more: Partial<UpdateOptions> = {}, names: string[] = []) =>
      done(planUpdate(names, { ...options, ...more })),
    lock: () => Object.fromEntries(readLock(options.scope)),
    installed: (name: string, agent = ".claude") => snapshot(at(`${agent}/skills/${name}`)),
    edit: (name: string, files: Record<string, FileSpec>) =>
      write(at(`.claude/skills/${name}`), files),
    drop: (...paths: string[]) => {
      for (const path of paths) fs.rmSync(path, { recursive: true, force: true });
    },
    cache: join(box.home, ".skillberth", "cache"),
  };
}

export async function done(planning: Promise<Plan>) {
  const plan = await planning;
  await applyPlan(plan);
  return plan;
}

export function codesOf({ failures }: Plan) {
  return Object.fromEntries(failures.map(({ name, error }) => [name, error.code]));
}
