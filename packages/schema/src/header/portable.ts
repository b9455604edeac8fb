import { fromList, parseJsonCollection, toList } from "./lists.js";
import { isRecord, PORTABLE_DEPENDENCY_PREFIX } from "./model.js";
import { toBoolean, toSkillRanges } from "./to-model.js";

export const LIST_KEYS: readonly string[] = ["tags", "trigger_phrases"];
export const DEPENDENCY_LISTS = ["tools", "services", "workflows"] as const;

/** The `metadata` entries, all strings, that stand for one top-level key. */
export function toPortable(key: string, value: unknown): [string, string][] {
  if (key !== "dependencies" || !isRecord(value)) return [[key, toPortableText(key, value)]];
  return Object.entries(value).map(([kind, items]) => [
    PORTABLE_DEPENDENCY_PREFIX + kind,
    toPortableText(kind, kind === "skills" ? rangesAsList(items) : items),
  ]);
}

/** The value that a portable string stands for. What does not fit its key is left as it is. */
export function fromPortable(key: string, value: unknown): unknown {
  if (key === "dependencies") {
    const map = typeof value === "string" ? parseJsonCollection(value) : value;
    if (!isRecord(map)) return value;
    return Object.fromEntries(
      Object.entries(map).map(([kind, items]) => [kind, fromDependency(kind, items)]),
    );
  }
  if (typeof value !== "string") return value;
  if (LIST_KEYS.includes(key)) return toList(value);
  if (key === "anthropic_compatible") return toBoolean(value) ?? value;
  return key === "priority" && value.trim() !== "" && Number.isFinite(Number(value))
    ? Number(value)
    : value;
}

function fromDependency(kind: string, items: unknown): unknown {
  if (kind === "skills") return toSkillRanges(items);
  if (isListKey(kind) && (typeof items === "string" || items === null)) return toList(items);
  return typeof items === "string" ? (parseJsonCollection(items) ?? items) : items;
}

function toPortableText(key: string, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return String(value);
  const isPlainList = Array.isArray(value) && value.every((item) => typeof item === "string");
  // Only known lists are read back from a comma string; JSON keeps the shape of any other.
  return isPlainList && (isListKey(key) || key === "skills")
    ? fromList(value)
    : JSON.stringify(value);
}

function isListKey(key: string): boolean {
  return [...LIST_KEYS, ...DEPENDENCY_LISTS].includes(key);
}

function rangesAsList(value: unknown): string[] {
  return Object.entries(toSkillRanges(value)).map(([name, range]) => `${name}@${range}`);
}
