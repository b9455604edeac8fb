// Gives each skill that discovery found its standing, and adds those that only a lock knows of.
import { basename, dirname, join } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import type { Root } from "@skillberth/discover";
import { expected } from "@skillberth/schema";
import {
  type Account,
  type Folder,
  folderAt,
  openAccount,
  type Summary,
  summarise,
} from "@skillberth/standing";
import type { Shelf } from "../shelf.js";
import { type Distribution, pathOf, type Skill } from "../skill.js";

/** What a skill has until its standing is known. */
export const NO_STANDING = {
  distribution: "unmanaged",
  state: null,
  digest: null,
  trust: null,
  source: null,
  copyOf: null,
  behind: false,
} as const;

/** Returns the folders that a lock wants, and in which there is no skill. */
export async function attachStandings(
  shelf: Shelf,
  skills: readonly Skill[],
  roots: readonly Root[],
): Promise<Skill[]> {
  const account = await open(shelf);
  if (!account) return [];
  const folders = skills.map((skill) => folderAt(skill, roots));
  // With SKILLBERTH_SKILLS_DIRS the agents' folders are not searched, so nothing there is absent.
  const isSearched = !shelf.workspace.env.SKILLBERTH_SKILLS_DIRS?.trim();
  const wanted = isSearched ? account.foldersBesides(folders) : [];
  const absent = wanted.map((folder) => absentSkill(account, folder));

  const all = [...skills, ...absent];
  const summaries = await summarise(account, [...folders, ...wanted], shelf.onIndex);
  const byEntry = new Map(skills.map((skill) => [skill.entry, skill]));
  all.forEach((skill, index) => {
    attach(skill, summaries[index] as Summary);
  });
  all.forEach((skill, index) => {
    const winner = byEntry.get(skill.shadowedBy ?? "");
    if (winner) foldIfCopy(account, skill, winner, summaries[index] as Summary);
  });
  return absent;
}

async function open({ workspace, dryRun, warn }: Shelf): Promise<Account | null> {
  try {
    const account = await openAccount(workspace, { offline: true, dryRun });
    const fault = account.policyFault;
    if (fault) warn(`${fault.message} Until that is mended, no skill's trust is known.`);
    for (const warning of account.warnings) warn(warning);
    return account;
  } catch (error) {
    warn(`${expected(error).message} Until that is mended, no skill counts as installed or own.`);
    return null;
  }
}

function attach(skill: Skill, summary: Summary): void {
  const { state, digest, trust, source, original, fault } = summary;
  skill.distribution = distributionOf(summary);
  skill.state = state;
  skill.digest = digest;
  skill.trust = trust;
  skill.source = source;
  skill.behind = original?.hasChanged ?? false;
  if (fault && !skill.broken) skill.warnings.push(fault);
  if (skill.behind) {
    skill.warnings.push(`It has fallen behind its own skill, ${source?.path}: update it.`);
  }
}

function distributionOf({ state, source }: Summary): Distribution {
  if (source?.kind === "plugin" || source?.kind === "bundled") return source.kind;
  return state === "own" || state === "unmanaged" ? state : "installed";
}

/** One skill in several places hides nothing from anyone. */
function foldIfCopy(account: Account, skill: Skill, winner: Skill, { original }: Summary): void {
  const hasSameBytes = skill.digest !== null && skill.digest === winner.digest;
  const isInstalledFromIt =
    original?.path === account.placeOf(pathOf(winner)) && skill.state !== "edited";
  if (!hasSameBytes && !isInstalledFromIt) return;
  skill.copyOf = winner.entry;
  skill.shadowed = false;
  skill.shadowedBy = null;
  skill.reason = null;
}

function absentSkill(account: Account, { path, scope }: Folder): Skill {
  const entry = account.placementsAt(path, scope).wantedAt(path);
  return {
    ...NO_STANDING,
    name: entry?.name ?? basename(path),
    description: null,
    version: entry?.version ?? null,
    type: "skill",
    whenToUse: null,
    tags: [],
    category: null,
    priority: null,
    triggerPhrases: [],
    active: true,
    manualOnly: false,
    needs: [],
    diagnostics: [],
    dir: path,
    entry: join(path, ENTRY_FILE),
    flat: false,
    link: null,
    scope,
    root: dirname(path),
    plugin: null,
    warnings: [],
    broken: false,
    shadowed: false,
    shadowedBy: null,
    reason: "The lock wants it here, and there is no skill.",
    hash: "",
    firstSeen: account.workspace.now().toISOString(),
    loads: 0,
    lastLoad: null,
  };
}
