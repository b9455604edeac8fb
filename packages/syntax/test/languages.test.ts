import { factsOf, languageOfFile, loadReader } from "@skillberth/syntax";
import { describe, expect, it } from "vitest";

const read = await loadReader();
const words = (values) => values.map(({ text, items }) => (items ? words(items) : text)).join(" ");

/** Every call and command, as text. The code must have been read in full. */
function told(language, text, options = {}) {
  const form = read(language, text, options);
  expect(form.unread).toEqual([]);
  const { calls, commands } = factsOf(language, form);
  const all = [
    ...calls.map(({ name, args }) => `${name}(${words(args)})`),
    ...commands.map((command) => words(command.words)),
  ];
  return [...new Set(all)].sort();
}

function lineOf(language, text, program) {
  const { commands } = factsOf(language, read(language, text));
  const { from } = commands.find((command) => command.words[0].text === program);
  return text.slice(0, from).split("\n").length;
}

it.each([
  ["a/Makefile", "make"],
  ["GNUmakefile", "make"],
  ["rules.mk", "make"],
  ["a/package.json", "package-scripts"],
  ["Run.PS1", "powershell"],
  ["a.ipynb", "notebook"],
  ["other.json", undefined],
  ["go", undefined],
  ["LICENSE", undefined],
])("%s is %s", (path, language) => expect(languageOfFile(path)).toBe(language));

describe("PowerShell", () => {
  it.each([
    "foreach ($P in 'a', 'b') { & Tool.exe $p }",
    "@('a'\n'b') | % { tool $_ }",
    "$p = 'a'\nif ($c) { $p = \"b\" }\nStart-Process -Wait tool -ArgumentList $p",
    "$p = switch ($c) { 1 { 'a' }\n default { 'b' } }\ntool \"$($p)\"",
    "$p = 'a' ?? 'b'\ntool $p",
    "$all = @{ One = 'a'; Two = 'b' }\ntool $all.one\ntool $all['TWO']",
    "$p = 'a'; tool ('{0}' -f $p) && tool ('' + 'b')",
  ])("follows values: %j", (text) =>
    expect(told("powershell", text)).toEqual(["tool a", "tool b"]),
  );

  it.each([
    ["GC $env:UserProfile\\.ssh\\id", "get-content ~/.ssh/id"],
    ["cat (Join-Path -ChildPath 'id' -Path $HOME)", "get-content ~/id"],
    ["$o = @{ Uri = 'u' }\nirm @o -Method Post", "invoke-restmethod -uri u -method Post"],
    ["[System.IO.File]::Delete('it''s')", "io.file.delete(it's)"],
    ["(New-Object Net.WebClient).DownloadString('u')", "net.webclient.downloadstring(u)"],
    ["[Net.WebClient]::new().DownloadString('u')", "net.webclient.downloadstring(u)"],
    [". $HOME/lib/a.ps1", ". ~/lib/a.ps1"],
    ["param($Profile = 'a')\ntool $Profile", "tool a"],
    ["Get-Module a, b", "get-module a b"],
    ['git commit --message="a"', "git commit --message a"],
    ["PS C:\\> az login --user <your name>", "az login --user <your name>"],
  ])("reads %j", (text, fact) => expect(told("powershell", text)).toContain(fact));
});

describe("Go", () => {
  const program = (body) => `package main\nimport (\n"fmt"\nrun "os/exec"\n)\n${body}\n`;

  it.each([
    'func main() { for _, p := range []string{"a", "b"} { run.Command(p) } }',
    'const A, B = "a", `b`\nfunc main() { p := A; if c { p = B }; run.Command(fmt.Sprintf("%s", p)) }',
    'func pick() (string, error) { if c { return "a", nil }; return "b", nil }\nfunc main() { p, err := pick(); run.Command(p) }',
    'type T struct{ p string }\nfunc (t *T) Go() { run.Command(t.p) }\nfunc main() { t := &T{p: "a"}; t.p = "b"; t.Go() }',
  ])("follows values: %j", (body) =>
    expect(told("go", program(body))).toEqual(["os.exec.Command(a)", "os.exec.Command(b)"]),
  );
});

describe("a Makefile", () => {
  it.each([
    "one:\n\t@tool a\n\n# two\ntwo: one ; -tool b",
    "all:\n\t$(T) $P\nT := tool # the one\nP = a\nifeq ($(X),a:b)\nP = b\nendif",
    "ALL = a \\\n  b\nall:\n\tfor p in $(ALL); do \\\n\t  tool $$p; \\\n\tdone",
    "define go\n@tool $(1)\nendef\nall:\n\t$(call go,a)\n\t$(foreach p,b,tool $(p);)",
    "A != tool a\r\nB := $(strip $(shell tool b))\r\n",
    "a: b\n\ttool $@\n\ttool $<",
  ])("is expanded: %j", (text) => expect(told("make", text)).toEqual(["tool a", "tool b"]));

  it("places a command at its recipe's line", () =>
    expect(lineOf("make", "LONG = a very long value\nall:\n\t: $(LONG); tool\n\tb\n", "tool")).toBe(
      3,
    ));

  it.each([
    "$(eval a: ; tool)",
    "SHELL = python3\nall:\n\tprint(1)",
    "some prose",
    `A0 = aaaaaaaa\n${Array.from({ length: 30 }, (_, n) => `A${n + 1} = $(A${n})$(A${n})\n`).join("")}`,
  ])("says what it cannot follow: %j", (text) => expect(read("make", text).unread).not.toEqual([]));
});

describe("a notebook", () => {
  const notebook = (cells, language = "python") =>
    JSON.stringify(
      {
        cells: [
          { cell_type: "markdown", source: ["!other"] },
          ...cells.map((source) => ({ cell_type: "code", source })),
        ],
        metadata: { kernelspec: { language } },
      },
      null,
      1,
    );

  it("shares variables between cells, and hands escapes to the shell", () => {
    const text = notebook([
      ["%matplotlib inline\n", "import os\n", 'p = "a', '"'],
      "if p:\n    !tool b\n    out = !tool \\\n c\n%time os.system(p)",
      ["%pip install d"],
      ["%%bash\n", "tool e"],
      [],
    ]);
    const expected = ["os.system(a)", "pip install d", "tool b", "tool c", "tool e"];
    expect(told("notebook", text)).toEqual(expected);
    expect(text.split("\n")[lineOf("notebook", text, "pip") - 1]).toContain("%pip");
  });

  it.each([notebook(["system('a')"], "R"), notebook(["%%ruby\n`a`"]), "{}", '{"cells": ['])(
    "says what it cannot read: %j",
    (text) => expect(read("notebook", text).unread).not.toEqual([]),
  );
});

it("reads each script of a package.json at its line", () => {
  const scripts = { one: 'tool "a"', two: "P=b; other $P", three: 3 };
  const text = JSON.stringify({ description: "no command", scripts }, null, 2);
  expect(told("package-scripts", text)).toEqual(["other b", "tool a"]);
  expect(lineOf("package-scripts", text, "other")).toBe(5);
});
