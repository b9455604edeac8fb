import { rmSync } from "node:fs";
import { join } from "node:path";
import { generateSigningKey, readFolder } from "@skillberth/bundle";
import { DEFAULT_LIMITS, encodeText } from "@skillberth/schema";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratch, skillMd } from "../../../test/support/sandbox.js";
import { listTools, needsGathering, planExport, prepareExport } from "../src/index.js";
import { exported } from "./support.js";

const demo = (body: string, header = "") => ({
  "skills/demo/SKILL.md": skillMd("demo", { body, header }),
});
const declares = (lists: string) => `dependencies: {${lists}}`;
const PLUGIN_ROOT = `\${CLAUDE_PLUGIN_ROOT}`;

describe("a skill that needs nothing", () => {
  test("is exported byte for byte", async () => {
    const result = await exported({
      ...demo(
        "[a](references/a.md) `package.json` `src/index.js` `cd ../..`\r\n```md\n[x](../../README)\n```",
      ),
      "skills/demo/references/a.md":
        "[up](../SKILL.md#top) [from the skill](scripts/run.sh) <who@example.com>",
      "skills/demo/scripts/run.sh": { executable: "#!/bin/sh\n" },
      "skills/demo/all.bin": Uint8Array.from({ length: 256 }, (_, byte) => byte),
      "package.json": "{}",
      "src/index.js": "",
    });
    expect(result.tree.files).toEqual(readFolder(join(result.root, "skills/demo")).files);
    expect(result.codes).toEqual([]);
    expect(await needsGathering(result.tree)).toEqual([]);
  });

  test("only warns of a header that breaks the specification", async () => {
    const result = await exported({ "skills/demo/SKILL.md": skillMd("Not_Demo") });
    expect(result.codes).toEqual(["warning name-invalid", "warning name-mismatch"]);
  });
});

describe("declared dependencies", () => {
  const project = {
    ...demo(
      "Run `tools/fmt.py`; see [it](services/mail/SKILL.linked.md).",
      declares("tools: [fmt], services: [mail]"),
    ),
    "tools/fmt.py": "# @version 1.4.0\nimport helper\n",
    "tools/helper.py": "",
    "tools/unused.py": "",
    "tools/smtp/__init__.py": '__version__ = "2.0.0"\n',
    "tools/smtp/auth.py": "",
    "skills/_services/mail/SKILL.md": skillMd("mail", {
      header: `version: 0.3.0\n${declares("tools: [smtp], workflows: [retry], services: [demo]")}`,
    }),
    "skills/_workflows/retry.md": skillMd("retry", {
      header: declares("services: [mail], tools: [fmt.py]"),
    }),
  };

  test("are gathered transitively, through cycles, with their provenance", async () => {
    const { manifest, codes } = await exported(project);
    expect(codes).toEqual([]);
    expect(manifest.gathered?.map((file) => Object.values(file).join(" "))).toEqual([
      "services/mail/SKILL.linked.md skills/_services/mail/SKILL.md service 0.3.0 SKILL.md,workflows/retry.md",
      "tools/fmt.py tools/fmt.py tool 1.4.0 SKILL.md,workflows/retry.md",
      "tools/helper.py tools/helper.py import  tools/fmt.py",
      "tools/smtp/__init__.py tools/smtp/__init__.py tool 2.0.0 services/mail/SKILL.linked.md",
      "tools/smtp/auth.py tools/smtp/auth.py tool 2.0.0 services/mail/SKILL.linked.md",
      "workflows/retry.md skills/_workflows/retry.md workflow  services/mail/SKILL.linked.md",
    ]);
  });

  test("are not gathered again when the export is exported", async () => {
    const first = await exported(project);
    const folder = first.unpack();
    expect((await prepareExport(folder, { root: folder })).tree.digest).toBe(first.tree.digest);
    expect(await needsGathering(first.tree)).toEqual([]);
    expect(await needsGathering(readFolder(join(first.root, "skills/demo")))).toEqual(["SKILL.md"]);
  });

  test("come from the skill itself where it has its own", async () => {
    const { files, codes } = await exported({
      ...project,
      "skills/demo/scripts/smtp.py": "own",
      "skills/demo/tools/helper.py": "own",
    });
    expect(files["tools/helper.py"]).toBe("own");
    expect(Object.keys(files).filter((path) => /smtp|helper/.test(path))).toEqual([
      "scripts/smtp.py",
      "tools/helper.py",
    ]);
    expect(codes).toEqual(["info own-tool-wins"]);
  });

  test.each(["fmtt", "../skills/demo", "/etc/hosts"])(
    "are an error when missing: %s",
    async (name) => {
      const root = scratch({ ...demo("", declares(`tools: ["${name}"]`)), "tools/fmt.py": "" });
      await expect(prepareExport(join(root, "skills/demo"), { root })).rejects.toMatchObject({
        code: "dependency-missing",
        message: expect.stringContaining(name),
      });
    },
  );

  test("include the experts that an agent orchestrates", async () => {
    const { paths, codes } = await exported({
      ...demo("", "orchestrates:\n  experts: [tax, elsewhere]"),
      "skills/_experts/tax/SKILL.md": skillMd("tax"),
    });
    expect(paths).toEqual(["SKILL.md", "services/tax/SKILL.linked.md"]);
    expect(codes).toEqual(["warning dependency-missing"]);
  });

  test.each([
    ["experts", 'expert "taz" is declared, but neither the skill nor skills/_experts/ has it (did'],
    ["skills", 'skill "taz" is declared, but neither the skill nor skills/ has it'],
  ])("are called what the header calls them, when %s are missing", async (group, words) => {
    const { diagnostics } = await exported({
      ...demo("", `orchestrates:\n  ${group}: [taz]`),
      "skills/_experts/tax/SKILL.md": skillMd("tax"),
    });
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining(words) }]);
  });

  test("of a one-file workflow go into a skill of its own", async () => {
    const { paths, manifest } = await exported(project, { skill: "skills/_workflows/retry.md" });
    expect(manifest).toMatchObject({ name: "retry", type: "workflow", version: null });
    expect(paths).toEqual(
      expect.arrayContaining(["SKILL.md", "tools/fmt.py", "services/demo/SKILL.linked.md"]),
    );
  });

  test("are listed with their versions", () => {
    const tools = listTools(join(scratch(project), "tools"));
    expect(tools.map(({ name, version }) => `${name} ${version}`)).toEqual([
      "fmt 1.4.0",
      "helper null",
      "smtp 2.0.0",
      "unused null",
    ]);
  });
});

describe("Markdown", () => {
  test.each([
    ["[a](../../docs/a.md#top)", "[a](_deps/docs/a.md#top)"],
    ['![a](../../docs/a.md "Title")', '![a](_deps/docs/a.md "Title")'],
    ["[a]\n\n[a]: ../../docs/a.md", "[a]\n\n[a]: _deps/docs/a.md"],
    ['<img alt="" src="../../docs/a.md">', '<img alt="" src="_deps/docs/a.md">'],
    ["[b](<../../docs/b (1).md>)", "[b](<_deps/docs/b%20%281%29.md>)"],
    ["[b](../../docs/b%20(1).md)", "[b](_deps/docs/b%20%281%29.md)"],
    ["[c](../../docs/%C3%A9.md)", "[c](_deps/docs/é.md)"],
    ["[a](..\\..\\docs\\a.md)", "[a](_deps/docs/a.md)"],
    [
      "| a |\n|---|\n| `x | y` [a](../../docs/a.md) |",
      "| a |\n|---|\n| `x | y` [a](_deps/docs/a.md) |",
    ],
    ["[all](../../docs)", "[all](_deps/docs)"],
    ["Read `../../docs/a.md`.", "Read `_deps/docs/a.md`."],
    ["Read `../../docs/b (1).md`.", "Read `_deps/docs/b (1).md`."],
    ["```sh\ncat --in=../../docs/a.md | wc\n```", "```sh\ncat --in=_deps/docs/a.md | wc\n```"],
    ["[me](../demo/SKILL.md)", "[me](SKILL.md)"],
    [`See ${PLUGIN_ROOT}/docs/a.md.`, "See _deps/docs/a.md."],
    [`!\`cat ${PLUGIN_ROOT}/docs/a.md\``, `!\`cat \${CLAUDE_SKILL_DIR}/_deps/docs/a.md\``],
    [`\`\${CLAUDE_SKILL_DIR}/../../docs/a.md\``, `\`\${CLAUDE_SKILL_DIR}/_deps/docs/a.md\``],
  ])("%s", async (body, rewritten) => {
    const result = await exported({
      ...demo(body),
      "docs/a.md": "A",
      "docs/b (1).md": "B",
      "docs/é.md": "C",
    });
    expect(result.files["SKILL.md"]).toBe(skillMd("demo", { body: rewritten }));
    expect(result.codes).toEqual([]);
    const folder = result.unpack();
    expect((await planExport(folder, { root: folder })).tree.digest).toBe(result.tree.digest);
    expect(await needsGathering(readFolder(join(result.root, "skills/demo")))).toEqual([
      "SKILL.md",
    ]);
  });

  test("resolves against a plugin's root, but not a bare name or a dot-folder", async () => {
    const { paths } = await exported({
      ...demo("`scripts/x.sh` `package.json` `.github/ci.yml` `src/`"),
      ...{
        ".claude-plugin/plugin.json": "{}",
        "scripts/x.sh": "",
        "package.json": "",
        ".github/ci.yml": "",
        "src/a.js": "",
      },
    });
    expect(paths).toEqual(["SKILL.md", "_deps/scripts/x.sh"]);
  });

  test.each([
    ["CRLF", (text: string) => Buffer.from(text.replaceAll("\n", "\r\n"))],
    ["a BOM", (text: string) => Buffer.from(`\uFEFF${text}`)],
    ["UTF-16", (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ])("saved with %s is rewritten in kind", async (_, save) => {
    const body = (path: string) => skillMd("demo", { body: `é\n\n[a](${path})\n` });
    const { tree } = await exported({
      "skills/demo/SKILL.md": save(body("../../a.md")),
      "skills/demo/.skillignore": save("# drafts\ndraft.md\n"),
      "skills/demo/draft.md": "",
      "a.md": "",
    });
    expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md", "_deps/a.md"]);
    expect(tree.files[0]?.bytes).toEqual(save(body("_deps/a.md")));
  });

  test.each([
    ["[it](child/)", "[it](../../..)"],
    ["`child/`", "`../../../`"],
    [`\`${PLUGIN_ROOT}/skills/demo/child/\``, "`../../../`"],
    ["[own](notes/a.md) `child/notes/a.md`", "[own](notes/a.md) `../../../notes/a.md`"],
    ["`child/notes/a.md`", "`notes/a.md`"],
  ])("of a parent skill leads back to the nested one by %s", async (body, rewritten) => {
    const { files, codes } = await exported(
      {
        ...demo(body),
        "skills/demo/notes/a.md": "The parent's",
        "skills/demo/child/SKILL.md": skillMd("child", { body: "[parent](../SKILL.md)" }),
        "skills/demo/child/notes/a.md": "The child's",
      },
      { skill: "skills/demo/child" },
    );
    expect(codes).toEqual([]);
    expect(files["_deps/skills/demo/SKILL.linked.md"]).toBe(skillMd("demo", { body: rewritten }));
  });

  test("gives a linked sibling another name, and stops at the next skill", async () => {
    const { files, paths, codes } = await exported({
      ...demo("[b](../b/SKILL.md) [again](../b)"),
      "skills/b/SKILL.md": skillMd("b", {
        body: "[ref](ref.md) [back](../demo/SKILL.md) [c](../c/SKILL.md)",
      }),
      "skills/b/ref.md": "[up](SKILL.md)",
      "skills/b/unrelated.md": "",
      "skills/c/SKILL.md": skillMd("c"),
    });
    expect(paths).toEqual([
      "SKILL.md",
      "_deps/NOT-INCLUDED.md",
      "_deps/skills/b/SKILL.linked.md",
      "_deps/skills/b/ref.md",
    ]);
    expect(files["_deps/skills/b/SKILL.linked.md"]).toContain(
      "[ref](ref.md) [back](../../../SKILL.md) [c](../../NOT-INCLUDED.md)",
    );
    expect(files["_deps/skills/b/ref.md"]).toBe("[up](SKILL.linked.md)");
    expect(files["_deps/NOT-INCLUDED.md"]).toContain("skills/c/SKILL.md");
    expect(codes).toEqual(["warning references-cut"]);
  });

  test("does not follow a README into the whole repository", async () => {
    const pages = Array.from({ length: 40 }, (_, index) => `docs/${index}.md`);
    const { paths } = await exported({
      ...demo("[repository](../..)"),
      "README.md": pages.map((page) => `[x](${page})`).join("\n"),
      ...Object.fromEntries(pages.map((page) => [page, ""])),
    });
    expect(paths).toEqual(["SKILL.md", "_deps/NOT-INCLUDED.md", "_deps/README.md"]);
  });

  test("leaves no link dangling, however the documents link to each other", async () => {
    const places = [
      "skills/demo/SKILL.md",
      "skills/demo/r/a.md",
      "skills/b/SKILL.md",
      "skills/b/r/a.md",
      "skills/c/SKILL.md",
      "docs/a.md",
      "tools/a.md",
    ];
    const links = fc.array(fc.subarray(places), {
      minLength: places.length,
      maxLength: places.length,
    });
    await fc.assert(
      fc.asyncProperty(links, async (targets) => {
        const page = (place: string, index: number) => {
          const up = "../".repeat(place.split("/").length - 1);
          return [
            place,
            skillMd("demo", {
              body: targets[index]?.map((target) => `[x](${up}${target})`).join(" "),
            }),
          ];
        };
        const result = await exported(Object.fromEntries(places.map(page)));
        for (const [path, text] of Object.entries(result.files)) {
          for (const [, link = ""] of text.matchAll(/\]\((.*?)\)/g))
            expect(result.paths).toContain(join(path, "..", link));
        }
        expect(result.paths.filter((path) => path.endsWith("SKILL.md"))).toEqual(["SKILL.md"]);
      }),
      { seed: 1, numRuns: 30 },
    );
  });
});

describe("the proof", () => {
  test("warns of what is broken in the source, and fails on it when strict", async () => {
    const project = demo("\n[gone](gone.md) [far](../../gone.md)");
    expect((await exported(project)).diagnostics).toMatchObject([
      { code: "reference-broken", severity: "warning", line: 6, column: 8 },
      { code: "reference-broken", severity: "warning" },
    ]);
    expect((await exported(project, { strict: true })).codes).toEqual([
      "error reference-broken",
      "error reference-broken",
    ]);
  });

  test.each(["[n](notes/a.md)", "`notes/a.md`"])(
    "fails on %s when the file is ignored",
    async (body) => {
      const { codes } = await exported({
        ...demo(body),
        "skills/demo/notes/a.md": "",
        "skills/demo/.skillignore": "notes/",
      });
      expect(codes).toContain("error reference-lost");
    },
  );

  test("fails on a link to a folder of skills", async () => {
    expect((await exported(demo("[all](..)"))).codes).toEqual(["error reference-lost"]);
  });

  test("never gathers from beyond the root", async () => {
    const outer = scratch({
      "private.md": "private",
      "project/skills/demo/SKILL.md": skillMd("demo", {
        body: "[p](../../../private.md) [q](../../via.md)",
      }),
      "project/via.md": { link: "../private.md" },
      "project/skills/demo/link.md": { link: "../../../private.md" },
    });
    const { tree, diagnostics } = await planExport(join(outer, "project/skills/demo"), {
      root: join(outer, "project"),
    });
    expect(tree.files.map(({ path }) => path)).toEqual(["SKILL.md"]);
    expect(diagnostics.map(({ code }) => code)).toEqual([
      "link-leaves-source",
      "reference-outside-root",
      "reference-outside-root",
    ]);
  });
});

describe("choosing files", () => {
  test("leaves out secrets, litter and the author's exclusions, and names each", async () => {
    const { privateKey } = generateSigningKey();
    const { paths, diagnostics, codes } = await exported({
      ...demo("Run `source ../../.env`."),
      ".env": "TOKEN=1",
      ...Object.fromEntries(
        Object.entries({
          ".skillignore": "*.log\n!keep.log\nSKILL.md",
          ".env.local": "TOKEN=1",
          ".env.example": "TOKEN=",
          "deploy.txt": privateKey,
          "guide.md": `A key looks like this:\n\n${privateKey}`,
          "settings.txt": { link: "../../.env" },
          "a.log": "",
          "keep.log": "",
          "__pycache__/a.pyc": "",
        }).map(([path, content]) => [`skills/demo/${path}`, content]),
      ),
    });
    expect(paths).toEqual([".env.example", "SKILL.md", "guide.md", "keep.log"]);
    expect(diagnostics.map(({ file }) => file).sort()).toEqual([
      ".env.local",
      ".skillignore",
      "SKILL.md",
      "__pycache__",
      "a.log",
      "deploy.txt",
      "settings.txt",
    ]);
    expect(codes.filter((code) => code.startsWith("error"))).toEqual([]);
  });

  test("copies a symbolic link's target, and what that refers to", async () => {
    const { files, manifest, codes } = await exported({
      ...demo("[g](guide.md) [b](b/SKILL.md)"),
      "skills/demo/guide.md": { link: "../../docs/guide.md" },
      "skills/demo/b": { link: "../b" },
      "skills/demo/gone": { link: "nothing" },
      "skills/b/SKILL.md": skillMd("b"),
      "docs/guide.md": "![i](i.png)",
      "docs/i.png": "",
    });
    expect(files["guide.md"]).toBe("![i](_deps/docs/i.png)");
    expect(files["SKILL.md"]).toContain("[g](guide.md) [b](b/SKILL.linked.md)");
    expect(manifest.gathered?.map(({ kind }) => kind)).toEqual(["link", "symlink", "symlink"]);
    expect(codes).toEqual(["warning reference-broken"]);
  });

  test("keeps a gathered file from taking the place of the skill's own", async () => {
    const { files } = await exported({
      ...demo("[a](../../a.md)"),
      "a.md": "outer",
      "skills/demo/_deps/A.md": "own",
    });
    expect(files).toMatchObject({ "_deps/A.md": "own", "_deps2/a.md": "outer" });
  });

  test("counts gathered files against the limits", async () => {
    const limits = { ...DEFAULT_LIMITS, skillBytes: 500 };
    await expect(
      exported({ ...demo("[a](../../a.md)"), "a.md": "a".repeat(500) }, { limits }),
    ).rejects.toMatchObject({ code: "limit-exceeded" });
  });

  test("gives the same digest wherever the project lies", async () => {
    const project = { ...demo("[a](../../a.md)"), "a.md": "" };
    const first = await exported(project);
    rmSync(first.root, { recursive: true });
    expect((await exported(project)).manifest).toEqual(first.manifest);
  });
});

describe.each(["utf-16le", "utf-16be"] as const)("saved as %s", (encoding) => {
  const saved = (text: string) => encodeText({ text, encoding, bom: true });

  test("a private key is left out", async () => {
    const key = saved(generateSigningKey().privateKey);
    const { codes } = await exported({ ...demo(""), "skills/demo/signing.pem": key });
    expect(codes).toEqual(["warning secret-left-out"]);
  });

  test("a header's dependency needs gathering", async () => {
    const entry = saved(skillMd("demo", { header: declares("tools: [count]") }));
    expect(await needsGathering(readFolder(scratch({ "SKILL.md": entry })))).toEqual(["SKILL.md"]);
  });
});
