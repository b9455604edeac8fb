import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkAgainstSchema, systemCode } from "@skillberth/schema";
import {
  readIfPresent,
  scopeFor,
  scopeKey,
  type Workspace,
  writeAtomically,
} from "@skillberth/workspace";
import type { Basis } from "./basis.js";
import type { Stamped } from "./stamps.js";
import type { Summary } from "./summarise.js";

export interface Kept extends Stamped {
  role: string;
  /** The stamp of the basis under which its premises were last found to hold. */
  basis: string | null;
  premises: string;
  digests: string[];
  summary: Summary;
}

interface Stored {
  basis: Basis | null;
  folders: Record<string, Kept>;
}

const EMPTY: Stored = { basis: null, folders: {} };

/**
 * One file for each project. All of it can be worked out again, so one that is missing, torn or
 * of another format is empty, and a folder that cannot be written costs only time.
 */
export class SummaryCache {
  readonly #file: string;
  readonly #folders: Map<string, Kept>;
  #basis: Basis | null;
  #hasChanged = false;

  constructor(workspace: Workspace) {
    const name = `${scopeKey(scopeFor(workspace))}.json`;
    this.#file = join(workspace.user.stateDir, "cache", "summaries", name);
    const { basis, folders } = read(this.#file);
    this.#basis = basis;
    this.#folders = new Map(Object.entries(folders));
  }

  get basis(): Basis | null {
    return this.#basis;
  }

  setBasis(basis: Basis | null): void {
    if (JSON.stringify(basis) !== JSON.stringify(this.#basis)) this.#hasChanged = true;
    this.#basis = basis;
  }

  get(path: string): Kept | undefined {
    return this.#folders.get(path);
  }

  set(path: string, kept: Kept | null): void {
    if (kept) this.#folders.set(path, kept);
    if (kept || this.#folders.delete(path)) this.#hasChanged = true;
  }

  save(): void {
    if (!this.#hasChanged) return;
    const folders = Object.fromEntries([...this.#folders].filter(([path]) => existsSync(path)));
    try {
      writeAtomically(
        this.#file,
        JSON.stringify({ formatVersion: 1, basis: this.#basis, folders }),
      );
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
}

function read(file: string): Stored {
  try {
    const stored = JSON.parse(readIfPresent(file)?.toString() ?? "null");
    return checkAgainstSchema("summaries", stored).length === 0 ? stored : EMPTY;
  } catch {
    return EMPTY;
  }
}
