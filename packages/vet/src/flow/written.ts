import { HOLE, UNKNOWN, unknown, type Value, withMarks } from "@skillberth/syntax";
import { baseName } from "./paths.js";

/** What code has put in files, by their base names, since one file is spelled in many ways. */
export class Written {
  readonly #contents = new Map<string, Value>();

  at(path: string): Value {
    return this.#contents.size === 0 ? UNKNOWN : (this.#contents.get(keyOf(path)) ?? UNKNOWN);
  }

  /** Two paths of which nothing is known are seldom the same, unless one is an archive's. */
  add(path: string, { marks }: Value, isArchive = false): void {
    const key = marks.length > 0 ? keyOf(path) : "";
    if (isArchive ? key !== "" : /[^.]/.test(key.replaceAll(HOLE, "")))
      this.#contents.set(key, withMarks(unknown(marks), this.at(path).marks));
  }
}

/** Without what curl puts around a file's name. */
function keyOf(path: string): string {
  return baseName(path.replace(/;\w+=.*/, "")).replace(/^.*[@=<]/, "");
}
