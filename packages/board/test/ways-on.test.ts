// Each button is followed as the page follows it, to see that it settles what it was offered for.
import fs from "node:fs";
import { join } from "node:path";
import { requireOwnSkill } from "@skillberth/discover";
import { releaseSkills } from "@skillberth/forge";
import { applyPlan, planInstall } from "@skillberth/install";
import { deprecateReleases, yankRelease } from "@skillberth/registry";
import { loadConfig, openWorkspace, scopeFor } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { type FileSpec, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import type { Asking } from "../src/wire.js";
import { board } from "./board.js";

const TUG = { scope: "project", name: "tug" };

const tug = (body: string) => skillMd("tug", { body: `${body}\n` });

async function scene(files: Record<string, FileSpec>) {
  const box = await board({
    ".skillberth/sources.json": '{"sources": ["./vendor", "./shelf"]}',
    ".skillberth/config.json": '{"registry": "./shelf", "agents": ["claude-code"]}',
    ...files,
  });
  const workspace = openWorkspace(box.surroundings);
  const options = { workspace, scope: scopeFor(workspace) };
  const install = async (source: string, more = {}) =>
    applyPlan(await planInstall(source, { ...options, ...more }));
  const bodyOf = ({ ask }: Asking, typed = {}) => {
    const filled = (ask.fields ?? []).map(({ name, value }) => [name, value]);
    return { ...ask.body, ...Object.fromEntries(filled), ...typed };
  };
  const press = (step: Asking, typed = {}) => box.api(step.ask.path, bodyOf(step, typed));
  const download = async (step: Asking, typed = {}) => {
    const body = JSON.stringify(bodyOf(step, typed));
    return (await box.send(`/api${step.ask.path}`, { method: "POST", body })).text;
  };
  return { ...box, options, install, press, download };
}

test("a sole release that is yanked still shows its deprecation and its successor", async () => {
  const own = (name: string) => skillMd(name, { header: "version: 1.0.0" });
  const { api, options, install } = await scene({
    "skills/tug/SKILL.md": own("tug"),
    "skills/yawl/SKILL.md": own("yawl"),
  });
  const { workspace } = options;
  const skills = ["tug", "yawl"].map((name) => requireOwnSkill(workspace, name));
  await releaseSkills(skills, options);
  await install("tug@1.0.0", { registry: "./shelf", alias: "hired" });
  const shelf = { workspace, config: loadConfig(workspace) };
  const deprecation = { message: "Laid up", successor: "yawl" };
  await deprecateReleases({ name: "tug", deprecation }, shelf);
  await yankRelease({ name: "tug", version: "1.0.0", reason: "It leaks" }, shelf);

  await api("/check", {});
  const [{ id }] = (await api("/skills?from=installed")).rows;
  expect((await api(`/skills/${id}`)).notices.slice(0, 2)).toMatchObject([
    { detail: "It leaks" },
    { detail: "Laid up", steps: [{ label: "Review yawl" }] },
  ]);
});

test("the conflicts of two edited copies come at once, each with its place", async () => {
  const { api, project, install } = await scene({ "vendor/tug/SKILL.md": tug("first") });
  await install("./vendor/tug", { agents: ["claude-code", "codex"] });
  const [claude, codex] = [".claude/skills/tug/SKILL.md", ".agents/skills/tug/SKILL.md"];
  write(project, { [claude]: tug("one"), [codex]: tug("other") });
  await api("/check", {});
  const offered = await api("/review/assess", { ...TUG, kind: "source", source: "./vendor" });
  expect(offered.skills[0].standing.installed).toBe("edited");

  write(project, { "vendor/tug/SKILL.md": tug("second") });
  const update = { ...TUG, kind: "update" };
  const { digest } = (await api("/review/read", update)).report;
  const apply = (choices = {}) => api("/review/apply", { ...update, digest, ...choices });
  const { disputes } = (await apply()).error;
  expect(disputes).toMatchObject([
    { places: [".claude/skills/tug"], lines: { local: ["one"] } },
    { places: [".agents/skills/tug"], lines: { local: ["other"] } },
  ]);
  const [first, second] = disputes.map(({ id }) => `settle-${id}`);
  const before = snapshot(project);
  expect((await apply({ [first]: "local" })).error.disputes).toHaveLength(2);
  expect(snapshot(project)).toEqual(before);
  await apply({ [first]: "local", [second]: "incoming" });
  const read = (path: string) => fs.readFileSync(join(project, path), "utf8");
  expect([read(claude), read(codex)]).toEqual([tug("one"), tug("second")]);
});

test("following the lock into a conflict leads to both of its sides", async () => {
  const { api, project, install } = await scene({ "vendor/tug/SKILL.md": tug("pulled") });
  await install("./vendor/tug");
  const pulled = fs.readFileSync(join(project, ".skillberth/lock.json"), "utf8");
  write(project, { "vendor/tug/SKILL.md": tug("first") });
  await install("./vendor/tug", { overwrite: true });
  write(project, { ".skillberth/lock.json": pulled, ".claude/skills/tug/SKILL.md": tug("mine") });
  expect((await api("/lock/follow", { scope: "project" })).warnings[0].steps).toEqual([
    { label: "Review and merge", href: "/review/locked?name=tug&scope=project" },
  ]);
});

test("what a set gains and may not have is reviewed at its source", async () => {
  const setOf = (source: string, name: string) =>
    JSON.stringify({ name: "crew", sources: [{ source, skills: [name] }] });
  const { api, project, run, press } = await scene({
    "vendor/tug/SKILL.md": skillMd("tug"),
    "far/yawl/SKILL.md": skillMd("yawl"),
    "crew.json": setOf("./vendor", "tug"),
  });
  await run(["install", "--set", "crew.json", "-y"]);
  write(project, { "crew.json": setOf("./far", "yawl") });
  await api("/check", {});
  const [notice] = (await api("/review")).warnings;
  expect(notice.text).toBe("The set crew wants yawl, and has dropped tug.");
  const [refusal, dropped] = (await press(notice.steps[0])).warnings;
  expect(refusal.steps[0].href).toMatch(/^\/review\/source\?source=.*far&name=yawl/);
  expect(dropped.text).toBe("tug: It is no longer in the set crew.");
});

test("another source's version updates the skill from the source on the screen", async () => {
  const { api, install, press } = await scene({
    "vendor/tug/SKILL.md": skillMd("tug"),
    "vendor/fork/tug/SKILL.md": skillMd("tug", { body: "Forked\n" }),
  });
  await install("./vendor/tug");
  const fork = { ...TUG, kind: "source", source: "./vendor/fork" };
  const { digest } = (await api("/review/read", fork)).report;
  const { steps } = (await api("/review/apply", { ...fork, digest, agents: ["codex"] })).error;
  const { opened } = await press(steps.find(({ label }) => label === "Update from a source"));
  expect(opened).toMatchObject({ kind: "update", from: "./vendor/fork" });
  expect(await api("/review/apply", { ...opened, digest })).toMatchObject({
    message: "Updated tug.",
    href: expect.stringContaining("/review/locked"),
  });
});

test("an author makes a missing tool, and exports signed what cannot be published", async () => {
  const header = "version: 1.0.0\ndependencies:\n  tools: [sounder]";
  const { api, root, press, download } = await scene({
    "skills/tug/SKILL.md": skillMd("tug", { header, body: "See [it](../../../chart.md).\n" }),
  });
  write(root, { "chart.md": "Depths\n" });
  const [newTool] = (await api("/skills/tug/export", { root: ".." })).error.steps;
  expect((await press(newTool)).message).toMatch(/^Made tools\/sounder/);
  const [exportFromWider] = (await api("/skills/tug/publish", {})).error.steps;
  await api("/decisions/keygen", {});
  const bundle = await download(exportFromWider, { root: "..", sign: "yes" });
  expect(bundle).toMatch(/chart\.md/);
  expect(bundle).toMatch(/manifest\.\S*sig/);
});

test("the user's own skill gets its tool beside it, and never a namesake's evals", async () => {
  const { api, home, press } = await scene({ "skills/tug/SKILL.md": skillMd("tug") });
  const header = "dependencies:\n  tools: [sounder]";
  write(home, { ".skillberth/skills/tug/SKILL.md": skillMd("tug", { header }) });
  await api("/check", {});
  const [{ id }] = (await api("/skills?scope=user")).rows;
  expect((await api(`/skills/${id}/evaluate`, {})).error.code).toBe("skill-shadowed");
  const [newTool] = (await api(`/skills/${id}/export`, {})).error.steps;
  expect((await press(newTool)).message).toMatch(/^Made ~\/\.skillberth\/tools\/sounder/);
});
