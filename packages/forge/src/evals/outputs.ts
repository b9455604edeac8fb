import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createFile, omissionReason, pathProblem, type SkillFile } from "@skillberth/bundle";
import { systemCode } from "@skillberth/schema";
import { folderKey } from "@skillberth/standing";
import { STATE_FOLDER } from "@skillberth/workspace";

const MAX_FILES = 200;
const MAX_BYTES = 50 * 2 ** 20;

/** The files that a run made or changed, those nearest the top first, and how many more there are. */
export function outputsOf(
  project: string,
  given: readonly SkillFile[],
): { files: SkillFile[]; leftOut: number } {
  const before = new Map(given.map((file) => [file.path, file]));
  const kept = new Map<string, SkillFile>();
  let [room, leftOut] = [MAX_BYTES, 0];

  const take = (path: string): void => {
    const [place, earlier] = [join(project, path), before.get(path)];
    const { size } = statSync(place);
    if (earlier?.bytes.length === size && earlier.bytes.equals(readFileSync(place))) return;
    const canBeKept = pathProblem(path) === null && !kept.has(folderKey(path));
    if (canBeKept && kept.size < MAX_FILES && size <= room) {
      room -= size;
      kept.set(folderKey(path), createFile(path, readFileSync(place)));
    } else leftOut++;
  };

  const queue = [{ path: "", isFolder: true }];
  for (const { path, isFolder } of queue) {
    try {
      if (!isFolder) take(path);
      for (const entry of isFolder
        ? readdirSync(join(project, path), { withFileTypes: true })
        : []) {
        if (omissionReason(entry.name) || entry.name === STATE_FOLDER) continue;
        // A link may lead anywhere.
        if (!entry.isFile() && !entry.isDirectory()) leftOut++;
        else
          queue.push({
            path: path ? `${path}/${entry.name}` : entry.name,
            isFolder: entry.isDirectory(),
          });
      }
    } catch (error) {
      if (!systemCode(error)) throw error;
      leftOut++;
    }
  }
  return { files: [...kept.values()], leftOut };
}
