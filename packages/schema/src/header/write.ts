import { HeaderEditor } from "./editor.js";
import {
  isRecord,
  metadataOf,
  PORTABLE_DEPENDENCY_PREFIX,
  SPEC_KEYS,
  type Spelling,
  STANDARD_KEYS,
} from "./model.js";
import { toPortable } from "./portable.js";
import { renderEntry } from "./render.js";
import { toModel } from "./to-model.js";

/** Header keys as the standard spelling names them, such as `when_to_use`, with their values. */
export type HeaderFields = Record<string, unknown>;

export interface HeaderChanges {
  set?: HeaderFields;
  remove?: readonly string[];
  /** Whether faults that reading gets past, such as a missing quote, are repaired too. Default true. */
  mend?: boolean;
}

/** A new header with both fences. Any text comes back from `readHeader` exactly as given. */
export function writeHeader(fields: HeaderFields, spelling: Spelling = "standard"): string {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  const staysOnTop = (key: string): boolean =>
    spelling === "standard" || (key !== "metadata" && SPEC_KEYS.includes(key));
  const entries = given.filter(([key]) => staysOnTop(key));

  const moved = given
    .filter(([key]) => !staysOnTop(key))
    .flatMap(([key, value]) =>
      key === "metadata" && isRecord(value) ? Object.entries(value) : [[key, value] as const],
    )
    .flatMap(([key, value]) => toPortable(key, value));
  if (moved.length > 0) entries.push(["metadata", Object.fromEntries(moved)]);
  return ["---", ...entries.flatMap((entry) => renderEntry(...entry)), "---", ""].join("\n");
}

/**
 * Changes keys of a SKILL.md and nothing else: comments, order, line endings, encoding and body
 * stay. A standard key goes where this file keeps such keys, so a header that uploads accept
 * stays one. `metadata` is merged key by key.
 */
export function editHeader(
  content: Uint8Array,
  { set = {}, remove = [], mend }: HeaderChanges,
): Buffer {
  const editor = new HeaderEditor(content);
  const { written } = editor;
  const metadata = metadataOf(written);
  const { spelling } = toModel(written, {});
  const portableKeysOf = (key: string): string[] =>
    Object.keys(metadata).filter(
      (name) =>
        name === key || (key === "dependencies" && name.startsWith(PORTABLE_DEPENDENCY_PREFIX)),
    );

  for (const key of remove) {
    editor.remove([key]);
    if (STANDARD_KEYS.includes(key))
      for (const name of portableKeysOf(key)) editor.remove(["metadata", name]);
  }
  for (const [key, value] of Object.entries(set)) {
    if (key === "metadata" && isRecord(value)) {
      for (const [name, item] of Object.entries(value)) editor.set(["metadata", name], item);
      continue;
    }
    const twins = STANDARD_KEYS.includes(key) ? portableKeysOf(key) : [];
    const onTop =
      key in written ||
      !STANDARD_KEYS.includes(key) ||
      (spelling === "standard" && twins.length === 0);
    if (onTop) editor.set([key], value, { before: "metadata" });
    if (onTop && twins.length === 0) continue;

    const entries = toPortable(key, value);
    for (const [name, text] of entries) editor.set(["metadata", name], text);
    for (const name of twins) {
      if (!entries.some(([kept]) => kept === name)) editor.remove(["metadata", name]);
    }
  }
  return editor.toBytes({ mend });
}
