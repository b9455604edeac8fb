import { execFileSync } from "node:child_process";
import { basename, delimiter, join } from "node:path";
import {
  detectHarnesses,
  discoverSkills,
  findHarness,
  findOwnSkill,
  foldersReadBy,
  HARNESSES,
  installFolderOf,
  listOwnSkills,
} from "@skillberth/discover";
import { describe, expect, test } from "vitest";
import { place, skillsAt } from "../../../test/support/place.js";
import { skillMd, snapshot } from "../../../test/support/sandbox.js";
import { managedFiles } from "../src/agents/claude-settings.js";

const namesIn = (where) => discoverSkills(where).skills.map(({ name }) => name);

describe("roots", () => {
  test("are searched in order, and nothing is written", () => {
    const order = ["skills/a", ".agents/skills/b", ".claude/skills/c", ".roo/skills/d"];
    order.push("~/.skillberth/skills/e", "~/.claude/skills/f", "~/.codex/skills/g");
    order.push("~/.config/goose/skills/h", "~/.codex/skills/.system/i");
    const { workspace, root } = place(skillsAt(...order));
    const before = snapshot(root);
    expect(namesIn(workspace).join("")).toBe("abcdefghi");
    expect(snapshot(root)).toEqual(before);
  });

  test("can be given as folders, of which one is enough", () => {
    const { project, home } = place(skillsAt(".claude/skills/near", "~/.claude/skills/far"));
    expect(namesIn({ project, home })).toEqual(["near", "far"]);
    expect(namesIn({ project })).toEqual(["near"]);
    expect(namesIn({ home })).toEqual(["far"]);
    expect(namesIn({ project: home, home })).toEqual(["far"]);
    expect(namesIn({ project: join(project, "absent") })).toEqual([]);
    expect(() => discoverSkills({})).toThrow(/neither a project nor a home/);
  });

  test("follow harnesses' variables", () => {
    const files = skillsAt(
      "~/.claude/skills/old",
      "~/moved/skills/new",
      "~/cx/skills/.system/bundled",
    );
    const { workspace } = place(files, { CLAUDE_CONFIG_DIR: "~/moved", CODEX_HOME: "~/cx" });
    expect(namesIn(workspace)).toEqual(["new", "bundled"]);
  });

  test("are replaced by SKILLBERTH_SKILLS_DIRS, and a missing one is reported", () => {
    const env = { SKILLBERTH_SKILLS_DIRS: ["two", "~/one", "absent"].join(delimiter) };
    const { workspace, pathOf } = place(skillsAt("skills/own", "two/x", "~/one/x", "~/one/y"), env);
    const { skills, skipped } = discoverSkills(workspace);
    expect(skills.map(({ name, scope, shadowed }) => [name, scope, shadowed])).toEqual([
      ["x", "project", false],
      ["x", "user", true],
      ["y", "user", false],
    ]);
    expect(skipped).toMatchObject([{ path: pathOf("absent") }]);
  });

  test("that are one folder under two names are searched once", () => {
    const files = {
      ...skillsAt(".agents/skills/a"),
      ".claude/skills": { link: "../.agents/skills" },
    };
    expect(namesIn(place(files).workspace)).toEqual(["a"]);
  });
});

describe("the walk", () => {
  test("prunes support folders only inside a skill, and litter everywhere", () => {
    const { workspace } = place({
      ...skillsAt("skills/scripts/kept", "skills/outer", "skills/outer/parts/inner"),
      ...skillsAt(
        "skills/outer/scripts/x",
        "skills/outer/parts/templates/x",
        "skills/outer/node_modules/x",
      ),
      ...skillsAt("skills/.git/x", "skills/.venv/x", "skills/env/lib/x", "skills/__pycache__/x"),
      ...skillsAt("skills/_archive/x", "skills/_templates/x", "~/.hermes/skills/.archive/x"),
      "skills/env/pyvenv.cfg": "",
    });
    expect(namesIn(workspace).sort()).toEqual(["inner", "kept", "outer"]);
  });

  test("goes wherever any agent does, when asked to look everywhere", () => {
    const inAgents = ["_archive/a", "host/examples/b", "node_modules/c", ".venv/d", ".git/e"];
    const { workspace } = place({
      ...skillsAt(...[...inAgents, "host", "env/lib/f"].map((path) => `.agents/skills/${path}`)),
      ...skillsAt("kept/g", ".opencode/skill/h", "~/.opencode/skills/i", "app/.gemini/skills/j"),
      ...skillsAt(".agents/skills/.skillberth-staging-1/k", "skills/_archive/x"),
      ...skillsAt("~/.hermes/skills/.archive/x", "vendor/other/.claude/skills/x"),
      ".agents/skills/host/more": { link: "../../../kept" },
      ".agents/skills/host/top": { link: "../../.." },
      ".agents/skills/env/pyvenv.cfg": "",
      "vendor/other/.git/HEAD": "",
    });
    const { skills, skipped } = discoverSkills(workspace, { everywhere: true });
    expect(skills.map(({ name }) => name).sort()).toEqual([..."abcdefgh", "host", "i", "j", "k"]);
    expect(skipped).toEqual([]);
  });

  test("enters a library's archive once an agent's folder links to the library", () => {
    const { workspace } = place({
      ...skillsAt("skills/_archive/old"),
      ".agents/skills": { link: "../skills" },
    });
    expect(discoverSkills(workspace, { everywhere: true }).skills).toMatchObject([
      { name: "old", inClutter: true },
    ]);
  });

  test("lists clutter only for an agent that is present and loads it", () => {
    const { workspace, add } = place(
      skillsAt(".agents/skills/_archive/old", ".agents/skills/.venv/hidden"),
    );
    expect(namesIn(workspace)).toEqual([]);
    add({ "~/.codex/config.toml": "" });
    expect(namesIn(workspace)).toEqual(["old"]);
  });

  test("takes flat files in a library, but not its notes", () => {
    const { workspace, pathOf } = place({
      ...skillsAt("skills/deploy"),
      "skills/deploy.md": skillMd("deploy"),
      "skills/deploy/notes.md": skillMd("notes"),
      "skills/_workflows/release.md": skillMd("release"),
      "skills/README.md": "# Ours",
      "skills/shared/guide.md": "# Guide",
      ".claude/skills/loose.md": skillMd("loose"),
    });
    expect(discoverSkills(workspace).skills).toMatchObject([
      { name: "deploy", flat: true, shadowed: false },
      { name: "release", type: "workflow" },
      {
        name: "deploy",
        shadowedBy: pathOf("skills/deploy.md"),
        reason: expect.stringMatching(/flat file beats/),
      },
    ]);
    expect(listOwnSkills(workspace.project).map(({ name }) => name)).toEqual([
      "deploy",
      "deploy",
      "release",
    ]);
    expect(findOwnSkill(workspace, "deploy").flat).toBe(true);
  });

  test.skipIf(process.platform === "win32")("survives pipes, devices and link loops", () => {
    const { workspace, pathOf } = place({
      ...skillsAt("skills/good"),
      "skills/pipe/x": "",
      "skills/device/SKILL.md": { link: "/dev/zero" },
      "skills/dangling/SKILL.md": { link: "nothing" },
      "skills/self/SKILL.md": { link: "SKILL.md" },
      "skills/group/up": { link: ".." },
      "skills/round": { link: "round" },
    });
    execFileSync("mkfifo", [pathOf("skills/pipe/SKILL.md")]);
    const { skills, skipped } = discoverSkills(workspace);
    expect(Object.fromEntries(skills.map(({ name, reason }) => [name, reason]))).toEqual({
      good: null,
      pipe: expect.stringMatching(/not a regular file/),
      device: expect.stringMatching(/not a regular file/),
      dangling: expect.stringMatching(/link to nothing/),
      self: expect.stringMatching(/symbolic links/),
    });
    expect(skipped.map(({ path }) => path).sort()).toEqual([
      pathOf("skills/group/up"),
      pathOf("skills/round"),
    ]);
  });

  test("reports a linked folder, and warns of a linked SKILL.md", () => {
    const { workspace } = place({
      ...skillsAt("kept/folder", "kept/file"),
      ".agents/skills/folder": { link: "../../kept/folder" },
      ".agents/skills/file/SKILL.md": { link: "../../../kept/file/SKILL.md" },
    });
    expect(discoverSkills(workspace).skills).toMatchObject([
      { name: "file", warnings: [expect.stringMatching(/Codex/)] },
      { name: "folder", link: "folder", warnings: [] },
    ]);
  });
});

describe("headers", () => {
  test("are read from the first 64 KiB, wherever that cuts a character", () => {
    const long = (name: string) =>
      skillMd(name, { body: "表".repeat(30_000) }).replace("Does", "表");
    const { workspace } = place({
      ...Object.fromEntries(
        ["a", "ab", "abc"].map((name) => [`skills/${name}/SKILL.md`, long(name)]),
      ),
      "skills/huge/SKILL.md": skillMd("huge", { header: `# ${"x".repeat(70_000)}` }),
    });
    const [a, ab, abc, huge] = discoverSkills(workspace).skills;
    for (const skill of [a, ab, abc])
      expect(skill).toMatchObject({ warnings: [], description: expect.stringMatching(/^表/) });
    expect(huge.diagnostics).toMatchObject([{ code: "header-too-large" }]);
  });

  test("that are broken stay in the result and claim no name", () => {
    const { workspace } = place({
      ".claude/skills/pdf/SKILL.md": "---\nname: pdf\n---\n",
      ...skillsAt(
        "~/.claude/skills/pdf",
        "~/.codex/skills/pdf",
        ".claude/skills/both",
        "~/.agents/skills/both",
      ),
    });
    expect(discoverSkills(workspace).skills.map(({ name, reason }) => [name, reason])).toEqual([
      ["both", null],
      ["pdf", "The header has no description."],
      ["both", expect.stringMatching(/project beats user/)],
      ["pdf", null],
      ["pdf", expect.stringMatching(/earlier root/)],
    ]);
  });

  test("are read as people save them, and a fault comes with its line and remedy", () => {
    const text = (description: string) =>
      `---\nname: a\ndescription: ${description}\n---\n# Title\n`;
    const read = (content: string | Buffer) => {
      const [skill] = discoverSkills(place({ "skills/a/SKILL.md": content }).workspace).skills;
      return [
        skill.broken ? null : skill.description,
        ...skill.diagnostics.map(({ line, message, remedy }) => `${line} ${message} ${remedy}`),
      ];
    };
    const fault = (pattern: RegExp) => expect.stringMatching(pattern);
    expect(read(text("One two").replaceAll("\n", "\r\n"))).toEqual(["One two"]);
    expect(read(text(">\n  One\n  two"))).toEqual(["One two"]);
    expect(read(text("Use: often"))).toEqual(["Use: often", fault(/^3 .*quot/i)]);
    expect(read(`\ufeff${text("One")}`)).toEqual(["One", fault(/byte.order mark/i)]);
    expect(read(Buffer.from(`\ufeff${text("One")}`, "utf16le"))).toContainEqual(fault(/UTF-16/));
    expect(read(text("One\ntwo"))).toEqual([null, fault(/^4 /)]);
  });

  test("load with a warning when the name or the file's name is off", () => {
    const { workspace } = place({ "skills/alpha/skill.md": skillMd("Beta") });
    const [skill] = discoverSkills(workspace).skills;
    expect(skill).toMatchObject({ name: "Beta", broken: false });
    expect(skill.diagnostics.map(({ code }) => code)).toEqual([
      "file-name-case",
      "name-invalid",
      "name-mismatch",
    ]);
  });

  test("give the size only on request", () => {
    const { workspace } = place({ ...skillsAt("skills/a"), "skills/a/data.bin": "12345" });
    expect(discoverSkills(workspace).skills[0].size).toBeUndefined();
    expect(discoverSkills(workspace, { size: true }).skills[0].size).toBe(skillMd("a").length + 5);
  });
});

describe("Claude Code's plugins", () => {
  const withPlugins = (installs, files = {}) => {
    const box = place(files);
    const plugins = Object.entries(installs).map(([name, extra]) => [
      `${name}@shop`,
      [
        {
          scope: "user",
          installPath: box.pathOf(`~/cache/${name}`),
          ...(typeof extra === "function" ? extra(box) : extra),
        },
      ],
    ]);
    box.add({
      "~/.claude/plugins/installed_plugins.json": JSON.stringify({
        version: 2,
        plugins: Object.fromEntries(plugins),
      }),
    });
    return box;
  };
  const enabled = (map) => JSON.stringify({ enabledPlugins: map });

  test("count when installed here and enabled, by the strongest settings file", () => {
    const names = ["plain", "off", "back", "shy", "here", "there"];
    const { workspace } = withPlugins(
      {
        ...Object.fromEntries(names.map((name) => [name, {}])),
        here: ({ project }) => ({ scope: "project", projectPath: project }),
        there: ({ root }) => ({ scope: "local", projectPath: root }),
      },
      {
        ...skillsAt(...[...names, "stale"].map((name) => `~/cache/${name}/skills/${name}`)),
        "~/cache/shy/.claude-plugin/plugin.json": '{"name": "shy", "defaultEnabled": false}',
        "~/.claude/settings.json": enabled({ "off@shop": true, "back@shop": false }),
        ".claude/settings.json": enabled({ "off@shop": false, "back@shop": false }),
        ".claude/settings.local.json": `\uFEFF${enabled({ "back@shop": true })}`,
      },
    );
    expect(
      discoverSkills(workspace).skills.map(({ plugin, scope }) => `${plugin} ${scope}`),
    ).toEqual(["here@shop project", "back@shop user", "plain@shop user"]);
  });

  test("are switched by managed drop-ins, of which the last in the alphabet is strongest", () => {
    const names = ["10-a.json", "20-b.json", ".hidden.json", "notes.txt"];
    const { project } = place(
      Object.fromEntries(names.map((name) => [`managed-settings.d/${name}`, "{}"])),
    );
    expect(managedFiles(project).map((file) => basename(file))).toEqual([
      "20-b.json",
      "10-a.json",
      "managed-settings.json",
    ]);
  });

  test("bring declared folders, but none outside the plugin", () => {
    const { workspace } = withPlugins(
      { kit: {}, lone: {}, part: {} },
      {
        ...skillsAt(
          "~/cache/kit/skills/usual",
          "~/cache/kit/more/extra",
          "~/cache/outside",
          "~/cache/lone",
        ),
        ...skillsAt("~/cache/part/skills/mine", "~/cache/part/skills/theirs"),
        "~/cache/kit/.claude-plugin/plugin.json": '{"skills": ["./more", "../outside"]}',
        "~/.claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json":
          '{"plugins": [{"name": "part", "source": "./", "skills": ["./skills/mine"]}]}',
      },
    );
    expect(namesIn(workspace)).toEqual(["usual", "extra", "lone", "mine"]);
    expect(discoverSkills(workspace).skipped).toMatchObject([
      { reason: expect.stringMatching(/outside the plugin/) },
    ]);
  });

  test("are read from a version 1 registry, and a damaged one costs no other skill", () => {
    const { workspace, add, pathOf } = place(skillsAt("~/kit/skills/old", "skills/own"));
    const registry = "~/.claude/plugins/installed_plugins.json";
    add({
      [registry]: JSON.stringify({ plugins: { "kit@shop": { installPath: pathOf("~/kit") } } }),
    });
    expect(namesIn(workspace)).toEqual(["own", "old"]);
    add({ [registry]: "{" });
    expect(discoverSkills(workspace)).toMatchObject({
      skills: [{ name: "own" }],
      skipped: [{ path: pathOf(registry) }],
    });
  });
});

describe("the table", () => {
  test("has 79 ids, and each reads the folder that it is installed to", () => {
    const { workspace } = place();
    expect(new Set(HARNESSES.map(({ id }) => id)).size).toBe(79);
    for (const harness of HARNESSES) {
      for (const scope of [workspace.project, workspace.user]) {
        const folder = installFolderOf(harness, workspace, scope);
        if (folder) expect(foldersReadBy(harness, workspace, scope)).toContain(folder);
      }
    }
  });

  test("detects harnesses by their folders, and suggests an id", () => {
    const { workspace } = place({
      ".cursor/x": "",
      "~/.claude/x": "",
      "skills/x": "",
      ".agents/x": "",
    });
    expect(detectHarnesses(workspace).map(({ id }) => id)).toEqual(["claude-code", "cursor"]);
    expect(detectHarnesses(workspace, workspace.user).map(({ id }) => id)).toEqual(["claude-code"]);
    expect(() => findHarness("claud-code")).toThrow(
      expect.objectContaining({ hint: "Did you mean claude-code?" }),
    );
  });
});
