import { parseJsonCollection, toList, toToolList } from "./lists.js";
import {
  type Dependencies,
  type Header,
  isRecord,
  metadataOf,
  PORTABLE_DEPENDENCY_PREFIX,
  REQUIRED_STANDARD_KEYS,
  type Spelling,
  toSkillType,
} from "./model.js";

type Fields = Record<string, unknown>;

/** `written` has every scalar as text; `raw` is the same header with YAML's own types. */
export function toModel(written: Fields, raw: Fields): Header {
  const metadata = metadataOf(written);
  const fact = (key: string): unknown => written[key] ?? metadata[key];
  const spelling = spellingOf(written, metadata);
  const priority = toText(fact("priority"))?.trim();
  return {
    schemaVersion: spelling === "spec" ? 1 : 2,
    spelling,
    name: toText(written.name),
    description: toText(written.description),
    license: toText(written.license),
    compatibility: toText(written.compatibility),
    allowedTools: toToolList(written["allowed-tools"]),
    version: toText(fact("version")),
    type: toSkillType(toText(fact("type"))),
    author: toList([fact("author")].flat()).join(", ") || null,
    created: toText(fact("created")),
    updated: toText(fact("updated")),
    anthropicCompatible: toBoolean(fact("anthropic_compatible")),
    dependencies: toDependencies(declaredDependencies(written)),
    whenToUse: toText(fact("when_to_use")),
    tags: toList(fact("tags")),
    category: toText(fact("category")),
    priority: priority && Number.isFinite(Number(priority)) ? Number(priority) : null,
    triggerPhrases: toList(fact("trigger_phrases")),
    raw,
  };
}

/** The `dependencies` map, gathered from whichever spelling holds it. */
export function declaredDependencies(written: Fields): Fields {
  const metadata = metadataOf(written);
  const whole = written.dependencies ?? metadata.dependencies;
  const map = typeof whole === "string" ? parseJsonCollection(whole) : whole;
  const flat = Object.entries(metadata)
    .filter(([key]) => key.startsWith(PORTABLE_DEPENDENCY_PREFIX))
    .map(([key, value]) => [key.slice(PORTABLE_DEPENDENCY_PREFIX.length), value]);
  return { ...Object.fromEntries(flat), ...(isRecord(map) ? map : {}) };
}

export function toBoolean(value: unknown): boolean | null {
  if (typeof value !== "string") return null;
  if (/^(true|yes|on)$/i.test(value.trim())) return true;
  return /^(false|no|off)$/i.test(value.trim()) ? false : null;
}

/** Reads `{name: range}`, or a list of `name@range`. */
export function toSkillRanges(value: unknown): Record<string, string> {
  const map = typeof value === "string" ? (parseJsonCollection(value) ?? value) : value;
  const pairs = isRecord(map)
    ? Object.entries(map)
    : toList(map).map((item) => item.split(/(?<=.)@(?=[^@]*$)/));
  return Object.fromEntries(pairs.map(([name, range]) => [name, toText(range) ?? "*"]));
}

function toDependencies(declared: Fields): Dependencies {
  return {
    tools: toList(declared.tools),
    services: toList(declared.services),
    workflows: toList(declared.workflows),
    skills: toSkillRanges(declared.skills),
  };
}

function spellingOf(written: Fields, metadata: Fields): Spelling {
  // `version` and `author` under metadata are the specification's own example, not version 2.
  const portable = Object.keys(metadata).some(
    (key) => key === "anthropic_compatible" || key.startsWith(PORTABLE_DEPENDENCY_PREFIX),
  );
  if (portable) return "portable";
  return REQUIRED_STANDARD_KEYS.some((key) => key in written) ? "standard" : "spec";
}

function toText(value: unknown): string | null {
  return typeof value === "string" && value.trim() !== "" ? value : null;
}
