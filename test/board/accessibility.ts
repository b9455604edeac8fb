import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { skillMd } from "../support/sandbox.js";
import { confirm, follow, go, LEAK, press, scene, vendor } from "./scene.js";
import { addPlugin } from "./settling.js";

/** In the page. Themes differ only in colour, so the second is checked for that alone. */
const CHECK = `(async () => {
  const found = [];
  // What lies around the page, or behind a dialog, has been checked before.
  const context = window.isChecked ? (document.querySelector("dialog") ?? "main") : document;
  window.isChecked = true;
  for (const [theme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]]) {
    document.querySelector(\`[aria-label="Use the \${theme} theme"]\`)?.click();
    await new Promise(requestAnimationFrame);
    const [red] = getComputedStyle(document.body).backgroundColor.match(/\\d+/);
    if (red < 128 !== (theme === "dark")) found.push("The switch gave no " + theme + " theme");
    const { violations } = await axe.run(context, { ...(runOnly && { runOnly }), resultTypes: ["violations"] });
    for (const { id, impact, nodes } of violations) {
      if (impact !== "serious" && impact !== "critical") continue;
      found.push(...nodes.map(({ target, any }) => [location.pathname, theme, id, target, any[0]?.message].join(" ")));
    }
  }
  return found;
})()`;

export function accessibility() {
  test("axe finds no serious violation on any page, in either theme", async () => {
    const lines = (word: string) => `#!/bin/sh\necho ${word}\n${"echo\n".repeat(9)}`;
    const box = scene({
      ...vendor("tug", "Tows.\n", { "tow.sh": lines("first") }),
      ...vendor("barge"),
      "skills/captain/SKILL.md": skillMd("captain", {
        header: "type: agent\ndependencies:\n  skills: [tug, stowaway]",
        body: "# Captain\n\nSee [the log](log.md), and `code`.\n",
      }),
      "skills/captain/log.md": "Fog\n",
      ".claude/skills/ferry/SKILL.md": skillMd("ferry"),
      ".claude/skills/yawl/SKILL.md": skillMd("yawl"),
    });
    addPlugin(box);
    await box.install("./vendor/tug");
    await box.block("./vendor/barge", "It sinks");
    box.add({
      ".claude/skills/tug/tow.sh": lines("mine"),
      "vendor/tug/tow.sh": lines(`second; ${LEAK}`),
    });

    const page: Page = await box.open();
    await page.evaluate(axe.source);
    const found: string[] = [];
    const check = async (ready: string) => {
      await page.locator(ready).first().waitFor();
      found.push(...(await page.evaluate<string[]>(CHECK)));
    };
    const tab = (name: string) => follow(page.locator(".tabs"), name);

    await check(".skills .name");
    await follow(page, "captain");
    await check(".prose a");
    for (const [name, ready] of [
      ["Files", ".tok-heading"],
      ["Vetting", ".steps"],
      ["History", ".card svg, .chart"],
    ]) {
      await tab(name);
      await check(ready);
    }
    for (const [section, ready] of [
      ["Overview", ".concern"],
      ["Hierarchy", ".tree"],
      ["Graph", ".box"],
      ["Decisions", ".reviews"],
      ["Agents", ".trust"],
      ["Archive", ".empty"],
      ["Review", ".several"],
    ]) {
      await go(page, section);
      await check(ready);
    }
    await page.locator("a[href^='/review/update']").click();
    await check(".fold");
    await press(page, "Approve");
    await check(".acceptance");
    for (const one of await page.locator("dialog [name=accept]").all()) await one.check();
    await page.getByLabel("Reason").fill("Read it");
    await confirm(page);
    await press(page, "Update");
    await confirm(page);
    await check(".dispute");
    await press(page, "Cancel");
    await go(page, "Review");
    await page.getByLabel("Source").fill("./vendor");
    await press(page, "Read and vet");
    await check(".rows .trust");
    expect(found).toEqual([]);
  });
}
