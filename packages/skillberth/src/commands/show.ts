import { formatBytes } from "@skillberth/schema";
import { describeSource } from "@skillberth/standing";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { withLibrary, withShortPaths } from "../cli/library.js";
import { STATE_MEANINGS } from "../cli/standing.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

const MAX_FILES_SHOWN = 40;

export function run({ name }: { name: string }, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const skill = await library.describe(name);
    const { files, shadows, copies, agents, decision } = skill;

    const { loads, lastLoad } = skill;
    const facts: Record<string, string | number | null | undefined> = {
      Type: skill.type,
      Version: skill.version,
      File: context.display(skill.entry),
      Scope: skill.plugin ? `${skill.scope}, plugin ${skill.plugin}` : skill.scope,
      State: skill.state && `${skill.state}: ${STATE_MEANINGS[skill.state]}`,
      Source: skill.source && describeSource(skill.source),
      Trust: skill.trust,
      Because: decision && withShortPaths(context, decision.reason),
      Verdict: skill.verdict,
      "Seen by": agents.join(", "),
      "Also in": copies.map(({ dir, state }) => `${context.display(dir)} (${state})`).join(", "),
      "Not served": skill.refusal && withShortPaths(context, skill.refusal.message),
      Digest: skill.digest,
      Placed: skill.placed?.digest === skill.digest ? null : skill.placed?.digest,
      Wanted: skill.wanted?.digest === skill.digest ? null : skill.wanted?.digest,
      "When to use": skill.whenToUse,
      Category: skill.category,
      Priority: skill.priority,
      Tags: skill.tags.join(", "),
      Triggers: skill.triggerPhrases.join(", "),
      Needs: skill.needs.map((need) => `${need.name} (${need.kind})`).join(", "),
      Used: loads === 0 ? "never" : `${plural(loads, "time")}, last on ${lastLoad?.slice(0, 10)}`,
      "Shadowed by": skill.shadowedBy && context.display(skill.shadowedBy),
      Shadows: shadows.map(context.display).join(", "),
    };
    const rows = Object.entries(facts).filter(([, value]) => (value ?? "") !== "");
    const shown = files
      .slice(0, MAX_FILES_SHOWN)
      .map(({ path, size }) => [oneLine(path), formatBytes(size)]);
    const text = [
      style.bold(oneLine(skill.name)),
      oneLine(skill.description ?? ""),
      "",
      ...table(rows.map(([label, value]) => [style.dim(label), oneLine(String(value))])),
      ...(skill.size === null
        ? []
        : ["", `${plural(files.length, "file")}, ${formatBytes(skill.size)}`]),
      ...table(shown, "  "),
      ...(files.length > shown.length
        ? [`  and ${files.length - shown.length} more; --json lists all`]
        : []),
      ...(skill.warnings.length > 0 ? [""] : []),
      ...skill.diagnostics.flatMap((one) => diagnosticLines(one, context.display(skill.dir))),
      ...skill.warnings
        .slice(skill.diagnostics.length)
        .map((warning) => `${style.yellow("warning")} ${warning}`),
    ];
    return { data: skill, text };
  });
}
