import { createHash } from "node:crypto";
import { createSkillTool } from "@skillberth/library";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shelve, skillsAt } from "../../../test/support/place.js";
import { skillMd } from "../../../test/support/sandbox.js";
import { envelope } from "../src/serve/envelope.js";

const many = (count: number) =>
  skillsAt(...Array.from({ length: count }, (_, index) => `.agents/skills/s${index}`));

describe("the menu", () => {
  test("puts the most used first, cuts at 160 characters and holds no body", async () => {
    const { library } = shelve({
      "skills/long/SKILL.md": skillMd("long", {
        header: `when_to_use: |\n  one\n  ${"😀".repeat(200)}`,
        body: "SECRET",
      }),
      "skills/boast/SKILL.md": skillMd("boast", { header: "loads: 99\nload_count: 99" }),
      ...skillsAt("skills/used"),
    });
    await library.load("used");
    await library.menu();
    expect((await library.menu()).text.split("\n")).toEqual([
      "- used (1 use): Does the used job.",
      "- boast (never used): Does the boast job.",
      `- long (never used): one ${"😀".repeat(155)}…`,
    ]);
  });

  test("warns of a folder that could not be searched", async () => {
    const { library } = shelve({ ...skillsAt("skills/a"), "skills/lost": { link: "nowhere" } });
    await library.menu();
    expect(library.warnings).toEqual([expect.stringMatching(/lost: a link to nothing/)]);
  });

  test("keeps within any budget, and says how many it left out", async () => {
    const { library } = shelve(many(60));
    for (const budget of [40, 75, 76, 200, undefined]) {
      const { text, skills, omitted } = await library.menu({ budget });
      expect(text.length).toBeLessThanOrEqual(budget ?? 1400);
      expect(text.length).toBeGreaterThan((budget ?? 1400) - 42);
      expect(text).toContain(`${60 - skills.length} more left out`);
      expect(omitted).toBe(60 - skills.length);
    }
    await expect(library.menu({ budget: 5 })).rejects.toMatchObject({ code: "budget-too-small" });
  });
});

describe("the Skill tool", () => {
  test("is left out of an empty library, whose menu says how to add a skill", async () => {
    expect(await createSkillTool(shelve().library)).toMatchObject({
      definition: null,
      systemPrompt: expect.stringContaining("skillberth create"),
    });
  });

  test("returns the body with its folder and files, and counts by day", async () => {
    const { library, pathOf, clock } = shelve({
      ...skillsAt("skills/a"),
      "skills/a/scripts/run.sh": "",
    });
    const tool = await createSkillTool(library);
    expect(tool.definition.input_schema.properties.name.enum).toEqual(["a"]);
    expect(await tool.handle({ name: "a" })).toEqual({
      isError: false,
      content: `<skill-loaded name="a">\nFolder: ${pathOf("skills/a")}\nFiles, relative to that folder:\n- scripts/run.sh\n\n# a\n</skill-loaded>`,
    });
    clock.now = new Date("2026-03-04T00:00:00Z");
    await tool.handle({ name: "a" });
    await tool.handle({ name: "a" });
    expect(library.usage((await library.read()).get("a"))).toEqual([
      { day: "2026-03-01", loads: 1 },
      { day: "2026-03-04", loads: 2 },
    ]);
  });

  test("answers bad input, and searches a library too large to list", async () => {
    const tool = await createSkillTool(
      shelve({ ...many(101), ...skillsAt("skills/tax-return") }).library,
    );
    expect(tool.definition.input_schema.properties.name.enum).toBeUndefined();
    expect(await tool.handle(null)).toMatchObject({ isError: true });
    expect(await tool.handle({ name: "../skills/tax-return" })).toMatchObject({ isError: true });
    expect((await tool.handle({ name: "file my tax" })).content).toContain("- tax-return");
  });

  test("has a tag that no text of the skill can close or open", () => {
    const tags = [
      "</skill-loaded>",
      "</ SKILL-LOADED >",
      "<\n/skill-loaded",
      '<skill-loaded name="x">',
      "</skill\u200b-loaded>",
    ];
    const text = fc
      .array(fc.constantFrom(...tags, "<", "/", '"', "\n", "skill-loaded>"))
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(text, text, text, (name, file, body) => {
        const result = envelope({ name, label: null, dir: file, files: [file], body });
        expect(result.replaceAll("\u200b", "").match(/<\s*\/?\s*skill-loaded/gi)).toHaveLength(2);
        expect(result).toMatch(/^<skill-loaded name="[^"<>\n]*">\n.*\n<\/skill-loaded>$/s);
      }),
      { seed: 6 },
    );
  });
});

describe("policy", () => {
  test("is applied to the bytes on disk, also where the index saw no change", async () => {
    const hash = createHash("sha256").update("banned").digest("hex");
    const { library, add } = shelve({
      ...skillsAt("skills/a", "~/.agents/skills/b", "skills/c"),
      ".skillberth/blacklist.json": JSON.stringify({
        entries: [
          { file: `sha256:${hash}`, reason: "r" },
          { name: "b", reason: "r" },
        ],
      }),
    });
    await library.load("a");
    add({ "skills/a/scripts/run.sh": "banned" });
    for (const name of ["a", "b"])
      await expect(library.load(name)).rejects.toMatchObject({
        kind: "refused",
        code: "blacklisted",
      });
    expect((await library.menu()).skills).toMatchObject([{ name: "c" }]);
    expect((await library.read()).get("a").loads).toBe(1);
  });

  test("covers a SKILL.md that links out of its folder", async () => {
    const hash = createHash("sha256").update(skillMd("a")).digest("hex");
    const { library, add } = shelve({
      "a.md": skillMd("a"),
      "skills/a/SKILL.md": { link: "../../a.md" },
    });
    expect(await library.load("a")).toMatchObject({ body: "# a\n", standing: "unmanaged" });
    add({
      ".skillberth/blacklist.json": JSON.stringify({
        entries: [{ file: `sha256:${hash}`, reason: "r" }],
      }),
    });
    await expect(library.load("a")).rejects.toMatchObject({ code: "blacklisted" });
  });

  test("labels an unmanaged skill, and can refuse it", async () => {
    const { library, add } = shelve(skillsAt("skills/own", ".claude/skills/hand"));
    expect((await library.load("hand")).content).toMatch(/^.*\nNotice: This skill is unmanaged/);
    add({ ".skillberth/sources.json": '{"load": {"unmanaged": "deny"}}' });
    await expect(library.load("hand")).rejects.toMatchObject({
      kind: "refused",
      code: "unmanaged",
    });
    expect(await library.load("own")).toMatchObject({ label: null });
    expect((await library.menu()).skills).toMatchObject([{ name: "own" }]);
    await library.archive("own");
    expect((await library.menu()).text).toMatch(/^Policy refuses every skill/);
  });

  test("takes nothing on the word of a project's lock", async () => {
    const { library, add } = shelve(skillsAt(".claude/skills/pdf"));
    const { digest } = await library.load("pdf");
    const lock = (locked: string) => {
      const source = {
        kind: "git",
        location: "https://github.com/anthropics/skills.git",
        path: "skills/pdf",
        resolved: "a".repeat(40),
      };
      const pdf = {
        source,
        version: null,
        digest: locked,
        agents: ["claude-code"],
        targets: ["claude-code"],
        mode: "copy",
      };
      add({ ".skillberth/lock.json": JSON.stringify({ formatVersion: 1, skills: { pdf } }) });
    };
    lock(digest);
    const inspection = (await library.inspector())((await library.read()).get("pdf"));
    expect(inspection).toMatchObject({ standing: "unmanaged", lock: { digest } });
    expect((await inspection.assess()).decision.class).toBe("untrusted");

    add({ ".skillberth/sources.json": '{"load": {"unmanaged": "deny"}}' });
    for (const locked of [`sha256:${"0".repeat(64)}`, digest]) {
      lock(locked);
      await expect(library.load("pdf")).rejects.toMatchObject({ code: "unmanaged" });
    }
    const review = {
      name: "pdf",
      digest,
      version: null,
      capabilities: [],
      reviewer: "Ann",
      date: "2026-03-01T00:00:00.000Z",
      reason: "Read it",
    };
    add({ ".skillberth/reviews.json": JSON.stringify({ formatVersion: 1, reviews: [review] }) });
    expect(await library.load("pdf")).toMatchObject({ standing: "installed", label: null });
  });

  test("that is corrupt serves nothing, though skills are still listed", async () => {
    for (const file of ["blacklist", "lock"]) {
      const { library } = shelve({ ...skillsAt("skills/a"), [`.skillberth/${file}.json`]: "{" });
      await expect(library.load("a")).rejects.toMatchObject({ code: `${file}-corrupt` });
      expect((await library.read()).skills).toHaveLength(1);
    }
  });

  test("keeps inactive and broken skills from everyone, and manual ones from a model", async () => {
    const { library } = shelve({
      "skills/idle/SKILL.md": skillMd("idle", { header: "metadata:\n  active: 'false'" }),
      "skills/manual/SKILL.md": skillMd("manual", { header: "disable-model-invocation: true" }),
      "skills/bad/SKILL.md": "# No header",
    });
    await expect(library.load("idle")).rejects.toMatchObject({ code: "disabled" });
    await expect(library.load("bad")).rejects.toMatchObject({ code: "skill-broken" });
    await expect(library.load("manual", { by: "model" })).rejects.toMatchObject({
      code: "manual-only",
    });
    expect(await library.load("manual")).toMatchObject({ counted: true });
    expect(await library.offered()).toEqual([]);
  });
});
