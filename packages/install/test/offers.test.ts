import { pathToFileURL } from "node:url";
import { openLibrary } from "@skillberth/library";
import { describe, expect, it } from "vitest";
import { commit, git, skillMd, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { checkInstalled, listSource, planRemove, planRestore, planRollback } from "../src/index.js";
import { codesOf, done, project, REVIEWED } from "./support.js";

const built = (body: string, name = "x") => skillMd(name, { body });
const at = (paths: readonly string[], note = "") =>
  Object.fromEntries(paths.map((path) => [`${path}/x/SKILL.md`, built(path + note)]));
const SHELVES = [".agents/skills", ".claude/skills", ".cursor/skills"];
const THREE = { agents: ["claude-code", "cursor", "codex"] };
type Box = ReturnType<typeof project>;
const placed = (box: Box) =>
  [".agents", ".claude", ".cursor"].map((agent) => box.installed("x", agent)["SKILL.md"]);

describe("one build for each agent", () => {
  it.each(["copy", "link"] as const)("stays so through its whole life, as a %s", async (mode) => {
    const box = project();
    const url = pathToFileURL(box.source).href;
    box.policy("sources", { sources: [url] });
    commit(box.source, at(SHELVES));
    const first = SHELVES.map((shelf) => built(shelf));
    expect(codesOf(await box.install({ ...THREE, mode, skills: [] }, url))).toEqual({});
    expect(placed(box)).toEqual(first);
    expect((await box.install({ ...THREE, skills: ["x"] }, url)).changes).toEqual([]);

    commit(box.source, at(SHELVES, " again"));
    await box.update({}, ["x"]);
    expect(placed(box)).toEqual(SHELVES.map((shelf) => built(`${shelf} again`)));
    await done(planRollback("x", box.options));
    expect(placed(box)).toEqual(first);

    const folders = [".agents", ".claude", ".cursor", ".skillberth/local", ".skillberth/linked"];
    box.drop(box.cache, ...folders.map(box.at));
    expect(codesOf(await done(planRestore({ ...box.options, frozen: true })))).toEqual({});
    expect(placed(box)).toEqual(first);
    const statuses = (await checkInstalled(box.options)).map(({ status }) => status);
    expect(statuses).toEqual(["behind", "behind", "behind"]);

    const narrowed = await done(planRemove(["x"], { ...box.options, agents: ["claude-code"] }));
    expect(codesOf(narrowed)).toEqual({});
    expect(placed(box)).toEqual([first[0], undefined, first[2]]);
    await done(planRemove(["x"], box.options));
    expect([box.lock(), ...placed(box)]).toEqual([{}, undefined, undefined, undefined]);
  });

  it("is no shadow of another in a list, as a namesake from elsewhere is", async () => {
    const box = project(at(SHELVES));
    await box.install({ ...THREE, skills: ["x"] });
    const listed = async () => {
      const library = await openLibrary(box.options.workspace);
      const { skills } = await library.read();
      await library.close();
      return skills.map(({ shadowed, buildOf }) =>
        shadowed ? "shadowed" : buildOf ? "build" : "first",
      );
    };
    expect(await listed()).toEqual(["first", "build", "build"]);
    write(box.home, { ".claude/skills/x/SKILL.md": built("by hand") });
    expect(await listed()).toEqual(["first", "build", "build", "shadowed"]);
  });

  it.each([
    [
      [
        "dist/agents/.agents/skills",
        "dist/claude-code/.claude/skills",
        "dist/cursor/.cursor/skills",
      ],
    ],
    [["providers/codex/skills", "providers/claude/skills", "providers/cursor/skills"]],
    [["skills", ".claude/skills", ".cursor/skills"]],
  ])("is known in %j, also when agents are added one by one", async (shelves) => {
    const box = project(at(shelves));
    for (const agent of THREE.agents) await box.install({ agents: [agent] });
    const forCodex = box.installed("x", ".codex")["SKILL.md"] ?? placed(box)[0];
    expect([forCodex, ...placed(box).slice(1)]).toEqual(shelves.map((shelf) => built(shelf)));
  });

  it("names an agent that has none, and serves the others", async () => {
    const box = project(at(SHELVES.slice(1)));
    const plan = await box.install({ agents: ["cursor", "windsurf"] });
    expect(plan.failures).toMatchObject([
      { error: { message: expect.stringContaining("windsurf") } },
    ]);
    expect(box.lock().x?.agents).toEqual(["cursor"]);
  });

  it("is one choice, is refused build by build, and warns of an agent that sees two", async () => {
    const box = project({ ...at(SHELVES), "y/SKILL.md": skillMd("y") }, { trusted: false });
    const choose = async (offered: { name: string }[]) => {
      expect(offered.map(({ name }) => name)).toEqual(["x", "y"]);
      return ["x"];
    };
    const refused = await box.install({ ...THREE, skills: [], choose });
    expect(Object.keys(codesOf(refused))).toEqual(["x", "x@cursor", "x@universal"]);
    const { warnings } = await box.install({ ...THREE, ...REVIEWED });
    expect(warnings).toEqual([expect.stringMatching(/^cursor also reads .*\.claude.*\.agents/)]);
  });

  it("is followed by its dependencies, and by what the source gains", async () => {
    const needing = skillMd("y", { header: 'dependencies:\n  skills: {x: "*"}' });
    const each = (name: string, text: string) =>
      Object.fromEntries(SHELVES.map((shelf) => [`${shelf}/${name}/SKILL.md`, text + shelf]));
    const box = project({ ...at(SHELVES), ...each("y", needing) });
    expect(codesOf(await box.install({ ...THREE, skills: ["y"] }))).toEqual({});
    expect(placed(box)).toEqual(SHELVES.map((shelf) => built(shelf)));

    expect(codesOf(await box.install({ ...THREE, follow: true }))).toEqual({});
    write(box.source, each("z", skillMd("z")));
    await box.update();
    expect(Object.keys(box.lock()).filter((key) => key.startsWith("z"))).toHaveLength(3);
  });

  it("is one skill where the copies are the same", async () => {
    const box = project(Object.fromEntries(SHELVES.map((it) => [`${it}/x/SKILL.md`, built("")])));
    await box.install(THREE);
    expect(Object.keys(box.lock())).toEqual(["x"]);
  });
});

describe("different skills of one name", () => {
  it.each([
    [["sales", "legal"]],
    [["skills/.curated", "skills/.experimental"]],
    [["skills", ".claude/skills"]],
    [["web/.claude/skills", "api/.cursor/skills"]],
  ])("in %j are neither approved nor installed, until a path chooses", async (shelves) => {
    const box = project({ ...at(shelves), "y/SKILL.md": skillMd("y") }, { trusted: false });
    const named = await box.install({ ...REVIEWED, skills: ["x"] });
    expect([codesOf(named), named.changes]).toEqual([{ x: "name-collision" }, []]);
    for (const shelf of shelves) expect(named.failures[0]?.error.message).toContain(`${shelf}/x`);
    await box.install(REVIEWED);
    expect(Object.keys(box.lock())).toEqual(["y"]);
    await box.install({ ...REVIEWED, skills: [`${shelves[1]}/x`] });
    expect(box.installed("x")).toEqual({ "SKILL.md": built(shelves[1] as string) });
  });

  it("are not chosen among as a dependency either", async () => {
    const needs = skillMd("y", { header: 'dependencies:\n  skills: {x: "*"}' });
    const box = project({
      ...at(["a", "b"]),
      "c/y/SKILL.md": needs,
      "b/z/SKILL.md": needs.replace("name: y", "name: z"),
    });
    expect(Object.values(codesOf(await box.install({ skills: ["y"] })))).toContain(
      "name-collision",
    );
    await box.install({ skills: ["z"] });
    expect(box.installed("x")).toEqual({ "SKILL.md": built("b") });
  });
});

describe("all", () => {
  const other = { source: "someone/kit", sourceType: "github" };
  const FILES = {
    "skills/ours/SKILL.md": skillMd("ours"),
    ".agents/skills/ours/SKILL.md": built("An older copy", "ours"),
    ".claude/skills/unlisted/SKILL.md": skillMd("unlisted"),
    "skills/secret/SKILL.md": skillMd("secret", { header: "metadata:\n  internal: true" }),
    "skills/quoted/SKILL.md": skillMd("quoted", { header: 'metadata:\n  internal: "true"' }),
    "skills/open/SKILL.md": skillMd("open", { header: "metadata:\n  internal: false" }),
    ".agents/skills/theirs/SKILL.md": skillMd("theirs"),
    "skills-lock.json": JSON.stringify({ version: 1, skills: { theirs: other, ours: other } }),
    "app/.claude/skills/locked/SKILL.md": skillMd("locked"),
    "app/.skillberth/lock.json": JSON.stringify({
      skills: { locked: { source: { kind: "npm", location: "npm:kit", path: "" } } },
    }),
    ".github/skills/stamped/SKILL.md": skillMd("stamped", {
      header: "metadata:\n  github-repo: https://example.com/someone/kit",
    }),
  };

  it.each(["folder", "repository"])("is what a %s's authors publish", async (kind) => {
    const box = project();
    commit(box.source, FILES);
    const text = kind === "folder" ? box.source : pathToFileURL(box.source).href;
    const plan = await box.install(REVIEWED, text);
    expect([codesOf(plan), Object.keys(box.lock())]).toEqual([{}, ["open", "ours", "unlisted"]]);
    expect(plan.warnings.join()).toMatch(/2 skills marked internal.* 4 skills only installed/);
    expect((await listSource(text, box.options)).withheld).toHaveLength(6);

    await box.install({ ...REVIEWED, skills: ["secret,theirs", "ours"] }, text);
    expect(Object.keys(box.lock())).toEqual(["open", "ours", "secret", "theirs", "unlisted"]);
    expect(box.installed("ours")).toEqual({ "SKILL.md": skillMd("ours") });
  });

  it("is nothing where nothing is published, though a skill's own folder names it", async () => {
    const box = project({ "skills/secret/SKILL.md": FILES["skills/secret/SKILL.md"] });
    await expect(box.install({ skills: [] })).rejects.toThrow(/publishes no skill.*secret/);
    await box.install({ skills: [] }, `${box.source}/skills/secret`);
    expect(Object.keys(box.lock())).toEqual(["secret"]);
  });
});

describe("a name that the search passed over", () => {
  it("gives the skill, which then updates, or the cause", async () => {
    const box = project();
    const url = pathToFileURL(box.source).href;
    const first = commit(box.source, {
      "skills/outer/SKILL.md": skillMd("outer"),
      "skills/outer/examples/inner/SKILL.md": skillMd("inner"),
      "skills/_archive/v1/SKILL.md": skillMd("retired"),
      "skills/gone": { link: "../nowhere" },
    });
    git(box.source, "update-index", "--add", "--cacheinfo", `160000,${first},skills/vendor`);
    git(box.source, "commit", "--message", "Add a submodule");
    const install = (name: string) => box.install({ ...REVIEWED, skills: [name] }, url);

    await expect(install("vendor")).rejects.toThrow(/skipped: a git submodule/);
    await expect(install("gone")).rejects.toThrow(/skipped: a link to nothing/);
    await expect(install("inside-vendor")).rejects.toThrow(/not searched: .*submodule/);
    await install("retired,inner");
    commit(box.source, { "skills/_archive/v1/more.md": "more" });
    await box.update(REVIEWED);
    expect(Object.keys(box.lock())).toEqual(["inner", "retired"]);
    expect(box.installed("retired")["more.md"]).toBe("more");
  });

  it("gives the cause in a site's index", async () => {
    const box = project();
    const index = JSON.stringify({ skills: [{ name: "odd" }] });
    write(box.source, { ".well-known/skills/index.json": index });
    const { url } = await serve(filesIn(box.source));
    await expect(box.install({ skills: ["odd"] }, url)).rejects.toThrow(/odd .* no list of files/);
  });
});
