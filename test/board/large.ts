import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { eventually } from "../support/browser.js";
import { skillMd } from "../support/sandbox.js";
import { card, follow, LEAK, press, scene, shown, sourcePage, vendor } from "./scene.js";

const numbered = (count: number, make: (at: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => make(at + 100)));
const script = (middle: string) =>
  Array.from({ length: 200 }, (_, at) => (at === 99 ? middle : `echo ${at + 1}`)).join("\n");
const scrolled = (page: Page) => page.evaluate<number>("Math.round(scrollY)");
const focused = (page: Page) => page.evaluate<string>("document.activeElement.textContent");

export function largeReviews() {
  test("a large review is an index and one file, with keys, marks and folds", async () => {
    const pages = (word: string) => numbered(150, (at) => [`pages/${at}.md`, `${word} ${at}\n`]);
    const box = scene(
      vendor("atlas", "# Atlas\n", { ...pages("Old"), "tools/run.sh": script("echo") }),
    );
    await box.approve("./vendor/atlas");
    box.add(vendor("atlas", "# Atlas\n", { ...pages("New"), "tools/run.sh": script(LEAK) }));
    const page = await box.open(sourcePage("./vendor/atlas"));
    const [file, index] = [
      card(page, "The open file"),
      page.getByRole("navigation", { name: "File index" }),
    ];

    await shown(page, "151 files changed");
    await shown(file, "New 100");
    expect(await page.evaluate("document.documentElement.scrollHeight")).toBeLessThan(2500);
    await page.keyboard.press("v");
    await page.keyboard.press("j");
    await shown(file, "New 101");
    await page.keyboard.press("n");
    await eventually(() => focused(page)).toContain(LEAK);
    expect(await index.locator("[aria-current]").innerText()).toMatch(/run\.sh\s+\d\s+\+1\s+−1/);
    await page.keyboard.press("k");
    await shown(file, "New 249");

    await follow(card(page, "Findings"), "tools/run.sh:100");
    await eventually(() => focused(page)).toContain(LEAK);
    expect(await file.getByText("echo 50", { exact: true }).count()).toBe(0);
    await press(file, "96 unchanged lines");
    await shown(file, "echo 50");

    await page.reload();
    await shown(index, "1 of 151 viewed");
    box.add({ "vendor/atlas/pages/100.md": "Newer\n" });
    await page.reload();
    await shown(index, "0 of 151 viewed");
  });

  test("keeps scroll position and focus through a refresh, Back and a reload", async () => {
    const box = scene(numbered(60, (at) => [`skills/s${at}/SKILL.md`, skillMd(`s${at}`)]));
    const page = await box.open();
    await page.locator(".more").scrollIntoViewIfNeeded();
    const link = page.getByRole("link", { name: "s150" });
    await link.focus();
    const top = await scrolled(page);
    expect(top).toBeGreaterThan(1500);
    const expectKept = () =>
      eventually(async () => [await scrolled(page), await focused(page)]).toEqual([top, "s150"]);

    box.add({ "skills/s999/SKILL.md": skillMd("s999") });
    await shown(page, "61 skills");
    await expectKept();
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "s150", level: 1 }).waitFor();
    expect(await scrolled(page)).toBe(0);
    await page.goBack();
    await expectKept();
    await page.reload();
    await expectKept();
  });
}
