import fs from "node:fs";
import { join } from "node:path";
import { readTool } from "@skillberth/export";
import { bumpSkill, bumpTool } from "@skillberth/registry";
import { decodeText, encodeText } from "@skillberth/schema";
import { expect, test } from "vitest";
import { type FileSpec, skillMd, snapshot } from "../../../test/support/sandbox.js";
import { bench } from "./support.js";

const now = new Date("2026-03-04T12:00:00Z");

function project(header: string, files: Record<string, FileSpec> = {}) {
  const made = bench({ "skills/demo/SKILL.md": skillMd("demo", { header }), ...files });
  const bump = (release: string, more = {}) =>
    bumpSkill(made.own()[0] as never, { release, now, ...more });
  return {
    ...made,
    bump,
    read: (name: string) => fs.readFileSync(join(made.project, "skills/demo", name)),
  };
}

test.each([
  [
    "version: 1.9.0 # kept\nupdated: 2020-01-01",
    "minor",
    /version: "?1.10.0"? # kept\nupdated: "?2026-03-04/,
  ],
  ['metadata:\n  version: "1.10"', "patch", /metadata:\n {2}version: "?1.10.1/],
  ["version: 1.2", "1.2.0", /version: "?1.2.0/],
  ["", "major", /version: "?1.0.0/],
])("%j is bumped where it stands", (header, release, expected) => {
  const { bump, read } = project(header);
  expect(bump(release).changelog).toBeNull();
  expect(String(read("SKILL.md"))).toMatch(expected);
});

test("a dry run, or a version that is not higher, changes nothing", () => {
  const { bump, project: folder } = project("version: 1.2.0");
  const before = snapshot(folder);
  expect(bump("patch", { dryRun: true, notes: ["x"] }).to).toBe("1.2.1");
  for (const release of ["1.2.0", "1.1.9", "bigger"]) expect(() => bump(release)).toThrow(/not/);
  expect(snapshot(folder)).toEqual(before);
});

test.each([
  ["utf-8", false, "\n"],
  ["utf-8", true, "\r\n"],
  ["utf-16le", true, "\r\n"],
] as const)(
  "a changelog in %s keeps its form, and its entry is published",
  async (encoding, bom, ending) => {
    const saved = (text: string) => ({ text: text.replaceAll("\n", ending), encoding, bom });
    const older = "## [1.0.0]\n\n```\n## 9.9.9\n```\n";
    const { bump, read, publish, home } = project("version: 1.0.0", {
      "skills/demo/CHANGELOG.md": encodeText(
        saved(`# Log\n\n## Unreleased\n\n- Early\n\n${older}`),
      ),
    });
    bump("minor", { notes: ["Costs $& less\n## 2.0.0"] });
    const changes = "- Early\n- Costs $& less\n  ## 2.0.0";
    expect(decodeText(read("CHANGELOG.md"))).toEqual(
      saved(`# Log\n\n## 1.1.0 - 2026-03-04\n\n${changes}\n\n${older}`),
    );

    await publish();
    const listing = fs.readFileSync(
      join(home, ".skillberth/registry/releases/demo/releases.json"),
      "utf8",
    );
    expect(JSON.parse(listing).releases).toMatchObject([{ changes }]);
  },
);

test("a tool's version is raised, and nothing else that looks like it", () => {
  const script = (version: string) => ({
    executable: `#!/bin/sh\n# Needs jq 1.0.0\n# @version ${version}\n`,
  });
  const tools = join(bench({ "tools/count.sh": script("1.0.0") }).project, "tools");
  bumpTool(readTool(tools, "count") as never, { release: "minor" });
  expect(snapshot(tools)).toEqual({ "count.sh": script("1.1.0") });
});
