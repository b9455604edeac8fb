import { availableParallelism } from "node:os";
import { join } from "node:path";
import { type SkillTree, sizeOf } from "@skillberth/bundle";
import { SecondThread } from "@skillberth/workspace";
import type { VetReport } from "../report.js";
import { ruleSetId, type VetOptions, vetTree } from "../vet.js";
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

type VettingThread = SecondThread<object, VetReport>;

/** A thread takes a while to start and warm up, so a small batch is quicker without one. */
const THREAD_AFTER = { skills: 8, bytes: 1024 * 1024 };

/** A tree is copied to the thread, which for a larger one would double the memory. */
const MOST_COPIED = 32 * 1024 * 1024;

/** Vets each digest once for each rule set, on two threads when there is much to do. */
export function createVetter({ cacheDir, dryRun = false, teamRules }: VetterOptions): Vetter {
  const options = { teamRules };
  const cache =
    cacheDir === null ? null : openReportCache(join(cacheDir, "vet", ruleSetId(options)));
  const seen = { skills: 0, bytes: 0 };
  let thread: VettingThread | undefined;
  return {
    async vet(tree) {
      const cached = cache?.get(tree.digest);
      if (cached) return cached;
      if (
        seen.skills >= THREAD_AFTER.skills &&
        seen.bytes >= THREAD_AFTER.bytes &&
        availableParallelism() > 1
      ) {
        thread ??= new SecondThread(new URL("./vet-worker.js", import.meta.url), options);
      }
      seen.skills++;
      seen.bytes += sizeOf(tree);
      const answer =
        thread?.hasRoom && sizeOf(tree) <= MOST_COPIED ? await handOver(thread, tree) : null;
      const report = answer ?? (await vetTree(tree, options));
      if (!dryRun) cache?.put(report);
      return report;
    },
    async close() {
      await thread?.close();
    },
  };
}

function handOver(thread: VettingThread, tree: SkillTree): Promise<VetReport | null> {
  // A Buffer may be a view of a whole archive, all of which would be cloned with it.
  const files = tree.files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
  return thread.run(
    { ...tree, files },
    files.map(({ bytes }) => bytes.buffer),
  );
}
