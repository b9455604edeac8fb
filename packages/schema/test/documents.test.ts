import { expect, test } from "vitest";
import lock from "../schemas/lock.schema.json";
import request from "../schemas/request.schema.json";
import { checkAgainstSchema, parseDocument } from "../src/index.js";

const read = (content: string | Buffer) =>
  parseDocument({ name: "config", version: 1 }, Buffer.from(content), "config.json");
const CLEAN = '{\n  "author": "Équipe"\n}\n';

test.each([
  ["a BOM", `\uFEFF${CLEAN}`],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["a trailing comma", CLEAN.replace('e"', 'e",')],
])("reads a document with %s", (_, content) => {
  expect(read(content)).toEqual({ author: "Équipe" });
});

test.each([
  ["", "config-corrupt", /empty/],
  ['{\n"author": "a"', "config-corrupt", /line 2 is not valid JSON/],
  ['{\n<<<<<<< HEAD\n"author": "a"}', "config-corrupt", /line 2 has a merge conflict marker/],
  ['{"author": "a",\n"author": "b"}', "config-corrupt", /line 2 repeats the key "author"/],
  ['{"agnets": []}', "config-corrupt", /did you mean "agents"/],
  ['{"limits": {"depth": "9"}}', "config-corrupt", /"limits.depth" must be integer/],
  ["[".repeat(100_000), "config-corrupt", /nested too deeply/],
  ['{"formatVersion": 2, "future": 1}', "config-too-new", /format version 2/],
])("refuses case %# with its cause", (content, code, message) => {
  expect(() => read(content)).toThrow(
    expect.objectContaining({ code, message: expect.stringMatching(message) }),
  );
});

const MANY = 5000;
const keys = (value: unknown) =>
  Object.fromEntries(Array.from({ length: MANY }, (_, at) => [`k${at}`, value]));

test.each([
  ["set", { name: "a", sources: Array(MANY).fill({}) }],
  ["lock", { formatVersion: 1, skills: keys({}) }],
  ["receipt", { formatVersion: 1, folders: keys(keys(0)) }],
  ["config", keys(0)],
])("the problems of a %s are not collected without end", (schema, value) => {
  const problems = checkAgainstSchema(schema, value);
  expect(problems.length).toBeGreaterThan(50);
  expect(problems.length).toBeLessThan(200);
});

test("a fault is found at the end of a long list, where each item first fails a branch", () => {
  const check = (last: unknown) =>
    checkAgainstSchema("receipt", { formatVersion: 1, folders: { ...keys(null), last } });
  expect([check(null), check(1)[0]?.path]).toEqual([[], ["folders", "last"]]);
});

test("a request can hold every source that a lock can", () => {
  const [asked, locked] = [
    request.properties.source.properties,
    lock.definitions.source.properties,
  ];
  expect(Object.keys(asked)).toEqual(Object.keys(locked));
  expect(asked.kind.enum).toEqual(locked.kind.enum);
});
