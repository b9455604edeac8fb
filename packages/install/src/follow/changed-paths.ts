import { lstatSync } from "node:fs";
import { join } from "node:path";
import { lockPath } from "@skillberth/standing";
import type { Change, Plan } from "../plan/model.js";
import { workOf } from "../plan/work.js";

export interface ChangedPaths {
  /** The lock, and the reviews if the plan records any. */
  files: string[];
  /** Each with the files that its source gave. None for a link, or a folder or request that is gone. */
  folders: Map<string, string[]>;
  /** The same for two plans that lead to the same skills. */
  identity: string;
}

/** What a commit of an applied plan is made of. */
export function changedPaths(plan: Plan): ChangedPaths {
  const { scope, changes, cosigned } = plan;
  const ended = workOf(plan).requests.cleared.map((path): [string, string[]] => [path, []]);
  const reviews = cosigned !== undefined || changes.some(({ content }) => content?.approves);
  return {
    files: [lockPath(scope), ...(reviews ? [join(scope.stateDir, "reviews")] : [])],
    folders: new Map([...changes.flatMap(foldersOf), ...ended]),
    identity: changes
      .map(({ name, after }) => `${name} ${after?.digest}`)
      .sort()
      .join("\n"),
  };
}

function foldersOf({ written, removed, content }: Change): [string, string[]][] {
  const filesIn = (folder: string): string[] =>
    lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()
      ? (content?.files ?? []).map(({ path }) => join(folder, path))
      : [];
  return [...written, ...removed].map((folder) => [folder, filesIn(folder)]);
}
