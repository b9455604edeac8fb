import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { sandbox } from "./support/sandbox.js";

test.runIf(process.platform !== "win32")("bash completes commands, flags and choices", async () => {
  const { stdout: script } = await sandbox().run(["completions", "bash"]);
  const complete = (...words: string[]) => {
    const ask = `COMP_WORDS=(skillberth "$@"); COMP_CWORD=$#; _skillberth; echo "\${COMPREPLY[*]}"`;
    return execFileSync("bash", ["-c", `${script}\n${ask}`, "bash", ...words], {
      encoding: "utf8",
    }).trim();
  };
  expect(complete("val")).toBe("validate");
  expect(complete("validate", "skills", "--prof")).toBe("--profile");
  expect(complete("validate", "--profile", "claude")).toBe("claude-code claude-ai");
  expect(complete("validate", "")).toBe("");
});

test("an unknown shell is wrong usage", async () => {
  expect((await sandbox().run(["completions", "toString"])).status).toBe(2);
});
