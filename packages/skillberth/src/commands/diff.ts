import { type Baseline, diffSource, type SkillDiff } from "@skillberth/review";
import type { Context, Outcome } from "../cli/command.js";
import { comparisonLines } from "../cli/comparison.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import {
  batchError,
  failureLines,
  readingOptions,
  type SourceInput,
} from "../cli/review-source.js";
import { oneLine, style } from "../cli/terminal.js";

interface Input extends SourceInput {
  source: string;
  against?: Baseline["kind"];
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { warnings, ...options } = readingOptions(input, context);
  const skills = await diffSource(input.source, {
    ...options,
    against: input.against,
    plugins: true,
  });

  const describe = ({ name, folder, digest, comparison, error }: SkillDiff): string[] => {
    if (error) return failureLines(error, skills.length > 1);
    const place =
      folder === null
        ? ", as its source has it"
        : `, as edited in ${oneLine(context.display(folder))}`;
    const unknown = [
      input.against === "installed"
        ? "Nothing of this name is installed here."
        : "No approved version of it is known here, so all of it needs reading.",
      "`skillberth vet` reports on all of it.",
      ...(input.against ? [] : ["--against installed compares it with a copy in use."]),
    ];
    return [
      `${style.bold(oneLine(name))}${place} ${style.dim(digest ?? "")}`,
      ...(comparison ? comparisonLines(comparison) : unknown),
    ];
  };
  const text = (): string[] =>
    skills.length === 0
      ? [`${oneLine(input.source)} has no local edits, and no source to compare with.`]
      : skills.flatMap((skill, index) => [...(index > 0 ? [""] : []), ...describe(skill)]);
  return {
    data: { ...splitPlugins(skills), warnings },
    text,
    error: batchError(skills, "compared"),
  };
}
