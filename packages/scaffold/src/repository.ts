import { basename, join, resolve } from "node:path";
import { createFile, createTree } from "@skillberth/bundle";
import { suggestName, usage } from "@skillberth/schema";
import {
  Git,
  portableRelative,
  projectAt,
  readIfPresent,
  type Scope,
  type Workspace,
} from "@skillberth/workspace";
import { planSkill } from "./create.js";
import { type Distribution, distributionOf, hasCredential } from "./distribution.js";
import { resolveInputs } from "./inputs.js";
import { type FilePlan, refuseExisting } from "./plan.js";
import { renderFiles } from "./render.js";
import { loadTemplate } from "./template.js";

export interface RepositoryRequest {
  folder: string;
  /** Where it gets Skillberth: a range of versions, a tarball or a git URL. */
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
  if (hasCredential(registry)) {
    throw usage(
      "registry-credential",
      "The registry's address holds a credential, which would be committed.",
      "Give the address alone.",
    );
  }
  const author = request.author?.trim() ?? "";
  const distribution = distributionOf(workspace, range);
  const template = loadTemplate("repository", [workspace.user]);
  const files = renderFiles(template, {
    ...resolveInputs(template.inputs, { ci, registry: registry.trim() }),
    branch: "main",
    install: `npm install${scriptsFlag(distribution)}`,
    check: "npm run check",
    release: "npm run release",
    rehearse: "npm run release -- --dry-run",
    // Only the private package.json has this name; the folder keeps the one that was typed.
    name: suggestName(basename(folder), { ascii: true }) ?? "skills",
    description: request.description?.trim() || "A library of Agent Skills.",
    author,
    range: distribution.dependency,
  });

  const first = planSkill(
    { ...workspace, project: projectAt(folder) },
    { name: skill, author, portable },
  );
  const place = portableRelative(folder, first.folder);
  const moved = first.files.map(({ path, bytes, executable }) =>
    createFile(`${place}/${path}`, bytes, executable),
  );
  const tree = createTree([...files, ...distribution.files, ...moved]);
  refuseExisting(tree.files.map(({ path }) => join(folder, path)));
  return { folder, files: tree.files };
}

export interface CiRequest {
  /** `github`, `gitlab` or `both`. */
  host: string;
  /** Where CI gets Skillberth: a range of versions, a tarball or a git URL. */
  from: string;
  /** Without one, CI publishes to a branch called `registry`. */
  registry?: string | undefined;
}

const CI_FILES = ["github.yml", "gitlab.yml", "publish.sh"];

/** The CI files for a repository that exists. They leave its `package.json`, if it has one, alone. */
export function planCi(workspace: Workspace, { root }: Scope, request: CiRequest): FilePlan {
  const { host, from, registry = "" } = request;
  const distribution = distributionOf(workspace, from);
  const whole = loadTemplate("repository", [workspace.user]);
  const template = {
    ...whole,
    files: new Map([...whole.files].filter(([name]) => CI_FILES.includes(name))),
  };
  const inputs = resolveInputs(template.inputs, { ci: host, registry });
  const release = registry ? inputs.publish : "sh .ci/publish.sh";
  // From git, npm would otherwise link to a clone that it then deletes.
  const flag = distribution.needsBuild ? "--install-links" : "--ignore-scripts";
  const rendered = renderFiles(template, {
    ...inputs,
    branch: mainBranchOf(new Git(root, workspace.env)),
    install: `npm install --global ${flag} '${distribution.argument}'`,
    check: inputs.validate,
    release,
    rehearse: `${release} --dry-run`,
  });
  const files = [...rendered, ...distribution.files].filter(
    ({ path, bytes }) => !readIfPresent(join(root, path))?.equals(bytes),
  );
  refuseExisting(files.map(({ path }) => join(root, path)));
  return { folder: root, files };
}

function mainBranchOf(git: Git): string {
  const [ofOrigin] = git.words(["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
  return ofOrigin?.replace(/^origin\//, "") ?? git.words(["branch", "--show-current"])[0] ?? "main";
}

function scriptsFlag({ needsBuild }: Distribution): string {
  return needsBuild ? "" : " --ignore-scripts";
}
