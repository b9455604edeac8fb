import {
  type ExportRequest,
  type ExportResult,
  exportSkills,
  isSetTarget,
  loadSigningKey,
} from "@skillberth/export";
import { chooseExports } from "@skillberth/library";
import { SkillberthError } from "@skillberth/schema";
import { namingOf } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { batchLines, exportLines } from "../cli/export-report.js";
import { misuse } from "../cli/misuse.js";
import { plural } from "../cli/terminal.js";
import { tuneForBatch } from "../cli/tuning.js";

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
  const { workspace, dryRun } = context;
  const { target, strict, overwrite } = input;
  const key =
    input.sign || input.key !== undefined
      ? loadSigningKey(workspace, input.key && context.resolve(input.key))
      : undefined;
  if (input.skills.length === 0 && !input.all) {
    throw misuse(
      "Which skill should be exported?",
      "Give a skill's name or path, or --all for the whole library.",
    );
  }
  const choice = { ...namingOf(input.skills, context), all: input.all, signed: key !== undefined };
  const { paths, skipped } = await chooseExports(workspace, choice);
  const isBatch = input.all === true || paths.length + skipped.length > 1;
  const output = input.output === undefined ? undefined : context.resolve(input.output);
  const isFolder = isBatch || (target !== "dir" && /[/\\]$/.test(input.output ?? ""));
  const request: ExportRequest = {
    ...{ paths, target, strict, overwrite, dryRun, key },
    [isFolder ? "outputFolder" : "output"]: output,
    root: input.root && context.resolve(input.root),
    plugin: { name: input.pluginName, version: input.pluginVersion },
  };

  tuneForBatch(paths.length);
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
  const data = {
    target,
    signer,
    ...(isSetTarget(target) && { file: first.file }),
    skills,
    skipped,
  };
  return { data, text: () => batchLines(results, context), error: batchError(results), events };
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
