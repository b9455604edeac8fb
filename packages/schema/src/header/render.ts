import { stringify } from "yaml";
import { isRecord } from "./model.js";

/** Characters that some YAML reader refuses, or takes for a line break, when they stand bare. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\ufeff\ufffe\uffff]/gu;

/** Block-style YAML lines for one key. Every scalar stays on one line, for line-splitting readers. */
export function renderEntry(key: string, value: unknown): string[] {
  const head = `${renderScalar(key)}:`;
  const indent = (line: string): string => `  ${line}`;
  if (Array.isArray(value) && value.length > 0) {
    return [head, ...value.map((item) => indent(`- ${renderScalar(item)}`))];
  }
  if (isRecord(value) && Object.keys(value).length > 0) {
    return [
      head,
      ...Object.entries(value)
        .flatMap((entry) => renderEntry(...entry))
        .map(indent),
    ];
  }
  return [`${head} ${renderScalar(value)}`];
}

function renderScalar(value: unknown): string {
  // PyYAML, which many harnesses use, reads YAML 1.1: there `yes` and dates are not text.
  const isPlain =
    typeof value === "string" &&
    value.search(UNPRINTABLE) < 0 &&
    !/---|^(=|<<)$/.test(value) &&
    stringify(value, { compat: "yaml-1.1", lineWidth: 0 }) === `${value}\n`;
  if (isPlain) return value;
  return (
    JSON.stringify(value ?? null)
      .replace(UNPRINTABLE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`)
      // The reference validator ends a header at any three hyphens, even inside quotes.
      .replace(/(?<=--)-/g, "\\u002d")
  );
}
