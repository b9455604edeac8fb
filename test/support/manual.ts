import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { REPOSITORY } from "./sandbox.js";

const MARK =
  "<!-- Generated from here on: run the tests with UPDATE_DOCS=1 to write it again. -->\n";

/** Checks that the end of a page of the reference is what the code says, or with UPDATE_DOCS makes it so. */
export function expectGenerated(page: string, generated: string) {
  const path = join(REPOSITORY, "docs", "reference", page);
  const [written] = readFileSync(path, "utf8").split(MARK);
  const expected = `${written}${MARK}\n${generated.trim()}\n`;
  if (process.env.UPDATE_DOCS) writeFileSync(path, expected);
  expect(readFileSync(path, "utf8")).toBe(expected);
}

/** Text for a cell of a Markdown table. */
export function cell(text: string) {
  return text
    .replace(/`[^`]*`|[<>*]/g, (found) => (found.length > 1 ? found : `\\${found}`))
    .replaceAll("|", "\\|");
}
