import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { SkillberthError } from "@skillberth/schema";
import { parseSource } from "@skillberth/workspace";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratch } from "../../../test/support/sandbox.js";

const parse = (text: string, env = {}) => parseSource(text, { cwd: "/none", home: "/nobody", env });
const HUB = "github.com/acme/skills";

test.each([
  ["acme/skills", { id: HUB, location: "https://github.com/acme/skills.git", subpath: "" }],
  ["Acme/Skills.git", { id: HUB }],
  ["acme/skills/tools/pdf", { id: HUB, subpath: "tools/pdf" }],
  ["acme/skills@pdf", { id: HUB, skill: "pdf" }],
  ["acme/skills#v2", { id: HUB, ref: "v2" }],
  ["acme/skills#release/2@pdf", { ref: "release/2", skill: "pdf" }],
  ["acme/skills#pdf@1.2.0", { ref: "pdf@1.2.0" }],
  ["github:acme/skills", { id: HUB }],
  ["github:acme/skills/pdf/SKILL.md", { id: HUB, subpath: "pdf" }],
  ["github.com/acme/skills", { id: HUB }],
  ["https://www.github.com/acme/skills/", { id: HUB }],
  [
    "http://GitHub.com:80/%61cme/skills.git",
    { id: HUB, location: expect.stringMatching(/^https/) },
  ],
  ["https://github.com/acme/skills/tree/main/a%20b", { ref: "main", subpath: "a b" }],
  ["https://github.com/acme/skills/blob/v1/pdf/SKILL.md", { ref: "v1", subpath: "pdf" }],
  ["git@github.com:acme/skills.git", { id: HUB, location: "git@github.com:acme/skills.git" }],
  ["ssh://git@github.com:22/acme/skills.git", { id: HUB }],
  ["git+https://github.com/acme/skills", { id: HUB }],
  ["gitlab:group/sub/repo", { id: "gitlab.com/group/sub/repo", subpath: "" }],
  ["https://gitlab.com/group/sub/repo", { id: "gitlab.com/group/sub/repo" }],
  ["https://git.test/a/b/c/-/tree/dev/x", { id: "git.test/a/b/c", ref: "dev", subpath: "x" }],
  ["https://git.test/team/Repo.git/x#dev", { id: "git.test/team/Repo", ref: "dev", subpath: "x" }],
  [
    "git+https://git.test/team/repo#dev:x/y",
    { location: "https://git.test/team/repo", subpath: "x/y" },
  ],
  [
    "ssh://me@git.test:2222/repo",
    { id: "git.test:2222/repo", location: "ssh://me@git.test:2222/repo" },
  ],
  [
    "https://dev.azure.com/org/proj/_git/repo?path=/x&version=GBmain",
    { location: "https://dev.azure.com/org/proj/_git/repo", ref: "main", subpath: "x" },
  ],
  ["https://hub.test/a/b/blob/dev/x/SKILL.md", { id: "hub.test/a/b", ref: "dev", subpath: "x" }],
  [
    "https://codeberg.org/a/b/src/branch/dev/x",
    { id: "codeberg.org/a/b", ref: "dev", subpath: "x" },
  ],
  ["git@ssh.dev.azure.com:v3/org/proj/repo", { id: "dev.azure.com/org/proj/_git/repo" }],
  ["file:///srv/repo.git/#v1", { location: "file:///srv/repo.git/", ref: "v1" }],
])("%s is git", (text, expected) => {
  const source = parse(text);
  expect(source).toMatchObject({ kind: "git", ...expected });
  expect(parse(source.id).id).toBe(source.id);
  expect(parse(`git+${source.location}`).id).toBe(source.id);
});

test.each([
  ["https://site.test/pdf.zip", { kind: "url", id: "https://site.test/pdf.zip" }],
  ["https://site.test/pdf/SKILL.md", { kind: "url" }],
  ["https://github.com/acme/skills/archive/refs/heads/main.tar.gz", { kind: "url" }],
  ["url+https://site.test/get?id=7", { kind: "url", location: "https://site.test/get?id=7" }],
  ["https://Site.test:443/", { kind: "well-known", id: "https://site.test" }],
  ["https://site.test/.well-known/agent-skills/index.json", { id: "https://site.test" }],
  ["https://site.test#@pdf", { kind: "well-known", skill: "pdf" }],
  [
    "https://git.test/team/repo",
    { orGit: { id: "git.test/team/repo", location: "https://git.test/team/repo" } },
  ],
  ["https://site.test/.well-known/skills/pdf/", { id: "https://site.test", skill: "pdf" }],
  ["npm:kit", { kind: "npm", id: "npm:kit" }],
  ["npm:@acme/kit@^1.2", { kind: "npm", id: "npm:@acme/kit", ref: "^1.2" }],
  [
    "npm+https://npm.test/path/@acme/kit@2",
    { id: "npm+https://npm.test/path/@acme/kit", ref: "2" },
  ],
  ["pdf", { kind: "registry", skill: "pdf" }],
  ["pdf@>=1.2 <2", { kind: "registry", skill: "pdf", ref: ">=1.2 <2" }],
  ["dist/pdf-1.0.0.zip", { kind: "archive" }],
  ["~/pdf", { kind: "folder", location: expect.stringContaining("nobody") }],
  ["..", { kind: "folder" }],
])("%s", (text, expected) => {
  expect(parse(text)).toMatchObject(expected);
});

test("GH_HOST moves the short form, and its id with it", () => {
  expect(parse("acme/skills", { GH_HOST: "hub.test" }).id).toBe("hub.test/acme/skills");
});

test("a path's id follows links", () => {
  const cwd = scratch({ "real/x": "", link: { link: "real" } });
  const at = (text: string) => parseSource(text, { cwd, home: cwd, env: {} }).id;
  expect(at("./link/")).toBe(join(cwd, "real"));
  expect(at(pathToFileURL(join(cwd, "link")).href)).toBe(pathToFileURL(join(cwd, "real")).href);
});

test.each([
  "https://github.com@evil.test/acme/skills.git",
  "https://github.com.evil.test/acme/skills.git",
  "https://evil.test/github.com/acme/skills.git",
  "acme/skills-extra",
  "git@evil.test:github.com/acme/skills",
])("%s does not get the id of the repository that it resembles", (text) => {
  expect(parse(text).id).not.toBe(HUB);
});

test.each([
  "",
  "--upload-pack=x",
  "ext::sh -c x",
  "ssh://-oProxyCommand=x/repo",
  "git@-host:repo",
  "acme/skills#--force",
  "acme/skills/../../other/repo",
  "https://github.com/acme/skills/%2e%2e/other",
  "git@github.com:acme/skills/../other",
  "https://github.com\\@evil.test/acme/skills",
  "https://site.test/a\nb",
  "ftp://site.test/a.zip",
  "npm:../kit",
  "npm+https://me:secret@npm.test/kit",
])("%j is refused", (text) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ code: "source-invalid" }));
});

test.each([
  "https://me:hunter2@git.test/repo.git",
  "https://hunter2@github.com/acme/skills",
  "https://me:hunter2@git.test/team/repo",
  "https://site.test/pdf.zip?token=hunter2&v=2",
  "https://site.test/pdf.zip?X-Amz-Signature=hunter2",
])("the secret in %s is used, and never shown", (text) => {
  expect(parse(text).authorised).toContain("hunter2");
  expect(JSON.stringify(parse(text))).not.toContain("hunter2");
});

test("any text is a source or a usage error", () => {
  const piece = fc.constantFrom(
    ..."https:// git+ npm: npm+ file:// ssh:// github: a.b / @ # : % %2f %00 . ? x -".split(" "),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      try {
        expect(parse(pieces.join("")).id).not.toBe("");
      } catch (error) {
        expect(error).toBeInstanceOf(SkillberthError);
      }
    }),
    { seed: 5, numRuns: 3000 },
  );
});
