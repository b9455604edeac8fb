import { basename, join, resolve } from "node:path";
import { createFile, createTree } from "@skillberth/bundle";
import { suggestName, usage } from "@skillberth/schema";
import { portableRelative, projectAt, type Workspace } from "@skillberth/workspace";
import { planSkill } from "./create.js";
import { resolveInputs } from "./inputs.js";
import { type FilePlan, refuseExisting } from "./plan.js";
import { renderFiles } from "./render.js";
import { loadTemplate } from "./template.js";

export interface RepositoryRequest {
  folder: string;
  /** The range of Skillberth that it depends on. */
  range: string;
  description?: string;
  author?: string;
  /** The name of its first skill. */
  skill?: string;
  portable?: boolean;
  /** `both`, `github`, `gitlab` or `none`. */
  ci?: string;
  registry?: string;
}

/** Works out a new skill repository. The folder may exist, if none of these files is in it. */
export function planRepository(workspace: Workspace, request: RepositoryRequest): FilePlan {
  const { range, skill = "hello", portable, ci = "both", registry = "" } = request;
  const folder = resolve(workspace.cwd, request.folder);
  if (folder === workspace.home) {
    throw usage(
      "home-folder",
      "The home folder cannot be a skill repository.",
      "Name a new folder.",
    );
  }
  if (/:\/\/[^/]*[^/:]:[^/]*@/.test(registry)) {
    throw usage(
      "registry-credential",
      "The registry's address holds a credential, which would be committed.",
      "Give the address alone.",
    );
  }
  const author = request.author?.trim() ?? "";
  const template = loadTemplate("repository", [workspace.user]);
  const files = renderFiles(template, {
    ...resolveInputs(template.inputs, { ci, registry: registry.trim() }),
    // Only the private package.json has this name; the folder keeps the one that was typed.
    name: suggestName(basename(folder), { ascii: true }) ?? "skills",
    description: request.description?.trim() || "A library of Agent Skills.",
    author,
    range,
  });

  const first = planSkill(
    { ...workspace, project: projectAt(folder) },
    { name: skill, author, portable },
  );
  const place = portableRelative(folder, first.folder);
  const moved = first.files.map(({ path, bytes, executable }) =>
    createFile(`${place}/${path}`, bytes, executable),
  );
  const tree = createTree([...files, ...moved]);
  refuseExisting(tree.files.map(({ path }) => join(folder, path)));
  return { folder, files: tree.files };
}
