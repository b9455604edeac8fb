import { availableParallelism } from "node:os";
import { publisherSignaturesIn, type SkillFile, type SkillTree, sizeOf } from "@skillberth/bundle";
import { SecondThread } from "@skillberth/workspace";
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
 * The second thread. It is slow until V8 has optimised its code, so vetters that follow each other
 * should share one.
 *
 * @internal
 */
export class VettingThread {
  #thread: SecondThread<VettingJob, VetReport> | undefined;

  start(): void {
    if (!this.#thread && availableParallelism() > 1)
      this.#thread = new SecondThread(new URL("./vet-worker.js", import.meta.url), null);
  }

  /** Null when the tree is left to the caller. */
  offer(tree: SkillTree, options: VetOptions): Promise<VetReport | null> | null {
    if (!this.#thread?.hasRoom || sizeOf(tree) > MOST_COPIED) return null;

    // A Buffer may be a view of a whole archive, all of which would be cloned with it.
    const files = tree.files.map((file) => ({ ...file, bytes: new Uint8Array(file.bytes) }));
    const signatures = publisherSignaturesIn(tree).map(({ chain, ...checked }) => checked);
    return this.#thread.run(
      { tree: { ...tree, files }, options, signatures },
      files.map(({ bytes }) => bytes.buffer),
    );
  }

  async close(): Promise<void> {
    await this.#thread?.close();
  }
}
