import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { SkillTree } from "@skillberth/bundle";
import { hasErrors, SkillberthError } from "@skillberth/schema";
import { type Config, loadConfig, type Workspace } from "@skillberth/workspace";
import { ExportError, note } from "./codes.js";
import { ExportCache, type PreparedExport, planExport } from "./prepare.js";
import type { ExportedFile, ExportRequest, ExportResult } from "./request.js";
import { gatheringRoot } from "./root.js";
import { agentTarget } from "./targets/agent.js";
import { bundleTarget } from "./targets/bundle.js";
import { claudeAiTarget } from "./targets/claude-ai.js";
import { dirTarget } from "./targets/dir.js";
import type { Artifact, Target } from "./targets/target.js";

const TARGETS = {
  bundle: bundleTarget,
  dir: dirTarget,
  "claude-ai": claudeAiTarget,
  agent: agentTarget,
};

/** A request for one output for each skill. */
export type SeparateRequest = ExportRequest & { target: keyof typeof TARGETS };

export interface Prepared {
  /** Absent when the result has an error. */
  skill?: PreparedExport;
  result: ExportResult;
}

export interface Rendered {
  /** None when the result has an error. */
  artifacts: Artifact[];
  result: ExportResult;
}

/** Works out skills' exports, and writes nothing. A failure becomes part of that skill's result. */
export class Renderer {
  readonly #cache = new ExportCache();
  readonly #config: Config;

  constructor(
    readonly workspace: Workspace,
    readonly request: ExportRequest,
  ) {
    this.#config = loadConfig(workspace);
  }

  async prepare(path: string): Promise<Prepared> {
    const { root = gatheringRoot(this.workspace, path), strict } = this.request;
    let result: ExportResult = {
      path,
      name: null,
      version: null,
      file: null,
      digest: null,
      files: [],
      requirements: null,
      diagnostics: [],
      backups: [],
      error: null,
    };
    try {
      const skill = await planExport(path, {
        root,
        strict,
        limits: this.#config.limits,
        cache: this.#cache,
      });
      const { name, version, requirements = null } = skill.manifest;
      result = {
        ...result,
        name,
        version,
        requirements,
        files: filesOf(skill, skill.tree),
        diagnostics: skill.diagnostics,
      };
      if (hasErrors(skill.diagnostics)) throw new ExportError(name, "exported", skill.diagnostics);
      return { skill, result };
    } catch (error) {
      return { result: failed(result, error) };
    }
  }

  /** `copy` numbers the outputs of skills that have the same name. */
  async render(
    { skill, result }: Prepared,
    name: SeparateRequest["target"],
    copy = 1,
  ): Promise<Rendered> {
    if (!skill) return { artifacts: [], result };
    const target = TARGETS[name];
    try {
      const file = this.#outputOf(target, skill, copy);
      const settings = { workspace: this.workspace, privateKey: this.request.key?.privateKey };
      const { artifacts, tree, diagnostics = [] } = await target.render(skill, file, settings);
      // A target judges the header that it wrote, which replaces what was said of the source's.
      const said = new Set(diagnostics.map(({ code }) => code));
      const all = [...skill.diagnostics.filter(({ code }) => !said.has(code)), ...diagnostics];
      const clash = `Another skill has this name, so this one is ${basename(file)}.`;
      if (copy > 1) all.push(note("name-clash", clash, "SKILL.md"));
      const files = filesOf(skill, tree);
      return {
        artifacts,
        result: { ...result, file, digest: tree.digest, files, diagnostics: all },
      };
    } catch (error) {
      return { artifacts: [], result: failed(result, error) };
    }
  }

  #outputOf(target: Target, skill: PreparedExport, copy: number): string {
    const { workspace, request } = this;
    const { output } = request;
    const isBatch = request.paths.length > 1;
    if (output !== undefined && !isBatch) {
      const holds = !target.isFolder && statSync(output, { throwIfNoEntry: false })?.isDirectory();
      if (!holds) return output;
    }

    const name = target.fileName(skill).replace(/(?=\.zip$|\.md$|$)/, copy > 1 ? `_${copy}` : "");
    const fallback = isBatch ? join(workspace.cwd, "exports") : workspace.cwd;
    return join(
      output ?? request.outputFolder ?? target.defaultFolder?.(workspace) ?? fallback,
      name,
    );
  }
}

export function failed(result: ExportResult, error: unknown): ExportResult {
  if (!(error instanceof SkillberthError)) throw error;
  return {
    ...result,
    file: null,
    digest: null,
    error,
    diagnostics: error instanceof ExportError ? error.diagnostics : result.diagnostics,
  };
}

function filesOf(
  { manifest, rewritten, diagnostics }: PreparedExport,
  tree: SkillTree,
): ExportedFile[] {
  const gathered = new Map(manifest.gathered?.map((file) => [file.path, file]));
  const cutNote = diagnostics.find(({ code }) => code === "references-cut")?.file;
  return tree.files.map(({ path, bytes }) => {
    const { kind, source, version, neededBy } = gathered.get(path) ?? {};
    const reason = kind ?? (path === cutNote ? "note" : "own");
    return {
      path,
      size: bytes.length,
      reason,
      source,
      version,
      neededBy,
      rewritten: rewritten.includes(path),
    };
  });
}
