// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the samples are shell
import { factsOf, loadReader } from "@skillberth/syntax";
import { expect, it } from "vitest";

const read = await loadReader();
const facts = (language, text) => factsOf(language, read(language, text), ["ROOT"]);
const words = (values) => values.map(({ text, items }) => (items ? words(items) : text)).join(" ");

it.each([
  ["python", 'import subprocess as s\nfor t in ("a", "b"): s.run([t, "x"])', "subprocess.run"],
  ["python", 'from os import system\nt = "a"\nif c: t = "b"\nsystem(f"{t} x")', "os.system"],
  [
    "python",
    'import os\nfor t in {"a": 1, "b": 2}: getattr(os, "sys" + "tem")("%s x" % t)',
    "os.system",
  ],
  [
    "javascript",
    'const go = require("util").promisify(require("node:child_process").exec);\nfor (const t of ["a", "b"]) go(t + " x");',
    "child_process.exec",
  ],
  [
    "typescript",
    'import { exec as go } from "child_process";\nconst t: string = c ? "a" : "b";\ngo([t, "x"].join(" ") as string);',
    "child_process.exec",
  ],
])("a call in %s is told by its real name, once for each value: %j", (language, text, name) => {
  const { calls } = facts(language, text);
  expect(calls.map((call) => `${call.name} ${words(call.args)}`).sort()).toEqual([
    `${name} a x`,
    `${name} b x`,
  ]);
});

it.each([
  "for p in a b; do tool $p; done",
  'ALL="a b"\nfor p in $ALL; do tool "$p"; done',
  'all=(a)\nall+=(b)\nfor p in "${all[@]}"; do tool "$p"; done',
  'case $1 in x) p=a;; *) p=b;; esac\ntool "$p"',
  "tool {a,b}",
])("a command is told once for each value: %j", (text) => {
  const { commands } = facts("shell", text);
  expect(commands.map((command) => words(command.words)).sort()).toEqual(["tool a", "tool b"]);
});

it.each([
  ["python", "from pathlib import Path\nx = ", 'Path(__file__).resolve().parents[1] / "d" / "a"'],
  ["python", "import os\nH = os.path.dirname(__file__)\nx = ", 'os.path.join(H, os.pardir, "d/a")'],
  ["javascript", 'import p from "path";\nx = ', 'p.join(__dirname, "../d", "a")'],
  ["typescript", "x = ", 'new URL("../d/a", import.meta.url)'],
  ["shell", 'H="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\ncat ', '"$H/../d/a"'],
  ["shell", "cat ", '"${0%/*}/../d/a"'],
])("a path from the file's own place is found in %s: %j", (language, before, expression) => {
  expect(facts(language, before + expression).paths.at(-1)).toMatchObject({
    anchor: "file",
    path: "../d/a",
    from: before.length,
    to: before.length + expression.length,
  });
});

it("a path may start from a variable that is asked for", () => {
  expect(facts("shell", "tool --in=$ROOT/a $OTHER/b").paths).toMatchObject([
    { anchor: "ROOT", path: "a", prefix: "--in=" },
  ]);
});

it.each([
  ["python", "import a.b, c as d\nfrom ..e import f\n__import__('g')", ["a.b", "c", "..e", "g"]],
  [
    "tsx",
    'import a from "a";\nexport * from "./b";\nconst c = <i>{require("c")}</i>;',
    ["a", "./b", "c"],
  ],
])("imports in %s are told as they are written", (language, text, modules) => {
  expect(facts(language, text).imports.map(({ module }) => module)).toEqual(modules);
});

it.each([
  ["shell", "if $(( ; then\ntool a\n"],
  ["python", "def (:\ntool('a')"],
  ["javascript", "let = = 1;\ntool('a')"],
])("%s that does not parse is marked, and the rest is still read", (language, text) => {
  expect(read(language, text).unread).not.toEqual([]);
  const { calls, commands } = facts(language, text);
  const told = [...calls.map(({ name }) => name), ...commands.map((one) => one.words[0].text)];
  expect(told).toContain("tool");
});
