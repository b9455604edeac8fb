import { dirname, join } from "node:path";
import { ENTRY_FILE, readEntry, validateAt } from "@skillberth/bundle";
import { listOwnSkills, nameToTake, type SkillAtPath, type Skipped } from "@skillberth/discover";
import {
  type Diagnostic,
  editHeader,
  expected,
  fixHeader,
  gradeFor,
  type Limits,
  type Profile,
  type Validation,
} from "@skillberth/schema";
import {
  type Budgets,
  loadConfig,
  scopeFor,
  type Transaction,
  type Workspace,
} from "@skillberth/workspace";
import type { Renamed, RenameOptions } from "../write/rename.js";
import { applyMutes } from "./mutes.js";
import {
  changeNamed,
  type NamedSkill,
  type Naming,
  skillsNamedBy,
  strangersAmong,
} from "./named.js";
import { checkRewrites } from "./rewrites.js";
import { checkTogether } from "./together/check.js";
import { type Member, memberOf } from "./together/member.js";

export interface ValidateRequest extends Naming, Budgets, RenameOptions {
  /** Default `lenient`. */
  profile?: Profile;
  /** Further rules, such as the forge's. */
  check?(skill: SkillAtPath, limits: Limits): Diagnostic[];
  /** Make the repairs that cannot change the meaning. */
  fix?: boolean;
  /** Give each own skill the name of its folder, where that is valid and free. Its use follows. */
  fixNames?: boolean;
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
  /** What the configuration sets aside. Absent where it is nothing. */
  muted?: (Diagnostic & { reason: string })[];
  /** With `fix`: the codes of the diagnostics that it ended. */
  fixed?: string[];
  /** With `fixNames`: what it was called. */
  formerName?: string;
}

export interface ValidateReport {
  skills: ValidatedSkill[];
  skipped: Skipped[];
  leftAlone: Skipped[];
  /** An estimate of what the skills' names and descriptions add to every conversation. */
  listingTokens: number;
  /** About mutes that do nothing, and what still goes by a former name. */
  warnings: string[];
}

interface Judging {
  profile: Profile;
  limits: Limits;
}

/** Judges the skills that an author named. One that is not own is judged, and never repaired. */
export async function validateSkills(
  workspace: Workspace,
  request: ValidateRequest = {},
): Promise<ValidateReport> {
  const { profile = "lenient", check, fix, fixNames, dryRun } = request;
  const repairs = fix || fixNames;
  const { limits, validate: configured } = loadConfig(workspace);
  const judging = { profile, limits };
  const { skills, skipped } = await skillsNamedBy(workspace, request);
  request.onStart?.(skills.length);
  const copied = await checkRewrites(skills, judging.limits);
  const strangers = repairs ? await strangersAmong(workspace, skills) : null;
  const newNames = fixNames ? await namesToTake(workspace) : null;
  const members = new Map<string, Member>();

  const validateOne = (
    skill: NamedSkill,
    transaction: Transaction | null,
    renamed?: Renamed,
  ): ValidatedSkill => {
    const { path, file } = skill;
    const before = judge(skill, judging);
    const newName = newNames?.get(path);
    const mayRepair = (fix || newName) && !strangers?.has(skill);
    const after = mayRepair
      ? repair(skill, before, { fix, newName }, judging, transaction)
      : before;
    const { name, description, version } = after.header;
    const diagnostics = [
      ...after.diagnostics,
      ...(copied.get(skill) ?? []),
      ...(check?.(skill, judging.limits) ?? []),
    ];
    if (description !== null) members.set(path, memberOf(skill, after.header, limits));
    const folder = file === null ? path : dirname(file);
    // These strings are views of whole files' text, which a copy lets go of.
    const result = structuredClone({ path, folder, name, description, version, diagnostics });
    request.onProgress?.(result);
    const isRenamed = name === newName && before.header.name !== name;
    if (isRenamed && file !== null) renamed?.(transaction, file, name);
    const formerName = isRenamed && before.header.name;
    return {
      ...result,
      ...(repairs && { fixed: codesEnded(before, after) }),
      ...(formerName && { formerName }),
    };
  };
  let results: ValidatedSkill[] = [];
  const validateAll = async (renamed?: Renamed): Promise<void> => {
    results = await changeNamed({ workspace, dryRun: dryRun || !repairs }, skills, (transaction) =>
      skills.map((skill) => validateOne(skill, transaction, renamed)),
    );
  };
  const warnings: string[] = [];
  if (skills.some(({ path }) => newNames?.get(path))) {
    warnings.push(...(await whileRenaming(workspace, request, validateAll)));
  } else await validateAll();

  const isWholeLibrary = !request.paths?.length;
  const listingTokens = await checkTogether(workspace, [...members.values()], {
    listingBudget: request.listingBudget ?? configured?.listingBudget,
    bodyBudget: request.bodyBudget ?? configured?.bodyBudget,
    isWholeLibrary,
  });
  for (const { path, diagnostics } of results) {
    diagnostics.push(...gradeFor(profile, members.get(path)?.found ?? []));
  }
  const scope = isWholeLibrary ? scopeFor(workspace) : null;
  warnings.push(...applyMutes(results, configured?.mute ?? [], scope));
  const leftAlone = [...(strangers?.values() ?? [])];
  return { skills: results, skipped, leftAlone, listingTokens, warnings };
}

/** By the skills' paths. All own skills count, since one that was not named may hold a name. */
async function namesToTake(workspace: Workspace): Promise<Map<string, string | undefined>> {
  const ownershipOf = (await import("@skillberth/standing")).ownershipIn(workspace);
  const own = listOwnSkills(scopeFor(workspace)).filter(({ path }) => ownershipOf(path));
  return new Map(own.map((skill) => [skill.path, nameToTake(skill, own) ?? undefined]));
}

/** The index is opened only now, since nothing else in validation needs it. */
async function whileRenaming(
  workspace: Workspace,
  { dryRun, alongside }: ValidateRequest,
  change: (renamed: Renamed) => Promise<void>,
): Promise<string[]> {
  const library = (await import("../library.js")).openLibrary(workspace, { dryRun });
  try {
    const looseEnds = await library.renameHeaders(change, { alongside });
    return [...library.warnings, ...looseEnds];
  } finally {
    library.close();
  }
}

function judge(
  { source, location, folderName, mayLackHeader }: NamedSkill,
  judging: Judging,
  entryBytes?: Buffer,
): Validation {
  return validateAt(source, location, { ...judging, folderName, entryBytes, mayLackHeader });
}

/** Stages the repairs, and returns how the skill will stand. */
function repair(
  skill: NamedSkill,
  before: Validation,
  { fix, newName }: { fix?: boolean; newName?: string },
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
  const fixed = fix ? fixHeader(original, folderName) : original;
  const repaired = newName ? withName(fixed, newName) : fixed;
  // Where both spellings exist, renaming would replace the other file.
  const misnamed =
    fix &&
    codes.includes("file-name-case") &&
    !source.list(location.folder).some(({ name }) => name === ENTRY_FILE);
  if (!repaired.equals(original)) transaction?.writeFile(file, repaired);
  if (misnamed) transaction?.move(file, join(dirname(file), ENTRY_FILE));
  const entry = misnamed ? ENTRY_FILE : location.entry;
  return judge({ ...skill, location: { ...location, entry } }, judging, repaired);
}

/** A header that cannot be edited stays, and validation goes on reporting it. */
function withName(content: Buffer, name: string): Buffer {
  try {
    return editHeader(content, { set: { name } });
  } catch (error) {
    expected(error);
    return content;
  }
}

function codesEnded(before: Validation, after: Validation): string[] {
  const ended = before.diagnostics.map(({ code }) => code);
  for (const { code } of after.diagnostics) {
    if (ended.includes(code)) ended.splice(ended.indexOf(code), 1);
  }
  return ended;
}
