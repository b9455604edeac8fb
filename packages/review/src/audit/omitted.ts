import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { SkillTree } from "@skillberth/bundle";

const CODE =
  /\.([cm]?js|py[cow]?|(ba|z)?sh|ps1|bat|cmd|rb|pl|php|exe|dll|so|dylib|node|wasm|jar)$/i;
const MAX_VISITS = 20_000;

export interface OmittedCode {
  /** The folder or file that the digest leaves out. */
  path: string;
  /** A file in it that can be run; null when there was too much to search. */
  example: string | null;
}

/** The parts of a folder that escape its digest, and so any review, yet hold something that runs. */
export function findOmittedCode(folder: string, { omitted }: SkillTree): OmittedCode[] {
  return omitted.flatMap(({ path, reason }) => {
    const pending = [path];
    for (let visits = 0; pending.length > 0; visits++) {
      if (visits > MAX_VISITS) return { path, example: null };
      const next = pending.pop() as string;
      const stats = lstatSync(join(folder, next), { throwIfNoEntry: false });
      if (stats?.isDirectory()) {
        // A repository's objects are data, and its sample hooks are inert.
        const names = readdirSync(join(folder, next)).filter(
          (name) => reason !== "version-control" || !/^objects$|\.sample$/.test(name),
        );
        for (const name of names) pending.push(`${next}/${name}`);
      } else if (stats?.isFile() && (CODE.test(next) || (stats.mode & 0o111) !== 0)) {
        return { path, example: next };
      }
    }
    return [];
  });
}
