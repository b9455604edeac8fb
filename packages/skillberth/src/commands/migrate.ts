import { type MigratedSkill, migrateSkills } from "@skillberth/library";
import type { Spelling } from "@skillberth/schema";
import { namingOf } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { hunkLines } from "../cli/diff.js";
import { oneLine, plural, style } from "../cli/terminal.js";

interface Input {
  paths: string[];
  to: Spelling;
  author?: string;
  move?: string[];
}

export async function run({ paths, to, author, move }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const request = { ...namingOf(paths, context), to, author, move, dryRun };
  const { skills, skipped, error } = await migrateSkills(workspace, request);
  for (const { path, kept } of skills.filter((skill) => skill.kept.length > 0)) {
    context.warn(
      `${context.display(path)} keeps ${kept.join(", ")}, which agents act on only there, so it is not wholly ${to}. To move that too, give --move ${kept.join(" ")}.`,
    );
  }
  const count = (status: MigratedSkill["status"]): number =>
    skills.filter((skill) => skill.status === status).length;
  return {
    data: { to, skills, skipped },
    text: [
      ...skills.flatMap((skill) => describe(skill, context)),
      `${dryRun ? "Would migrate" : "Migrated"} ${plural(count("migrated"), "skill")} to ${to}; ${count("unchanged")} needed no change.`,
    ],
    error: error ?? undefined,
  };
}

function describe(skill: MigratedSkill, { display, dryRun }: Context): string[] {
  const { path, folder, status, hunks, diagnostics } = skill;
  const heading = `${style.bold(oneLine(display(path)))}${status === "failed" ? " failed" : ""}`;
  return [
    ...(status === "unchanged" ? [] : [heading]),
    ...(dryRun ? hunkLines(hunks) : []),
    ...diagnostics.flatMap((item) => diagnosticLines(item, display(folder))),
  ];
}
