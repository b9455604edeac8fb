// The publisher's side of whose hands a name is in.
import { isAbsolute, resolve } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { advise, expected, next } from "@skillberth/schema";
import { Git, parseSource, realPath, type Scope, type Workspace } from "@skillberth/workspace";
import { changeOfHands, holderAfter, isSameHome } from "../registries/hands.js";
import type { Home, Release } from "../registries/registry.js";
import { problem } from "./checks.js";

export interface Claim {
  /** What the new release records. */
  publishedFrom: Home;
  warning?: string;
}

/** What a library's project is known by: one home for each remote, `origin` first. */
export function homesOf(workspace: Workspace, { libraryRoot }: Scope): [Home, ...Home[]] {
  const git = new Git(libraryRoot, workspace.env);
  const folder = markOf(realPath(libraryRoot));
  const [isShallow] = git.words(["rev-parse", "--is-shallow-repository"]);
  if (isShallow === undefined) return [{ folder, loose: true }];

  const [firstCommit] =
    isShallow === "true"
      ? []
      : git.words(["rev-list", "--first-parent", "--max-parents=0", "HEAD"]);
  const [first = { firstCommit, folder }, ...others] = git
    .words(["remote"])
    .sort((left, right) => Number(right === "origin") - Number(left === "origin"))
    .flatMap(
      (remote) =>
        git
          .output(["config", `remote.${remote}.url`])
          ?.toString()
          .trim() ?? [],
    )
    .map((url): Home => ({ repository: repositoryAt(url, libraryRoot, workspace), firstCommit }));
  return [first, ...others];
}

/** Throws if the name is in other hands, unless it is to be transferred. */
export function claimName(
  name: string,
  release: Release,
  earlier: readonly Release[],
  { homes, transfer }: { homes: [Home, ...Home[]]; transfer?: boolean },
): Claim {
  const holder = holderAfter(earlier);
  const known = holder?.publishedFrom;
  const same = known && homes.find((home) => isSameHome(known, home));
  // A shallow clone, or one without its remote, must not make the name forget what it knew.
  const publishedFrom = same
    ? {
        ...same,
        repository: same.repository ?? known.repository,
        firstCommit: same.firstCommit ?? known.firstCommit,
      }
    : homes[0];
  if (!holder) return { publishedFrom };

  const change = changeOfHands(holder, { ...release, publishedFrom });
  if (change && !transfer) {
    throw problem(
      "name-owned",
      `The name ${name} is in other hands: unlike ${holder.version}, this release would be ${change}.`,
      advise`Publish it from there with that key, or rename your skill. If the name is meant to change hands, add ${next("repeat", { transfer: true })}; installers are told.`,
    );
  }
  if (change) return { publishedFrom, warning: `${name} changes hands: it is now ${change}.` };
  if (same) return { publishedFrom };
  const why = known
    ? "was published from another folder outside git"
    : "does not say where it is from";
  return {
    publishedFrom,
    warning: `${name}@${holder.version} ${why}. The name is now this project's.`,
  };
}

function repositoryAt(url: string, root: string, workspace: Workspace): string {
  const isPath = isAbsolute(url) || !url.includes(":");
  try {
    const { id } = parseSource(isPath ? resolve(root, url) : `git+${url}`, workspace);
    return isPath || url.startsWith("file:") ? `the local repository marked ${markOf(id)}` : id;
  } catch (error) {
    expected(error);
    return `the repository marked ${markOf(url)}`;
  }
}

function markOf(text: string): string {
  return sha256(text).slice(0, 16);
}
