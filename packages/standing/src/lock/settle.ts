// Reads a lock that git's merge by lines left unreadable: with markers, or with one skill twice.
import {
  advise,
  type ConflictSides,
  conflictSides,
  decodeText,
  type NextStep,
  next,
  type SkillberthError,
  unsafe,
} from "@skillberth/schema";
import type { Scope } from "@skillberth/workspace";
import { folderKey } from "../names.js";
import { describeSource } from "../origins.js";
import { EMPTY_LOCK, type LockDocument } from "./document.js";
import { type LockEntry, sameEntry } from "./entry.js";
import { lockPath } from "./format.js";
import { LockHistory, soundLock } from "./history.js";
import type { LockFile, LockOptions } from "./lock.js";
import { mergeLocks, type Side } from "./merge.js";

interface Sides {
  /** Null when the common ancestor is not to be had. */
  base: LockDocument | null;
  local: LockDocument;
  incoming: LockDocument;
}

/** Null when the file is no conflict between two sound locks. Throws on a real conflict. */
export function settleConflict(
  scope: Scope,
  bytes: Uint8Array,
  { env, prefer }: LockOptions,
): Omit<LockFile, "conflicted"> | null {
  const { text } = decodeText(bytes);
  const marked = conflictSides(text);
  const history = new LockHistory(scope, env);
  // The index has each side whole. In the file, git may have lined one entry up with another.
  const sides = marked
    ? (history.merging() ?? sidesInFile(marked, history))
    : history.mergedInto(text);
  if (!sides) return null;

  const { conflicts, ...merged } = mergeLocks({ ...sides, base: sides.base ?? EMPTY_LOCK }, prefer);
  const { lock } = merged;
  const open: string[] = [];
  for (const name of conflicts) {
    const chosen = marked ? agreedOn(name, marked) : undefined;
    // Lining one entry up with another, git can itself leave the two sides alike.
    const isSettledByHand = chosen !== undefined && differsFromGits(name, chosen, history);
    if (!isSettledByHand) open.push(name);
    else if (chosen) lock.set(name, chosen);
    else lock.delete(name);
  }
  if (open.length > 0 && !prefer) throw realConflict(scope, open, sides);

  const warnings = open.map((name) => `Both branches changed ${name}; the ${prefer} side won.`);
  return { ...merged, warnings: [...warnings, ...(sides.base ? [] : assumptions(sides))] };
}

/** What both sides of the markers have for a name, null being no entry. Undefined if they differ. */
function agreedOn(name: string, { ours, theirs }: ConflictSides): LockEntry | null | undefined {
  const [local, incoming] = [soundLock(ours)?.lock, soundLock(theirs)?.lock];
  if (!local || !incoming) return undefined;
  const entry = local.get(name) ?? null;
  return sameEntry(entry, incoming.get(name) ?? null) ? entry : undefined;
}

function differsFromGits(name: string, chosen: LockEntry | null, history: LockHistory): boolean {
  const bytes = history.asMerged();
  const marked = bytes && conflictSides(decodeText(bytes).text);
  if (!marked) return false;
  const gits = agreedOn(name, marked);
  return gits === undefined || !sameEntry(gits, chosen);
}

function sidesInFile({ ours, theirs, base }: ConflictSides, history: LockHistory): Sides | null {
  const [local, incoming] = [soundLock(ours), soundLock(theirs)];
  if (!local || !incoming) return null;
  return { local, incoming, base: soundLock(base) ?? history.lastMergeBase() };
}

function assumptions({ local: { lock: local }, incoming: { lock: incoming } }: Sides): string[] {
  const names = new Set([...local.keys(), ...incoming.keys()]);
  const lone = [...names].filter((name) => local.has(name) !== incoming.has(name));
  if (lone.length === 0) return [];
  return [
    `Git no longer has the lock that the two sides started from, so what only one side has was kept, even if the other removed it: ${lone.join(", ")}.`,
  ];
}

function realConflict(scope: Scope, names: readonly string[], sides: Sides): SkillberthError {
  const entryIn = ({ lock }: LockDocument, name: string): LockEntry | undefined =>
    [...lock].find(([other]) => folderKey(other) === folderKey(name))?.[1];
  const both = (name: string): string =>
    `${name} (local: ${describe(entryIn(sides.local, name))}; incoming: ${describe(entryIn(sides.incoming, name))})`;
  const keep = (prefer: Side): NextStep => next("install-locked", { scope, prefer });
  return unsafe(
    "lock-conflict",
    `${lockPath(scope)} has a merge conflict that only you can settle. Both branches changed ${names.map(both).join(", and ")}.`,
    advise`Keep git's "ours" with ${keep("local")} or its "theirs" with ${keep("incoming")}. Either way, every other change of both branches is kept.`,
  );
}

function describe(entry: LockEntry | undefined): string {
  if (!entry) return "removed";
  const { version, digest, source, pinned, disabled } = entry;
  const content = `${version ?? "no version"}, ${digest.slice(0, 19)} from ${describeSource(source)}`;
  return [content, pinned && "pinned", disabled && "disabled"].filter(Boolean).join(", ");
}
