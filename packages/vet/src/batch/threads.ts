import { publisherSignaturesIn, type SkillFile, type SkillTree, sizeOf } from "@skillberth/bundle";
import { ThreadPool } from "@skillberth/workspace";
import type { VetReport } from "../report.js";
import type { CheckedSignature } from "../signature.js";
import type { VetOptions } from "../vet.js";

export interface VettingJob {
  tree: Omit<SkillTree, "files"> & { files: (Omit<SkillFile, "bytes"> & { bytes: Uint8Array })[] };
  options: VetOptions;
  /** The trust decision needs them on the first thread, so they are verified there, once. */
  signatures: CheckedSignature[];
}

/** A tree is copied to the thread, which for a larger one would double the memory. */
const MOST_COPIED = 32 * 1024 * 1024;

/**
 * A thread is slow until V8 has optimised its code, so vetters that follow each other should share
 * theirs.
 *
 * @internal
 */
export class VettingThreads {
  #pool: ThreadPool<VettingJob, VetReport> | undefined;

  start(): void {
    this.#pool ??= new ThreadPool(new URL("./vet-worker.js", import.meta.url));
  }

  /** Null when the tree is left to the caller. */
  offer(tree: SkillTree, options: VetOptions): Promise<VetReport | null> | null {
    const thread = sizeOf(tree) <= MOST_COPIED && this.#pool?.pick();
    if (!thread) return null;

    // A Buffer may be a view of a whole archive, all of which would be cloned with it.
    const files = tree.files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
    const signatures = publisherSignaturesIn(tree).map(({ chain, ...checked }) => checked);
    return thread.run(
      { tree: { ...tree, files }, options, signatures },
      files.map(({ bytes }) => bytes.buffer),
    );
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }
}
