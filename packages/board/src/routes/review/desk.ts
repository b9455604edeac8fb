// The bytes that reviewers have open. Their files are shown from here, so that each is of the very
// digest on the screen, and a source is not fetched again for each.
import type { SkillFile } from "@skillberth/bundle";
import type { Examined } from "@skillberth/review";
import { usage } from "@skillberth/schema";
import type { FileChange } from "@skillberth/versions";
import { maskSecrets } from "@skillberth/vet";
import type { IndexedFile, ShownFile } from "../../wire.js";
import { editorText } from "../files.js";

const MAX_HELD = 50;
const MAX_HELD_BYTES = 256 * 1024 * 1024;

export class Desk {
  /** The one that was used longest ago is first. */
  readonly #held = new Map<string, Held>();

  hold(key: string, held: Held): void {
    this.#held.delete(key);
    let bytes = [...this.#held.values(), held].reduce((total, { size }) => total + size, 0);
    for (const [oldest, { size }] of this.#held) {
      if (this.#held.size < MAX_HELD && bytes <= MAX_HELD_BYTES) break;
      this.#held.delete(oldest);
      bytes -= size;
    }
    this.#held.set(key, held);
  }

  get(key: string): Held {
    const held = this.#held.get(key);
    if (!held)
      throw usage("review-not-found", "The board no longer holds these bytes.", "Reload the page.");
    this.hold(key, held);
    return held;
  }

  withDigest(digest: string): Held | undefined {
    return [...this.#held.values()].find(({ examined }) => examined.decision.digest === digest);
  }
}

export class Held {
  readonly size: number;
  readonly #shown: Map<string, SkillFile>;
  readonly #changes: Map<string, FileChange> | null;

  /** `changes` is null where there is no baseline to compare with. */
  constructor(
    readonly examined: Examined,
    changes: readonly FileChange[] | null,
  ) {
    const { subject, shareable = subject.tree } = examined;
    this.size = subject.tree.files.reduce((total, { bytes }) => total + bytes.length, 0);
    this.#shown = new Map(shareable.files.map((file) => [file.path, file]));
    this.#changes = changes && new Map(changes.map((change) => [change.path, change]));
  }

  index(): IndexedFile[] {
    const removed = [...(this.#changes?.values() ?? [])]
      .filter(({ change }) => change === "removed")
      .map(({ path }) => ({ path, executable: false, sha256: "removed" }));
    return [...this.examined.subject.tree.files, ...removed].map(({ path, executable, sha256 }) => {
      const { change = "same", hunks = [] } = this.#changes?.get(path) ?? {};
      const signs = hunks.flatMap(({ lines }) => lines.map((line) => line[0]));
      return {
        path,
        executable,
        change: this.#changes && change,
        hash: `${sha256.slice(0, 16)}${executable ? "x" : ""}`,
        added: signs.filter((sign) => sign === "+").length,
        removed: signs.filter((sign) => sign === "-").length,
      };
    });
  }

  isLinkedOut(path: string): boolean {
    const { files } = this.examined.subject.tree;
    return !this.#shown.has(path) && files.some((file) => file.path === path);
  }

  show(path: string): ShownFile {
    const { change, hunks = [] } = this.#changes?.get(path) ?? {};
    const without = (note: string): ShownFile => ({ lines: null, note, masked: {}, hunks: [] });
    if (change === "removed") return { lines: [], note: null, masked: {}, hunks };
    if (this.isLinkedOut(path))
      return without("This is a link out of the skill, so it is not shown.");
    const text = editorText(this.bytesOf(path));
    if (text === null) return without("This file is not text, or too large to show.");

    const [lines, hidden] = [linesOf(text), linesOf(maskSecrets(text))];
    const masked = hidden.flatMap((line, index) =>
      line === lines[index] ? [] : [[index + 1, line]],
    );
    return { lines, note: null, masked: Object.fromEntries(masked), hunks };
  }

  bytesOf(path: string): Buffer {
    const file = this.#shown.get(path);
    if (file) return file.bytes;
    throw usage("file-not-found", `There is no file "${path}".`, "Choose one from the index.");
  }
}

function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
