import { join } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import { ruleSetId, type VetOptions, type VetReport, vetTree } from "@skillberth/vet";
import { openReportCache } from "./cache.js";

export interface VetterOptions extends VetOptions {
  /** The user's cache folder; reports go in `vet/` below it. Null for no cache. */
  cacheDir: string | null;
  /** Read the cache, and write nothing to it. */
  dryRun?: boolean;
}

export interface Vetter {
  vet(tree: SkillTree): Promise<VetReport>;
  close(): Promise<void>;
}

/** Vets each digest once for each rule set. */
export function createVetter({ cacheDir, dryRun = false, teamRules }: VetterOptions): Vetter {
  const options = { teamRules };
  const cache =
    cacheDir === null ? null : openReportCache(join(cacheDir, "vet", ruleSetId(options)));
  return {
    async vet(tree) {
      const cached = cache?.get(tree.digest);
      if (cached) return cached;
      const report = await vetTree(tree, options);
      if (!dryRun) cache?.put(report);
      return report;
    },
    async close() {},
  };
}
