import { describe, expect, test } from "vitest";
import { readHeader } from "../src/index.js";

const CLEAN = `---
name: demo
description: Résumé help — fast.
version: "1.10"
tags:
  - a
  - b
---
Body
`;
const facts = (content: string | Buffer) => ({ ...readHeader(content).header, raw: null });
const codes = (content: string | Buffer) => readHeader(content).diagnostics.map(({ code }) => code);
const withYaml = (yaml: string) => `---\nname: demo\n${yaml}\n---\n# Heading\n`;

describe("a file saved another way reads like the clean one", () => {
  const utf16 = Buffer.from(`\uFEFF${CLEAN}`, "utf16le");
  test.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n"), []],
    ["lone CR", CLEAN.replaceAll("\n", "\r"), ["line-endings-cr"]],
    ["a BOM", `\uFEFF${CLEAN}`, ["encoding-bom"]],
    ["UTF-16 LE", utf16, ["encoding-utf16"]],
    ["UTF-16 BE", Buffer.from(utf16).swap16(), ["encoding-utf16"]],
    ["UTF-16 with no mark", utf16.subarray(2), ["encoding-utf16"]],
    ["Windows-1252", Buffer.from(CLEAN.replace("—", "\x97"), "latin1"), ["encoding-not-utf8"]],
    ["blank lines above", `\n \n${CLEAN}`, ["header-not-first"]],
    ["spaces after the fences", CLEAN.replaceAll("---", "--- "), []],
    ["an unquoted 1.10", CLEAN.replace('"1.10"', "1.10"), []],
    ["tags as a comma string", CLEAN.replace(/tags:[\s\S]*b\n/, "tags: a, b\n"), []],
    ["tabs for indentation", CLEAN.replaceAll("  -", "\t-"), ["yaml-spacing", "yaml-spacing"]],
    ["no space after a colon", CLEAN.replace("name: ", "name:"), ["yaml-spacing"]],
    [
      "keys in terminal colours",
      CLEAN.replace(/^\w+(?=:)/gm, "\x1b[1;34m$&\x1b[0m"),
      ["yaml-control-character"],
    ],
    ["a zero-width space", CLEAN.replace("name", "\u200bname"), ["yaml-control-character"]],
    ["dots for a closing fence", CLEAN.replace("---\nBody", "...\nBody"), ["header-ends-in-dots"]],
    ["a capitalised key", CLEAN.replace("name:", "Name:"), ["key-case"]],
  ])("%s", (_, content, expected) => {
    expect(facts(content)).toEqual(facts(CLEAN));
    expect(codes(content)).toEqual(expected);
  });
});

test.each([
  ["description: Use when: asked", "Use when: asked"],
  ["description: Use this\n  when: asked", "Use this when: asked"],
  ["description: `make` wrapper", "`make` wrapper"],
  ["description: @mentions", "@mentions"],
  ['description: "Say "hi" twice"', 'Say "hi" twice'],
  ["description: 'It's fine'", "It's fine"],
  ["description: [a] or [b]", "[a] or [b]"],
])("recovers %j and asks for quotes", (yaml, description) => {
  const { header, diagnostics } = readHeader(withYaml(yaml));
  expect(header.description).toBe(description);
  expect(diagnostics).toMatchObject([{ code: "yaml-needs-quotes", severity: "warning", line: 3 }]);
});

test.each([
  ["description: |\n  one\n  two", "one\ntwo\n"],
  ["description: >-\n  one\n  two", "one two"],
  ["description: one\n  two", "one two"],
  ["description: one --- two", "one --- two"],
])("reads %j in full", (yaml, description) => {
  expect(readHeader(withYaml(yaml))).toMatchObject({ header: { description }, diagnostics: [] });
});

test("a continuation at column 0 is an error on its line, and costs only that value", () => {
  const { header, diagnostics } = readHeader(withYaml("description: one\ntwo\nlicense: MIT"));
  expect(header).toMatchObject({ name: "demo", description: null, license: "MIT" });
  expect(diagnostics).toMatchObject([{ code: "yaml-invalid", severity: "error", line: 4 }]);
});

test("a word in brackets is named as a list, and kept as text", () => {
  const { header, diagnostics } = readHeader(
    withYaml("description: [draft]\nargument-hint: [file]"),
  );
  expect(header.description).toBe("[draft]");
  expect(diagnostics.map(({ message }) => message)).toEqual([
    '"description" must be text, but YAML reads it as a list.',
    '"argument-hint" must be text, but YAML reads it as a list.',
  ]);
});

test.each([
  ["", "header-missing"],
  ["# Title\n", "header-missing"],
  ["---\nname: a\n", "header-unclosed"],
  [withYaml(`description: ${"x".repeat(65_536)}`), "header-too-large"],
  [withYaml("description: a\ndescription: b"), "yaml-duplicate-key"],
  [withYaml("description: Fixes #bugs"), "value-cut-at-hash"],
  [withYaml("description: Fixes issue # 12 for good"), "value-cut-at-hash"],
  [withYaml("description: a\nloop: &a [*a]"), "yaml-invalid"],
  [withYaml(`description: a\ndeep: ${"[".repeat(20_000)}`), "yaml-needs-quotes"],
  [withYaml("description: a\0"), "yaml-control-character"],
  [withYaml("description:"), "description-missing"],
])("names the cause of case %#", (content, code) => {
  expect(codes(content)).toEqual([code]);
});

test.each([
  ["Read Bash(git add:*) Grep"],
  ["Read, Bash(git add:*), Grep"],
  ['[Read, "Bash(git add:*)", Grep]'],
])("allowed-tools: %s", (value) => {
  const { header } = readHeader(withYaml(`description: a\nallowed-tools: ${value}`));
  expect(header.allowedTools).toEqual(["Read", "Bash(git add:*)", "Grep"]);
});

test("both spellings of version 2 give one model, and unknown keys are kept", () => {
  const standard = readHeader(
    withYaml(`description: a
type: partners
anthropic_compatible: yes
priority: 3
dependencies:
  tools: [x, y]
  skills: { base: ^1.2 }
colour: red`),
  ).header;
  const portable = readHeader(
    withYaml(`description: a
metadata:
  type: partner
  anthropic_compatible: "true"
  priority: "3"
  dependencies.tools: x, y
  dependencies.skills: base@^1.2`),
  ).header;
  expect(standard).toMatchObject({ spelling: "standard", type: "partner", raw: { colour: "red" } });
  expect(standard.dependencies).toMatchObject({ tools: ["x", "y"], skills: { base: "^1.2" } });
  expect(portable).toEqual({ ...standard, spelling: "portable", raw: portable.raw });
});

test.each([CLEAN.replace("name", "\x1b[34mname\x1b[0m"), `\x1b[2m${CLEAN}`])(
  "colour codes are named as the cause in %j",
  (content) => {
    const [only, ...others] = readHeader(content).diagnostics;
    expect([only?.message, others]).toEqual([expect.stringMatching(/colour codes/), []]);
  },
);

test.each(["Fixes bugs. # keep short", "Fixes bugs  # keep short", "a # note"])(
  "the comment in %j is meant",
  (value) => expect(codes(withYaml(`description: ${value}`))).toEqual([]),
);

test.each([
  ["—\nname: a\n—\n", 'opens with "—"'],
  ["----\nname: a\n----\n", 'opens with "----"'],
  ['+++\nname = "a"\n+++\n', 'opens with "+++"'],
  ["name: a\n---\n", "no opening"],
  ["```\n---\nname: a\n---\n", "above the header"],
])("%j is told why it is no header", (content, cause) => {
  expect(readHeader(content).diagnostics[0]?.message).toContain(cause);
});

test("a merge conflict is named, and neither side is taken for the value", () => {
  const { header, diagnostics } = readHeader(
    withYaml(
      "description: a\nlicense: b\n<<<<<<< HEAD\nversion: 1\n=======\nversion: 2\n>>>>>>> b",
    ),
  );
  expect(header.version).toBe(null);
  expect(diagnostics[0]?.message).toContain("merge conflict");
});

test.each(["\u200b", "\x1b[0m"])("a key disguised with %j displaces no real one", (disguise) => {
  const yaml = `description: a\nallowed-tools: Bash\n${disguise}allowed-tools: Read`;
  expect(readHeader(withYaml(yaml)).header.allowedTools).toEqual(["Bash"]);
});
