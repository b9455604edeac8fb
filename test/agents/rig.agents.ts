import { describe, expect, test } from "vitest";
import { place } from "../support/place.js";
import { git, skillMd } from "../support/sandbox.js";
import { DRIVERS } from "./rig/drivers.js";
import { converse } from "./rig/run.js";

describe.each(DRIVERS)("$id", (driver) => {
  test("gives the model the skill that it asks for and no other, and runs a command", async () => {
    const folder = driver.id === "claude-code" ? ".claude/skills" : ".agents/skills";
    const { home, project, pathOf } = place({
      [`${folder}/asked/SKILL.md`]: skillMd("asked", { body: "Body of the first.\n" }),
      [`${folder}/other/SKILL.md`]: skillMd("other", { body: "Body of the second.\n" }),
    });
    git(project, "init", "--quiet");
    const script = [
      driver.useSkill({ name: "asked", entry: pathOf(`${folder}/asked/SKILL.md`) }),
      driver.shell("printf 'shell-%s' works"),
    ];
    const run = await converse(driver, { home, cwd: project, script });
    expect(run.status, run.stderr).toBe(0);
    expect(run.turns[0]).not.toContain("Body of the first.");
    expect(run.turns[1]).toContain("Body of the first.");
    expect(run.turns[2]).toContain("shell-works");
    expect(run.reached("Body of the second.")).toBe(false);
  });
});
