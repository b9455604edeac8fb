import { dirname, isAbsolute, join } from "node:path";
import { decodeText, expected, formatDocument, parseDocument } from "@skillberth/schema";
import { readIfPresent } from "@skillberth/workspace";
import { BLACKLIST, type BlacklistEntry, type StoredBlacklist } from "../policy/formats.js";
import { type Member, parseBlacklist, type Spread } from "./blacklist-text.js";
import { earlierVersionsOf, stagedSidesOf } from "./history.js";

export const ATTRIBUTES_FILE = ".gitattributes";

/** The conditions that can be a whole ban. */
const LEADING = ["name", "source", "digest", "file", "key", "fingerprint"];

/** Every ban in a blacklist, once, whatever a merge has made of the file. */
export function readBlacklist(
  content: Uint8Array,
  location: string,
  warnings: string[],
): StoredBlacklist & { entries: BlacklistEntry[] } {
  const { entries, spread, ...head } = parseBlacklist(content, location);
  const unfuse = unfuserFor(location, warnings);
  const whole = entries.flatMap((entry) => {
    const lines = spread.get(entry);
    return lines ? unfuse(entry, lines) : entry;
  });
  const added = /^<{7}/m.test(decodeText(content).text) ? addedInConflict(location) : [];
  const distinct = new Map([...whole, ...added].map((entry) => [JSON.stringify(entry), entry]));
  return { ...head, entries: [...distinct.values()] };
}

function addedInConflict(location: string): BlacklistEntry[] {
  const sides = stagedSidesOf(location);
  if (!sides) return [];
  const entriesOf = (text: string | null): BlacklistEntry[] =>
    entriesOrNone(Buffer.from(text ?? ""));
  const known = new Set(entriesOf(sides.base).map((entry) => JSON.stringify(entry)));
  return [sides.ours, sides.theirs]
    .flatMap(entriesOf)
    .filter((entry) => !known.has(JSON.stringify(entry)));
}

/**
 * A union merge of two entries that span lines can give one, in valid JSON, that needs the
 * conditions of both. The file's history tells that from an entry that was meant so.
 */
function unfuserFor(
  location: string,
  warnings: string[],
): (entry: BlacklistEntry, lines: Spread) => BlacklistEntry[] {
  let isUnionMerged: boolean | undefined;
  let earlier: BlacklistEntry[] | undefined;

  return (entry, { members, line, isFused }) => {
    const place = `The entry at line ${line} of ${location}`;
    const separate = bansAmong(members);
    const apart = (bans: BlacklistEntry[]): BlacklistEntry[] => {
      warnings.push(
        `${place} is two entries that a merge ran together, so each of its conditions counts as a ban of its own. Write each ban on one line.`,
      );
      // Of a repeated key, the schema has seen only the last value.
      parseDocument(BLACKLIST, formatDocument({ entries: bans }), location);
      return bans.length > 0 ? bans : [entry];
    };
    if (isFused) return apart(separate);
    if (separate.length < 2 && entry.versions === undefined) return [entry];

    isUnionMerged ??= isAbsolute(location) && hasUnionRule(dirname(location));
    if (!isUnionMerged) return [entry];
    earlier ??= earlierVersionsOf(location).flatMap(entriesOrNone);
    const swallowed = earlier.filter((other) => isWiderPartOf(entry, other));
    if (swallowed.length > 0) return apart([...swallowed, ...separate]);
    if (separate.length > 1) {
      warnings.push(
        `${place} bans only what meets all its conditions. A merge can make such an entry out of two. Split it, or write it on one line if it is meant so.`,
      );
    }
    return [entry];
  };
}

/** The widest reading: every condition alone, but for those that only qualify the one before. */
function bansAmong(members: readonly Member[]): BlacklistEntry[] {
  const bans: Record<string, unknown>[] = [];
  let last: Record<string, unknown> = {};
  for (const [key, value] of members) {
    const qualifies =
      (key === "versions" && "name" in last) || (key === "fingerprint" && "digest" in last);
    if (qualifies && !(key in last)) {
      last[key] = value;
    } else if (qualifies || LEADING.includes(key)) {
      last = { ...(qualifies && last), [key]: value };
      bans.push(last);
    }
  }
  const reasons = members.flatMap(([key, value]) => (key === "reason" ? [value] : []));
  return bans.map((ban) => ({
    ...ban,
    ...(reasons.length > 0 && { reason: reasons.join(" / ") }),
  }));
}

function isWiderPartOf(entry: BlacklistEntry, part: BlacklistEntry): boolean {
  const keys = Object.keys(part) as (keyof BlacklistEntry)[];
  const gained = [...LEADING, "versions"].some((key) => key in entry && !(key in part));
  return (
    gained &&
    keys.some((key) => LEADING.includes(key)) &&
    keys.every((key) => part[key] === entry[key])
  );
}

function entriesOrNone(content: Buffer): BlacklistEntry[] {
  try {
    return parseBlacklist(content, "An earlier version").entries;
  } catch (error) {
    expected(error);
    return [];
  }
}

function hasUnionRule(folder: string): boolean {
  return readIfPresent(join(folder, ATTRIBUTES_FILE))?.includes("merge=union") ?? false;
}
