import type { ArchiveFile, SkillTree } from "@skillberth/bundle";
import type { Diagnostic } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import type { PreparedExport } from "../prepare.js";

/** One file, or one folder of files, to be written. */
export interface Artifact {
  path: string;
  content: Buffer | readonly ArchiveFile[];
}

export interface Rendering {
  /** The first is the one that the user asked for. */
  artifacts: Artifact[];
  /** The skill's files as this target has them. */
  tree: SkillTree;
  diagnostics?: Diagnostic[];
}

export interface TargetSettings {
  workspace: Workspace;
  privateKey?: string;
}

/** A form that one skill can be exported in. */
export interface Target {
  /** Whether the output is a folder. If not, an existing folder given as output is to hold it. */
  isFolder?: boolean;
  /** Where the output goes when nobody says. Default: the working folder. */
  defaultFolder?(workspace: Workspace): string;
  fileName(skill: PreparedExport): string;
  render(
    skill: PreparedExport,
    path: string,
    settings: TargetSettings,
  ): Rendering | Promise<Rendering>;
}
