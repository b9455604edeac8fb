// What the hook keeps from one call to the next. All of it can be worked out again, so a file that
// is missing, torn or another release's is not there, and one that cannot be written costs only time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "@skillberth/bundle";
import { systemCode } from "@skillberth/schema";
import { type Workspace, writeAtomically } from "@skillberth/workspace";
import { version } from "../../package.json";

export class Memory<T> {
  readonly #file: string;

  constructor({ user }: Workspace, kind: string, key: readonly unknown[]) {
    const name = sha256(JSON.stringify([version, ...key])).slice(0, 32);
    this.#file = join(user.stateDir, "cache", "guard", `${kind}-${name}.json`);
  }

  recall(): T | null {
    try {
      const { formatVersion, value } = JSON.parse(readFileSync(this.#file, "utf8"));
      return formatVersion === 1 ? value : null;
    } catch {
      return null;
    }
  }

  keep(value: T): void {
    try {
      writeAtomically(this.#file, JSON.stringify({ formatVersion: 1, value }), { durable: false });
    } catch (error) {
      if (!systemCode(error)) throw error;
    }
  }
}
