import { describe, expect, test } from "vitest";
import { sandbox, skillMd, snapshot } from "./support/sandbox.js";
import { inTerminal, KEYS } from "./support/terminal.js";

describe.runIf(process.platform !== "win32")("on a terminal", () => {
  test("install's list of skills can be searched", async () => {
    const box = sandbox({
      "outside/a/SKILL.md": skillMd("apple"),
      "outside/b/SKILL.md": skillMd("berry"),
    });
    const terminal = inTerminal(box, ["install", "./outside", "-a", "claude-code"]);
    await terminal.answer("Which skills?", "berr");
    await terminal.answer("1 match", "\t", KEYS.enter);
    expect(await terminal.exit()).toBe(3);
    expect(Object.keys(snapshot(`${box.project}/.skillberth/requests`))).toEqual([
      expect.stringMatching(/^berry-/),
    ]);
  });

  test("approve asks first, and Ctrl+C records nothing", async () => {
    const box = sandbox({ "outside/SKILL.md": skillMd("outside") });
    const reviews = () => Object.keys(snapshot(`${box.project}/.skillberth/reviews`));
    for (const [key, count] of [
      [KEYS.ctrlC, 0],
      ["y", 1],
    ] as const) {
      const terminal = inTerminal(box, ["approve", "./outside", "--reason", "Read it"]);
      expect(await terminal.answer("Approve these bytes", key)).toContain("Coverage: 1 file");
      expect(await terminal.exit()).toBe(0);
      expect(reviews()).toHaveLength(count);
    }
  });
});
