import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Omission, SkillTree } from "@skillberth/bundle";
import { systemCode } from "@skillberth/schema";

const CODE =
  /\.([cm]?js|py[cow]?|(ba|z)?sh|ps1|bat|cmd|rb|pl|php|exe|dll|so|dylib|node|wasm|jar)$/i;
const MAX_VISITS = 20_000;

export interface OmittedCode {
  /** The folder or file that the digest leaves out. */
  path: string;
  /** A file in it that can be run; null when it is too large to search, or partly unreadable. */
  example: string | null;
}

/** The parts of a folder that escape its digest, and so any review, yet hold something that runs. */
export function findOmittedCode(folder: string, { omitted }: SkillTree): OmittedCode[] {
  return omitted.flatMap((omission) => {
    const example = findCode(folder, omission);
    return example === undefined ? [] : { path: omission.path, example };
  });
}

function findCode(folder: string, { path, reason }: Omission): string | null | undefined {
  const pending = [path];
  let isWhole = true;
  for (let visits = 0; pending.length > 0; visits++) {
    if (visits > MAX_VISITS) return null;
    const next = pending.pop() as string;
    try {
      const stats = lstatSync(join(folder, next), { throwIfNoEntry: false });
      if (stats?.isFile() && (CODE.test(next) || (stats.mode & 0o111) !== 0)) return next;
      if (!stats?.isDirectory()) continue;
      for (const name of readdirSync(join(folder, next))) {
        // A repository's objects are data, and its sample hooks are inert.
        const isInert = reason === "version-control" && /^objects$|\.sample$/.test(name);
        if (!isInert) pending.push(`${next}/${name}`);
      }
    } catch (error) {
      if (!systemCode(error)) throw error;
      isWhole = false;
    }
  }
  return isWhole ? undefined : null;
}
