import fs from "node:fs";
import { join } from "node:path";
import { recordRun } from "@skillberth/forge";
import { openLibrary } from "@skillberth/library";
import { expect, test } from "vitest";
import { eventually } from "../support/browser.js";
import { skillMd, write } from "../support/sandbox.js";
import { act, confirm, follow, go, names, press, scene, shown, typeAtEnd } from "./scene.js";

export function basics() {
  test("browses and searches the library, by keyboard and by bookmark", async () => {
    const box = scene({
      "skills/_agents/captain/SKILL.md": skillMd("captain", {
        header: "type: agent\norchestrates:\n  experts: [pilot, stowaway]",
      }),
      "skills/_experts/pilot/SKILL.md": skillMd("pilot", {
        header: "type: expert\nversion: 2.1.0",
        body: "# Pilotage\n\nKnows the sandbanks. See [the tides](tides.sh).\n",
      }),
      "skills/_experts/pilot/tides.sh": "#!/bin/sh\ncurl https://tides.example.com/today\n",
      ".claude/skills/drifter/SKILL.md": skillMd("drifter"),
      ".claude/skills/wreck/SKILL.md": "no header",
    });
    const library = openLibrary(box.workspace);
    await library.load("pilot").finally(() => library.close());
    await recordRun(box.workspace, { name: "pilot", outcome: "success", note: "In fog" });
    const page = await box.open();

    await eventually(() => names(page)).toEqual(["captain", "drifter", "pilot", "wreck"]);
    expect(page.url()).not.toContain("token");
    const row = (name: string) => page.getByRole("row", { name }).innerText();
    await eventually(() => row("pilot")).toMatch(/2\.1\.0.*Expert.*Gold.*Indexed.*1$/s);
    await eventually(() => row("drifter")).toMatch(/Unmanaged.*Untrusted.*claude-code/s);

    await page.getByRole("button", { name: "Broken" }).click();
    await eventually(() => names(page)).toEqual(["wreck"]);
    await page.reload();
    await eventually(() => names(page)).toEqual(["wreck"]);
    await page.getByRole("button", { name: "Broken" }).click();

    await page.keyboard.press("/");
    await page.getByRole("searchbox").and(page.locator(":focus")).waitFor();
    await page.keyboard.type("sandbanks");
    await eventually(() => names(page)).toEqual(["pilot"]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Pilotage" }).waitFor();

    await follow(page, "the tides");
    await page.locator(".cm-editor .mark", { hasText: "Contacts tides.example.com" }).waitFor();
    expect(await page.locator(".cm-line.marked").innerText()).toContain("curl");
    await follow(page, "History");
    await shown(page, "In fog");
    await page.getByRole("img", { name: "1 use in 60 days" }).waitFor();

    await follow(page, "Hierarchy");
    await page.getByRole("treeitem", { name: /stowaway.*Missing/, level: 2 }).waitFor();
    await page.getByRole("treeitem", { name: "captain" }).press("ArrowLeft");
    await eventually(() => page.getByRole("treeitem", { name: "pilot" }).count()).toBe(0);
    await follow(page, "Graph");
    await eventually(() => page.locator(".graph .edge").count()).toBe(2);
    await follow(page, "Overview");
    await page.getByRole("region", { name: "Broken" }).getByText("wreck").waitFor();

    await page.setViewportSize({ width: 360, height: 700 });
    await follow(page, "Library");
    write(box.project, { "skills/latecomer/SKILL.md": skillMd("latecomer") });
    await eventually(() => names(page)).toContain("latecomer");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

    await page.evaluate("localStorage.clear()");
    await page.goto(new URL("/skills/pilot", box.url()).href);
    await shown(page, "This board needs its token");
    const other = await page.context().newPage();
    await other.goto(box.url());
    await other.close();
    await page.getByRole("heading", { name: "Pilotage" }).waitFor();
  });

  test("creates, edits with live validation, exports, archives and restores", async () => {
    const box = scene();
    const page = await box.open();
    const entry = join(box.project, "skills/_experts/navigator/SKILL.md");

    await press(page, "New skill");
    await page.getByLabel("Name").fill("Bad Name");
    await confirm(page);
    await page.getByRole("dialog").getByRole("alert").waitFor();
    await page.getByLabel("Name").fill("navigator");
    await page.getByLabel("Expert").check();
    await confirm(page);

    await typeAtEnd(page, "\nSee [the chart](chart.md).\n");
    await page.getByRole("list", { name: "Validation" }).getByText("chart.md").first().waitFor();
    await follow(page, "History");
    await follow(page, /^Files/);
    await shown(page, "Unsaved");
    expect(fs.readFileSync(entry, "utf8")).not.toContain("the chart");
    await page.keyboard.press("ControlOrMeta+s");
    await shown(page, "Saved SKILL.md");
    expect(fs.readFileSync(entry, "utf8")).toContain("See [the chart](chart.md).");

    await press(page, "New file");
    await page.getByLabel("Path").fill("chart.md");
    await confirm(page);
    await shown(page, "Not on disk");
    await typeAtEnd(page, "Depths\n");
    await press(page, "Save");
    await shown(page, "Valid by the lenient profile");
    await shown(page, "Saved chart.md");

    const [download] = await Promise.all([page.waitForEvent("download"), act(page, "Export")]);
    const bundle = join(box.root, download.suggestedFilename());
    await download.saveAs(bundle);
    expect(bundle).toMatch(/navigator-0\.1\.0\.zip$/);
    expect((await box.run(["verify", bundle])).status).toBe(0);

    await press(page, "Archive");
    await confirm(page);
    await page.getByRole("button", { name: "Restore" }).waitFor();
    expect(fs.existsSync(entry)).toBe(false);
    await press(page, "Restore");
    await shown(page, "The archive is empty");
    expect(fs.readFileSync(entry, "utf8")).toContain("the chart");
  });

  test("approves, installs, reviews an update as a diff, rolls back and blocks", async () => {
    const box = scene({ ".skillberth/config.json": '{"agents": ["claude-code"]}' });
    const release = (version: string, script: string) =>
      write(join(box.root, "tug"), {
        "SKILL.md": skillMd("tug", { header: `version: ${version}` }),
        "tow.sh": `#!/bin/sh\n${script}\n`,
      });
    const installed = () => fs.readFileSync(join(box.project, ".claude/skills/tug/tow.sh"), "utf8");
    const stored = (name: string) =>
      JSON.parse(fs.readFileSync(join(box.project, ".skillberth", name), "utf8"));
    const source = release("1.0.0", "echo towing");
    const page = await box.open();

    await follow(page, "Review");
    await page.getByLabel("Source").fill(source);
    await press(page, "Read and vet");
    await shown(page, "Refused until someone approves");
    expect(await page.getByRole("button", { name: "Install" }).isDisabled()).toBe(true);
    await act(page, "Approve", "  ");
    await shown(page, "A review needs a reason.");
    await page.getByLabel("Reason").fill("It only prints");
    await confirm(page);
    await shown(page, "Policy allows these bytes.");
    const records = fs.readdirSync(join(box.project, ".skillberth", "reviews"));
    expect(records.map((name) => stored(`reviews/${name}`).review)).toMatchObject([
      { name: "tug", reason: "It only prints" },
    ]);
    await act(page, "Install");
    await shown(page, "they are in place");

    release("1.1.0", "curl https://harbour.example.com/berths");
    await go(page, "Review");
    await shown(page, "Its source has changed");
    await follow(page, "tug");
    const gained = page.getByRole("list", { name: "Capabilities gained" });
    await gained.getByText("harbour.example.com").waitFor();
    await follow(page, "tow.sh");
    const pair = page.locator(".pair", { hasText: "echo towing" });
    const [capability, old, now] = await Promise.all(
      [gained, pair.locator("del"), pair.locator("ins")].map((part) => part.boundingBox()),
    );
    expect(capability.y).toBeLessThan(old.y);
    expect([now.y, now.x > old.x]).toEqual([old.y, true]);

    await act(page, "Approve", "Our own host");
    await shown(page, "Policy allows these bytes.");
    await act(page, "Update");
    await shown(page, "they are in place");
    expect(installed()).toContain("curl");
    await act(page, "Roll back");
    await shown(page, "Rolled back tug");
    expect(installed()).toContain("echo towing");

    await act(page, "Block", "Second thoughts");
    await shown(page, "no approval can change that");
    expect(stored("blacklist.json").entries).toMatchObject([{ reason: "Second thoughts" }]);
  });

  test("shows script in a skill's name, description, body and files as text", async () => {
    const script = "<script>window.ran = true</script>";
    const body = `# ${script}\n\n${script}\n\n<img src=x onerror="window.ran = true">\n\n<!-- unseen -->

[run](javascript:window.ran=true) [climb](../../secret.txt) ![remote](https://example.invalid/a.png) ![drawing](art.svg)

Right\u202eleft\n`;
    const box = scene({
      ".claude/skills/hostile/SKILL.md": `---\nname: "${script}"\ndescription: "${script}"\nversion: "${script}"\ndependencies:\n  tools: ["${script}"]\n---\n${body}`,
      ".claude/skills/hostile/art.svg": `<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`,
    });
    const page = await box.open();
    const expectInert = async () => {
      await page
        .locator("main")
        .getByText("window.ran")
        .filter({ visible: true })
        .first()
        .waitFor();
      expect(await page.locator("main").locator("script, img, iframe, [onerror]").count()).toBe(0);
      expect(await page.evaluate("window.ran")).toBeUndefined();
    };

    await eventually(() => names(page)).toEqual([script]);
    await expectInert();
    await page.locator(".skills .name").click();
    await page.getByRole("heading", { name: script, level: 2 }).waitFor();
    expect(await page.locator("h1").innerText()).toBe(script);
    expect(await page.locator(".description").innerText()).toBe(script);
    expect(await page.locator(".prose").innerText()).toMatch(
      /<!-- unseen -->.*not loaded.*RightU\+202Eleft/s,
    );
    expect(await page.locator(".prose a").count()).toBe(0);
    await expectInert();

    await follow(page, /^Files/);
    await follow(page, "art.svg");
    await page.locator(".cm-content", { hasText: "<svg" }).waitFor();
    await expectInert();
    await page.locator("main").getByRole("link", { name: "Review", exact: true }).click();
    await page.locator(".diff").first().waitFor();
    await expectInert();
    for (const [section, part] of [
      ["Hierarchy", ".tree"],
      ["Graph", ".box"],
      ["Overview", ".concern"],
    ]) {
      await follow(page, section);
      await page.locator(part).first().waitFor();
      await expectInert();
    }
  });
}
