import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkRewrite, fingerprintOf, similarityTo } from "@skillberth/trust";
import { expect, test } from "vitest";
import { REPOSITORY, skillMd } from "../../../test/support/sandbox.js";
import { prose, treeOf } from "./support.js";

type Files = Record<string, string>;

const body = prose(1, 600);
const page = (name: string, text: string): Files => ({ "SKILL.md": skillMd(name, { body: text }) });
const isCopy = (original: Files, other: Files, boilerplate?: string[]) =>
  similarityTo(fingerprintOf(treeOf(original), boilerplate), treeOf(other)).isCopy;

test.each(
  Object.entries({
    renamed: page("other", body),
    "with a word changed every third line": page(
      "demo",
      body.replace(/\w+(.*\n.*\n.*\n)/g, "new$1"),
    ),
    "with a tenth cut": page("demo", body.slice(body.length / 10)),
    reordered: page("demo", body.slice(1200) + body.slice(0, 1200)),
    padded: page("demo", prose(2, 5000) + body),
    "in upper case, rewrapped": page("demo", body.toUpperCase().replaceAll(" ", "\r\n")),
    "with invisible characters": page("demo", body.replaceAll("1", "\u200b1")),
    "moved to another file": { ...page("other", "Read more.md."), "more.md": body },
  }),
)("a copy %s is caught", (_, copy) => {
  expect(isCopy(page("demo", body), copy)).toBe(true);
});

test("a short skill is caught renamed and with a line added", () => {
  const short = prose(3, 30);
  expect(isCopy(page("demo", short), page("other", `${short}\nOne more line here.`))).toBe(true);
});

test("a script under a page too short to judge is caught", () => {
  const script = { "run.py": prose(4, 200) };
  expect(isCopy({ ...page("demo", ""), ...script }, { ...page("other", ""), ...script })).toBe(
    true,
  );
});

test("text without spaces is compared by character", () => {
  const text = String.fromCodePoint(...Array.from({ length: 400 }, (_, at) => 0x4e00 + at * 7));
  expect(
    isCopy(page("demo", text), page("other", `${text.slice(0, 200)}改${text.slice(201)}`)),
  ).toBe(true);
});

test("a shared licence, library or footer makes no copy", () => {
  for (const shared of ["LICENSE.txt", "lib/common.py"].map((path) => ({
    [path]: prose(5, 5000),
  }))) {
    expect(
      isCopy({ ...page("a", body), ...shared }, { ...page("b", prose(6, 600)), ...shared }),
    ).toBe(false);
  }
  const licence = { LICENSE: prose(5, 5000) };
  expect(isCopy({ ...page("a", ""), ...licence }, { ...page("b", ""), ...licence })).toBe(false);
  const footer = prose(7, 600);
  expect(isCopy(page("a", body + footer), page("b", prose(6, 600) + footer))).toBe(false);
  expect(isCopy(page("a", ""), page("b", ""))).toBe(false);
});

test("a template's text counts neither for a copy nor against one", () => {
  const template = prose(8, 300);
  const [one, two] = [prose(9, 20), prose(10, 20)];
  expect(isCopy(page("a", template + one), page("b", template + two), [template])).toBe(false);
  expect(isCopy(page("a", template + one), page("b", template + one), [template])).toBe(true);
});

test("a rewrite is flagged when it takes the page, an excerpt alone, or the scripts", () => {
  const original = treeOf({ ...page("demo", body), "run.py": prose(11, 400) });
  const facts = {
    formatVersion: 1,
    name: "demo",
    source: "./x",
    digest: original.digest,
    license: null,
  };
  const record = JSON.stringify({ ...facts, fingerprint: fingerprintOf(original) });
  const codes = (files: Files) =>
    checkRewrite(treeOf({ "rewrite-origin.json": record, ...files })).map(({ code }) => code);

  expect(codes(page("demo", body))).toEqual(["rewrite-is-copy"]);
  expect(codes(page("demo", body.slice(0, 800)))).toEqual(["rewrite-is-copy"]);
  expect(codes({ ...page("demo", prose(12, 99)), "mine.py": prose(11, 400) })).toEqual([
    "rewrite-is-copy",
  ]);
  expect(codes(page("demo", prose(12, 500) + body.slice(0, 200)))).toEqual([]);
  expect(codes({ "rewrite-origin.json": "{" })).toEqual(["rewrite-origin-corrupt"]);
  expect(checkRewrite(original)).toEqual([]);
});

test("the stored sample of a rewrite's record opens", () => {
  const sample = (name: string) => readFileSync(join(REPOSITORY, "test/samples", name), "utf8");
  const files = {
    "rewrite-origin.json": sample("rewrite-origin.json"),
    "SKILL.md": sample("fingerprinted.md"),
  };
  expect(checkRewrite(treeOf(files))).toMatchObject([{ code: "rewrite-is-copy" }]);
});
