// What a release answered, as the paths and types of its JSON. With RELEASE set to a built checkout,
// the tests record that release's answers instead of checking ours.
import fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CLI, REPOSITORY } from "../support/sandbox.js";

const { RELEASE } = process.env;

export const PROGRAM = RELEASE ? join(RELEASE, "bin/skillberth.js") : CLI;

/** Such as `skills[].name: string`. A null says only that its key is there. */
function fieldsOf(value: unknown, path = ""): string[] {
  if (value === null) return [path];
  if (typeof value !== "object") return [path, `${path}: ${typeof value}`];
  const parts = Array.isArray(value)
    ? value.flatMap((item) => fieldsOf(item, `${path}[]`))
    : Object.entries(value).flatMap(([key, item]) => fieldsOf(item, path ? `${path}.${key}` : key));
  return [path, ...parts];
}

/** Each answer must have all the fields that it had, and may have more. */
export function expectAsReleased(sample: string, answers: ReadonlyMap<string, unknown>): void {
  const file = join(REPOSITORY, "test/samples/released", sample);
  const found = new Map([...answers].map(([asked, answer]) => [asked, new Set(fieldsOf(answer))]));
  if (RELEASE) {
    const lines = [...found].map(([asked, fields]) => {
      const isImplied = (field: string) =>
        [...fields].some((it) => it.startsWith(field) && /^[.:[]/.test(it.slice(field.length)));
      const leaves = [...fields].filter((field) => field !== "" && !isImplied(field));
      return `  ${JSON.stringify(asked)}: ${JSON.stringify(leaves)}`;
    });
    fs.writeFileSync(file, `{\n${lines.join(",\n")}\n}\n`);
  }
  const released: Record<string, string[]> = JSON.parse(fs.readFileSync(file, "utf8"));
  expect([...found.keys()]).toEqual(Object.keys(released));
  const lost = Object.entries(released).flatMap(([asked, fields]) =>
    fields.filter((field) => !found.get(asked)?.has(field)).map((field) => `${asked}: ${field}`),
  );
  expect(lost).toEqual([]);
}
