import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { REPOSITORY } from "../sandbox.js";

/**
 * Checks that each part of a reference page between `<!-- generated: NAME -->` and
 * `<!-- end -->` is what the code says, or with UPDATE_DOCS makes it so.
 */
export function expectGenerated(page: string, parts: Record<string, string>) {
  const path = join(REPOSITORY, "docs", "reference", page);
  const marked: string[] = [];
  const expected = readFileSync(path, "utf8").replace(
    /^<!-- generated: (\S+) -->\n.*?^<!-- end -->$/gms,
    (_, name) => {
      marked.push(name);
      return `<!-- generated: ${name} -->\n\n${parts[name]}\n\n<!-- end -->`;
    },
  );
  expect(marked.sort()).toEqual(Object.keys(parts).sort());
  if (process.env.UPDATE_DOCS) writeFileSync(path, expected);
  expect(readFileSync(path, "utf8"), "Run this test with UPDATE_DOCS=1.").toBe(expected);
}

/** Text that Markdown shows as it is, but for its code spans. */
export const plain = (text: string) =>
  text.replace(/`[^`]*`|[<>*]/g, (found) => (found.length > 1 ? found : `\\${found}`));

export const code = (text: string) => `\`${text}\``;

export const codes = (texts: readonly string[]) => texts.map(code).join(", ");

export const paragraphs = (...texts: string[]) => texts.filter(Boolean).join("\n\n");

export function table(head: readonly string[], rows: string[][]) {
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => plain(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
