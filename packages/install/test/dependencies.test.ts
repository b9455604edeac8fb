import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { listOwnSkills } from "@skillberth/discover";
import { publishSkills, yankRelease } from "@skillberth/registry";
import { loadConfig, openWorkspace, type Scope } from "@skillberth/workspace";
import { describe, expect, it } from "vitest";
import { commit, scratch, write } from "../../../test/support/sandbox.js";
import { checkInstalled, planRemove, planRestore } from "../src/index.js";
import { codesOf, done, project, versioned } from "./support.js";

/** A project that trusts a folder registry, and an author who publishes to it. */
function withRegistry() {
  const box = project();
  const registry = join(box.root, "registry");
  box.policy("sources", { sources: [registry] });
  const publish = async (name: string, version: string, needs = {}) => {
    const cwd = scratch({ [`skills/${name}/SKILL.md`]: versioned(name, version, { needs }) });
    const workspace = openWorkspace({ cwd, home: scratch(), env: {} });
    const options = { workspace, config: loadConfig(workspace), registry };
    await publishSkills(listOwnSkills(workspace.project as Scope), options);
  };
  const add = (text: string, more = {}) => box.install({ registry, ...more }, text);
  const versions = () => Object.entries(box.lock()).map(([name, it]) => `${name}@${it.version}`);
  return { ...box, registry, publish, add, versions };
}

describe("dependencies", () => {
  it("brings them transitively, cycles included, and restores them", async () => {
    const box = withRegistry();
    await box.publish("app", "1.0.0", { lib: "^1" });
    await box.publish("lib", "1.2.0", { base: "*", app: ">=1" });
    await box.publish("lib", "2.0.0");
    await box.publish("base", "0.1.0");
    await box.add("app");
    expect(box.versions()).toEqual(["app@1.0.0", "base@0.1.0", "lib@1.2.0"]);
    box.drop(box.at(".claude"), box.cache);
    expect((await done(planRestore({ ...box.options, frozen: true }))).changes).toHaveLength(3);
  });

  it("finds a version that suits all, and explains when there is none", async () => {
    const box = withRegistry();
    for (const version of ["1.1.0", "1.5.0", "2.0.0"]) await box.publish("lib", version);
    await box.publish("wide", "1.0.0", { lib: "1.0.0 - 1.9.0 || ^3" });
    await box.publish("narrow", "1.0.0", { lib: "~1.1" });
    await box.publish("newer", "1.0.0", { lib: "^2" });
    await box.add("wide");
    // What is installed is not downgraded unasked.
    expect(codesOf(await box.add("narrow"))).toEqual({ narrow: "dependency-conflict" });
    await box.add("lib@1.1.0");
    await box.add("narrow");
    expect(box.versions()).toEqual(["lib@1.1.0", "narrow@1.0.0", "wide@1.0.0"]);

    const [failure] = (await box.add("newer")).failures;
    expect(failure?.error.message).toMatch(/narrow needs lib ~1\.1.*newer needs lib \^2/);
    expect(codesOf(await box.add("lib@2.0.0"))).toEqual({ lib: "dependency-conflict" });
    await box.update({ latest: true });
    expect(box.versions()).toEqual(["lib@1.1.0", "narrow@1.0.0", "wide@1.0.0"]);
  });

  it("moves a dependency along when an update needs a newer one", async () => {
    const box = withRegistry();
    await box.publish("lib", "1.0.0");
    await box.publish("app", "1.0.0", { lib: "^1" });
    await box.add("app");
    await box.publish("lib", "1.1.0");
    await box.publish("lib", "2.0.0");
    await box.publish("app", "2.0.0", { lib: "^2" });
    box.edit("lib", { "mine.md": "m" });
    expect(codesOf(await box.update())).toEqual({});
    expect(box.versions()).toEqual(["app@2.0.0", "lib@2.0.0"]);
    expect(box.installed("lib")["mine.md"]).toBe("m");
  });

  it("installs neither a skill nor its other needs when one need is refused", async () => {
    const box = project({
      "app/SKILL.md": versioned("app", "1.0.0", { needs: { good: "*", bad: "*" } }),
      "good/SKILL.md": versioned("good", "1.0.0"),
      "bad/SKILL.md": versioned("bad", "1.0.0"),
    });
    box.policy("blacklist", { entries: [{ name: "bad" }] });
    expect(codesOf(await box.install({ skills: ["app"] }))).toEqual({ app: "blacklisted" });
    expect(box.lock()).toEqual({});
  });

  it("takes no source from a header, and keeps what another skill needs", async () => {
    const box = project({
      "app/SKILL.md": versioned("app", "1.0.0", { needs: { lib: "^1" } }),
      "lib/SKILL.md": versioned("lib", "1.0.0"),
      "lone/SKILL.md": versioned("lone", "1.0.0", { needs: { absent: "*" } }),
      "odd/SKILL.md": versioned("odd", "1.0.0", { needs: { "../source/lib": "*" } }),
    });
    await box.install({ skills: ["lib"], agents: ["codex"] });
    const plan = await box.install({ skills: ["app", "odd", "lone"] });
    expect(codesOf(plan)).toEqual({ odd: "dependency-invalid", lone: "dependency-missing" });
    expect(box.lock().lib?.agents).toEqual(["claude-code", "codex"]);
    const kept = await done(planRemove(["lib"], box.options));
    expect(codesOf(kept)).toEqual({ lib: "dependency-needed" });
    await done(planRemove(["lib", "app"], box.options));
    expect(box.lock()).toEqual({});
  });
});

describe("the newest version", () => {
  it("is not the installed one once that is yanked, and both status and update say why", async () => {
    const box = withRegistry();
    await box.publish("lib", "1.0.0");
    await box.publish("lib", "1.1.0");
    await box.add("lib");
    const { workspace } = box.options;
    const options = { workspace, config: loadConfig(workspace), registry: box.registry };
    await yankRelease({ name: "lib", version: "1.1.0", reason: "Leaks" }, options);
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "ahead", yanked: "Leaks" }]);
    expect((await box.update()).warnings).toEqual(["lib@1.1.0 was yanked: Leaks"]);
    await yankRelease({ name: "lib", version: "1.0.0", reason: "Too" }, options);
    expect(await checkInstalled(box.options)).toMatchObject([{ status: "unpublished" }]);
  });

  it("is a registry's namesake of a repository's skill only when that skill is named", async () => {
    const box = withRegistry();
    const url = pathToFileURL(box.source).href;
    box.policy("sources", { sources: [url, box.registry] });
    commit(box.source, { "SKILL.md": versioned("lib", "1.0.0") });
    await box.install({}, url);
    await box.publish("lib", "2.0.0");
    expect((await box.update({ registry: box.registry })).changes).toEqual([]);
    const [change] = (await box.update({ registry: box.registry }, ["lib"])).changes;
    expect(change?.warnings).toEqual(["Its source becomes the registry ../registry."]);
  });

  it("stays in the range that was asked for, though not at an exact version", async () => {
    const box = withRegistry();
    for (const name of ["ranged", "exact"]) await box.publish(name, "1.0.0");
    await box.add("ranged@^1");
    await box.add("exact@1.0.0");
    for (const name of ["ranged", "exact"]) await box.publish(name, "2.0.0");
    await box.publish("ranged", "1.1.0");
    await box.update();
    expect(box.versions()).toEqual(["exact@2.0.0", "ranged@1.1.0"]);
    expect((await checkInstalled(box.options))[1]).toMatchObject({
      status: "behind",
      outOfRange: true,
    });
    await box.update({ latest: true });
    expect(box.versions()).toEqual(["exact@2.0.0", "ranged@2.0.0"]);
  });

  it("is taken from the own library or from the registry, whichever is higher", async () => {
    const box = withRegistry();
    const own = (version: string) =>
      write(box.project, { "skills/demo/SKILL.md": versioned("demo", version) });
    box.policy("config", { registry: box.registry });
    own("1.0.0");
    await box.install({}, "demo");
    await box.publish("demo", "1.1.0");
    await box.update();
    expect(box.lock().demo).toMatchObject({ version: "1.1.0", source: { kind: "registry" } });
    own("1.2.0");
    await box.update();
    expect(box.lock().demo).toMatchObject({ version: "1.2.0", source: { kind: "own" } });
  });
});
