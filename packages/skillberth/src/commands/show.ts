import { sizeOf } from "@skillberth/bundle";
import type { Inspection, Library, Skill } from "@skillberth/library";
import { formatBytes, SkillberthError } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { withLibrary, withShortPaths } from "../cli/library.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

const MAX_FILES_SHOWN = 40;

export function run({ name }: { name: string }, context: Context): Promise<Outcome> {
  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const skill = catalogue.get(name);
    const shadows = catalogue.skills
      .filter((other) => other.shadowedBy === skill.entry)
      .map(({ entry }) => entry);
    const inspection = await inspect(library, skill);
    const files =
      inspection?.tree.files.map(({ path, bytes }) => ({ path, size: bytes.length })) ?? [];
    const trust = (await inspection?.classify()) ?? null;
    const data = {
      ...skill,
      digest: inspection?.tree.digest ?? null,
      size: inspection && sizeOf(inspection.tree),
      standing: inspection?.standing ?? null,
      trust,
      refusal: inspection?.refusal ?? null,
      shadows,
      files,
      usage: library.usage(skill),
    };

    const { loads, lastLoad } = skill;
    const facts: Record<string, string | number | null | undefined> = {
      Type: skill.type,
      Version: skill.version,
      File: context.display(skill.entry),
      Scope: skill.plugin ? `${skill.scope}, plugin ${skill.plugin}` : skill.scope,
      Standing: data.standing,
      Trust: trust,
      "Not served": data.refusal && withShortPaths(context, data.refusal.message),
      Digest: data.digest,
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
      ...(data.size === null
        ? []
        : ["", `${plural(files.length, "file")}, ${formatBytes(data.size)}`]),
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
    return { data, text };
  });
}

/** A skill whose files or policy cannot be read can still be described. */
async function inspect(library: Library, skill: Skill): Promise<Inspection | null> {
  try {
    return (await library.inspector())(skill);
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    library.warn(error.message);
    return null;
  }
}
