import type { GatheredFile, Requirements } from "@skillberth/bundle";
import type { Diagnostic, SkillberthError } from "@skillberth/schema";
import type { SigningKey } from "./keys.js";

export interface ExportRequest {
  /** Skill folders and one-file workflows. */
  paths: readonly string[];
  target?:
    | "bundle"
    | "dir"
    | "claude-ai"
    | "agent"
    | "claude-plugin"
    | "agent-plugin"
    | "marketplace";
  /** The file or folder to write. With an output for each of several skills, the folder to hold them. */
  output?: string;
  /** The folder to write into, under the usual names. Used when there is no `output`. */
  outputFolder?: string;
  /** Default: each skill's own project, repository or plugin. */
  root?: string;
  strict?: boolean;
  key?: SigningKey;
  plugin?: { name?: string; version?: string };
  overwrite?: boolean;
  dryRun?: boolean;
}

export interface ExportedFile extends Partial<Omit<GatheredFile, "path" | "kind">> {
  path: string;
  size: number;
  /** Why it is there: the skill's `own`, the `note` on links that were cut, or how it was needed. */
  reason: GatheredFile["kind"] | "own" | "note";
  rewritten: boolean;
}

/** What became of one skill. */
export interface ExportResult {
  path: string;
  /** Null where the skill could not even be read. */
  name: string | null;
  version: string | null;
  /** Null with an `error`. */
  file: string | null;
  digest: string | null;
  files: ExportedFile[];
  requirements: Requirements | null;
  diagnostics: readonly Diagnostic[];
  /** Where `overwrite` moved what was in the way. */
  backups: string[];
  error: SkillberthError | null;
}
