import { join } from "node:path";
import { readFolder } from "@skillberth/bundle";
import { describe, expect, test } from "vitest";
import { type FileSpec, skillMd } from "../../../test/support/sandbox.js";
import { needsGathering, planExport } from "../src/index.js";
import { exported } from "./support.js";

const SKILL = { "skills/demo/SKILL.md": skillMd("demo") };

/** The script must print "deep" once exported, take nothing unused, and export again unchanged. */
async function expectToRun(
  program: string,
  script: string,
  content: string,
  library: Record<string, FileSpec>,
) {
  const result = await exported({
    ...SKILL,
    ...library,
    [`skills/demo/scripts/${script}`]: content,
  });
  expect(result.codes).toEqual([]);
  expect(result.paths.filter((path) => path.includes("unused"))).toEqual([]);
  expect(result.run(program, `scripts/${script}`)).toBe("deep");
  const folder = result.unpack();
  const again = await planExport(folder, { root: folder });
  expect([again.tree.digest, again.diagnostics]).toEqual([result.tree.digest, []]);
  expect(await needsGathering(result.tree)).toEqual([]);
  return result;
}

describe("Python", () => {
  const library = {
    "tools/outer.py": "import inner\nword = inner.word\n",
    "tools/inner.py":
      'from pathlib import Path\nword = (Path(__file__).parent.parent / "data" / "word.txt").read_text()\n',
    "tools/unused.py": "",
    "data/word.txt": "deep",
    "lib/pack/__init__.py": "",
    "lib/pack/top.py": "from .low import word\n",
    "lib/pack/low.py": 'word = "deep"\n',
    "lib/pack/unused.py": "",
  };
  const use = "import outer\nprint(outer.word)\n";

  test("of two packages with one name, the one put in front last is imported", async () => {
    const front = (folder: string) =>
      `sys.path.insert(0, str(Path(__file__).parents[3] / "${folder}"))\n`;
    const start = "import sys\nfrom pathlib import Path\n";
    const script = `${start}import first\n${front("b")}from core.low import word\nprint(word)\n`;
    await expectToRun("python3", "run.py", script, {
      "skills/demo/scripts/other.py": start + front("a"),
      "a/first.py": "def later():\n    import core\n",
      "a/core/__init__.py": "",
      "b/core/__init__.py": "",
      "b/core/low.py": 'word = "deep"\n',
    });
  });

  test.each([{}, { "skills/__init__.py": "", "skills/demo/__init__.py": "" }])(
    "own modules are found by their name from above the folder, with %j",
    async (packages) => {
      const script =
        "import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).parents[3]))\nfrom skills.demo.top import word\nprint(word)\n";
      await expectToRun("python3", "run.py", script, {
        ...packages,
        "skills/demo/top.py": "from skills.demo.middle import word\n",
        "skills/demo/middle.py": "from .low import word\n",
        "skills/demo/low.py":
          'from pathlib import Path\nword = (Path(__file__).parent / "word.txt").read_text()\n',
        "skills/demo/word.txt": "deep",
      });
    },
  );

  test.each([
    `import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).resolve().parents[3] / "tools"))\n${use}`,
    `import os, sys\nsys.path.append(os.path.join(\n    os.path.dirname(__file__),  # up\n    '..', '..', '..', 'tools'))\n${use}`,
    `import sys, pathlib\nROOT = pathlib.Path(__file__).parent.parent.parent.parent\nNAME = "tools"\nTOOLS = ROOT / NAME\nif str(TOOLS) not in sys.path:\n    sys.path.insert(0, str(TOOLS))\n${use}`,
    `import sys\nfrom os.path import dirname, abspath\nhere = dirname(abspath(__file__))\nsys.path = [f"{here}/../../../tools"] + sys.path\n${use}`,
    `import os, sys\nsys.path.insert(0, os.environ["CLAUDE_PLUGIN_ROOT"] + "/tools")\n${use}`,
    "import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).parents[3]))\nfrom tools.outer import word\nprint(word)\n",
    '"""import unused"""\r\nimport sys\r\nfrom pathlib import Path\r\nsys.path.insert(0, str(Path(__file__).parents[3] / "lib"))\r\nfrom pack import (\r\n    top,\r\n)\r\nprint(top.word)\r\n',
    "from __future__ import annotations\nimport os\ndef main():\n    os.getcwd()\n    import outer\n    print(outer.word)\nmain()\n",
    'import sys\nsys.path.append("../../lib")\nfrom pack.top import word\nprint(word)\n',
    'import sys as s, sys\nfrom pathlib import Path as P\ndef setup():\n    sys.path[:0] = [str(P(__file__).parents[3] / "lib")]\nsetup()\nfrom pack.top import word\nprint(word)\n',
    "try: import outer\nexcept ImportError: raise\nprint(outer.word)\n",
  ])("%s", async (content) => {
    const files = content.includes("tools.outer")
      ? { ...library, "tools/outer.py": "from .inner import word\n" }
      : library;
    await expectToRun("python3", "run.py", content, files);
  });

  test("follows a search path that another script sets", async () => {
    const bootstrap =
      'import sys\nfrom pathlib import Path\nsys.path.insert(0, str(Path(__file__).parents[3] / "lib"))\n';
    const content = "import bootstrap\nfrom pack.top import word\nprint(word)\n";
    await expectToRun("python3", "run.py", content, {
      ...library,
      "skills/demo/scripts/bootstrap.py": bootstrap,
    });
  });

  test("leaves alone a variable that has more than one meaning", async () => {
    const content =
      'from pathlib import Path\nroot = Path(__file__).parents[3]\ndef read(root):\n    return root / "data" / "word.txt"\n';
    const { files, codes } = await exported({
      ...SKILL,
      ...library,
      "skills/demo/scripts/run.py": content,
    });
    expect(files["scripts/run.py"]).toBe(content);
    expect(codes).toEqual(["warning reference-not-gathered"]);
  });

  test.each([
    'top = Path(__file__).parent\nwhile not (top / "data").exists():\n    up = top.parent\n    top = up\n',
    'def made():\n    print("made")\n    return Path(__file__).parent\nword = made() / "../../../data/word.txt"\n',
    'where = {"root": Path(__file__).parent}\nwhere.update(settings)\nword = where["root"] / "../../../data/word.txt"\n',
    'word = Path(__file__).parent.resolve(strict=True) / "../../../data/word.txt"\n',
  ])("puts no constant in the place of what may change, or do more: %s", async (code) => {
    const content = `from pathlib import Path\n${code}`;
    const { files } = await exported({
      ...SKILL,
      ...library,
      "skills/demo/scripts/run.py": "import outer",
      "skills/demo/scripts/own.py": content,
      "tools/outer.py": content,
    });
    expect([files["scripts/own.py"], files["tools/outer.py"]]).toEqual([content, content]);
  });

  test("fails on a relative import that climbs out of the skill", async () => {
    const { codes } = await exported({
      ...SKILL,
      ...library,
      "skills/demo/run.py": "from ...lib.pack import low\n",
    });
    expect(codes).toContain("error reference-lost");
  });
});

describe("JavaScript", () => {
  const library = {
    "tools/outer.mjs": 'export { word } from "./deep/inner.mjs";',
    "tools/deep/inner.mjs":
      'import fs from "node:fs";\nexport const word = fs.readFileSync(new URL("../../data/word.txt", import.meta.url), "utf8");',
    "tools/unused.mjs": "",
    "data/word.txt": "deep",
    "lib/old/index.js": 'module.exports = require("../word");',
    "lib/word.json": '"deep"',
  };

  test.each([
    [
      "run.mjs",
      `// import "../../../tools/unused.mjs"\nimport { word } from '../../../tools/outer.mjs';\nconsole.log(word);`,
    ],
    ["run.mjs", "console.log((await import(`../../../tools/outer.mjs`)).word);"],
    [
      "run.mjs",
      'import path from "path";\nimport { fileURLToPath } from "url";\nconst here = path.dirname(fileURLToPath(import.meta.url));\nconst tools = path.join(here, "../../../tools");\nconsole.log((await import(path.join(tools, "outer.mjs"))).word);',
    ],
    ["run.cjs", 'console.log(require("../../../lib/old"));'],
    [
      "run.cjs",
      'const path = require("path");\nconsole.log(require(path.resolve(__dirname, "..", "..", "..", "lib", "word")));',
    ],
  ])("%s: %s", async (script, content) => {
    const { root } = await expectToRun(process.execPath, script, content, library);
    expect(await needsGathering(readFolder(join(root, "skills/demo")))).toEqual([
      `scripts/${script}`,
    ]);
  });

  test("keeps TypeScript's spelling of a specifier", async () => {
    const { files, codes } = await exported({
      ...SKILL,
      "skills/demo/run.ts":
        'import type { A } from "../../lib/a.js";\nimport b from "../../lib/b";\nconst c = <T>(x: T) => x as A;',
      "lib/a.ts": "",
      "lib/b/index.tsx": "",
      "lib/package.json": '{"type":"module"}',
    });
    expect(files["run.ts"]).toContain('from "./_deps/lib/a.js";\nimport b from "./_deps/lib/b";');
    expect(files).toHaveProperty(["_deps/lib/package.json"]);
    expect(codes).toEqual([]);
  });
});

describe("shell", () => {
  const library = {
    "lib/outer.sh": '. "$(dirname "$BASH_SOURCE")/inner.sh"\n',
    "lib/inner.sh": "word=deep\n",
    "lib/say.sh": { executable: "#!/bin/sh\necho deep\n" },
    "lib/unused.sh": "",
  };

  test.each([
    'source "$(dirname "$0")/../../../lib/outer.sh"\necho "$word"\n',
    `DIR="$(cd "$(dirname "\${BASH_SOURCE[0]}")" && pwd)"\nROOT="$(cd "$DIR/../../.." && pwd 2>/dev/null)"\nLIB=$ROOT/lib\ncd /\n. "$LIB"/outer.sh\necho $word\n`,
    `echo "$("\${CLAUDE_PLUGIN_ROOT}/lib/say.sh")"\n`,
    `ROOT="\${CLAUDE_PLUGIN_ROOT:-$(dirname "$0")/../../..}"\n"$ROOT/lib/say.sh"\n`,
    `cd "\${0%/*}"\n../../../lib/say.sh\n`,
  ])("%s", (content) => expectToRun("bash", "run.sh", content, library));
});

test.each([
  [". $PSScriptRoot\\..\\..\\lib\\a.ps1", '. "$PSScriptRoot/_deps/lib/a.ps1"'],
  ['& "$PSScriptRoot/../../lib/a.ps1" -All', '& "$PSScriptRoot/_deps/lib/a.ps1" -All'],
  [
    "Import-Module (Join-Path $PSScriptRoot '../../lib/a.ps1') -Force",
    'Import-Module ("$PSScriptRoot/_deps/lib/a.ps1") -Force',
  ],
])("PowerShell: %s", async (line, rewritten) => {
  const { files, codes } = await exported({
    ...SKILL,
    "skills/demo/run.ps1": `${line}\r\n`,
    "lib/a.ps1": "",
  });
  expect([files["run.ps1"], codes]).toEqual([`${rewritten}\r\n`, []]);
});

test("packages and programs are listed as requirements", async () => {
  const { manifest } = await exported({
    "skills/demo/SKILL.md": skillMd("demo", {
      body: "```bash\npip install 'httpx>=0.27' -r more.txt\nffmpeg -i a | grep b\n```",
    }),
    "skills/demo/a.py":
      'import json, yaml, local\nfrom PIL import Image\n# import no\nsubprocess.run(["git", "log"])',
    "skills/demo/lib/local.py": "",
    "skills/demo/requirements.txt": "# pinned\nRich_Click==1.0\n-e .\n",
    "skills/demo/a.mjs":
      'import fs from "fs";\nimport x from "@scope/name/deep";\nconst y = require("left-pad");',
    "skills/demo/a.sh": "say() { echo hi; }\nsay | jq .",
  });
  expect(manifest.requirements).toEqual({
    npm: ["@scope/name", "left-pad"],
    pypi: ["httpx", "pillow", "pyyaml", "rich-click"],
    programs: ["ffmpeg", "git", "jq", "node", "pip", "python3"],
  });
});

test("a script that cannot be searched is copied with a warning", async () => {
  const { codes, paths } = await exported({
    ...SKILL,
    "skills/demo/deep.sh": `echo ${"$(".repeat(20_000)}`,
    "skills/demo/large.js": "import a from './a';".padEnd(2 ** 20 + 1),
  });
  expect(paths).toHaveLength(3);
  expect(codes).toEqual(["warning file-not-scanned", "warning file-not-scanned"]);
});
