import { dirname, join } from "node:path";
import { ENTRY_FILE, readEntry, validateAt } from "@skillberth/bundle";
import type { SkillAtPath, Skipped } from "@skillberth/discover";
import {
  type Diagnostic,
  fixHeader,
  type Limits,
  type Profile,
  type Validation,
} from "@skillberth/schema";
import { loadConfig, type Transaction, type Workspace } from "@skillberth/workspace";
import {
  changeNamed,
  type NamedSkill,
  type Naming,
  skillsNamedBy,
  strangersAmong,
} from "./named.js";
import { checkRewrites } from "./rewrites.js";

export interface ValidateRequest extends Naming {
  /** Default `lenient`. */
  profile?: Profile;
  /** Further rules, such as the forge's. */
  check?(skill: SkillAtPath, limits: Limits): Diagnostic[];
  /** Make the repairs that cannot change the meaning. */
  fix?: boolean;
  dryRun?: boolean;
  onStart?(count: number): void;
  onProgress?(skill: ValidatedSkill): void;
}

export interface ValidatedSkill {
  path: string;
  /** What the diagnostics' files are relative to. */
  folder: string;
  name: string | null;
  description: string | null;
  version: string | null;
  diagnostics: Diagnostic[];
  /** With `fix`: the codes of the diagnostics that it ended. */
  fixed?: string[];
}

interface Judging {
  profile: Profile;
  limits: Limits;
}

/** Judges the skills that an author named. One that is not own is judged, and never repaired. */
export async function validateSkills(
  workspace: Workspace,
  request: ValidateRequest = {},
): Promise<{ skills: ValidatedSkill[]; skipped: Skipped[]; leftAlone: Skipped[] }> {
  const { profile = "lenient", check, fix, dryRun } = request;
  const judging = { profile, limits: loadConfig(workspace).limits };
  const { skills, skipped } = await skillsNamedBy(workspace, request);
  request.onStart?.(skills.length);
  const copied = await checkRewrites(skills, judging.limits);
  const strangers = fix ? await strangersAmong(workspace, skills) : null;

  const validateOne = (skill: NamedSkill, transaction: Transaction | null): ValidatedSkill => {
    const { path, file } = skill;
    const before = judge(skill, judging);
    const mayRepair = fix && !strangers?.has(skill);
    const after = mayRepair ? repair(skill, before, judging, transaction) : before;
    const { name, description, version } = after.header;
    const diagnostics = [
      ...after.diagnostics,
      ...(copied.get(skill) ?? []),
      ...(check?.(skill, judging.limits) ?? []),
    ];
    const folder = file === null ? path : dirname(file);
    // These strings are views of whole files' text, which a copy lets go of.
    const result = structuredClone({ path, folder, name, description, version, diagnostics });
    request.onProgress?.(result);
    return fix ? { ...result, fixed: codesEnded(before, after) } : result;
  };
  const results = await changeNamed({ workspace, dryRun: dryRun || !fix }, skills, (transaction) =>
    skills.map((skill) => validateOne(skill, transaction)),
  );
  return { skills: results, skipped, leftAlone: [...(strangers?.values() ?? [])] };
}

function judge(
  { source, location, folderName }: SkillAtPath,
  judging: Judging,
  entryBytes?: Buffer,
): Validation {
  return validateAt(source, location, { ...judging, folderName, entryBytes });
}

/** Stages the repairs, and returns how the skill will stand. */
function repair(
  skill: SkillAtPath,
  before: Validation,
  judging: Judging,
  transaction: Transaction | null,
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
  if (!repaired.equals(original)) transaction?.writeFile(file, repaired);
  if (misnamed) transaction?.move(file, join(dirname(file), ENTRY_FILE));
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
