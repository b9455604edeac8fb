import type { AssessOptions } from "@skillberth/review";
import { SkillberthError } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context } from "./command.js";
import type { Progress } from "./progress.js";
import { oneLine, plural } from "./terminal.js";
import { tuneForBatch } from "./tuning.js";

export interface SourceInput {
  skill?: string[];
  registry?: string;
  global?: boolean;
  offline?: boolean;
}

/** Options for reading a source. Its warnings are printed, and gathered for `--json`. */
export function readingOptions(
  { skill, registry, global, offline }: SourceInput,
  context: Context,
): AssessOptions & { warnings: string[] } {
  const { workspace, dryRun, interactive } = context;
  const warnings: string[] = [];
  let progress: Progress | undefined;
  return {
    ...{ workspace, dryRun, interactive, registry, offline, warnings },
    scope: scopeFor(workspace, global),
    skills: skill,
    onOpen(source) {
      const skipped = source.skipped.map(({ path, reason }) => `${path} was skipped: ${reason}.`);
      // Each source comes with the policy's warnings.
      const fresh = [...source.warnings, ...skipped].filter((it) => !warnings.includes(it));
      warnings.push(...fresh);
      for (const warning of fresh) context.warn(warning);
      tuneForBatch(source.total);
      progress = context.progress("Vetting", source.total);
    },
    onProgress: (name) => progress?.step(name),
  };
}

/** One error for a batch whose skills were each reported. A refusal outranks other failures. */
export function batchError(
  results: readonly { name: string; error: SkillberthError | null }[],
  verb: string,
): SkillberthError | undefined {
  const errors = results.flatMap(({ error }) => error ?? []);
  const worst = errors.find(({ kind }) => kind === "refused") ?? errors[0];
  if (!worst) return undefined;
  const { kind, code, hint } = worst;
  const count = `${errors.length} of ${plural(results.length, "skill")} could not be ${verb}. `;
  const message = (results.length > 1 ? count : "") + oneLine(worst.message);
  return new SkillberthError({ kind, code, message, hint: oneLine(hint) });
}

/** A failure's two lines within a batch. Alone, it is printed as the command's error. */
export function failureLines(error: SkillberthError | null, inBatch: boolean): string[] {
  return error && inBatch ? [oneLine(error.message), oneLine(error.hint)] : [];
}
