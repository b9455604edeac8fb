import { createFile, createTree } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { checkForged } from "../src/index.js";
import { forged } from "./support.js";

function codes(change: (text: string) => string | Buffer, without = "") {
  const files = Object.entries(forged("x", { under: "" }))
    .filter(([path]) => path !== without)
    .map(([path, text]) =>
      createFile(path.slice(2), path.endsWith("SKILL.md") ? change(text) : text),
    );
  return checkForged(createTree(files)).map(({ code }) => code);
}

test.each<[string, (text: string) => string | Buffer]>([
  ["as it is", (text) => text],
  ["with CRLF and a BOM", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  [
    "with numbered, underlined and title-case headings",
    (text) =>
      text.replace("## Scope", "Scope\n-----").replace("## Failure modes", "## 5. Failure Modes"),
  ],
  ["with steps as subheadings", (text) => text.replace(/^(\d)\. /gm, "### Step $1\n\n")],
  [
    "with TODO as a word or in code",
    (text) => text.replace("Packs a folder", "Packs `grep TODO:` and the TODO list"),
  ],
  [
    "with a heading in a code block",
    (text) => text.replace("The logs are closed.", "```\n## Steps\n```"),
  ],
  [
    "with quoted triggers",
    (text) =>
      text.replace(/description: .*/, "description: 圧縮します。「ログを圧縮」「容量不足」"),
  ],
])("a forged skill passes %s", (_how, change) => {
  expect(codes(change)).toEqual([]);
});

test.each<[string, string | RegExp, string]>([
  ["forge-triggers", / Use when.*/, ""],
  ["forge-section-missing", "## Failure modes", "## Notes"],
  ["forge-section-order", /## Scope(.*)## Assumptions/s, "## Assumptions$1## Scope"],
  ["forge-section-empty", "The logs are closed.", "<!-- later -->"],
  ["forge-steps", "Done when: logs.tgz exists.", ""],
  ["forge-steps", "logs.tgz exists.", ""],
  ["forge-steps", /^\d\. /gm, ""],
  ["forge-when-not", "Do not use it on", "It is slow on"],
  ["forge-verification", "test -f scripts/run.sh", "# nothing"],
  ["forge-verification", /$/, "\n```sh\ntrue\n```\n"],
  ["forge-placeholder", "test -f scripts/run.sh", "TODO(forge): write it"],
  ["forge-placeholder", "The logs are closed.", "TBD"],
  ["forge-placeholder", "The logs are closed.", "TODO write this"],
  ["forge-placeholder", "The logs are closed.", "[describe the state]"],
  ["forge-placeholder", "Compresses server", "FIXME. Compresses"],
])("%s is found when %s becomes %j", (code, from, to) => {
  expect(codes((text) => text.replace(from, to))).toEqual([code]);
});

test.each(["x/scripts/run.sh", "x/references/notes.md"])(
  "a skill without %s is refused",
  (path) => {
    expect(codes((text) => text, path)).toEqual(["forge-folder-missing"]);
  },
);
