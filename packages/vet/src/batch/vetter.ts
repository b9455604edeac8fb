import { join } from "node:path";
import { type SkillTree, sizeOf, verifySignaturesAhead } from "@skillberth/bundle";
import type { VetReport } from "../report.js";
import { ruleSetId, type VetOptions, vetTree } from "../vet.js";
import { openReportCache } from "./cache.js";
import { VettingThreads } from "./threads.js";

export interface VetterOptions extends VetOptions {
  /** The user's cache folder; reports go in `vet/` below it. Null for no cache. */
  cacheDir: string | null;
  /** Read the cache, and write nothing to it. */
  dryRun?: boolean;
  /** They outlive this vetter, and the caller closes them. */
  threads?: VettingThreads;
}

export interface Vetter {
  vet(tree: SkillTree): Promise<VetReport>;
  close(): Promise<void>;
}

/** A thread takes a while to start and warm up, so a small batch is quicker without one. */
const THREAD_AFTER = { skills: 8, bytes: 1024 * 1024 };

/** Vets each digest once for each rule set, on every core when there is much to do. */
export function createVetter(given: VetterOptions): Vetter {
  const { cacheDir, dryRun = false, teamRules, threads = new VettingThreads() } = given;
  const options = { teamRules };
  const cache =
    cacheDir === null ? null : openReportCache(join(cacheDir, "vet", ruleSetId(options)));
  const seen = { skills: 0, bytes: 0 };
  return {
    async vet(tree) {
      const cached = cache?.get(tree.digest);
      // A decision on the report follows, and has to check the signatures whatever is cached.
      if (cached) return verifySignaturesAhead(tree).then(() => cached);
      if (seen.skills >= THREAD_AFTER.skills && seen.bytes >= THREAD_AFTER.bytes) threads.start();
      seen.skills++;
      seen.bytes += sizeOf(tree);
      const answer = threads.offer(tree, options);
      const report = (answer && (await answer)) ?? (await vetTree(tree, options));
      if (!dryRun) cache?.put(report);
      return report;
    },
    async close() {
      if (!given.threads) await threads.close();
    },
  };
}
