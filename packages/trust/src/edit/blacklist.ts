import { SkillberthError } from "@skillberth/schema";
import type { Scope, Workspace } from "@skillberth/workspace";
import { foldName } from "../decision/bans.js";
import { dayOf } from "../decision/grants.js";
import { BLACKLIST, type BlacklistEntry, type StoredBlacklist } from "../policy/formats.js";
import { CONDITIONS, normaliseEntry } from "../policy/rules.js";
import { type EditOptions, editDocument, extract, policyFile } from "./document.js";
import { sameSource, spellSource } from "./spelling.js";

export interface BlacklistChange {
  file: string;
  /** The entries that were added, or taken out. */
  entries: BlacklistEntry[];
}

/** Adds the entries that the scope's blacklist lacks. A source is as typed in the working folder. */
export async function addBans(
  workspace: Workspace,
  scope: Scope,
  bans: readonly BlacklistEntry[],
  options: EditOptions = {},
): Promise<BlacklistChange> {
  const date = dayOf(workspace.now().toISOString());
  const wanted = bans.map((ban) => ({
    ...normaliseEntry(ban, null),
    ...(ban.source !== undefined && { source: spellSource(ban.source, workspace, scope) }),
    date,
  }));
  return edit(scope, options, (entries) => {
    const known = new Set(entries.map(conditionsOf));
    const added = wanted.filter((ban) => {
      const isNew = !known.has(conditionsOf(ban));
      known.add(conditionsOf(ban));
      return isNew;
    });
    entries.push(...added);
    return added;
  });
}

/** Takes out each entry that has all the conditions of one of `bans`. A name also finds a label. */
export function removeBans(
  workspace: Workspace,
  scope: Scope,
  bans: readonly BlacklistEntry[],
  options: EditOptions = {},
): Promise<BlacklistChange> {
  const wanted = bans.map((ban) => normaliseEntry(ban, null));
  const has = (stored: BlacklistEntry, { name, source, ...rest }: BlacklistEntry): boolean => {
    const entry = normaliseEntry(stored, null);
    return (
      (name === undefined || foldName(entry.name ?? entry.label ?? "") === foldName(name)) &&
      (source === undefined ||
        (entry.source !== undefined && sameSource(entry.source, source, workspace, scope))) &&
      (["versions", "digest", "file", "key"] as const).every(
        (condition) => rest[condition] === undefined || rest[condition] === entry[condition],
      )
    );
  };
  return edit(scope, options, (entries) => {
    const removed = extract(entries, (entry) => wanted.some((ban) => has(entry, ban)));
    if (removed.length > 0) return removed;
    throw new SkillberthError({
      kind: "usage",
      code: "ban-not-found",
      message: `${policyFile(scope, BLACKLIST)} has no such entry.`,
      hint: "`skillberth trust list` shows each ban and its layer; -g acts on the user's. An organisation's ban is lifted only in its own file.",
    });
  });
}

function conditionsOf(entry: BlacklistEntry): string {
  return JSON.stringify(CONDITIONS.map((condition) => entry[condition]));
}

async function edit(
  scope: Scope,
  options: EditOptions,
  change: (entries: BlacklistEntry[]) => BlacklistEntry[],
): Promise<BlacklistChange> {
  const empty = { formatVersion: 1, entries: [] } satisfies StoredBlacklist;
  const entries = await editDocument(scope, BLACKLIST, empty, options, (document) =>
    change(document.entries ?? []),
  );
  return { file: policyFile(scope, BLACKLIST), entries };
}
