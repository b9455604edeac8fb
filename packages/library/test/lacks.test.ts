import { delimiter } from "node:path";
import { openLibrary } from "@skillberth/library";
import { expect, onTestFinished, test } from "vitest";
import { place } from "../../../test/support/place.js";
import { needed } from "../../../test/support/programs.js";
import { scratch, skillMd } from "../../../test/support/sandbox.js";

test("doctor names what is lacking, and runs nothing of the skill's", async () => {
  needed("python3");
  const machine = scratch({
    "bin/present": { executable: "" },
    "bin/inert": "",
    "lib/have_it.py": "raise SystemExit(1)",
  });
  const { workspace } = place(
    {
      ".claude/skills/demo/SKILL.md": skillMd("demo", {
        header: 'metadata: {"openclaw": {"requires": {"bins": ["asked-for"], "env": ["SITE"]}}}',
      }),
      ".claude/skills/demo/run.sh":
        "present x\ninert y\nMINE_TOKEN=1\necho $MINE_TOKEN $SET_TOKEN $OTHER_TOKEN $COLOUR\n",
      ".claude/skills/demo/pkgutil.py": "raise SystemExit(1)",
      ".claude/skills/demo/main.py":
        'import os, have_it, not_here\nos.environ["REGION"]\nos.getenv("DEBUG")\n',
      ".claude/skills/demo/main.mjs": 'import "near"; import "@far/away"; import "node:fs";',
      "node_modules/near/package.json": "{}",
      "skills/plain/SKILL.md": skillMd("plain"),
    },
    {
      PATH: [`${machine}/bin`, process.env.PATH].join(delimiter),
      PYTHONPATH: `${machine}/lib`,
      SET_TOKEN: "hidden",
    },
  );
  const library = openLibrary(workspace);
  onTestFinished(() => library.close());

  const { lacks } = await library.doctor(["claude-code"]);
  expect(lacks).toMatchObject({ skills: [{ name: "demo" }], unchecked: [] });
  expect(
    lacks.skills[0].missing
      .map(({ kind, name, declared }) => `${kind} ${name}${declared ? "!" : ""}`)
      .sort(),
  ).toEqual([
    "npm @far/away",
    "program asked-for!",
    "program inert",
    "pypi not-here",
    "variable OTHER_TOKEN",
    "variable REGION",
    "variable SITE!",
  ]);
  expect((await library.why("demo")).lacks).toEqual(lacks);
});
