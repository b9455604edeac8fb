export type EntryKind = "file" | "folder" | "link" | "special";

export interface FolderEntry {
  name: string;
  kind: EntryKind;
}

export interface FileFacts {
  size: number;
  executable: boolean;
}

/**
 * Files to read skills from: a folder, an archive, a git commit. Paths are relative with forward
 * slashes, and the root is "". Nothing above the root is ever read.
 *
 * Reading is synchronous because for many small files that is several times faster.
 */
export interface FileSource {
  /** How messages name it. */
  readonly label: string;
  /** What to call a skill at the root that declares no name. */
  readonly name: string;
  list(folder: string): readonly FolderEntry[];
  /** Null when nothing is there. Links are not followed. */
  kindOf(path: string): EntryKind | null;
  facts(file: string): FileFacts;
  /** `size` is what `facts` gave, and may spare a look. */
  read(file: string, size?: number): Buffer;
  /** A file's hash, where that can be had without holding the file. It serves only to refuse. */
  sha256?(file: string): string | undefined;
  /** A link's target, relative to the link's folder unless it starts with a slash. */
  readLink(link: string): string;
}
