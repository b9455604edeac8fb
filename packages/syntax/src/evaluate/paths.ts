// The path arithmetic of the standard libraries, replayed on text.
import { posix } from "node:path";
import type { Extent } from "../form.js";
import { HOLE, listOf, marksOf, UNKNOWN, Value } from "../values.js";

/** The names of values that are objects, and not text, in their language. */
export const PATH = "pathlib.Path";
export const URL_OBJECT = "URL";

export function folderOf(path: string, levels = 1): string {
  if (path.endsWith(HOLE) && !path.endsWith(`/${HOLE}`)) return HOLE;
  return posix.join(path, "../".repeat(Math.min(levels, 64))).replace(/(?<=.)\/$/, "");
}

export function textFrom(parts: readonly Value[], text: string, name?: string): Value {
  const value = new Value(text.length > 4096 ? HOLE : text, marksOf(parts));
  value.name = name;
  // What is written to `Path(name)` is then found at `name`.
  if (parts.length === 1) value.owner = parts[0];
  return value;
}

/** It differs by where it is made, so that what is written there can be found again. */
export function temporaryPath({ to }: Extent): Value {
  return new Value(`/tmp/${HOLE}.${to}`);
}

export function joinPaths(parts: readonly Value[], name?: string): Value {
  const text = parts.map((part) => part.text || ".").join("/");
  return textFrom(
    parts,
    text.includes(HOLE) || text.includes("://") ? text : posix.join(text),
    name,
  );
}

/** As Python and `path.resolve` do: an absolute part discards what came before. */
export function resolvePaths(parts: readonly Value[], name?: string): Value {
  const start = parts.findLastIndex(({ text }) => /^(?:\/|~(?:\/|$))/.test(text));
  return joinPaths(parts.slice(Math.max(start, 0)), name);
}

export function parentOf(path: Value, levels = 1, name?: string): Value {
  return textFrom([path], folderOf(path.text, levels), name).with({ owner: UNKNOWN });
}

/** `new URL(path, base)`, and `urljoin(base, path)`. */
export function resolveUrl(path: Value, base: Value | undefined, name?: string): Value {
  if (!base || /^\w+:/.test(path.text)) return textFrom([path], path.text, name);
  const parts = [base, path];
  if (!base.text.startsWith("/")) return textFrom(parts, `${base.text}/${path.text}`, name);
  const folder = base.text.endsWith("/") ? base : parentOf(base);
  const slash = /(?:^|\/)\.\.?$/.test(path.text) ? "/" : "";
  return textFrom(parts, resolvePaths([folder, path]).text + slash, name);
}

export function pathMember(object: Value, key: string): Value | undefined {
  if (object.name === URL_OBJECT && /^(?:href|pathname|origin|host|hostname)$/.test(key))
    return textFrom([object], object.text);
  // PowerShell's `(Resolve-Path x).Path`.
  if (/^(?:path|fullname)$/.test(key) && object.text !== HOLE) return object;
  if (object.name !== PATH) return undefined;
  if (key === "parent") return parentOf(object, 1, PATH);
  if (key !== "parents") return undefined;
  return listOf(Array.from({ length: 10 }, (_, index) => parentOf(object, index + 1, PATH)));
}
