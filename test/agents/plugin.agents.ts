import { exportSkills } from "@skillberth/export";
import { describe, expect, test } from "vitest";
import { place, skillsAt } from "../support/place.js";
import { skillMd } from "../support/sandbox.js";
import { DRIVERS } from "./rig/drivers.js";
import { runProgram } from "./rig/run.js";

const claude = DRIVERS.find(({ id }) => id === "claude-code");

describe("claude-code validates strictly a plugin of", () => {
  const header = 'version: "1.2.0"\nauthor: The team\nlicense: MIT\ntags: [a, b]';
  test.each([
    ["one skill", { "skills/demo/SKILL.md": skillMd("demo", { header }) }],
    ["several skills", skillsAt("skills/one", "skills/two")],
    ["a workflow", { "skills/_workflows/flow.md": skillMd("flow") }],
  ])("%s", async (_, files) => {
    const { workspace, home, project, pathOf } = place(files);
    const paths = Object.keys(files).map((path) => pathOf(path.replace("/SKILL.md", "")));
    const request = { paths, target: "claude-plugin", output: pathOf("out") } as const;
    for await (const { error } of exportSkills(workspace, request)) expect(error).toBeNull();

    for (const target of ["out", "out/.claude-plugin/plugin.json"]) {
      const args = ["plugin", "validate", "--strict", target];
      const { status, stdout } = await runProgram(claude, args, { home, cwd: project });
      expect(status, stdout).toBe(0);
    }
  });
});
