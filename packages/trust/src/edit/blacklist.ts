import { join } from "node:path";
import { advise, compareText, decodeText, next, parseDocument, usage } from "@skillberth/schema";
import { readIfPresent, type Scope, type Workspace } from "@skillberth/workspace";
import validRange from "semver/ranges/valid.js";
import { foldName } from "../decision/bans.js";
import { BLACKLIST, type BlacklistEntry } from "../policy/formats.js";
import type { PolicyOptions } from "../policy/reader.js";
import { CONDITIONS, doubtAbout, invalidRule, normaliseEntry } from "../policy/rules.js";
import { ATTRIBUTES_FILE, readBlacklist } from "../stored/blacklist.js";
import { formatBlacklist } from "../stored/blacklist-text.js";
import { dayOf } from "../stored/dates.js";
import { type EditOptions, editPolicy, extract, type FileToWrite, policyFile } from "./document.js";
import { warningsOnUnbanning } from "./effects.js";
import { sameSource, spellSource } from "./spelling.js";

export interface BlacklistChange {
  file: string;
  /** The entries that were added, or taken out. */
  entries: BlacklistEntry[];
  /** What was doubtful in the file as it stood, and what another layer undoes. Absent when nothing is. */
  warnings?: string[];
}

export interface BanEditOptions extends EditOptions {
  /** The names were read from skills and not typed, so each can match, however odd it is. */
  namesAreReal?: boolean;
}

const UNION_RULE = "# A merge keeps the bans of both sides.\n/blacklist.json merge=union\n";

/** Adds the entries that the scope's blacklist lacks. A source is as typed in the working folder. */
export async function addBans(
  workspace: Workspace,
  scope: Scope,
  bans: readonly BlacklistEntry[],
  options: BanEditOptions = {},
): Promise<BlacklistChange> {
  const date = dayOf(workspace.now().toISOString());
  const wanted = bans.map((ban) => {
    const entry = normaliseEntry(ban, null);
    const doubt = options.namesAreReal ? null : doubtAbout(entry);
    if (doubt) throw invalidRule(null, doubt.problem, doubt.hint);
    const source = ban.source && spellSource(ban.source, workspace, scope);
    return { ...entry, ...(source && { source }), date };
  });
  return edit(workspace, scope, options, (entries, read) => {
    const known = new Set(entries.map(read).map(conditionsOf));
    const added = wanted.filter((ban) => {
      const isNew = !known.has(conditionsOf(ban));
      known.add(conditionsOf(ban));
      return isNew;
    });
    for (const ban of added) insert(entries, ban);
    return added;
  });
}

/** Takes out each entry that has all the conditions of one of `bans`. A name also finds a label. */
export async function removeBans(
  workspace: Workspace,
  scope: Scope,
  bans: readonly BlacklistEntry[],
  options: PolicyOptions & {
    /** Only the entries that have no further condition. */
    exact?: boolean;
  } = {},
): Promise<BlacklistChange> {
  const wanted = bans.map((ban) => normaliseEntry(ban, null));
  const has = (
    entry: BlacklistEntry,
    { name, source, versions, ...rest }: BlacklistEntry,
  ): boolean =>
    (name === undefined || foldName(entry.name ?? entry.label ?? "") === foldName(name)) &&
    (versions === undefined || validRange(versions) === rangeOf(entry)) &&
    (source === undefined ||
      (entry.source !== undefined && sameSource(entry.source, source, workspace, scope))) &&
    // Beside a digest it only widens the ban, and it changes with the templates.
    (rest.digest !== undefined || !rest.fingerprint || rest.fingerprint === entry.fingerprint) &&
    (["digest", "file", "key"] as const).every(
      (condition) => rest[condition] === undefined || rest[condition] === entry[condition],
    );
  const matches = options.exact ? isSame : has;
  const isMeant = (entry: BlacklistEntry): boolean => wanted.some((ban) => matches(entry, ban));
  const change = await edit(workspace, scope, options, (entries, read) => {
    const removed = extract(entries, (entry) => isMeant(read(entry)));
    if (removed.length > 0) return removed;
    throw usage(
      "ban-not-found",
      `${policyFile(scope, BLACKLIST)} has no such entry.`,
      advise`Use ${next("trust-list")} to see each ban and its layer. The user's are lifted with ${next("repeat", { scope: "user" })}; an organisation's or an enclosing project's only in its own file.`,
    );
  });
  const others = await warningsOnUnbanning(isMeant, change.file, { ...options, workspace, scope });
  return others.length > 0
    ? { ...change, warnings: [...(change.warnings ?? []), ...others] }
    : change;
}

function isSame(entry: BlacklistEntry, ban: BlacklistEntry): boolean {
  return conditionsOf(entry) === conditionsOf(ban);
}

function rangeOf({ versions }: BlacklistEntry): string | null {
  return versions === undefined ? null : validRange(versions);
}

function conditionsOf(entry: BlacklistEntry): string {
  const compared = { ...entry, versions: rangeOf(entry) };
  return JSON.stringify(CONDITIONS.map((condition) => compared[condition]));
}

/**
 * In order of what it bans, so that two branches seldom touch one place; but never last, since
 * the comma that the last line would gain is what makes a merge invalid JSON.
 */
function insert(entries: BlacklistEntry[], ban: BlacklistEntry): void {
  const keyOf = ({ name, label, source, digest, file, key }: BlacklistEntry): string =>
    (name ?? label ?? source ?? digest ?? file ?? key ?? "").toLowerCase();
  const after = entries.findIndex((entry) => compareText(keyOf(entry), keyOf(ban)) > 0);
  entries.splice(after < 0 ? -1 : after, 0, ban);
}

/** `read` gives a stored entry in the form that is compared. */
function edit(
  workspace: Workspace,
  scope: Scope,
  { dryRun }: EditOptions,
  change: (
    entries: BlacklistEntry[],
    read: (stored: BlacklistEntry) => BlacklistEntry,
  ) => BlacklistEntry[],
): Promise<BlacklistChange> {
  const file = policyFile(scope, BLACKLIST);
  const cite = { layer: scope.kind, file, at: "An entry" };
  return editPolicy(scope, { workspace, dryRun }, () => {
    const warnings: string[] = [];
    const content = readIfPresent(file);
    const list = content ? readBlacklist(content, file, warnings) : { entries: [] };
    const entries = change(list.entries, (stored) => normaliseEntry(stored, cite));
    const result = { file, entries, ...(warnings.length > 0 && { warnings }) };
    if (entries.length === 0 && (!content || isJson(content))) return { files: [], result };

    const text = formatBlacklist(list);
    parseDocument(BLACKLIST, text, `The new ${file}`);
    // Other line endings would make every line a change.
    const saved = content?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
    return { files: [{ path: file, text: saved }, ...attributesFor(scope)], result };
  });
}

/** What a merge left invalid is written anew even if no ban changes. */
function isJson(content: Buffer): boolean {
  try {
    JSON.parse(decodeText(content).text);
    return true;
  } catch {
    return false;
  }
}

/** A team's own choice of merge for the file is left alone. */
function attributesFor({ kind, stateDir }: Scope): FileToWrite[] {
  const path = join(stateDir, ATTRIBUTES_FILE);
  const { text } = decodeText(readIfPresent(path) ?? Buffer.of());
  if (kind === "user" || /^\/?blacklist\.json\s.*merge/m.test(text)) return [];
  return [{ path, text: text.replace(/(?<=[^\n])$/, "\n") + UNION_RULE }];
}
