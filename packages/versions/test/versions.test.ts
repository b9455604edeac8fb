import { createFile, createTree } from "@skillberth/bundle";
import fc from "fast-check";
import compareSemver from "semver/functions/compare.js";
import { expect, test } from "vitest";
import {
  bumpVersion,
  compareVersions,
  diffTrees,
  mergeText,
  mergeTrees,
  sameContent,
  satisfiesRange,
  versionStatus,
} from "../src/index.js";

const SEEDED = { seed: 20260131, numRuns: 300 };
const tree = (files: Record<string, string>) =>
  createTree(
    Object.entries(files).map(([path, text]) => createFile(path, text, path.endsWith(".sh"))),
  );
const merge = (...[base, local, incoming]: Record<string, string>[]) => {
  const { tree: merged, ...rest } = mergeTrees({
    base: tree(base),
    local: tree(local),
    incoming: tree(incoming),
  });
  return {
    ...rest,
    files: Object.fromEntries(merged.files.map(({ path, bytes }) => [path, bytes.toString()])),
  };
};

test.each([
  ["1.9", "1.10", -1],
  ["v2", "2.0.0", 0],
  ["1.0.0-beta.2", "1.0.0-beta.10", -1],
  ["1.0.0", "1.0.0-rc.1", 1],
  ["1.0.0+a", "1.0.0+b", 0],
  ["2026-02-01", "2026-01-31", 1],
  ["1.2.3.4", "1.2.3", 1],
  ["latest", "1.0.0", null],
  [null, "1.0.0", null],
])("%s against %s is %s", (left, right, order) => {
  expect(compareVersions(left, right)).toBe(order);
});

test("version order is antisymmetric and transitive", () => {
  const version = fc
    .tuple(
      fc.array(fc.nat(11), { minLength: 1, maxLength: 4 }),
      fc.constantFrom("", "-a", "-a.1", "-2", "+b"),
    )
    .map(([parts, suffix]) => parts.join(".") + suffix);
  const order = (left: string, right: string) => compareVersions(left, right) as number;
  fc.assert(
    fc.property(version, version, version, (a, b, c) => {
      expect(order(a, b) + order(b, a)).toBe(0);
      const [low, middle, high] = [a, b, c].sort(order);
      const pairs = [order(low, middle), order(middle, high)];
      expect(order(low, high)).toBe(pairs.includes(-1) ? -1 : 0);
    }),
    SEEDED,
  );
});

test("version order is semver's, however the version is spelled", () => {
  const semantic = fc
    .tuple(fc.nat(2), fc.nat(11), fc.nat(2), fc.constantFrom("", "", "-a", "-a.2", "-a.10", "-1"))
    .map(([major, minor, patch, prerelease]) => `${major}.${minor}.${patch}${prerelease}`);
  const spelling = fc.constantFrom<(text: string) => string>(
    (text) => text,
    (text) => `v${text}`,
    (text) => ` ${text}+build `,
    (text) => text.replace(/(\.0)+$/, ""),
  );
  fc.assert(
    fc.property(semantic, semantic, spelling, spelling, (a, b, spellA, spellB) => {
      expect(compareVersions(spellA(a), spellB(b))).toBe(compareSemver(a, b));
    }),
    SEEDED,
  );
});

test("ranges and bumps take versions as people write them", () => {
  expect([
    satisfiesRange("1.10", "^1.9"),
    satisfiesRange(null, "*"),
    satisfiesRange(null, "<2"),
  ]).toEqual([true, true, false]);
  expect([
    bumpVersion("1.10", "patch"),
    bumpVersion(null, "minor"),
    bumpVersion("x", "major"),
  ]).toEqual(["1.10.1", "0.1.0", null]);
});

// Each side is its version, then a letter that stands for its content.
test.each([
  ["1a", null, null, "unpublished"],
  ["1a", "1a", null, "current"],
  ["1a", "2b", null, "behind"],
  ["2b", "1a", null, "ahead"],
  ["1b", "1a", null, "edited"],
  ["1b", "1a", "1a", "edited"],
  ["2b", "1a", "1a", "ahead"],
  ["1a", "1b", "1a", "behind"],
  ["a", "b", "a", "behind"],
  ["2a", "1b", "2a", "ahead"],
  ["1b", "2c", "1a", "diverged"],
])("local %s, central %s, baseline %s is %s", (local, central, baseline, status) => {
  const side = (text) => text && { version: text.slice(0, -1) || null, digest: text.slice(-1) };
  expect(
    versionStatus({ local: side(local), central: side(central), baseline: side(baseline) }),
  ).toBe(status);
});

test("CRLF is no edit in text, but is one in a binary", () => {
  expect(sameContent(tree({ a: "x\r\n" }), tree({ a: "x\n" }))).toBe(true);
  expect(sameContent(tree({ a: "\0\r\n" }), tree({ a: "\0\n" }))).toBe(false);
});

test("a diff names every kind of change", () => {
  const changes = diffTrees(
    tree({ a: "1\n", b: "x\n", c: "\0", d: "1\n" }),
    tree({ a: "2\n", b: "x\r\n", c: "\0\0\0", "e.sh": "" }),
  );
  expect(changes).toMatchObject([
    { path: "a", change: "modified", hunks: [{ lines: ["-1", "+2"] }] },
    { path: "b", change: "encoding" },
    { path: "c", change: "modified", binary: true },
    { path: "d", change: "removed" },
    { path: "e.sh", change: "added", executable: true },
  ]);
});

test("edits, additions and deletions of both sides are merged", () => {
  expect(
    merge(
      { a: "1\n2\n3\n", gone: "" },
      { a: "one\r\n2\r\n3\r\n", mine: "m" },
      { a: "1\n2\nthree\n", gone: "", theirs: "t" },
    ),
  ).toEqual({
    files: { a: "one\r\n2\r\nthree\r\n", mine: "m", theirs: "t" },
    conflicts: [],
    kept: ["a", "gone", "mine"],
  });
});

test.each([
  [{ a: "1" }, { a: "2" }, { a: "3" }, "both-edited"],
  [{}, { a: "2" }, { a: "3" }, "both-added"],
  [{ a: "\0" }, { a: "\0a!" }, { a: "\0b!" }, "binary"],
  [{ a: "1" }, {}, { a: "3" }, "deleted-here"],
  [{ a: "1" }, { a: "2" }, {}, "deleted-upstream"],
  [{}, { a: "2" }, { "A/b": "3" }, "clash"],
])("conflict case %#", (base, local, incoming, reason) => {
  expect(merge(base, local, incoming).conflicts).toMatchObject([{ reason }]);
});

test("a merge never loses a line that either side added, or that both kept", () => {
  const edits = fc.array(fc.constantFrom("keep", "keep", "drop", "change", "insert"), {
    minLength: 10,
    maxLength: 10,
  });
  const base = Array.from({ length: 10 }, (_, index) => `line ${index}`);
  const apply = (steps: string[], side: string) =>
    base.flatMap((line, index) => {
      const own = `${side} ${index}`;
      return { keep: [line], drop: [], change: [own], insert: [line, own] }[steps[index]];
    });
  fc.assert(
    fc.property(edits, edits, (ours, theirs) => {
      const [local, incoming] = [apply(ours, "local"), apply(theirs, "incoming")];
      const { text } = mergeText({
        base: base.join("\n"),
        local: local.join("\n"),
        incoming: incoming.join("\n"),
      });
      const added = [...local, ...incoming].filter((line) => !base.includes(line));
      const kept = local.filter((line) => incoming.includes(line));
      expect(text.split("\n")).toEqual(expect.arrayContaining([...added, ...kept]));
    }),
    SEEDED,
  );
});

test("a merge of trees keeps every added line, among repeated lines and in any line ending", () => {
  // Few distinct lines, as in real text, make a diff choose between alignments.
  const common = fc.array(fc.constantFrom("", "}", "- item", "text"), { maxLength: 12 });
  const edits = fc.array(fc.tuple(fc.nat(12), fc.nat(2), fc.nat(2)), { maxLength: 3 });
  const side = fc.record({ edits, ending: fc.constantFrom("\n", "\r\n"), closed: fc.boolean() });
  const edit = (base: string[], label: string, { edits, ending, closed }) => {
    const lines = [...base];
    for (const [step, [at, removed, added]] of edits.entries()) {
      const fresh = Array.from({ length: added }, (_, index) => `${label} ${step} ${index}`);
      lines.splice(at, removed, ...fresh);
    }
    const own = lines.filter((line) => line.startsWith(label));
    return { own, text: lines.join(ending) + (closed ? ending : "") };
  };
  const outcomes = new Set<boolean>();
  fc.assert(
    fc.property(common, side, side, (base, ours, theirs) => {
      const [local, incoming] = [edit(base, "local", ours), edit(base, "incoming", theirs)];
      const { files, conflicts } = merge(
        { a: `${base.join("\n")}\n` },
        { a: local.text },
        { a: incoming.text },
      );
      const lines = files.a.split(/\r?\n/);
      for (const [label, { own }] of Object.entries({ local, incoming })) {
        expect(lines.filter((line) => line.startsWith(label))).toEqual(own);
      }
      expect(lines.includes("=======")).toBe(conflicts.length > 0);
      outcomes.add(conflicts.length > 0);
    }),
    SEEDED,
  );
  expect(outcomes.size).toBe(2);
});
