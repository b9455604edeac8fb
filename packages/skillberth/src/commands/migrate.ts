import { basename, dirname } from "node:path";
import { readEntry } from "@skillberth/bundle";
import type { SkillAtPath } from "@skillberth/discover";
import {
  type Diagnostic,
  decodeText,
  type Limits,
  type MigrationDefaults,
  migrateHeader,
  SKILL_TYPES,
  SkillberthError,
  type SkillType,
  type Spelling,
  validateSkill,
} from "@skillberth/schema";
import { diffText, type Hunk } from "@skillberth/versions";
import { authorOf, loadConfig, TYPE_FOLDERS, writeAtomically } from "@skillberth/workspace";
import { skillsNamedBy } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { hunkLines } from "../cli/diff.js";
import { oneLine, plural, style } from "../cli/terminal.js";

interface Input {
  paths: string[];
  to: Spelling;
  author?: string;
}

interface Result {
  path: string;
  status: "migrated" | "unchanged" | "failed";
  hunks: Hunk[];
  /** What still keeps the header from passing as what it was converted to. */
  diagnostics: Diagnostic[];
}

export async function run({ paths, to, author }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const { limits } = loadConfig(workspace);
  const { skills, skipped } = await skillsNamedBy(paths, context, limits);
  const defaults = {
    author: author?.trim() || authorOf(workspace),
    date: workspace.now().toISOString().slice(0, 10),
  };
  const results = skills.map((skill) =>
    migrate(skill, to, { ...defaults, type: typeByPlace(skill) }, limits, dryRun),
  );

  const count = (status: Result["status"]): number =>
    results.filter((result) => result.status === status).length;
  const text = [
    ...results.flatMap(({ path, status, hunks, diagnostics }, index) => [
      ...(status === "unchanged"
        ? []
        : [`${style.bold(oneLine(context.display(path)))}${status === "failed" ? " failed" : ""}`]),
      ...(dryRun ? hunkLines(hunks) : []),
      ...diagnostics.flatMap((item) =>
        diagnosticLines(item, context.display(dirname(skills[index]?.file ?? path))),
      ),
    ]),
    `${dryRun ? "Would migrate" : "Migrated"} ${plural(count("migrated"), "skill")} to ${to}; ${count("unchanged")} needed no change.`,
  ];
  const error =
    count("failed") === 0
      ? undefined
      : new SkillberthError({
          kind: "unsafe",
          code: "migration-incomplete",
          message: `${plural(count("failed"), "header")} could not be migrated safely, and nothing in them changed.`,
          hint: "Mend what is reported for each, then run the command again.",
        });
  return { data: { to, skills: results, skipped }, text, error };
}

function migrate(
  skill: SkillAtPath,
  to: Spelling,
  defaults: MigrationDefaults,
  limits: Limits,
  dryRun: boolean,
): Result {
  const { path, file, source, location } = skill;
  try {
    if (file === null) {
      const message = "A skill inside an archive cannot be changed.";
      throw new SkillberthError({
        kind: "unsafe",
        code: "archive-read-only",
        message,
        hint: "Unpack it first.",
      });
    }
    const before = readEntry(source, `${location.folder}/${location.entry}`, { limits });
    const bytes = migrateHeader(before, to, defaults);
    const changed = !bytes.equals(before);
    if (changed && !dryRun) writeAtomically(file, bytes);

    const entry = { path: location.entry, bytes };
    const { diagnostics } = validateSkill(
      { folderName: null, entry },
      to === "spec" ? "spec" : "standard",
    );
    return {
      path,
      status: changed ? "migrated" : "unchanged",
      hunks: diffText(decodeText(before).text, decodeText(bytes).text),
      diagnostics: diagnostics.filter(({ severity }) => severity === "error"),
    };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return { path, status: "failed", hunks: [], diagnostics: [error.toDiagnostic(location.entry)] };
  }
}

function typeByPlace({ path }: SkillAtPath): SkillType {
  return SKILL_TYPES.find((type) => TYPE_FOLDERS[type] === basename(dirname(path))) ?? "skill";
}
