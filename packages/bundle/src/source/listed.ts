import { unsafe } from "@skillberth/schema";
import type { EntryKind, FileSource, FolderEntry } from "./source.js";

/** One file of a flat listing. A link's content is its target. */
export interface ListedFile {
  path: string;
  kind: Exclude<EntryKind, "folder">;
  size: number;
  executable: boolean;
  read(): Buffer;
  sha256?(): string | undefined;
}

/** A source from a flat listing, such as an archive's or a git tree's. Contents are read on need. */
export function listedSource(
  { label, name }: Pick<FileSource, "label" | "name">,
  listing: Iterable<ListedFile>,
): FileSource {
  const files = new Map<string, ListedFile>();
  const folders = new Map<string, FolderEntry[]>([["", []]]);

  for (const file of listing) {
    let path = file.path;
    let kind: EntryKind = file.kind;
    files.set(path, file);
    for (let known = false; !known; kind = "folder") {
      const slash = path.lastIndexOf("/");
      const parent = path.slice(0, Math.max(slash, 0));
      known = folders.has(parent);
      if (!known) folders.set(parent, []);
      folders.get(parent)?.push({ name: path.slice(slash + 1), kind });
      path = parent;
    }
  }

  const fileAt = (path: string): ListedFile => {
    const file = files.get(path);
    if (file) return file;
    throw unsafe("source-unreadable", `${label} has no file ${path}.`, "Check the path.");
  };
  return {
    label,
    name,
    list: (folder) => folders.get(folder) ?? [],
    kindOf: (path) => files.get(path)?.kind ?? (folders.has(path) ? "folder" : null),
    facts: fileAt,
    read: (path) => fileAt(path).read(),
    sha256: (path) => fileAt(path).sha256?.(),
    readLink: (path) => fileAt(path).read().toString(),
  };
}
