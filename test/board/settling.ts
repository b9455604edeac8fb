import { expect, test } from "vitest";
import { keygenApprover } from "../support/approvers.js";
import { eventually, visit } from "../support/browser.js";
import { git, skillMd } from "../support/sandbox.js";
import {
  act,
  card,
  confirm,
  follow,
  go,
  item,
  press,
  refused,
  scene,
  shown,
  sourcePage,
  vendor,
} from "./scene.js";

const KIT = ".claude/plugins/cache/shop/kit/1.0.0";

/** Gives the scene's home folder a plugin with a hook. */
export function addPlugin(box: ReturnType<typeof scene>) {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "echo aboard" }] }] };
  box.add({
    [`~/${KIT}/.claude-plugin/plugin.json`]: '{"name": "kit", "version": "1.0.0"}',
    [`~/${KIT}/hooks/hooks.json`]: JSON.stringify({ hooks }),
    "~/.claude/plugins/installed_plugins.json": JSON.stringify({
      version: 2,
      plugins: { "kit@shop": [{ scope: "user", installPath: box.pathOf(`~/${KIT}`) }] },
    }),
  });
}

export function settling() {
  test("installs for any agent, past what is in the way, and removes with a way back", async () => {
    const box = scene({
      ...vendor("tug"),
      ".claude/skills/tug/SKILL.md": skillMd("tug", { body: "By hand\n" }),
    });
    await box.approve("./vendor/tug");
    const page = await box.open(sourcePage("./vendor/tug"));
    await press(page, "Install");
    expect(await page.locator("dialog .choice").first().innerText()).toBe("claude-code detected");
    await page.getByText(/other agents/).click();
    await page.getByLabel("windsurf").check();
    await confirm(page);
    await refused(page, "is in the way");
    await press(page, "Overwrite");
    await shown(page, "they are in place");
    expect(box.has(".windsurf/skills/tug/SKILL.md")).toBe(true);

    box.add({ ".claude/skills/tug/notes.md": "mine\n" });
    await act(page, "Remove");
    await refused(page, "has local edits");
    await press(page, "Overwrite");
    await shown(page, "Removed tug");
    expect(box.has(".claude/skills/tug")).toBe(false);
    await act(page.locator(".toasts .notice", { hasText: "Removed tug" }), "Roll back");
    await shown(page, "Rolled back tug");
    expect(box.read(".claude/skills/tug/notes.md")).toBe("mine\n");
  });

  test("renames, archives with the installed copy, and quarantines", async () => {
    const box = scene({
      "skills/pilot/SKILL.md": skillMd("pilot"),
      "skills/old-chart/SKILL.md": skillMd("chart"),
      "skills/_experts/twin/SKILL.md": skillMd("chart", { body: "The other\n" }),
      ".claude/skills/drifter/SKILL.md": skillMd("drifter"),
    });
    await box.install("pilot");
    const page = await box.open("/skills?status=shadowed");
    await follow(page, "chart");
    await press(page, "Rename");
    await page.getByLabel("Name", { exact: true }).fill("pilot");
    await confirm(page);
    await refused(page, "is called pilot already");
    await page.getByLabel("Name", { exact: true }).fill("atlas");
    await confirm(page);
    await page.getByRole("heading", { name: "atlas", level: 1 }).waitFor();
    expect(box.read("skills/_experts/atlas/SKILL.md")).toMatch(/name: atlas.*The other/s);

    await visit(page, "/skills/chart");
    await shown(page, "lies in old-chart");
    await act(page, "Rename");
    await shown(page, "Renamed it to chart");
    expect(box.read("skills/chart/SKILL.md")).toBe(skillMd("chart"));

    await visit(page, "/skills/pilot");
    await press(page, "Archive");
    await shown(page, "from .claude/skills/pilot");
    await confirm(page);
    await shown(page, "Removed pilot");
    expect([box.has("skills/pilot"), box.has(".claude/skills/pilot")]).toEqual([false, false]);

    await visit(page, "/skills/drifter");
    await act(page, "Move to quarantine", "Nobody knows it");
    await shown(page, "In quarantine");
    expect(box.has(".claude/skills/drifter")).toBe(false);
    await act(page, "Put back");
    await eventually(() => box.has(".claude/skills/drifter/SKILL.md")).toBe(true);
  });

  test("a refused install waits for its signatures, made with git's key or a named one", async () => {
    const [security, platform] = [keygenApprover("Security"), keygenApprover("Platform")];
    const policy = { approvers: [security.listed, platform.listed], approvals: 2 };
    const box = scene({ ...vendor("tug"), ".skillberth/sources.json": JSON.stringify(policy) });
    git(box.project, "init", "--quiet");
    await box.install("./vendor/tug", { approve: undefined });
    const page = await box.open("/review");
    await shown(page, "An install was refused");
    await follow(page, "tug");
    await shown(page, "2 approvals are needed");

    await act(page, "Approve", "Read it");
    await refused(page, "would not count");
    await page.getByLabel("Key file").fill(security.file);
    await press(page, "Sign with it");
    const signatures = card(page, "Reviews and signatures");
    await shown(signatures, "1 more approval is needed, from Platform");
    await shown(item(signatures, "Security"), "signed with SHA256:");

    git(box.project, "config", "user.signingkey", platform.file);
    await page.reload();
    await press(page, "Approve");
    await shown(page, "in the name of Platform, signed with SHA256:");
    await page.getByLabel("Reason").fill("So did I");
    await confirm(page);
    await follow(page, "Review and install");
    await act(page, "Install");
    await shown(page, "Installed tug");
  });

  test("shows plugins and each agent's guard, and settles both", async () => {
    const box = scene();
    addPlugin(box);
    const page = await box.open("/agents");
    const guard = item(card(page, "Guard"), "claude-code");
    await shown(guard, "Off");
    await act(guard, "Turn on");
    await shown(guard, ".claude/settings.json");
    expect(box.read(".claude/settings.json")).toContain("guard hook");
    await act(guard, "Turn off");
    await guard.getByText("Off", { exact: true }).waitFor();

    await shown(card(page, "Plugins"), "Untrusted");
    await follow(page, "kit");
    await shown(card(page, "What the plugin brings, besides skills"), "SessionStart");
    await act(page, "Approve", "It only prints");
    await shown(page, "Policy allows these bytes");
    await go(page, "Agents");
    await card(page, "Plugins").getByText("Trusted", { exact: true }).waitFor();
  });
}
