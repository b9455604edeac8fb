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
import type { Stamped } from "./stamps.js";
import type { Summary } from "./summaries.js";

interface Kept extends Stamped {
  premises: string;
  digests: string[];
  summary: Summary;
}

/**
 * One file for each project. All of it can be worked out again, so one that is missing, torn or
 * of another format is empty, and a folder that cannot be written costs only time.
 */
export class SummaryCache {
  readonly #file: string;
  readonly #folders: Map<string, Kept>;
  #hasChanged = false;

  constructor(workspace: Workspace) {
    const name = `${scopeKey(scopeFor(workspace))}.json`;
    this.#file = join(workspace.user.stateDir, "cache", "summaries", name);
    this.#folders = new Map(Object.entries(read(this.#file)));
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
      writeAtomically(this.#file, JSON.stringify({ formatVersion: 1, folders }));
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
}

function read(file: string): Record<string, Kept> {
  try {
    const stored = JSON.parse(readIfPresent(file)?.toString() ?? "null");
    return checkAgainstSchema("summaries", stored).length === 0 ? stored.folders : {};
  } catch {
    return {};
  }
}
