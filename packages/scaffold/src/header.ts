import { isRecord, readHeader } from "@skillberth/schema";
import { badTemplate } from "./failures.js";
import { renderText, textOf, unescaped, type View } from "./render.js";
import type { TemplateFile } from "./template.js";

const HAS_HEADER = /^\s*---[ \t]*\n/;
const WHOLE_INPUT = /^\{\{\s*(\w+)\s*\}\}$/;

export function bodyOf(text: string): string {
  return HAS_HEADER.test(text) ? readHeader(text).body : text;
}

/**
 * The header fields that a template's SKILL.md gives. The YAML is parsed first and the inputs are
 * put into its values afterwards, so nothing that a user types can become structure.
 */
export function templateFields(entry: TemplateFile, view: View): Record<string, unknown> {
  const text = textOf(entry);
  if (!HAS_HEADER.test(text)) return {};
  // YAML would read a bare {{name}} as a map.
  const quoted = text.replace(/(?<=(?::|^ *-) )\{\{.*$/gm, (value) => JSON.stringify(value.trim()));
  const { header, diagnostics } = readHeader(quoted);
  const fault = diagnostics.find(({ code }) => /^(yaml-invalid|header-unclosed)$/.test(code));
  if (fault) throw badTemplate(`${entry.origin}:${fault.line}`, "has a header that is not YAML");

  const fill = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.flatMap(fill);
    if (isRecord(value)) return fillRecord(value);
    if (typeof value !== "string") return value;
    const input = WHOLE_INPUT.exec(value)?.[1];
    if (input !== undefined && Object.hasOwn(view, input)) return view[input];
    return renderText(value, view, unescaped, entry.origin);
  };
  const fillRecord = (record: Record<string, unknown>): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(record)
        .map(([key, value]) => [key, fill(value)])
        .filter(([, value]) => !isEmpty(value)),
    );
  return fillRecord(header.raw);
}

/** An input left empty leaves its key out. */
function isEmpty(value: unknown): boolean {
  return value === "" || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
}
