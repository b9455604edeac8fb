import { renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { ENTRY_FILE, readEntry, validateAt } from "@skillberth/bundle";
import type { SkillAtPath } from "@skillberth/discover";
import {
  type Diagnostic,
  fixHeader,
  hasErrors,
  type Limits,
  type Profile,
  type Severity,
  type Validation,
} from "@skillberth/schema";
import { loadConfig, writeAtomically } from "@skillberth/workspace";
import { skillsNamedBy } from "../cli/authored.js";
import type { Context, Outcome } from "../cli/command.js";
import { diagnosticLines } from "../cli/diagnostics.js";
import { checkRewrites } from "../cli/rewrites.js";
import { oneLine, plural, style } from "../cli/terminal.js";
import { keepHeapTight } from "../cli/tuning.js";

interface Input {
  paths: string[];
  profile: Profile | "forge";
  fix?: boolean;
}

interface Result {
  path: string;
  name: string | null;
  description: string | null;
  version: string | null;
  diagnostics: Diagnostic[];
  /** With `--fix`: the codes of the diagnostics that it ended. */
  fixed?: string[];
}

interface Judging {
  profile: Profile;
  limits: Limits;
}

export async function run(
  { paths, profile: asked, fix }: Input,
  context: Context,
): Promise<Outcome> {
  // The forge profile is the standard one, and rules for the body on top.
  const profile = asked === "forge" ? "standard" : asked;
  const forge = asked === "forge" ? await import("@skillberth/forge") : null;
  const { limits } = loadConfig(context.workspace);
  const { skills, skipped } = await skillsNamedBy(paths, context, limits);
  keepHeapTight(skills.length);
  const progress = context.progress("Validating", skills.length);

  const copied = await checkRewrites(skills, limits);

  const results = skills.map((skill): Result => {
    const before = judge(skill, { profile, limits });
    const after = fix ? repair(skill, before, { profile, limits }, context.dryRun) : before;
    const { name, description, version } = after.header;
    progress.step(name ?? "");
    const diagnostics = [
      ...after.diagnostics,
      ...(copied.get(skill) ?? []),
      ...(forge?.checkForgedAt(skill, limits) ?? []),
    ];
    // These strings are views of whole files' text, which a copy lets go of.
    const result = structuredClone({ path: skill.path, name, description, version, diagnostics });
    return fix ? { ...result, fixed: codesEnded(before, after) } : result;
  });

  const text = (): string[] => [
    ...results.flatMap((result, index) => describe(result, skills[index] as SkillAtPath, context)),
    summary(results, asked),
  ];
  const problems = results.some(({ diagnostics }) => hasErrors(diagnostics));
  return { data: { profile: asked, skills: results, skipped }, text, problems };
}

function judge(
  { source, location, folderName }: SkillAtPath,
  judging: Judging,
  entryBytes?: Buffer,
): Validation {
  return validateAt(source, location, { ...judging, folderName, entryBytes });
}

/** Repairs the skill on disk, and returns how it then stands. */
function repair(
  skill: SkillAtPath,
  before: Validation,
  judging: Judging,
  dryRun: boolean,
): Validation {
  const { file, source, location, folderName } = skill;
  const codes = before.diagnostics.map(({ code }) => code);
  if (
    file === null ||
    codes.some((code) => code === "source-unreadable" || code === "limit-exceeded")
  )
    return before;

  const original = readEntry(source, `${location.folder}/${location.entry}`, judging);
  const repaired = fixHeader(original, folderName);
  // Where both spellings exist, renaming would replace the other file.
  const misnamed =
    codes.includes("file-name-case") &&
    !source.list(location.folder).some(({ name }) => name === ENTRY_FILE);
  if (!dryRun) {
    if (!repaired.equals(original)) writeAtomically(file, repaired);
    if (misnamed) renameSync(file, join(dirname(file), ENTRY_FILE));
  }
  const entry = misnamed ? ENTRY_FILE : location.entry;
  return judge({ ...skill, location: { ...location, entry } }, judging, repaired);
}

function codesEnded(before: Validation, after: Validation): string[] {
  const ended = before.diagnostics.map(({ code }) => code);
  for (const { code } of after.diagnostics) {
    if (ended.includes(code)) ended.splice(ended.indexOf(code), 1);
  }
  return ended;
}

function describe(
  { path, diagnostics, fixed = [] }: Result,
  { file }: SkillAtPath,
  context: Context,
): string[] {
  const folder = context.display(file === null ? path : dirname(file));
  const repairs = `${oneLine(context.display(path))} ${style.green(context.dryRun ? "would fix" : "fixed")} ${fixed.join(", ")}`;
  return [
    ...(fixed.length > 0 ? [repairs] : []),
    ...diagnostics.flatMap((item) => diagnosticLines(item, folder)),
  ];
}

function summary(results: readonly Result[], profile: string): string {
  const count = (severity: Severity): number =>
    results.flatMap(({ diagnostics }) => diagnostics).filter((item) => item.severity === severity)
      .length;
  const tally = `${plural(count("error"), "error")}, ${plural(count("warning"), "warning")}`;
  return `Checked ${plural(results.length, "skill")} against the ${profile} profile: ${tally}.`;
}
