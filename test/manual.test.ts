import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { localPathOf, scanMarkdown, wordHint } from "@skillberth/schema";
import { expect, test } from "vitest";
import { CODES, PROFILES } from "../packages/schema/src/validate/codes.js";
import type {
  CommandDefinition,
  OptionDefinition,
} from "../packages/skillberth/src/cli/command.js";
import { COMMON_OPTIONS, GROUPS } from "../packages/skillberth/src/definitions/index.js";
import { cell, expectGenerated } from "./support/manual.js";
import { REPOSITORY } from "./support/sandbox.js";

test("the header reference lists every diagnostic", () => {
  const rows = Object.entries(CODES).map(([code, { levels, remedy }]) => {
    const shown = levels.map((level) => (level === "off" ? "" : level));
    return `| \`${code}\` | ${shown.join(" | ")} | ${cell(wordHint(remedy))} |`;
  });
  const head = [
    `| Code | ${PROFILES.join(" | ")} | Remedy |`,
    `|${"---|".repeat(PROFILES.length + 2)}`,
  ];
  expectGenerated("header.md", [...head, ...rows].join("\n"));
});

function optionRow({ flags, description, choices, default: fallback }: OptionDefinition) {
  const among = choices ? `: ${choices.map((choice) => `\`${choice}\``).join(", ")}` : "";
  return `| \`${flags}\` | ${cell(description)}${among}${fallback ? ` (default \`${fallback}\`)` : ""} |`;
}

function commandSection(command: CommandDefinition, parent = ""): string[] {
  const { aliases = [], arguments: parameters = [], options = [], examples = [] } = command;
  const name = `${parent}${command.name}`;
  const rows = [
    ...parameters.map(({ syntax, description }) => `| \`${syntax}\` | ${cell(description)} |`),
    ...options.map(optionRow),
  ];
  const also =
    aliases.length > 0 ? ` Also spelled ${aliases.map((alias) => `\`${alias}\``).join(", ")}.` : "";
  return [
    `### ${name}`,
    cell(`${command.summary.replace(/(?<!\?)$/, ".")} ${command.details ?? ""}`.trim()) + also,
    ...(rows.length > 0
      ? [["| Argument or option | Meaning |", "|---|---|", ...rows].join("\n")]
      : []),
    ...(examples.length > 0
      ? [["```sh", ...examples.map((line) => `skillberth ${line}`), "```"].join("\n")]
      : []),
    ...(command.subcommands ?? []).flatMap((subcommand) => commandSection(subcommand, `${name} `)),
  ];
}

test("the command reference is what the definitions say", () => {
  const common = [
    "| Every command takes | Meaning |",
    "|---|---|",
    ...COMMON_OPTIONS.map(optionRow),
  ];
  const groups = GROUPS.flatMap(({ title, commands }) => [
    `## ${title}`,
    ...commands.flatMap((command) => commandSection(command)),
  ]);
  expectGenerated("commands.md", [common.join("\n"), ...groups].join("\n\n"));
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

test("no link in the manual is broken", () => {
  const pages = filesLike("CONTRIBUTING.md", "docs/*.md", "README.md", "*/README.md", ":!test");
  const broken = pages.flatMap((page) =>
    linksIn(page)
      .filter(
        ({ file, anchor }) =>
          !existsSync(join(REPOSITORY, file)) || (anchor && !anchorsOf(file).includes(anchor)),
      )
      .map(({ text }) => `${page}: ${text}`),
  );
  expect(broken).toEqual([]);
});

test("the README leads to every page", () => {
  const linked = linksIn("README.md").map(({ file }) => file);
  expect(filesLike("docs/*.md").filter((page) => !linked.includes(join(page)))).toEqual([]);
});

test("the policy's page has every key of sources.json", () => {
  const { properties } = JSON.parse(read("packages/schema/schemas/sources.schema.json"));
  const page = read("docs/reference/policy.md");
  const missing = Object.keys(properties).filter((key) => !new RegExp(`\`${key}[\`.]`).test(page));
  expect(missing).toEqual(["$schema", "formatVersion"]);
});

test("the configuration reference lists every key", () => {
  const schema = JSON.parse(read("packages/schema/schemas/config.schema.json"));
  const rows = (properties: object, prefix = ""): string[] =>
    Object.entries(properties).flatMap(([key, { description, properties: inner }]) => {
      if (inner) return rows(inner, `${prefix}${key}.`);
      return ["$schema", "formatVersion"].includes(key)
        ? []
        : `| \`${prefix}${key}\` | ${cell(description)} |`;
    });
  expectGenerated(
    "configuration.md",
    ["| Key | Meaning |", "|---|---|", ...rows(schema.properties)].join("\n"),
  );
});
