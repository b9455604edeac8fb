import { describe, expect, it } from "vitest";
import {
  advise,
  blank,
  commandLine,
  hinted,
  hintOf,
  next,
  SkillberthError,
  unsafe,
  wordHint,
} from "../src/index.js";

describe("a step as a command line", () => {
  it.each([
    [next("list"), "list"],
    [next("enable"), "enable <name>"],
    [next("enable", { subject: "pdf", scope: { kind: "user" } }), "enable pdf -g"],
    [next("enable", { subject: "pdf", scope: "project", overwrite: false }), "enable pdf"],
    [next("update", { subject: "a b", from: blank("source") }), "update 'a b' --from <source>"],
    [next("show", { subject: "$(x)'" }), "show '$(x)'\\'''"],
    [next("remove", { subject: "--all", scope: "user" }), "remove -g -- '--all'"],
    [next("bump", { subject: "pdf", release: "2.0.0" }), "bump pdf 2.0.0"],
    [next("unquarantine", { subject: "pdf" }), "audit --restore pdf"],
    [
      next("approve", { subject: "./a", reason: blank("reason"), accept: ["x", "y"], skill: "b" }),
      'approve ./a -s b --accept x y --reason "…"',
    ],
    [next("approve", { subject: "./a", accept: [] }), "approve ./a"],
  ])("words %j", (step, line) => {
    expect(commandLine(step)).toBe(`skillberth ${line}`);
  });

  it("gives only the flags of a repeat", () => {
    expect(commandLine(next("repeat", { overwrite: true }))).toBe("--overwrite");
  });
});

describe("advice", () => {
  const unpin = advise`Use ${next("unpin", { subject: "pdf" })} first.`;

  it("reaches an error as text and as data, and its JSON as text", () => {
    const error = unsafe("skill-pinned", "pdf is pinned.", unpin);
    const hint = "Use `skillberth unpin pdf` first.";
    expect(error.toJSON()).toEqual({ code: "skill-pinned", message: "pdf is pinned.", hint });
    expect(wordHint(hintOf(error), ({ action }) => action)).toBe("Use unpin first.");
    expect(hintOf(error.toDiagnostic("SKILL.md"))).toEqual(unpin);
  });

  it("nests, and survives being copied to another thread", () => {
    const both = structuredClone(advise`Wait ${0} days. ${unpin}`);
    expect(wordHint(both, () => "Unpin")).toBe("Wait 0 days. Use Unpin first.");
  });

  it("follows a spread, and yields to a hint that replaced it", () => {
    const ban = { code: "blacklisted", message: "Banned.", ...hinted(unpin) };
    expect(hintOf(new SkillberthError({ ...ban, kind: "refused" }))).toEqual(unpin);
    expect(hintOf(new SkillberthError({ ...ban, kind: "refused", hint: "Ask." }))).toBe("Ask.");
  });
});
