import { join } from "node:path";
import type { Facts } from "@skillberth/discover";
import type { DocumentFormat } from "@skillberth/schema";
import { readDocument, type Workspace, writeDocument } from "@skillberth/workspace";

/** The facts that can be changed through the library. Null clears one. */
export type Changes = Partial<
  Pick<Facts, "active" | "category" | "priority" | "tags" | "triggerPhrases">
>;

export interface Annotation {
  changes: Changes;
  /** Set while a change to an own skill waits for its header: the hash of the file it was made on. */
  seen?: string;
}

interface Stored {
  formatVersion: 1;
  /** By entry file. */
  skills: Record<string, Annotation>;
}

const FORMAT: DocumentFormat<Stored> = { name: "annotations", version: 1 };

/** Changes that are not in a header. They are a file, so that losing the database loses none. */
export class Annotations {
  readonly entries: Map<string, Annotation>;
  readonly #file: string;

  constructor({ user }: Workspace) {
    this.#file = join(user.stateDir, "annotations.json");
    this.entries = new Map(Object.entries(readDocument(FORMAT, this.#file)?.skills ?? {}));
  }

  /** What stands in for the header of a skill whose bytes are not ours to change. */
  overlayOf(entry: string): Changes | undefined {
    const annotation = this.entries.get(entry);
    return annotation?.seen === undefined ? annotation?.changes : undefined;
  }

  save(): void {
    writeDocument(FORMAT, this.#file, {
      formatVersion: 1,
      skills: Object.fromEntries(this.entries),
    });
  }
}
