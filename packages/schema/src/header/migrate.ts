import { AGENT_KEYS } from "./agent-keys.js";
import { HeaderEditor, type Remarks } from "./editor.js";
import { parseJsonCollection, toToolList } from "./lists.js";
import {
  type Header,
  isRecord,
  metadataOf,
  PORTABLE_DEPENDENCY_PREFIX,
  REQUIRED_STANDARD_KEYS,
  type SkillType,
  SPEC_KEYS,
  type Spelling,
  STANDARD_KEYS,
} from "./model.js";
import { DEPENDENCY_LISTS, fromPortable, toPortable } from "./portable.js";
import { declaredDependencies, toModel } from "./to-model.js";

/** What to write where version 2 needs a fact that the header lacks. Without one, it stays out. */
export interface MigrationDefaults {
  version?: string;
  type?: SkillType;
  author?: string | null;
  /** As `2026-01-31`. */
  date?: string;
}

/**
 * Converts a SKILL.md to another version or spelling, keeping comments, order, line endings and
 * body. No fact is dropped.
 *
 * - `standard` lifts the keys that version 2 needs out of `metadata`, and fills in the missing ones.
 * - `portable` fills them in too, and moves them under `metadata`. Other keys stay.
 * - `spec` fills in nothing, and moves every key beyond the specification's six.
 *
 * The keys in `keep` stay as they are; see `agentKeysMovedBy`.
 */
export function migrateHeader(
  content: Uint8Array,
  to: Spelling,
  defaults: MigrationDefaults = {},
  keep: readonly string[] = [],
): Buffer {
  const editor = new HeaderEditor(content);
  if (to === "standard") {
    lift(editor);
  } else {
    lower(editor, (key) => goesUnderMetadata(key, to) && !keep.includes(key));
  }
  if (to === "spec") flattenToStrings(editor, keep);
  else fill(editor, to, defaults);
  return editor.toBytes();
}

/** The keys of a header that an agent acts on, and would not once it is migrated. */
export function agentKeysMovedBy({ raw }: Pick<Header, "raw">, to: Spelling): string[] {
  const flattened = Object.entries(to === "spec" ? metadataOf(raw) : {})
    .filter(([, value]) => typeof value !== "string")
    .map(([key]) => `metadata.${key}`);
  const moved = Object.keys(raw).filter((key) => goesUnderMetadata(key, to));
  return [...moved, ...flattened].filter((key) => AGENT_KEYS.includes(key));
}

function goesUnderMetadata(key: string, to: Spelling): boolean {
  return to === "spec"
    ? !SPEC_KEYS.includes(key)
    : to === "portable" && STANDARD_KEYS.includes(key);
}

function lift(editor: HeaderEditor): void {
  const { written } = editor;
  const keys = Object.keys(metadataOf(written));
  const owner = (key: string): string =>
    key.startsWith(PORTABLE_DEPENDENCY_PREFIX) ? "dependencies" : key;
  // Outside the portable spelling, an author chose to keep tags and the like under `metadata`.
  const lifted =
    toModel(written, {}).spelling === "portable" ? STANDARD_KEYS : REQUIRED_STANDARD_KEYS;

  for (const key of new Set(keys.map(owner))) {
    if (!lifted.includes(key) || key in written) continue;
    const whole = metadataOf(written)[key];
    const value = key === "dependencies" ? (whole ?? declaredDependencies(written)) : whole;
    const from = whole === undefined ? keys.filter((name) => owner(name) === key) : [key];
    // The key is placed first, since taking the last entry of `metadata` takes its place too.
    editor.set([key], null, { before: "metadata" });
    const remarks = merged(from.map((name) => editor.take(["metadata", name])));
    editor.set([key], fromPortable(key, value), { remarks });
  }
}

function lower(editor: HeaderEditor, moves: (key: string) => boolean): void {
  const { written, raw } = editor;
  const keys = Object.keys(written).filter(moves);
  if (keys.length > 0) mapMetadata(editor);

  for (const key of keys) {
    const entries = toPortable(key, faithful(key, written[key], raw[key]));
    let remarks: Remarks | undefined = editor.take([key]);
    for (const [name, text] of entries.length > 0 ? entries : [[key, "{}"] as const]) {
      const former = metadataOf(editor.written)[name];
      const displaced = toPortable(name, former)[0]?.[1];
      // The top-level value is the one that readers used, so it keeps the name.
      if (displaced && displaced !== text) editor.set(["metadata", `former_${name}`], displaced);
      editor.set(["metadata", name], text, { remarks });
      remarks = undefined;
    }
  }
}

/** `metadata` has to be a map before anything can be put in it. */
function mapMetadata(editor: HeaderEditor): void {
  const { metadata } = editor.written;
  if (metadata === undefined || metadata === null || isRecord(metadata)) return;
  const parsed = typeof metadata === "string" ? parseJsonCollection(metadata) : undefined;
  editor.set(["metadata"], isRecord(parsed) ? parsed : { value: metadata });
}

function flattenToStrings(editor: HeaderEditor, keep: readonly string[]): void {
  mapMetadata(editor);
  const { written, raw } = editor;
  if (Object.keys(metadataOf(written)).length === 0) editor.remove(["metadata"]);
  // The reference validator refuses braces, and OpenClaw reads its settings only in them.
  const mustUnfold = editor.isFlow("metadata") && !keep.some((key) => key.startsWith("metadata."));
  if (mustUnfold) editor.unfold("metadata");
  for (const [key, value] of Object.entries(metadataOf(raw))) {
    if (keep.includes(`metadata.${key}`)) continue;
    const kept = faithful(key, metadataOf(written)[key], value);
    if (typeof value === "string") continue;
    editor.set(
      ["metadata", key],
      typeof kept === "object" && key === "dependencies"
        ? JSON.stringify(kept)
        : toPortable(key, kept)[0]?.[1],
    );
  }

  const tools = written["allowed-tools"];
  if (Array.isArray(tools)) {
    const names = toToolList(tools);
    // A name with a space in it survives only in a list.
    const splitsBack = toToolList(names.join(" ")).length === names.length;
    editor.set(["allowed-tools"], splitsBack ? names.join(" ") : names);
  }
  for (const key of ["license", "compatibility"]) {
    const value = written[key];
    if (typeof value === "object" && value !== null) editor.set([key], JSON.stringify(raw[key]));
  }
}

/** Scalars and known keys as they were written; other collections with YAML's own types. */
function faithful(key: string, written: unknown, raw: unknown): unknown {
  return typeof raw === "object" && !STANDARD_KEYS.includes(key) ? raw : written;
}

function fill(editor: HeaderEditor, to: Spelling, defaults: MigrationDefaults): void {
  const { version = "0.1.0", type = "skill", author, date } = defaults;
  const { written } = editor;
  const wanted = {
    version,
    type,
    author,
    created: date,
    updated: date,
    anthropic_compatible: true,
  };
  if (to === "portable") mapMetadata(editor);

  for (const [key, value] of Object.entries(wanted)) {
    if (!value || (written[key] ?? metadataOf(written)[key] ?? "") !== "") continue;
    if (to === "standard") editor.set([key], value, { before: "metadata" });
    else editor.set(["metadata", key], String(value));
  }

  const declared = declaredDependencies(written);
  if (Object.keys(declared).length > 0) return;
  if (to === "standard" && (written.dependencies ?? null) === null) {
    editor.set(["dependencies"], {}, { before: "metadata" });
  }
  for (const kind of DEPENDENCY_LISTS) {
    if (to === "portable") editor.set(["metadata", PORTABLE_DEPENDENCY_PREFIX + kind], "");
    else if (isRecord(written.dependencies ?? {})) editor.set(["dependencies", kind], []);
  }
}

function merged(all: readonly Remarks[]): Remarks {
  return { above: all.flatMap(({ above }) => above), within: all.flatMap(({ within }) => within) };
}
