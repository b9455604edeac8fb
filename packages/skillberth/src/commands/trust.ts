import { type AssessedPlugin, assessSource } from "@skillberth/review";
import type { SkillberthError } from "@skillberth/schema";
import type { Decision, Step } from "@skillberth/trust";
import type { Origin } from "@skillberth/workspace";
import { citationText } from "../cli/citation.js";
import type { Context, Outcome } from "../cli/command.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import {
  batchError,
  failureLines,
  readingOptions,
  type SourceInput,
} from "../cli/review-source.js";
import { oneLine, style, table } from "../cli/terminal.js";

interface Explained {
  plugin: AssessedPlugin | undefined;
  name: string;
  origin: Origin;
  decision: Decision | null;
  error: SkillberthError | null;
}

const RESULTS: Record<Step["result"], string> = {
  pass: "ok",
  grant: style.green("yes"),
  none: style.dim("no"),
  fail: style.red("stop"),
};

export async function run(
  input: SourceInput & { source: string },
  context: Context,
): Promise<Outcome> {
  const { warnings, ...options } = readingOptions(input, context);
  const results: Explained[] = [];
  for await (const skill of assessSource(input.source, { ...options, plugins: true })) {
    const { name, origin, error, plugin } = skill;
    results.push({ name, origin, decision: skill.error ? null : skill.decision, error, plugin });
  }

  const skills = results.map(({ decision, ...rest }) => ({ ...rest, ...decision }));
  const text = (): string[] =>
    results.flatMap(({ decision, error }, index) => [
      ...(index > 0 ? [""] : []),
      ...(decision ? explain(decision, context) : failureLines(error, results.length > 1)),
    ]);
  return { data: { ...splitPlugins(skills), warnings }, text, error: batchError(results, "read") };
}

function explain(decision: Decision, context: Context): string[] {
  const { name, digest, allowed, scope, hint, steps } = decision;
  const rows = steps.map(({ check, result, message, cite }) => [
    check,
    RESULTS[result],
    oneLine(message) + (cite ? style.dim(` (${citationText(cite, context)})`) : ""),
  ]);
  const outcome = allowed ? style.green("may be installed") : style.red("is refused");
  return [
    `${style.bold(oneLine(name))} ${style.dim(digest)}`,
    ...table(rows, "  "),
    `It is ${style.bold(decision.class)}, and ${outcome} for the ${scope}.`,
    ...(decision.code === "rewrite-only" ? [oneLine(decision.reason)] : []),
    ...(allowed ? [] : [oneLine(hint)]),
  ];
}
