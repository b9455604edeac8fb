import { isAbsolute, join } from "node:path";
import type { Facts } from "@skillberth/discover";
import type { DocumentFormat } from "@skillberth/schema";
import {
  checkoutOf,
  contains,
  portableRelative,
  readDocument,
  type Transaction,
  transactAt,
  type Workspace,
} from "@skillberth/workspace";
import { ownKeyOf } from "../checkout.js";
import type { Shelf } from "../shelf.js";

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
  /** By entry file: its path, or within a project `<key of the checkout>:<path from its root>`. */
  skills: Record<string, Annotation>;
}

const FORMAT: DocumentFormat<Stored> = { name: "annotations", version: 1 };

/** Changes that are not in a header. They are a file, so that losing the database loses none. */
export class Annotations {
  /** By entry file, as it lies now. */
  readonly entries = new Map<string, Annotation>();
  readonly #workspace: Workspace;
  readonly #stored: Stored["skills"];

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#stored = readDocument(FORMAT, fileOf(workspace))?.skills ?? {};
    const { toEntry } = spellingIn(workspace);
    for (const [name, annotation] of Object.entries(this.#stored)) {
      this.entries.set(toEntry(name), annotation);
    }
  }

  /** What stands in for the header of a skill whose bytes are not ours to change. */
  overlayOf(entry: string): Changes | undefined {
    const annotation = this.entries.get(entry);
    return annotation?.seen === undefined ? annotation?.changes : undefined;
  }

  stage(transaction: Transaction): void {
    const { toName } = spellingIn(this.#workspace);
    const named = [...this.entries].map(([entry, annotation]) => [toName(entry), annotation]);
    const skills = Object.fromEntries(named);
    if (JSON.stringify(skills) === JSON.stringify(this.#stored)) return;
    transaction.writeDocument(FORMAT, fileOf(this.#workspace), { formatVersion: 1, skills });
  }
}

/** Saves what `change` does to the annotations. All projects share the file, so it has its own lock. */
export async function changeAnnotations<T>(
  { workspace, dryRun }: Shelf,
  change: (annotations: Annotations) => Promise<T>,
): Promise<T> {
  if (dryRun) return change(new Annotations(workspace));
  return transactAt(workspace, fileOf(workspace), async (transaction) => {
    const annotations = new Annotations(workspace);
    const result = await change(annotations);
    annotations.stage(transaction);
    return result;
  });
}

function fileOf({ user }: Workspace): string {
  return join(user.stateDir, "annotations.json");
}

/** Between an entry file and its name in the stored file. Other projects' names pass unchanged. */
function spellingIn(workspace: Workspace): Record<"toEntry" | "toName", (text: string) => string> {
  const { project, home } = workspace;
  const key = project && ownKeyOf(workspace, project);
  if (!project || key === null) return { toEntry: (name) => name, toName: (entry) => entry };
  const { rebaseShared } = checkoutOf(workspace, project);
  const prefix = `${key}:`;
  const isOfProject = (entry: string): boolean =>
    isAbsolute(entry) && contains(project.root, entry) && !contains(project.root, home);
  return {
    toEntry(name) {
      if (name.startsWith(prefix)) return join(project.root, name.slice(prefix.length));
      return isAbsolute(name) ? rebaseShared(name) : name;
    },
    toName: (entry) =>
      isOfProject(entry) ? prefix + portableRelative(project.root, entry) : entry,
  };
}
