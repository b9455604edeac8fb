import { expect, test } from "vitest";
import { validateSkill } from "../src/index.js";

function judge(body: string, others: Record<string, string> = {}) {
  const entry = {
    path: "SKILL.md",
    bytes: Buffer.from(`---\nname: demo\ndescription: Does it.\n---\n${body}`),
  };
  const files = Object.entries(others).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    size: text.length,
  }));
  const { diagnostics } = validateSkill({ folderName: "demo", entry, files });
  return diagnostics.map(({ code, file, line }) => `${code} ${file}:${line}`);
}

test.each([
  "Run `scripts/fill.py`.",
  "To generate the form, run `python3 ./scripts/fill.py in.pdf`, then `scripts/fill.py` again.",
  "Write the form with `scripts/fill.py`.",
  "Read `references/Größen.md` first.",
  "Start from `assets/letter.docx`.",
  "Start from `templates/deep/b.html`.",
  "Run `$CLAUDE_SKILL_DIR/fill.py`.",
])("%s names a file that is missing", (body) => {
  expect(judge(body, { "templates/a.html": "" })).toEqual(["file-missing SKILL.md:5"]);
});

test("a command in a block counts, with any line ending", () => {
  expect(judge("```sh\r\npython scripts/fill.py\r\n```\r\n")).toEqual(["file-missing SKILL.md:6"]);
});

test.each([
  "Run `scripts/there.py`.",
  "Edit `src/main.py` and `assets/logo.png`.",
  "Create `scripts/build.sh`. Then run `scripts/build.sh`.",
  "Run `scripts/there.py > references/out.md`.",
  "Run `scripts/<name>.py`, `scripts/*.py` or `$REPO/scripts/x.py`.",
  "Prose may mention scripts/fill.py freely.",
])("%s names none", (body) => {
  expect(judge(body, { "scripts/there.py": "" })).toEqual([]);
});

const CONFLICT = ["<", "|", "=", ">"].map((mark) => `${mark.repeat(7)} side\ntext\n`).join("");

test("conflict markers are found once each, in any text file and when half cleared", () => {
  expect(judge(CONFLICT.replaceAll("\n", "\r\n"), { "run.py": CONFLICT })).toEqual([
    "merge-conflict SKILL.md:5",
    "merge-conflict run.py:1",
  ]);
  expect(judge(`text\n${">".repeat(7)} main\n`)).toEqual(["merge-conflict SKILL.md:6"]);
  expect(judge(`~~~\n${CONFLICT}~~~\n`)).toEqual(["merge-conflict SKILL.md:6"]);
});

test("a lesson on conflicts may show markers in a sample", () => {
  const lesson = `Title\n=======\nA conflict looks so:\n~~~\n${CONFLICT}~~~\n`;
  expect(judge(lesson)).toEqual([]);
  expect(judge(lesson + CONFLICT)).toHaveLength(1);
});

test.each(["aux.txt", "docs/NUL", "com¹.md", "con .md", "ab:c.md", "dots./a"])(
  "Windows cannot store %s",
  (path) => {
    expect(judge("", { [path]: "" })).toEqual([`path-not-portable ${path}:1`]);
  },
);
