import fs from "node:fs";
import { expect, test } from "vitest";
import { eventually } from "../support/browser.js";
import { skillMd } from "../support/sandbox.js";
import { card, confirm, follow, go, press, scene, shown, typeAtEnd } from "./scene.js";

const NOTES = "skills/log/notes.md";
const LOG = { "skills/log/SKILL.md": skillMd("log"), [NOTES]: "one\ntwo\nthree\n" };

export function editing() {
  test("follows the disk, and no undo overwrites a change that was made there", async () => {
    const box = scene(LOG);
    const page = await box.open("/skills/log/files?file=notes.md");
    const conflict = card(page, "Conflict");
    const editUnder = async (firstLine: string) => {
      await typeAtEnd(page, "mine\n");
      box.add({ [NOTES]: `${firstLine}\ntwo\nthree\n` });
      await press(page, "Save");
      await conflict.locator("del", { hasText: firstLine }).waitFor();
      await conflict.locator("ins", { hasText: "mine" }).waitFor();
    };
    const undoAndSave = async (expected: string) => {
      await page.locator(".cm-content").click();
      await page.keyboard.press("ControlOrMeta+z");
      await typeAtEnd(page, "more\n");
      await press(page, "Save");
      await eventually(() => box.read(NOTES)).toBe(expected);
      await page.getByText("Unsaved").waitFor({ state: "detached" });
    };

    await shown(page, "three");
    box.add({ [NOTES]: "first\ntwo\nthree\n" });
    await shown(page, "first");
    await undoAndSave("first\ntwo\nthree\nmore\n");

    await editUnder("theirs");
    await press(page, "Take the disk's");
    await press(page, "Bring my edit back");
    await shown(page, "has changed on disk");
    await press(page, "Discard");
    await undoAndSave("theirs\ntwo\nthree\nmore\n");

    box.add({ [NOTES]: "plain\ntwo\nthree\n" });
    await shown(page, "plain");
    await editUnder("newer");
    await press(page, "Merge both");
    await undoAndSave("newer\ntwo\nthree\nmine\nmore\n");
  });

  test("offers a draft back when its file or its skill has gone", async () => {
    const box = scene({ ...LOG, "skills/other/SKILL.md": skillMd("other") });
    const page = await box.open("/skills/log/files?file=notes.md");
    await typeAtEnd(page, "mine\n");
    await go(page, "Library");
    fs.rmSync(box.pathOf(NOTES));
    await follow(page, "Go on editing");
    await shown(page, "Not on disk");
    await shown(page, "mine");

    await go(page, "Library");
    fs.rmSync(box.pathOf("skills/log"), { recursive: true });
    page.once("dialog", (leave) => leave.accept());
    await page.reload();
    await shown(page, "that skill is gone");
    await press(page, "Show the edit");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download")]);
    expect(fs.readFileSync(await download.path(), "utf8")).toBe("one\ntwo\nthree\nmine\n");
    await confirm(page);
    await page.getByText("that skill is gone").waitFor({ state: "detached" });
  });
}
