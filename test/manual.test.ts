import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { localPathOf, scanMarkdown } from "@skillberth/schema";
import { expect, test } from "vitest";
import { commandReference } from "./support/manual/commands.js";
import { fieldsOf } from "./support/manual/fields.js";
import { expectGenerated } from "./support/manual/markdown.js";
import * as tables from "./support/manual/tables.js";
import { REPOSITORY } from "./support/sandbox.js";

const GENERATED = {
  "agents.md": { known: tables.knownAgents(), assumed: tables.assumedAgents() },
  "codes.md": {
    rules: tables.vettingRules(),
    validation: tables.validationCodes(),
    forge: tables.forgeCodes(),
    export: tables.exportCodes(),
    audit: tables.auditIssues(),
    queue: tables.queueReasons(),
  },
  "commands.md": { commands: commandReference() },
  "configuration.md": { config: fieldsOf("config") },
  "formats.md": {
    manifest: fieldsOf("manifest"),
    signature: fieldsOf("signature"),
    lock: fieldsOf("lock", "#/definitions/entry"),
    review: fieldsOf("reviews", "#/properties/reviews/items"),
    release: fieldsOf("release"),
    ledger: fieldsOf("ledger"),
  },
  "guard.md": { agents: tables.guardedAgents() },
  "header.md": { header: fieldsOf("header-v2") },
  "own-skills.md": { template: fieldsOf("template") },
  "policy.md": {
    sources: fieldsOf("sources"),
    bans: fieldsOf("blacklist", "#/properties/entries/items"),
  },
};

test.each(Object.entries(GENERATED))("%s says what the code does", (page, parts) => {
  expectGenerated(page, parts);
});

const read = (...path: string[]) => readFileSync(join(REPOSITORY, ...path), "utf8");

/** As GitHub makes them of a page's headings. */
function anchorsOf(page: string) {
  const headings = read(page)
    .replace(/^```.*?^```/gms, "")
    .matchAll(/^#+ (.*)/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const linksIn = (page: string) =>
  scanMarkdown(read(page)).links.flatMap(({ text }) => {
    const path = localPathOf(text);
    if (!path && !text.startsWith("#")) return [];
    return { text, file: path ? join(dirname(page), path) : page, anchor: text.split("#")[1] };
  });

const filesLike = (...patterns: string[]) =>
  execFileSync("git", ["ls-files", ...patterns], { cwd: REPOSITORY, encoding: "utf8" })
    .trim()
    .split("\n");

const PAGES = filesLike("CONTRIBUTING.md", "docs/*.md", "README.md", "*/README.md", ":!test");

test("no link in the manual is broken", () => {
  const broken = PAGES.flatMap((page) =>
    linksIn(page)
      .filter(
        ({ file, anchor }) =>
          !existsSync(join(REPOSITORY, file)) || (anchor && !anchorsOf(file).includes(anchor)),
      )
      .map(({ text }) => `${page}: ${text}`),
  );
  expect(broken).toEqual([]);
});

test("every page that the source, a template or a package names by its path exists", () => {
  const files = filesLike(".changeset", "packages", "scripts", "templates", ":!*/test/*");
  const missing = files.flatMap((file) =>
    [...read(file).matchAll(/(?<![\w/.-])docs\/[\w/-]+\.md/g)]
      .filter(([path]) => !existsSync(join(REPOSITORY, path)))
      .map(([path]) => `${file}: ${path}`),
  );
  expect(missing).toEqual([]);
});

test("the calls that a package's README lists are its exports, or their methods", () => {
  const missing = filesLike("packages/*/README.md", ":!packages/*/*/*").flatMap((page) => {
    const files = filesLike(`${dirname(page)}/src/*.ts`);
    const textOf = (paths: string[]) => paths.map((path) => read(path)).join("\n");
    const [source, index] = [files, files.filter((it) => it.endsWith("src/index.ts"))].map(textOf);
    // A member of a class or an interface is indented once.
    const isOffered = (name: string) =>
      new RegExp(`\\b${name}\\b`).test(index) ||
      new RegExp(`^  (async )?${name}[<(]`, "m").test(source);
    const rows = read(page).match(/^\|.*/gm) ?? [];
    return [...rows.join("\n").matchAll(/`([a-z]+(?:[A-Z][a-z]*)+)[`(]/g)]
      .filter(([, name]) => !isOffered(name))
      .map(([, name]) => `${page}: ${name}`);
  });
  expect(missing).toEqual([]);
});

test("the README or the reference's index leads to every page", () => {
  const linked = ["README.md", "docs/reference/README.md"].flatMap(linksIn).map(({ file }) => file);
  expect(filesLike("docs/*.md").filter((page) => !linked.includes(join(page)))).toEqual([]);
});
