export type OmissionReason =
  | "version-control"
  | "dependencies"
  | "cache"
  | "os-litter"
  | "broken-link"
  | "outside-link"
  | "link-loop"
  | "special-file";

// Narrow on purpose: whatever is listed here escapes the digest. A loose .pyc file counts.
const OMITTED = new Map<string, OmissionReason>([
  [".git", "version-control"],
  [".hg", "version-control"],
  [".svn", "version-control"],
  ["node_modules", "dependencies"],
  ["__pycache__", "cache"],
  [".pytest_cache", "cache"],
  [".mypy_cache", "cache"],
  [".ruff_cache", "cache"],
  ["__macosx", "os-litter"],
  [".ds_store", "os-litter"],
  ["thumbs.db", "os-litter"],
  ["ehthumbs.db", "os-litter"],
  ["desktop.ini", "os-litter"],
]);

/** The one rule that selects files: why a file or folder name is left out, or null if it counts. */
export function omissionReason(name: string): OmissionReason | null {
  // Case is ignored because `.GIT` is `.git` on macOS and Windows.
  return OMITTED.get(name.toLowerCase()) ?? (name.startsWith("._") ? "os-litter" : null);
}

const DESCRIPTIONS: Record<OmissionReason, string> = {
  "version-control": "version control data",
  dependencies: "installed dependencies",
  cache: "a cache",
  "os-litter": "operating system metadata",
  "broken-link": "a link to nothing",
  "outside-link": "a link that leaves the source",
  "link-loop": "a link that loops",
  "special-file": "neither a file nor a folder",
};

export function describeOmission(reason: OmissionReason): string {
  return DESCRIPTIONS[reason];
}
