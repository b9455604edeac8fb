import { posix } from "node:path";
import { parentOf, type Requirements } from "@skillberth/bundle";
import type { AnchoredPath } from "@skillberth/syntax";

/**
 * - `link`, `image`: in Markdown.
 * - `import`: JavaScript's, shell's `source`, or a relative one of Python's.
 * - `module`: a Python import, which may as well name an installed package.
 * - `mention`: a path in a code span or command, which may as well be one of the user's.
 * - `path`: one that a script computes from its own location.
 * - `waypoint`: such a path on the way to a longer one. Its folder is not needed whole.
 * - `search`: such a path, added to Python's `sys.path`.
 */
export type ReferenceKind =
  "link" | "image" | "import" | "module" | "mention" | "path" | "waypoint" | "search";

/** What a path starts from. `any` is the file's folder, else the skill's, else the plugin's. */
export type Anchor = "file" | "skill" | "plugin" | "any";

/** How to reach a file once it has its place in the bundle. */
export interface Way {
  fromFile: string;
  fromSkill: string;
  /** For a path with no anchor: from the skill, unless the file's folder has a namesake. */
  unanchored: string;
  /** The one that suits how the reference was read in the source. */
  asWritten: string;
  /** Which of the reference's candidates was found. */
  candidate: string;
}

/** A place in a file's text that names another file. */
export interface Reference {
  kind: ReferenceKind;
  anchor: Anchor;
  /** The stretch that `spell` replaces. */
  from: number;
  to: number;
  path: string;
  /** Files to try in turn, where the language completes a path. Default: the path itself. */
  candidates?: string[];
  /** Nothing is wrong if it leads nowhere. */
  optional?: boolean;
  /** The new text for the stretch, or null when the language cannot say it. */
  spell(way: Way): string | null;
}

export interface Scan {
  references: Reference[];
  uses?: Partial<Requirements>;
  /** The file was too large, or did not parse, so that references may be missing. */
  isUnread?: boolean;
}

export interface Scanner {
  /**
   * A cheap first look that finds every reference that can matter, and some that are none. Null
   * when only parsing can tell. Unless `thorough`, it may pass over paths that stay in the skill.
   */
  skim(text: string, thorough: boolean): Scan | null | Promise<Scan | null>;
  parse(text: string): Scan | Promise<Scan>;
}

export const PLUGIN_VARIABLE = "CLAUDE_PLUGIN_ROOT";

/** Where a computed path stands and leads. One from the working folder is tried as a command's is. */
export function placeOf({
  anchor,
  path,
  from,
  to,
}: AnchoredPath): Omit<Reference, "kind" | "spell"> {
  return {
    anchor: anchor === PLUGIN_VARIABLE ? "plugin" : anchor ? "file" : "any",
    path,
    from,
    to,
  };
}

/** Whether the author clearly meant a file that comes with the skill. */
export function isFirm({ kind, anchor, optional }: Reference): boolean {
  if (kind === "mention") return anchor === "plugin";
  return !optional && (kind === "link" || kind === "image" || kind === "import");
}

/** The way between two paths of one tree, whose root is "". */
export function wayBetween(from: string, to: string): string {
  if (from === "" || to.startsWith(`${from}/`))
    return to.slice(from === "" ? 0 : from.length + 1) || ".";
  return posix.relative(`/${from}`, `/${to}`) || ".";
}

/** Nearest first, ending with the root. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let rest = path; rest !== ""; folders.push(rest)) rest = parentOf(rest);
  return folders;
}
