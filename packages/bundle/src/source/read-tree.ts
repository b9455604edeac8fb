import {
  advise,
  blank,
  compareText,
  DEFAULT_LIMITS,
  type Limits,
  next,
  unsafe,
} from "@skillberth/schema";
import { enforceLimit } from "../failures.js";
import { below, isWithin } from "../paths.js";
import { omissionReason } from "../selection.js";
import { createFile, createTree, type Omission, type SkillTree } from "../tree.js";
import { folderSource } from "./folder.js";
import { resolvePath } from "./links.js";
import type { FileFacts, FileSource } from "./source.js";

export interface TreeOptions {
  limits?: Limits;
  /** `refuse` (the default) throws on a link that leaves the source; `omit` only records it. */
  outsideLinks?: "refuse" | "omit";
  /** Paths for which this is true are passed over before any limit counts them. */
  exclude?(path: string, isFolder: boolean): boolean;
}

export interface SelectedFile extends FileFacts {
  /** Within the skill. */
  path: string;
  /** Within the source, with links followed. */
  from: string;
}

export interface Selection {
  files: SelectedFile[];
  omitted: Omission[];
}

/** Lists a skill's files and enforces the limits, without reading any content. */
export function selectFiles(
  source: FileSource,
  folder: string,
  options: TreeOptions = {},
): Selection {
  const { limits = DEFAULT_LIMITS, outsideLinks = "refuse", exclude } = options;
  const subject = folder === "" ? source.label : `${folder} in ${source.label}`;
  const files: SelectedFile[] = [];
  const omitted: Omission[] = [];
  let bytes = 0;
  let visited = 0;

  const walk = (from: string, to: string, ancestors: readonly string[]): void => {
    for (const { name, kind } of source.list(from)) {
      const path = below(to, name);
      const reason = omissionReason(name);
      if (reason) {
        omitted.push({ path, reason });
        continue;
      }
      const place = below(from, name);
      const found = kind === "link" ? resolvePath(source, place) : { path: place, kind };
      if (exclude?.(path, "kind" in found && found.kind === "folder")) continue;
      // Links between folders can multiply the work without adding a single file.
      enforceLimit(limits, "skillFiles", ++visited / limits.depth, subject);

      if ("problem" in found) {
        if (found.problem === "outside-link" && outsideLinks === "refuse") {
          throw linkLeaves(source, place);
        }
        omitted.push({ path, reason: found.problem });
      } else if (found.kind === "special") {
        omitted.push({ path, reason: "special-file" });
      } else if (found.kind === "file") {
        const { size, executable } = source.facts(found.path);
        bytes += size;
        files.push({ path, from: found.path, size, executable });
        enforceLimit(limits, "depth", ancestors.length, subject);
        enforceLimit(limits, "skillFiles", files.length, subject);
        enforceLimit(limits, "skillBytes", bytes, subject);
        if (path.toLowerCase() === "skill.md") enforceLimit(limits, "entryBytes", size, subject);
      } else if (ancestors.some((ancestor) => isWithin(found.path, ancestor))) {
        omitted.push({ path, reason: "link-loop" });
      } else {
        enforceLimit(limits, "depth", ancestors.length, subject);
        walk(found.path, path, [...ancestors, found.path]);
      }
    }
  };

  walk(folder, "", [folder]);
  return { files, omitted: omitted.sort((left, right) => compareText(left.path, right.path)) };
}

/** Reads the skill in `folder`. Links within the source become copies of what they point at. */
export function readTree(source: FileSource, folder = "", options: TreeOptions = {}): SkillTree {
  const { files, omitted } = selectFiles(source, folder, options);
  const tree = createTree(
    files.map(({ path, from, size, executable }) =>
      createFile(path, source.read(from, size), executable),
    ),
    omitted,
  );
  const linked = files.map(({ from }) => from).filter((from) => !isWithin(folder, from));
  return linked.length > 0 ? { ...tree, linked } : tree;
}

/** Reads a folder on disk that is one skill. */
export function readFolder(folder: string, options: TreeOptions = {}): SkillTree {
  return readTree(folderSource(folder), "", options);
}

export function linkLeaves(source: FileSource, link: string): Error {
  return unsafe(
    "link-leaves-source",
    `The symbolic link ${link} points at ${source.readLink(link)}, outside ${source.label}.`,
    advise`Replace the link with a copy, or name a source that holds both ends and pick the skill with ${next("repeat", { skill: blank("name") })}.`,
  );
}
