import { dirname } from "node:path";
import { readEntry } from "@skillberth/bundle";
import type { Skipped } from "@skillberth/discover";
import {
  agentKeysMovedBy,
  type Diagnostic,
  decodeText,
  type Limits,
  type MigrationDefaults,
  migrateHeader,
  readHeader,
  SkillberthError,
  type Spelling,
  unsafe,
  validateSkill,
  withImpliedHeader,
} from "@skillberth/schema";
import { notOwn } from "@skillberth/standing";
import { diffText, type Hunk } from "@skillberth/versions";
import { authorOf, loadConfig, type Transaction, type Workspace } from "@skillberth/workspace";
import {
  changeNamed,
  type NamedSkill,
  type Naming,
  skillsNamedBy,
  strangersAmong,
} from "./named.js";

export interface MigrateRequest extends Naming {
  to: Spelling;
  /** For headers that name none. */
  author?: string;
  /** Keys to move although an agent acts on them where they stand. */
  move?: readonly string[];
  dryRun?: boolean;
}

export interface MigratedSkill {
  path: string;
  /** What the diagnostics' files are relative to. */
  folder: string;
  status: "migrated" | "unchanged" | "failed";
  hunks: Hunk[];
  /** The keys that stayed, because an agent acts on them only where they stand. */
  kept: string[];
  /** What still keeps the header from passing as what it was converted to. */
  diagnostics: Diagnostic[];
}

export interface Migration {
  skills: MigratedSkill[];
  skipped: Skipped[];
  /** Set if any header failed. The others were migrated. */
  error: SkillberthError | null;
}

/** Converts the headers of the skills that an author named, but for those that are not own. */
export async function migrateSkills(
  workspace: Workspace,
  request: MigrateRequest,
): Promise<Migration> {
  const { author, dryRun } = request;
  const { limits } = loadConfig(workspace);
  const named = await skillsNamedBy(workspace, request);
  const strangers = await strangersAmong(workspace, named.skills);
  const chosen = named.skills.filter((skill) => !strangers.has(skill));
  const [stranger] = strangers.values();
  if (stranger && named.skills.length === 1) throw notOwn(stranger.path);
  for (const one of strangers.values()) request.onSkip?.(one);

  const defaults = {
    author: author?.trim() || authorOf(workspace),
    date: workspace.now().toISOString().slice(0, 10),
  };
  const skills = await changeNamed({ workspace, dryRun }, chosen, (transaction) =>
    chosen.map((skill) =>
      migrate(skill, request, { ...defaults, type: skill.type }, limits, transaction),
    ),
  );
  const failures = skills.filter(({ status }) => status === "failed").length;
  const skipped = [...named.skipped, ...strangers.values()];
  return { skills, skipped, error: failures > 0 ? incomplete(failures) : null };
}

function incomplete(count: number): SkillberthError {
  return unsafe(
    "migration-incomplete",
    `${count} ${count === 1 ? "header" : "headers"} could not be migrated safely, and nothing in them changed.`,
    "Mend what is reported for each, then run the command again.",
  );
}

function migrate(
  skill: NamedSkill,
  { to, move = [] }: MigrateRequest,
  defaults: MigrationDefaults,
  limits: Limits,
  transaction: Transaction | null,
): MigratedSkill {
  const { path, file, source, location } = skill;
  const place = { path, folder: dirname(file ?? path) };
  try {
    if (file === null) {
      const message = "A skill inside an archive cannot be changed.";
      throw unsafe("archive-read-only", message, "Unpack it first.");
    }
    const before = readEntry(source, `${location.folder}/${location.entry}`, { limits });
    const headed = skill.mayLackHeader ? withImpliedHeader(before, skill.folderName ?? "") : before;
    const kept = agentKeysMovedBy(readHeader(headed).header, to).filter(
      (key) => !move.includes(key),
    );
    const bytes = migrateHeader(headed, to, defaults, kept);
    const changed = !bytes.equals(before);
    if (changed) transaction?.writeFile(file, bytes);

    const entry = { path: location.entry, bytes };
    const { diagnostics } = validateSkill(
      { folderName: null, entry },
      to === "spec" ? "spec" : "standard",
    );
    return {
      ...place,
      status: changed ? "migrated" : "unchanged",
      hunks: diffText(decodeText(before).text, decodeText(bytes).text),
      kept,
      // The only unknown keys left are those that were kept.
      diagnostics: diagnostics.filter(
        ({ severity, code }) => severity === "error" && code !== "key-unknown",
      ),
    };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return {
      ...place,
      status: "failed",
      hunks: [],
      kept: [],
      diagnostics: [error.toDiagnostic(location.entry)],
    };
  }
}
