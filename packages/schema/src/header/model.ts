export const SKILL_TYPES = [
  "skill",
  "agent",
  "expert",
  "service",
  "connector",
  "partner",
  "os",
  "workflow",
] as const;
export type SkillType = (typeof SKILL_TYPES)[number];

/**
 * `spec` is header version 1. Version 2 is `standard` with its keys at the top level, or
 * `portable` with the same facts as strings under `metadata`.
 */
export type Spelling = "spec" | "standard" | "portable";

export interface Dependencies {
  tools: string[];
  services: string[];
  workflows: string[];
  /** Other skills to install beside this one: name to semver range. */
  skills: Record<string, string>;
}

/** What a header says, in any version or spelling. Text is as written: `1.10` stays "1.10". */
export interface Header {
  schemaVersion: 1 | 2;
  spelling: Spelling;
  name: string | null;
  description: string | null;
  license: string | null;
  compatibility: string | null;
  allowedTools: string[];
  version: string | null;
  /** Null when absent or not one of the known types. */
  type: SkillType | null;
  author: string | null;
  created: string | null;
  updated: string | null;
  anthropicCompatible: boolean | null;
  dependencies: Dependencies;
  whenToUse: string | null;
  tags: string[];
  category: string | null;
  priority: number | null;
  triggerPhrases: string[];
  /** The whole header as YAML data, unknown keys included. */
  raw: Record<string, unknown>;
}

export const SPEC_KEYS: readonly string[] = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "allowed-tools",
];

export const REQUIRED_STANDARD_KEYS: readonly string[] = [
  "version",
  "type",
  "author",
  "created",
  "updated",
  "anthropic_compatible",
  "dependencies",
];

export const STANDARD_KEYS: readonly string[] = [
  ...REQUIRED_STANDARD_KEYS,
  "when_to_use",
  "tags",
  "category",
  "priority",
  "trigger_phrases",
];

/** In the portable spelling `dependencies.tools` and its siblings are flat keys of `metadata`. */
export const PORTABLE_DEPENDENCY_PREFIX = "dependencies.";

const TYPE_SYNONYMS: ReadonlyMap<string, SkillType> = new Map([
  ["partners", "partner"],
  ["protocol", "workflow"],
]);

/** A compound such as `boss-agent` is a kind of its last word. */
export function toSkillType(text: string | null): SkillType | null {
  const word = /^(?:\p{L}+-)*(\p{L}+)$/u.exec(text?.trim().toLowerCase() ?? "")?.[1] ?? "";
  return TYPE_SYNONYMS.get(word) ?? SKILL_TYPES.find((type) => type === word) ?? null;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A header's `metadata`; empty unless it is a map. */
export function metadataOf(fields: Record<string, unknown>): Record<string, unknown> {
  return isRecord(fields.metadata) ? fields.metadata : {};
}
