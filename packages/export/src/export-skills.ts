import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type GatheredFile, type Requirements, type SkillTree, sizeOf } from "@skillberth/bundle";
import { type Diagnostic, hasErrors, SkillberthError, suggestName } from "@skillberth/schema";
import { loadConfig, realPath, scopeFor, type Workspace } from "@skillberth/workspace";
import { ExportError, note } from "./codes.js";
import type { SigningKey } from "./keys.js";
import { writeArtifacts } from "./output.js";
import { ExportCache, type PreparedExport, planExport } from "./prepare.js";
import { gatheringRoot } from "./root.js";
import { agentTarget } from "./targets/agent.js";
import { bundleTarget } from "./targets/bundle.js";
import { claudeAiTarget } from "./targets/claude-ai.js";
import { renderPlugin } from "./targets/claude-plugin.js";
import { dirTarget } from "./targets/dir.js";
import type { Target } from "./targets/target.js";

const TARGETS = {
  bundle: bundleTarget,
  dir: dirTarget,
  "claude-ai": claudeAiTarget,
  agent: agentTarget,
};

const IN_FLIGHT = { skills: 16, bytes: 32 * 1024 * 1024 };

export interface ExportRequest {
  /** Skill folders and one-file workflows. */
  paths: readonly string[];
  target?: keyof typeof TARGETS | "claude-plugin";
  /** The file or folder to write. */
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

/** Yields in order, holding only a few skills at a time. A failure stops only its own skill. */
export async function* exportSkills(
  workspace: Workspace,
  request: ExportRequest,
): AsyncGenerator<ExportResult> {
  const { target = "bundle", key } = request;
  if (key && target !== "bundle") {
    const message = `Only a bundle can be signed: the ${target} target has no manifest.`;
    throw new SkillberthError({
      kind: "usage",
      code: "cannot-sign",
      message,
      hint: "Leave out --sign, or --target.",
    });
  }
  const run = new Run(workspace, request);
  yield* target === "claude-plugin" ? run.asPlugin() : run.each(TARGETS[target]);
}

interface Prepared {
  /** Absent when the result has an error. */
  skill?: PreparedExport;
  result: ExportResult;
}

class Run {
  readonly #cache = new ExportCache();
  readonly #config: ReturnType<typeof loadConfig>;
  readonly #names = new Set<string>();

  constructor(
    readonly workspace: Workspace,
    readonly request: ExportRequest,
  ) {
    this.#config = loadConfig(workspace);
  }

  /** Compression runs on other threads, so the next skills are read while it does. */
  async *each(target: Target): AsyncGenerator<ExportResult> {
    const pending: { result: Promise<ExportResult>; bytes: number }[] = [];
    const isFull = (): boolean =>
      pending.length > IN_FLIGHT.skills ||
      pending.reduce((total, { bytes }) => total + bytes, 0) > IN_FLIGHT.bytes;
    for (const path of this.request.paths) {
      const prepared = await this.#prepare(path);
      const result = this.#write(prepared, target);
      // It is awaited in its turn; until then a rejection must not count as unhandled.
      result.catch(() => {});
      pending.push({ result, bytes: prepared.skill ? sizeOf(prepared.skill.tree) : 0 });
      await setImmediate();
      while (isFull()) yield await (pending.shift() as (typeof pending)[number]).result;
    }
    for (const { result } of pending) yield await result;
  }

  async #write({ skill, result }: Prepared, target: Target): Promise<ExportResult> {
    const { workspace, request } = this;
    if (!skill) return result;
    try {
      const { file, isRenamed } = this.#placeOf(target, skill);
      const {
        artifacts,
        tree,
        diagnostics = [],
      } = await target.render(skill, file, { workspace, privateKey: request.key?.privateKey });
      const backups = await writeArtifacts(artifacts, {
        ...request,
        workspace,
        sources: [realPath(result.path)],
        remember: target !== bundleTarget,
      });
      // A target judges the header that it wrote, which replaces what was said of the source's.
      const said = new Set(diagnostics.map(({ code }) => code));
      const all = [...skill.diagnostics.filter(({ code }) => !said.has(code)), ...diagnostics];
      if (isRenamed)
        all.push(
          note(
            "name-clash",
            `Another skill has this name, so this one is ${basename(file)}.`,
            "SKILL.md",
          ),
        );
      return {
        ...result,
        file,
        digest: tree.digest,
        files: filesOf(skill, tree),
        diagnostics: all,
        backups,
      };
    } catch (error) {
      return failed(result, error);
    }
  }

  /** All or nothing, since a plugin that lacks a skill would look whole. */
  async *asPlugin(): AsyncGenerator<ExportResult> {
    const { workspace, request } = this;
    const skills: PreparedExport[] = [];
    const results: ExportResult[] = [];
    for (const path of request.paths) {
      const { skill, result } = await this.#prepare(path);
      if (skill) skills.push(skill);
      results.push(result);
    }
    if (skills.length < results.length) return yield* results;

    const natural =
      skills.length === 1 ? (skills[0]?.name ?? "") : basename(scopeFor(workspace).root);
    const name = request.plugin?.name ?? suggestName(natural, { ascii: true }) ?? natural;
    const file = request.output ?? request.outputFolder ?? join(workspace.cwd, `${name}-plugin`);
    const artifact = await renderPlugin(skills, file, {
      ...request.plugin,
      name,
      author: this.#config.author,
    });
    const backups = await writeArtifacts([artifact], {
      ...request,
      workspace,
      sources: request.paths.map(realPath),
      remember: true,
    });
    for (const [index, result] of results.entries()) {
      yield {
        ...result,
        file,
        digest: skills[index]?.tree.digest ?? null,
        backups: index === 0 ? backups : [],
      };
    }
  }

  async #prepare(path: string): Promise<Prepared> {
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

  #placeOf(target: Target, skill: PreparedExport): { file: string; isRenamed?: boolean } {
    const { workspace, request } = this;
    const { output } = request;
    const holds =
      output !== undefined &&
      !target.isFolder &&
      statSync(output, { throwIfNoEntry: false })?.isDirectory();
    if (output !== undefined && !holds) return { file: output };

    // Two skills of one name must not take each other's place.
    const usual = target.fileName(skill);
    let name = usual;
    for (let count = 2; this.#names.has(name.toLowerCase()); count++)
      name = usual.replace(/(?=\.zip$|\.md$|$)/, `_${count}`);
    this.#names.add(name.toLowerCase());
    const fallback = request.paths.length > 1 ? join(workspace.cwd, "exports") : workspace.cwd;
    const folder = output ?? request.outputFolder ?? target.defaultFolder?.(workspace) ?? fallback;
    return { file: join(folder, name), isRenamed: name !== usual };
  }
}

function failed(result: ExportResult, error: unknown): ExportResult {
  if (!(error instanceof SkillberthError)) throw error;
  return {
    ...result,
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
