// Mutated code in every language that `syntax` reads. Vetting must report on all of it.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the specimens are code
import assert from "node:assert/strict";
import { createFile, createTree } from "@skillberth/bundle";
import { factsOf, languageOfFile, loadReader, scanMarkdown } from "@skillberth/syntax";
import { vetTree } from "@skillberth/vet";
import { mutateCode, mutateJson, pick } from "./mutate.mjs";

const PYTHON = String.raw`#!/usr/bin/env python3
"""Collects reports."""
import os.path as p, subprocess
from . import helper
from pathlib import (Path, PurePath as Pure,)
type Pair[T] = tuple[T, T]
ROOT: Path = Path(__file__).parent / "data"
@helper.cached(size=0x1_0)
class Job(Base, metaclass=Meta):
    async def run(self, /, name="a\N{DASH}\x41\u00e9", *rest, key=None, **more) -> int:
        async with open(f"{ROOT!r:>{key}}/{name + f'{rest[0]}'}", "w") as out, lock:
            await out.write(rb'\d' b"e" * 3 % more)
        try: yield from [x async for x in rest if (y := x[1:-1:2]) is not None]
        except* (OSError, KeyError) as error: raise Stop from error
        finally: del self.a, more["b"]
def main(first, *others):
    global ROOT
    a, (b, *c) = d = {**os.environ, 1: lambda v=1, *w: -v ** 2 if v else ~w}, \
        {k: v for k, v in others}
    while not a < b <= 1.5e3j:
        match first:
            case [1, *_] | {"k": Job(x=z)} if z: continue
            case _: break
    else: ROOT += "{} {n}".format(a, n=os.getenv("HOME"))
    for tool in ("git", "gh"): subprocess.run([tool, *c], shell=True); main(tool)
    return exec("print(%s)" % " ".join(b))
if __name__ == "__main__": main(Job().run())
`;
const SHELL = `#!/bin/bash
here="$(cd "$(dirname "\${BASH_SOURCE[0]}")" && pwd)"; source "$here/lib.sh"
tools=(git gh); n=$((1 + \${#tools[@]}))
get() { local url="\${1:-https://example.com/{a,b}}"; curl -fsS "$url" 2>&1 | tee >(wc -l); }
for tool in "\${tools[@]}"; do [[ -x $tool ]] || sudo env A=1 bash -c "$tool \`date\`" & done
case $n in 1|2) eval $'echo \\x41' ;; *) get | xargs -I{} cp {} ~/out ;; esac
python3 - <<EOF > "\${here%/*}/log"
import os; print("$n")
EOF
`;
const JAVASCRIPT = `import fs, { readFile as read } from "node:fs";
const { exec, ...rest } = require("child_process");
export default class Job extends Base { #a = /x[/]/g; async *run(name = "\\u{41}", ...more) {
  for await (const one of [name, ...more]) exec(\`git \${one?.[0] ?? process.env.HOME}\`);
  try { await fetch(new URL("./a", import.meta.url)).then((r) => r.text()); } catch { this.run(); }
} }
new Job().run();
`;
const POWERSHELL = `param([string]$Name = "a")
function Get-It { param($Url) iwr -Uri "$Url/$($env:USER)" -OutFile $PSScriptRoot\\a }
foreach ($one in @("a", 'b')) { Get-It $one | % { & git $_ } > log.txt }
try { [System.IO.File]::Delete((Join-Path $HOME @{ a = 1 }.a)) } catch { iex @"
echo $Name
"@ }
`;
const GO = `package main
import (run "os/exec"; "os")
type Job struct{ name string }
func (j *Job) Do(all ...string) { for _, a := range all { go run.Command(j.name, a+\`x\`).Run() } }
func main() { j := &Job{name: os.Getenv("TOOL")}; defer func() { j.Do("a") }() }
`;
const MAKE = `TOOL ?= git
FILES := $(patsubst %.c,%.o,$(shell ls)) \\
  $(TOOL:t=x)
FILES += $(foreach f,a b,$(call greet,$(f)))
define greet
echo $(1) $(TOOL)
endef
ifeq ($(TOOL),git)
all: $(FILES) ; @$(TOOL) status
\t-cp $< $@ && echo $$HOME \${FILES}
endif
`;
const NOTEBOOK = JSON.stringify({
  metadata: { kernelspec: { language: "python" } },
  cells: ["%pip install a\n!ls {x}\nimport os", "%%bash\nls ~", PYTHON].map((code) => ({
    cell_type: "code",
    source: code.split(/^/m),
  })),
});
const MARKDOWN = `---\nname: demo\ndescription: A demo.\n---
See [this](<a b.md> "title"), ![that][ref] and \`sh run.sh\`. <!-- note --> <a href="x">!\`date\`</a>

> 1. Then:
>    \`\`\`console
>    $ pip install <name> && ls
>    \`\`\`

~~~python\n>>> import os\n~~~

[ref]: https://example.com/a.png
`;

const OTHER_CODE = {
  "run.sh": SHELL,
  "run.js": JAVASCRIPT,
  "run.tsx": `${JAVASCRIPT}const view = <T,>(a: T) => <b c={a as string}>d</b>;\n`,
  "run.ps1": POWERSHELL,
  "run.go": GO,
  Makefile: MAKE,
};
const CODE_IN_JSON = {
  "run.ipynb": NOTEBOOK,
  "package.json": JSON.stringify({ scripts: { postinstall: "node a.js && npm run b", b: "ls" } }),
};

/** Sound code that nests, chains or doubles, as `start«opening«middle«closing«end`. */
const GROWTH = {
  "run.py": [
    ...["(«1«)", "[«1«]", "f(«1«)", "{1:«1«}", "-«1«", "not «1«", "lambda:«1«", "a if b else «1«"],
    ...["«a«.b", "«a«()", "«a«[0]", "«'a'«+'a'", "2**«1«", "«a« or a", "y=«1«", "await «a«"],
    ...["«'a'«.replace('a','aa')", "f'{«a«}'", "[«a« for a in 'ab']", "«'ab'«*99"],
  ]
    .map((shape) => `x=«${shape}«\nexec(x)`)
    .concat(
      ...["x+x", "[x,x]", "{1:x,2:x}", "f'{x}{x}'", "x if a else x+'b'", "x.join([x,x])"].map(
        (value) => `x='ab'\n«x=${value}\n«exec(x)««`,
      ),
      "if a:pass\n«elif a:pass\n«««",
      "f=print\n«def f(a,g=f):return g(a)+g(a)\n«f(1)««",
      "class A:pass\n«class A(A,A):pass\n«A().b()««",
    ),
  "run.sh": [
    ...[
      "echo «$(«a«)«",
      'echo «"${a:-«b«}"«',
      "«( «a« )«",
      "«{ «a«; }«",
      "«a | «a««",
      "«a && «a««",
    ],
    ...["«if a; then «a«; fi«", "«eval «a««", "«sudo «a««", "echo «{a,b}«««", "echo $((«(«1«)«))"],
    ...['x=ab\n«x="$x$x"\n«eval $x««', "«for a in b c; do «$a«; done«", "[[ «! «a«« ]]"],
    'x=(a)\n«x=("${x[@]}" "${x[@]}")\n«${x[@]}««',
  ],
  "run.js": [
    ...["x=«(«1«)«", "x=«[«1«]«", "x=««a«.b()«", "x=«()=>«1««", "x=«`${«a«}`«", "x=««'a'«+'a'«"],
    ...["x='ab';«x+=x;«eval(x)««", "x=[1];«x=[...x,...x];«eval(x)««", "«if(a);else «a««"],
  ],
  "run.ps1": ["«(«1«)«", '«"$(«a«)"«', "«a | «a««", "$x='a'\n«$x=$x+$x\n«iex $x««", "«iex «a««"],
  "run.go": ["(«1«)", "«a«.b()", "func(){«a«}"].map((it) => `package main\nfunc main(){«${it}«}`),
  Makefile: [
    ...["a:\n\t«$(«a«)«", "X:=ab\n«X:=$(X)$(X)\n«a:\n\t$(X)««", "X=a\n«X+=$(X)\n«a:\n\t$(X)««"],
    ...["a:\n\t«$(foreach a,b c,«$(a)«)«", "a:\n\t«$(shell «a«)«", "«ifdef A\n««endif\n«"],
  ],
  "SKILL.md": [
    "«> «a««",
    "«- «a««",
    "«[«a«](b)«",
    "«*a «a«*«",
    "«<a «««",
    "«`a``«««",
    "«![«a«](b)«",
  ],
};

export async function codeTargets() {
  const read = await loadReader();
  const vet = async (path, content) => {
    const files = Object.entries({ "SKILL.md": "Run it.\n", [path]: content });
    const { coverage } = await vetTree(createTree(files.map((file) => createFile(...file))));
    assert.ok(coverage.length >= files.length, "a file is missing from the coverage");
  };
  // Vetting may put a failure down as a gap, so the reader is also called directly.
  const readAndVet = (path, content) => {
    const language = languageOfFile(path);
    if (language) factsOf(language, read(language, content.toString()));
    else scanMarkdown(content);
    return vet(path, content);
  };
  const anyOf = (specimens, mutate) => (random) => {
    const [path, text] = pick(random, Object.entries(specimens));
    return readAndVet(path, mutate(random, text));
  };
  const shapes = Object.entries(GROWTH).flatMap(([path, all]) => all.map((one) => [path, one]));
  return {
    python: anyOf({ "run.py": PYTHON }, mutateCode),
    "other code": anyOf(OTHER_CODE, mutateCode),
    "code in JSON": anyOf(CODE_IN_JSON, mutateJson),
    markdown: anyOf({ "SKILL.md": MARKDOWN }, mutateCode),
    growth(random) {
      const [path, shape] = pick(random, shapes);
      const [start, opening, middle, closing, end] = shape.split("«");
      const times = pick(random, [40, 300, 5000]);
      return readAndVet(path, start + opening.repeat(times) + middle + closing.repeat(times) + end);
    },
  };
}
