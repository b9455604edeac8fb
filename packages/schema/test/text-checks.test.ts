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
  const exists = (path: string) => path === "../figure-maker/scripts/draw.py";
  const { diagnostics } = validateSkill({ folderName: "demo", entry, files, exists });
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
  "Run this skill's `scripts/fill.py`.",
  "Do not edit the form, but run `scripts/fill.py`.",
  "Run `scripts/fill.py`, which is `$SKILL_DIR/scripts/fill.py`.",
  "Unlike pdf-reader, this needs `scripts/fill.py`.",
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
  "See the build skill's `references/schema.md`.",
  "If the router is installed, prefer its `scripts/health.py`.",
  "The checkout\nmust contain `scripts/train.py`,\n`scripts/infer.py` and `scripts/tune.py`.",
  "Afterwards, save the result to\n`references/out.md`.",
  "Take the path that is given (e.g. `~/run.sh`, `scripts/demo.sh`).",
  "Do **not** use `scripts/profile.sh` here.",
  "A `references/schema.md` file would be helpful.",
  "Run `scripts/list.py`:\n\n    $TOOLKIT/scripts/list.py --all",
  "Use the figure-maker skill.\n\n```sh\npython scripts/draw.py\n```",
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
