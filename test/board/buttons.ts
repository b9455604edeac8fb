// Problems that a terminal answers with a command, each followed to its end by buttons alone.
import fs from "node:fs";
import { requireOwnSkill } from "@skillberth/discover";
import { readHistory, recordRun, releaseSkills } from "@skillberth/forge";
import { openLibrary } from "@skillberth/library";
import { deprecateReleases, yankRelease } from "@skillberth/registry";
import { readLock } from "@skillberth/standing";
import { loadConfig } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { eventually, visit } from "../support/browser.js";
import { authorWith, EXAMPLE } from "../support/example-evals.js";
import { skillMd } from "../support/sandbox.js";
import {
  act,
  card,
  confirm,
  follow,
  go,
  item,
  LEAK,
  press,
  refused,
  scene,
  shown,
  vendor,
} from "./scene.js";

export function buttons() {
  test("an author fixes, versions, signs, publishes and renames a skill", async () => {
    const box = scene({
      "skills/pilot/SKILL.md": skillMd("pilot", { header: "version: 1.0" }),
      "skills/pilot/send.sh": `${LEAK}\n`,
    });
    await recordRun(box.workspace, { name: "pilot", outcome: "success", note: "In fog" });
    const library = openLibrary(box.workspace);
    await library.load("pilot").finally(() => library.close());
    const page = await box.open("/skills/pilot");
    const dialog = page.getByRole("dialog");
    await act(card(page, "Validation"), "Fix");
    await eventually(() => box.read("skills/pilot/SKILL.md")).toContain('version: "1.0"');

    const publish = async () => {
      await press(page, "Publish");
      await page.getByLabel("Registry").fill("./shelf");
      await page.getByLabel("Sign it").check();
      await confirm(page);
    };
    await publish();
    await refused(page, "There is no signing key");
    await act(dialog, "Make a key");
    await shown(page, "Its public key is ed25519:");
    await publish();
    await refused(page, "is not a semantic version");
    await press(dialog, "New version");
    await page.getByLabel("Major, minor").fill("1.1.0");
    await confirm(page);
    await shown(page, "pilot is now 1.1.0");
    await publish();
    await refused(page, "Vetting blocks pilot");
    await press(dialog, "Accept for this release");
    await shown(page, /Published pilot@1\.1\.0 to .*shelf, signed by ed25519:/);

    await press(page, "Rename");
    await page.getByLabel("Name", { exact: true }).fill("steersman");
    await confirm(page);
    await page.getByRole("heading", { name: "steersman", level: 1 }).waitFor();
    await follow(page, "History");
    await shown(page, "1 use in all");
    await shown(page, "In fog");
    await shown(page, "It was called pilot");
    expect(readHistory(box.workspace, "steersman").entries).toHaveLength(2);
  });

  test("a template's inputs stay in sight, and can be corrected", async () => {
    const inputs = { team: { type: "text" }, tier: { type: "choice", choices: ["gold"] } };
    const box = scene({
      "skills/_templates/watch/template.json": JSON.stringify({ inputs }),
      "skills/_templates/watch/SKILL.md": "{{team}} keeps {{tier}}.\n",
    });
    const page = await box.open();
    await press(page, "New skill");
    const input = (name: string) => page.locator(`dialog [name=${name}]`);
    await input("name").fill("dog-watch");
    await input("template").fill("watch");
    for (const [name, value] of [
      ["input-team", "Dek"],
      ["input-tier", "tin"],
    ]) {
      await confirm(page);
      await input(name).fill(value);
    }
    await confirm(page);
    await refused(page, "cannot be");
    expect(await input("input-tier").inputValue()).toBe("tin");
    await input("input-team").fill("Deck");
    await input("input-tier").fill("gold");
    await press(page, "Set tier");
    await shown(page, "Deck keeps gold.");
  });

  test("evals that publishing asks for are run once their cost was shown", async () => {
    const author = authorWith("claude-code", undefined, {
      ".skillberth/config.json": '{"requireEvals": ["publish"], "registry": "./shelf"}',
    });
    const page = await scene({}, author).open(`/skills/${EXAMPLE}`);
    await act(page, "Publish");
    await refused(page, "has not passed its evals");
    await act(page.getByRole("dialog"), "Run the evals");
    await shown(page, /Start claude-code \d+ times/);
    expect(author.starts()).toEqual([]);
    await confirm(page);
    await shown(page, "passed 2 of 2 cases");
    await act(page, "Publish");
    await shown(page, `Published ${EXAMPLE}`);
  });

  test("settles a conflict in the index and one in the lock, and trusts a source", async () => {
    const box = scene({ ...vendor("tug"), "skills/log/SKILL.md": skillMd("log") });
    const library = openLibrary(box.workspace);
    const { hash } = (await library.read()).get("log");
    box.add({ "skills/log/SKILL.md": skillMd("log", { body: "Edited\n" }) });
    await library.annotate("log", { category: "sea" }, hash).finally(() => library.close());

    const lockOf = async (body: string) => {
      box.add(vendor("tug", body));
      await box.install("./vendor/tug", { overwrite: true });
      return box.read(".skillberth/lock.json");
    };
    const [ours, theirs] = [await lockOf("Ours\n"), await lockOf("Theirs\n")];
    box.add({ ".skillberth/lock.json": `<<<<<<< a\n${ours}=======\n${theirs}>>>>>>> b\n` });
    const page = await box.open("/overview");
    await act(page, "Keep ours");
    await eventually(() => box.read(".claude/skills/tug/SKILL.md")).toContain("Ours");
    expect(box.read(".skillberth/lock.json")).toBe(ours);

    await press(page, "Sync the index");
    await act(page, "Write the change");
    await eventually(() => box.read("skills/log/SKILL.md")).toMatch(/category: sea.*Edited/s);

    await go(page, "Decisions");
    await press(page, "Trust a source or key");
    await page.getByLabel("Source, public key").fill("./vendor");
    await confirm(page);
    await shown(page, "Added the source");
    await act(item(card(page, "Trusted"), "sources.json"), "Stop trusting");
    await shown(page, "is no longer trusted");
    expect(JSON.parse(box.read(".skillberth/sources.json")).sources).toEqual([]);
  });

  test("shows what was yanked, deprecated, deleted and added at a source", async () => {
    const box = scene({
      ...vendor("tug"),
      ...vendor("barge"),
      ".skillberth/sources.json": '{"sources": ["./vendor", "./shelf"]}',
      ".skillberth/config.json": '{"registry": "./shelf"}',
    });
    for (const version of ["1.0.0", "1.1.0"]) {
      box.add({ "skills/yawl/SKILL.md": skillMd("yawl", { header: `version: ${version}` }) });
      await releaseSkills([requireOwnSkill(box.workspace, "yawl")], box.options);
    }
    fs.rmSync(box.pathOf("skills"), { recursive: true });
    await box.install("yawl");
    await box.install("./vendor", { follow: true });
    const shelf = { workspace: box.workspace, config: loadConfig(box.workspace) };
    await yankRelease({ name: "yawl", version: "1.1.0", reason: "It leaks" }, shelf);
    await deprecateReleases({ name: "yawl", deprecation: { message: "Nobody sails it" } }, shelf);
    box.add({ ...vendor("ferry"), ...vendor("skiff") });
    fs.rmSync(box.pathOf("vendor/barge"), { recursive: true });

    const page = await box.open("/overview");
    await shown(card(page, "Deprecated"), "yawl");
    await follow(card(page, "Yanked"), /^yawl/);
    await shown(page, "It leaks");
    await shown(page, "Nobody sails it");
    await follow(page, "Review the update");
    await act(page, "Update");
    await refused(page, "has 1.0.0");
    await press(page, "Downgrade");
    await shown(page, "Updated yawl");

    await go(page, "Review");
    const added = card(page, "New at their source");
    // By mouse, since the whole row is a link.
    await item(added, "skiff").getByRole("button").click();
    await confirm(page);
    await item(added, "skiff").waitFor({ state: "detached" });
    await follow(added, "ferry");
    await act(page, "Install");
    await shown(page, "Installed ferry");
    await visit(page, "/skills/barge");
    await act(page, "Pin");
    await shown(page, "Pinned barge");
    const lock = readLock(box.options.scope);
    expect([...lock.keys()]).toEqual(["barge", "ferry", "tug", "yawl"]);
    expect(lock.get("ferry")?.allOf).toBe(lock.get("tug")?.allOf);
  });
}
