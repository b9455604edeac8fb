import { existsSync } from "node:fs";
import { findOwnSkill, listOwnPaths, requireOwnSkill } from "@skillberth/discover";
import {
  type ExportRequest,
  type ExportResult,
  exportSkills,
  loadSigningKey,
} from "@skillberth/export";
import { SkillberthError } from "@skillberth/schema";
import { contains, loadConfig, scopeFor } from "@skillberth/workspace";
import { skillsNamedBy } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { batchLines, exportLines } from "../cli/export-report.js";
import { plural } from "../cli/terminal.js";
import { keepHeapTight, optimiseOnlyHotCode } from "../cli/tuning.js";

export interface Input extends Pick<ExportRequest, "output" | "root" | "strict" | "overwrite"> {
  skills: string[];
  target: NonNullable<ExportRequest["target"]>;
  all?: boolean;
  sign?: boolean;
  key?: string;
  pluginName?: string;
  pluginVersion?: string;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  optimiseOnlyHotCode();
  const { workspace, dryRun } = context;
  const { target, strict, overwrite } = input;
  const key =
    input.sign || input.key !== undefined
      ? loadSigningKey(workspace, input.key && context.resolve(input.key))
      : undefined;
  const paths = await pathsNamedBy(input, context);
  const isBatch = input.all === true || paths.length > 1;
  const output = input.output === undefined ? undefined : context.resolve(input.output);
  const isFolder = isBatch || (target !== "dir" && /[/\\]$/.test(input.output ?? ""));
  const request: ExportRequest = {
    ...{ paths, target, strict, overwrite, dryRun, key },
    [isFolder ? "outputFolder" : "output"]: output,
    root: input.root && context.resolve(input.root),
    plugin: { name: input.pluginName, version: input.pluginVersion },
  };

  keepHeapTight(paths.length);
  const results: ExportResult[] = [];
  const progress = context.progress("Exporting", paths.length);
  for await (const result of exportSkills(workspace, request)) {
    progress.step(result.name ?? "");
    const { error, ...rest } = result;
    // Its strings are views of whole files' text, which a copy lets go of.
    results.push({ ...structuredClone(isBatch && !dryRun ? { ...rest, files: [] } : rest), error });
  }

  const signer = key?.publicKey ?? null;
  const written = results.filter(({ file }) => file !== null);
  const events = (dryRun ? [] : written).map(({ name, version, path, file, digest }) => ({
    name: "after_export",
    payload: { name, version, path, target, file, digest },
  }));
  const [first] = results as [ExportResult];
  if (!isBatch) {
    const { error, ...result } = first;
    const text = (): string[] => exportLines(first, signer, context);
    return { data: { ...result, target, signer }, text, error: error ?? undefined, events };
  }
  const skills = results.map(({ files, ...result }) => (dryRun ? { ...result, files } : result));
  const data = { target, signer, ...(target === "claude-plugin" && { file: first.file }), skills };
  return { data, text: () => batchLines(results, context), error: batchError(results), events };
}

async function pathsNamedBy({ skills, all }: Input, context: Context): Promise<string[]> {
  const { workspace } = context;
  if (skills.length === 0 && !all) {
    const hint = "Give a skill's name or path, or --all for the whole library.";
    throw new SkillberthError({
      kind: "usage",
      code: "usage",
      message: "Which skill should be exported?",
      hint,
    });
  }
  const own = skills.length === 0 ? listOwnPaths(scopeFor(workspace)) : [];
  if (own.length > 0) return own;

  const paths: string[] = [];
  for (const given of skills.length === 0 ? ["."] : skills) {
    // A bare word is a name first, so that an earlier export called the same is not taken for it.
    const isPath = /[/\\]|^[.~]/.test(given);
    const named = isPath
      ? null
      : existsSync(context.resolve(given))
        ? findOwnSkill(workspace, given)
        : requireOwnSkill(workspace, given);
    const found = named
      ? [named.path]
      : (await skillsNamedBy([given], context, loadConfig(workspace).limits)).skills.map(
          ({ path }) => path,
        );
    // A skill inside the one that was named is one of its files.
    const [outer = ""] = found;
    paths.push(...(!all && found.every((path) => contains(outer, path)) ? [outer] : found));
  }
  return [...new Set(paths)];
}

function batchError(results: readonly ExportResult[]): SkillberthError | undefined {
  const errors = results.flatMap(({ error }) => error ?? []);
  if (errors.length === 0) return undefined;
  return new SkillberthError({
    kind: errors.some(({ kind }) => kind === "unsafe") ? "unsafe" : "problems",
    code: "export-incomplete",
    message: `${errors.length} of ${plural(results.length, "skill")} could not be exported.`,
    hint: "Each is listed with its reason.",
  });
}
