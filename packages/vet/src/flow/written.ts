import { HOLE, UNKNOWN, unknown, type Value, withMarks } from "@skillberth/syntax";
import { baseName } from "./paths.js";

/** What code has put in files, by their base names, since one file is spelled in many ways. */
export class Written {
  readonly #contents = new Map<string, Value>();

  at(path: string): Value {
    return this.#contents.size === 0 ? UNKNOWN : (this.#contents.get(keyOf(path)) ?? UNKNOWN);
  }

  add(path: string, content: Value): void {
    if (content.marks.length === 0) return;
    const key = keyOf(path);
    // Two paths of which nothing is known are seldom the same, but then archives are seldom made.
    const isNamed = /[^.]/.test(key.replaceAll(HOLE, ""));
    const marks = content.marks.filter(({ kind }) => isNamed || kind === "files");
    if (key !== "") this.#contents.set(key, withMarks(unknown(marks), this.at(path).marks));
  }
}

/** Without what curl puts around a file's name. */
function keyOf(path: string): string {
  return baseName(path.replace(/;\w+=.*/, "")).replace(/^.*[@=<]/, "");
}
