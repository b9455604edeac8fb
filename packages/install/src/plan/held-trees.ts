import { type SkillTree, sizeOf } from "@skillberth/bundle";
import { unsafe } from "@skillberth/schema";
import { type Arrival, readStored, writeStored } from "@skillberth/standing";

const MEMORY_BUDGET = 48 * 1024 * 1024;

/** One tree of a plan. */
interface Held {
  digest: string;
  executables: string[];
  /** Null once only the cache has it. */
  tree: SkillTree | null;
  /** Null when the cache needs no write. */
  arrivals: Arrival[] | null;
}

/**
 * Holds a plan's bytes until it is applied. They stay in memory, so that a source which turns out
 * damaged leaves nothing behind; only past a budget do they all go to the cache early.
 */
export class HeldTrees {
  readonly #inMemory: Held[] = [];
  #bytes = 0;

  constructor(
    private readonly store: string,
    private readonly dryRun: boolean,
  ) {}

  /** `arrivals` is null for bytes that came from the cache. Returns the way to get them back. */
  hold(tree: SkillTree, arrivals: Arrival[] | null): () => SkillTree {
    const held = { digest: tree.digest, executables: executablesOf(tree), tree, arrivals };
    this.#inMemory.push(held);
    this.#bytes += sizeOf(tree);
    if (this.#bytes > MEMORY_BUDGET) {
      if (!this.dryRun) this.save();
      for (const spilled of this.#inMemory.splice(0)) spilled.tree = null;
    }
    return loaderOf(this.store, held);
  }

  /** Puts everything in the cache, as the baseline for later merges. */
  save(): void {
    for (const held of this.#inMemory) {
      const { tree, arrivals } = held;
      if (tree && arrivals) writeStored(this.store, { tree, arrivals });
      held.arrivals = null;
    }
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

// Closures made in one function share its variables. These are made apart from their callers, so
// that they keep no other tree alive.
export function constant(tree: SkillTree): () => SkillTree {
  return () => tree;
}

function loaderOf(store: string, held: Held): () => SkillTree {
  return () => {
    if (held.tree) return held.tree;
    const tree = readStored(store, held.digest)?.tree;
    if (tree) return withExecutables(tree, held.executables);
    const message = `The cache lost ${held.digest} while it was being installed.`;
    throw unsafe("cache-lost", message, "Run the command again.");
  };
}
