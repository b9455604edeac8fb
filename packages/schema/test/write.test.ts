import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  checkAgainstSchema,
  editHeader,
  migrateHeader,
  readHeader,
  SKILL_TYPES,
  type Spelling,
  writeHeader,
} from "../src/index.js";

const SEEDED = { seed: 20260131, numRuns: 150 };
const awkward = fc.constantFrom(
  "yes",
  "1.10",
  "a: b",
  "# c",
  "[x]",
  "---",
  "a,b",
  "2026-01-01",
  " pad ",
  "x\r\ny",
  "\u2028",
  "null",
);
const text = fc
  .oneof(awkward, fc.string({ unit: "binary", minLength: 1 }))
  .filter((value) => value.trim() !== "");
const fields = fc.record({
  name: text,
  description: text,
  version: text,
  type: fc.constantFrom(...SKILL_TYPES),
  author: text,
  created: text,
  updated: text,
  anthropic_compatible: fc.boolean(),
  dependencies: fc.record({
    tools: fc.array(text),
    services: fc.array(text),
    workflows: fc.array(text),
    skills: fc.constantFrom({}, { base: ">=1 <3 || ^5" }),
  }),
  trigger_phrases: fc.array(text),
  priority: fc.integer(),
});
const facts = (content: string | Buffer) => ({
  ...readHeader(content).header,
  raw: null,
  spelling: null,
});
const migrate = (content: string, to: Spelling) =>
  migrateHeader(Buffer.from(content), to, {
    author: "Platform team",
    date: "2026-01-31",
  }).toString();

test("any text written is read back exactly, in both spellings and by YAML 1.1", () => {
  fc.assert(
    fc.property(fields, (given) => {
      const standard = writeHeader(given, "standard");
      const { header, diagnostics } = readHeader(standard);
      expect(diagnostics).toEqual([]);
      expect(header).toMatchObject({
        name: given.name,
        description: given.description,
        author: given.author,
        dependencies: given.dependencies,
        triggerPhrases: given.trigger_phrases,
      });
      expect(parse(standard.split("---")[1] as string, { version: "1.1" })).toEqual(given);
      expect(facts(writeHeader(given, "portable"))).toEqual(facts(standard));
    }),
    SEEDED,
  );
});

test("migrating there and back changes nothing", () => {
  fc.assert(
    fc.property(fields, (given) => {
      const standard = `${writeHeader(given)}Body\n`;
      const portable = migrate(standard, "portable");
      expect(facts(portable)).toEqual(facts(standard));
      expect(migrate(portable, "standard")).toBe(standard);
    }),
    { ...SEEDED, numRuns: 25 },
  );
});

test("no route between the spellings loses a fact, a comment, an ending or the body", () => {
  const entry = fc.constantFrom(
    "version: 1.10",
    "type: partners",
    "author: 'O''Neil, Ann'",
    "created: 2026-01-31",
    "anthropic_compatible: no",
    "tags: [a, 'b, c']",
    "priority: 2",
    "dependencies: { tools: [x], skills: { base: ^1 } }",
    "when_to_use: >-\n  Folded,\n  twice",
    "trigger_phrases:\n- say it\n- 'yes'",
    "allowed-tools: [Read, 'Bash(git add:*)']",
    "argument-hint: <file>",
    "metadata:\n    owner: ops",
  );
  const header = fc.uniqueArray(fc.tuple(entry, fc.boolean(), fc.boolean()), {
    selector: ([yaml]) => yaml,
  });
  const route = fc.array(fc.constantFrom<Spelling>("spec", "standard", "portable"), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(header, route, fc.constantFrom("\n", "\r\n"), (entries, steps, ending) => {
      const lines = entries.map(
        ([yaml, above, beside], at) =>
          `${above ? `# above ${at}.\n` : ""}${beside ? yaml.replace(/$/m, ` # beside ${at}.`) : yaml}\n`,
      );
      const before = `---\nname: a\ndescription: b\n${lines.join("")}---\n---\nBody\n`.replaceAll(
        "\n",
        ending,
      );
      const after = steps.reduce(migrate, before);

      const { schemaVersion: _, ...known } = facts(before);
      const stated = Object.entries(known).filter(([, value]) => value !== null);
      expect(facts(after)).toMatchObject(Object.fromEntries(stated));
      expect(after.match(/# \w+ \d+/g)?.sort()).toEqual(before.match(/# \w+ \d+/g)?.sort());
      expect(after.replaceAll(ending, "")).not.toMatch(/[\r\n]/);
      expect(readHeader(after).body).toBe(readHeader(before).body);
    }),
    { ...SEEDED, numRuns: 40 },
  );
});

test("comments follow their keys, and endings and the body stay", () => {
  const standard = `---
name: demo   # spacing kept
description: >
  Folded,
  # not a comment
# Raised by CI.
version: 1.2.0 # current
type: agent
author: Platform team
created: "2026-01-31"
updated: "2026-01-31"
anthropic_compatible: true
dependencies: # all local
  tools:
    - fetch
  services: []
  workflows: []
---
Body\n`.replaceAll("\n", "\r\n");
  const portable = migrate(standard, "portable");
  expect(portable).toContain("metadata:\r\n  # Raised by CI.\r\n  version: 1.2.0 # current\r\n");
  expect(checkAgainstSchema("header-v2-portable", readHeader(portable).header.raw)).toEqual([]);
  expect(migrate(portable, "standard")).toBe(standard);
});

test("version 1 is filled in to meet the version 2 schema", () => {
  const { header } = readHeader(
    migrate("---\nname: a\ndescription: b\nmetadata:\n  version: 2.0.0\n---\n", "standard"),
  );
  expect(checkAgainstSchema("header-v2", header.raw)).toEqual([]);
  expect(header).toMatchObject({
    version: "2.0.0",
    author: "Platform team",
    created: "2026-01-31",
  });
});

test("going down to version 1 drops no fact", () => {
  const before = `---
name: a
description: b
version: 1.10
allowed-tools: [Read, Grep]
hooks:
  Stop: [{ once: true }]
metadata: { version: "0.9", nested: { a: 1 } }
---
`;
  const { raw } = readHeader(migrate(before, "spec")).header;
  expect(checkAgainstSchema("header-v1", raw)).toEqual([]);
  expect(raw).toEqual({
    name: "a",
    description: "b",
    "allowed-tools": "Read Grep",
    metadata: {
      version: "1.10",
      former_version: "0.9",
      nested: '{"a":1}',
      hooks: '{"Stop":[{"once":true}]}',
    },
  });
});

test.each([
  ["version: 1.0.0 # note\n", "version: 2.0.0 # note\n"],
  ["type: skill\n", "type: skill\nversion: 2.0.0\n"],
  ["metadata:\n    version: 1.0.0\n", "metadata:\n    version: 2.0.0\n"],
  ["", "metadata:\n  version: 2.0.0\n"],
])("an edit goes where %j keeps its version", (before, after) => {
  const file = (yaml: string) => Buffer.from(`\uFEFF---\nname: a\n${yaml}---\nBody`, "utf16le");
  expect(editHeader(file(before), { set: { version: "2.0.0" } })).toEqual(file(after));
});

test.each(["no header", "---\nname: a\nname: b\n---\n", "---\nversion: &v 1\nother: *v\n---\n"])(
  "%j is refused, not damaged",
  (content) => {
    expect(() => editHeader(Buffer.from(content), { set: { version: "2" } })).toThrow(
      /cannot be edited safely/,
    );
  },
);

test.each(["2026-01-31", '"2026-01-31"'])("a new date is written like %s", (date) => {
  const file = `---\nname: a\nupdated: ${date}\n---\n`;
  const edited = editHeader(Buffer.from(file), { set: { updated: "2026-03-02" } });
  expect(edited.toString()).toBe(file.replace("01-31", "03-02"));
});
