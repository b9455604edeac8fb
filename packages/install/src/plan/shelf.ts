import { type SkillTree, sizeOf } from "@skillberth/bundle";
import { unsafe } from "../failures.js";
import { type Receipt, readStored, type StoredTree, writeStored } from "../store.js";

const MEMORY_BUDGET = 48 * 1024 * 1024;

/**
 * Holds a plan's bytes until it is applied. They stay in memory, so that a source which turns out
 * damaged leaves nothing behind; only past a budget do they go to the cache early.
 */
export class Shelf {
  readonly #unsaved: StoredTree[] = [];
  #bytes = 0;

  constructor(
    private readonly store: string,
    private readonly dryRun: boolean,
  ) {}

  /** `receipts` is null for bytes that came from the cache. Returns the way to get them back. */
  hold(tree: SkillTree, receipts: Receipt[] | null): () => SkillTree {
    this.#bytes += sizeOf(tree);
    if (this.#bytes <= MEMORY_BUDGET) {
      if (receipts) this.#unsaved.push({ tree, receipts });
      return constant(tree);
    }
    if (receipts && !this.dryRun) writeStored(this.store, { tree, receipts });
    return reloading(this.store, tree.digest, executablesOf(tree));
  }

  /** Puts everything in the cache, as the baseline for later merges. */
  save(): void {
    for (const stored of this.#unsaved.splice(0)) writeStored(this.store, stored);
  }
}

export function executablesOf({ files }: SkillTree): string[] {
  return files.filter(({ executable }) => executable).map(({ path }) => path);
}

/** The digest leaves modes out, so they come from whoever recorded them. */
export function withExecutables(tree: SkillTree, paths: readonly string[] = []): SkillTree {
  const executable = new Set(paths);
  const files = tree.files.map((file) => ({ ...file, executable: executable.has(file.path) }));
  return { ...tree, files };
}

// Closures made in one function share its variables, so these two are made apart: the second
// must not keep a tree alive.
export function constant(tree: SkillTree): () => SkillTree {
  return () => tree;
}

function reloading(store: string, digest: string, executables: string[]): () => SkillTree {
  return () => {
    const tree = readStored(store, digest)?.tree;
    if (tree) return withExecutables(tree, executables);
    const message = `The cache lost ${digest} while it was being installed.`;
    throw unsafe("cache-lost", message, "Run the command again.");
  };
}
