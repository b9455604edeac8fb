import fc from "fast-check";
import { expect, test } from "vitest";
import {
  fixHeader,
  localPathOf,
  PROFILES,
  type Profile,
  scanMarkdown,
  validateSkill,
} from "../src/index.js";

function judge(yaml: string, profile: Profile, files: Record<string, string> = {}, body = "") {
  const entry = { path: "SKILL.md", bytes: Buffer.from(`---\n${yaml}\n---\n${body}`) };
  const listed = Object.entries(files).map(([path, text]) => ({
    path,
    size: text.length,
    bytes: Buffer.from(text),
  }));
  const folderName = /^name: (.*)/.exec(yaml)?.[1] ?? null;
  return validateSkill({ folderName, entry, files: listed }, profile).diagnostics;
}
const errors = (yaml: string, profile: Profile) =>
  judge(yaml, profile).flatMap(({ severity, code }) => (severity === "error" ? code : []));
const failing = (yaml: string) =>
  PROFILES.filter((profile) => profile !== "standard" && errors(yaml, profile).length > 0);

const BASE = "name: demo\ndescription: Does it.";
const STANDARD = `${BASE}
version: 1.0.0
type: skill
author: Platform team
created: 2026-01-31
updated: 2026-01-31
anthropic_compatible: true
dependencies:
  tools: []`;

test("descriptions are counted in characters of the parsed value", () => {
  const withDescription = (text: string) => judge(`name: demo\ndescription: ${text}`, "spec");
  expect(withDescription("a".repeat(1024))).toEqual([]);
  expect(withDescription("技".repeat(600))).toEqual([]);
  expect(withDescription("😀".repeat(1024))).toEqual([]);
  for (const text of ["a".repeat(1025), `>-\n  ${"a".repeat(512)}\n  ${"a".repeat(512)}`]) {
    expect(withDescription(text)).toMatchObject([
      { message: "The description has 1025 characters; the limit is 1024." },
    ]);
  }
});

test.each([
  [BASE, []],
  [`${BASE}\nversion: 1.0.0`, ["spec", "claude-ai"]],
  [`${BASE}\ndisable-model-invocation: true`, ["spec", "claude-ai"]],
  [`${BASE}\nuser-invocable: maybe`, ["spec", "claude-code", "claude-ai"]],
  ["name: demo\ndescription: Reads a <file>.", ["claude-ai"]],
  ["name: claude-helper\ndescription: a", ["claude-ai"]],
  ["name: synced\ndescription: a", ["claude-code"]],
  ["name: café\ndescription: a", ["claude-ai"]],
  ["name: My_Skill\ndescription: a", ["spec", "claude-ai"]],
  ["name: demo\ndescription: one --- two", ["spec", "claude-code"]],
  [`${BASE}\nallowed-tools: [Read]`, ["spec"]],
  [`${BASE}\ncompatibility: ${"a".repeat(501)}`, ["spec", "claude-code", "claude-ai"]],
  ["name: demo", ["lenient", "spec", "claude-ai"]],
])("each profile judges %j by its own rules", (yaml, profiles) => {
  expect(failing(yaml)).toEqual(profiles);
});

test("the standard profile wants every field of version 2, each well formed", () => {
  expect(judge(STANDARD, "standard")).toEqual([]);
  expect(errors(BASE, "standard")).toEqual(Array(7).fill("field-missing"));
  expect(errors(STANDARD.replace("1.0.0", '"1.0"'), "standard")).toEqual(["version-not-semver"]);
  expect(errors(STANDARD.replace("type: skill", "type: robot"), "standard")).toEqual([
    "field-invalid",
  ]);
  expect(
    judge(STANDARD.replace("created: 2026-01-31", "created: 01/02/2026"), "standard"),
  ).toMatchObject([{ code: "field-invalid", line: 7, column: 1 }]);
});

test("metadata that is not text is warned of per key", () => {
  const found = judge(
    `${BASE}\nmetadata:\n  map:\n    a: b\n  list:\n    - a\n  version: 1.10`,
    "lenient",
  );
  expect(found.map(({ code, severity, line }) => [code, severity, line])).toEqual([
    ["metadata-not-text", "warning", 5],
    ["metadata-not-text", "warning", 7],
    ["version-unquoted", "warning", 9],
  ]);
});

test("broken links are found with their place, and mentions in code are not links", () => {
  const body = [
    "[ok](docs/a%20b.md#top) [dir](docs/) [web](https://example.com/x) [slot]({url})",
    "`[code](nope.md)` ![gone](img/gone.png)",
    "```\n[fenced](nope.md)\n```",
    '<img src="lost.png">',
  ].join("\r\n\r\n");
  const found = judge(
    BASE,
    "lenient",
    { "docs/a b.md": "[up](../SKILL.md) [ref][1]\n\n[1]: missing.md" },
    body,
  );
  expect(found.map(({ code, file, line, column }) => [code, file, line, column])).toEqual([
    ["link-broken", "SKILL.md", 7, 27],
    ["link-broken", "SKILL.md", 13, 11],
    ["link-broken", "docs/a b.md", 3, 6],
  ]);
});

test("an address in angle brackets is no broken link", () => {
  expect(judge(BASE, "lenient", {}, "[gone](gone.md) by <ann@example.com>")).toHaveLength(1);
});

test("the quick search for links misses none that a full parse finds", () => {
  const piece = fc.constantFrom(
    ...["[a](", "![a](", "[a]:", "[a\nb]: ", "[a]: ", ")", "(", "<", ">", ' "t")', "\\", "`"],
    ...["gone.md", "ok.md", "#top", "https://example.com", '<a href="', "<IMG SRC='", '">', "'>"],
    ...["[a](gone.md)", "[a](ok.md)", "[a](<go ne.md>)", "| a | b |\n|-|-|\n| ", " | "],
    ...[
      "\n",
      "\n\n",
      "\r\n",
      "\r",
      " ",
      "\t",
      "\n> ",
      "\n- ",
      "\n1. ",
      "\n# ",
      "\n    ",
      "\n```\n",
    ],
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 24, size: "max" }), (pieces) => {
      const body = pieces.join("");
      const broken = scanMarkdown(body).links.filter(
        ({ text }) => ![null, "ok.md"].includes(localPathOf(text)),
      );
      const found = judge(BASE, "lenient", { "ok.md": "" }, body);
      expect(found.map(({ message }) => message)).toEqual(
        broken.map(({ text }) => expect.stringContaining(`to ${text} `)),
      );
    }),
    { seed: 20260131, numRuns: 1000 },
  );
});

test("uploads are told the count and the fullest folders", () => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, index) => [`data/${index}.txt`, ""]),
  );
  expect(judge(BASE, "claude-ai", files)).toMatchObject([
    { message: expect.stringMatching(/201 files.*data\/ \(200\)/) },
  ]);
  expect(judge(BASE, "spec", files)).toEqual([]);
});

test.each(["notes:v1.md", "aux.txt", "dot./a.md", `${"d/".repeat(130)}a`])(
  "%s is not portable",
  (path) => {
    expect(judge(BASE, "lenient", { [path]: "" })).toMatchObject([{ code: "path-not-portable" }]);
  },
);

test("fixing repairs what is safe, and keeps comments, order, endings and the body", () => {
  const before =
    "\uFEFF\r\n---\r\n# why\r\nDescription: Use when: asked\r\nversion: 1.10 # keep\r\ntags: a, b\r\nargument-hint: [file]\r\n---\r\nBody: x\n";
  const after =
    '---\r\nname: demo\r\n# why\r\ndescription: "Use when: asked"\r\nversion: "1.10" # keep\r\ntags:\r\n  - a\r\n  - b\r\nargument-hint: "[file]"\r\n---\r\nBody: x\n';
  expect(fixHeader(Buffer.from(before), "demo").toString()).toBe(after);
  expect(fixHeader(Buffer.from(before, "utf16le"), "demo").toString()).toBe(after);
});

test.each([
  ["Version: 1.0", 'version: "1.0"'],
  ["VERSION: 2 # why", 'version: "2" # why'],
  ["Description: [x]", 'description: "[x]"'],
])("one run of fixing mends both the key and the value in %j", (before, after) => {
  const file = (lines: string) => `---\nname: a\n${lines}\n---\n`;
  const fixed = fixHeader(Buffer.from(file(before)), "a");
  expect(fixed.toString()).toBe(file(after));
  expect(fixHeader(fixed, "a")).toEqual(fixed);
});

test("a second run of fixing finds nothing to do, whichever two faults meet", () => {
  const names = ["Name: 12", "name: ", "Name: [a]", "name: []", "NAME: "];
  const versions = ["Version: 1.0", "version:1.0", "version: [1]", "metadata:\n\tversion: 1.0"];
  const others = ["Description: a: b", "Description: [x]", "description: {a}", "tags: a, b"];
  const faults = [...names, ...versions, ...others];
  for (const lines of faults.flatMap((one) => faults.map((other) => `${one}\n${other}`))) {
    const fixed = fixHeader(Buffer.from(`---\n${lines}\n---\n`), "a");
    expect(fixHeader(fixed, "a").toString(), lines).toBe(fixed.toString());
  }
});

test.each([
  "no header\n",
  "---\nname: a\nname: b\n---\n",
  "---\nname: a\ndescription: x\ny\n---\n",
])("fixing leaves %j alone", (text) => {
  expect(fixHeader(Buffer.from(text), "a").toString()).toBe(text);
});

test("a link in the wrong letter case is told the right one, and a placeholder is no link", () => {
  expect(judge(BASE, "lenient", { "ref.md": "" }, "[a](Ref.md)\n\n[Name]: [Description]")).toEqual([
    expect.objectContaining({ code: "link-broken", message: expect.stringMatching(/is ref.md/) }),
  ]);
});

test.each(["dependencies:\n  tool: [a]", "metadata:\n  dependencies.service: a"])(
  "the slip in %j is noticed",
  (yaml) => {
    expect(judge(`${BASE}\n${yaml}`, "lenient")).toMatchObject([
      { code: "key-misspelled", line: 5 },
    ]);
  },
);
