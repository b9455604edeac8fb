export type SourceKind = "folder" | "archive" | "git" | "url" | "well-known" | "registry" | "npm";

/** Where a skill's bytes came from. It never holds a credential. */
export interface Origin {
  kind: SourceKind;
  /**
   * The normalised source, which trust rules match exactly: `github.com/owner/repo` for git in
   * any spelling, the real path for a folder, archive or folder registry, the URL for the web,
   * `npm:<package>` for npm.
   */
  id: string;
  /** What to fetch to get it again: a URL as it was typed, an absolute path, a package name. */
  location: string;
  /** The skill's folder within the source, or its name in an index or registry. */
  path: string;
  /** What was asked for: a git ref, or a semver range. */
  ref?: string;
  /** What that resolved to: a git commit, or a registry's version. */
  resolved?: string;
  /** Git only: the version tag that `ref` came to. */
  tag?: string;
  /** Git only: whether the commit is reachable from the repository's own branches and tags. */
  reachable?: boolean;
}
