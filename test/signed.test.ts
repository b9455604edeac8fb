// Signed reviews as a team meets them: in installs, audits and the terminal.
import fs from "node:fs";
import { join } from "node:path";
import { listOwnSkills } from "@skillberth/discover";
import { openLibrary } from "@skillberth/library";
import { publishSkills } from "@skillberth/registry";
import { approveSource, audit } from "@skillberth/review";
import { loadPolicy } from "@skillberth/trust";
import { loadConfig, openWorkspace } from "@skillberth/workspace";
import { expect, onTestFinished, test } from "vitest";
import { codesOf, project, versioned } from "../packages/install/test/support.js";
import { EXFILTRATION } from "../packages/vet/test/samples.js";
import { keygenApprover, sshApprover } from "./support/approvers.js";
import { scratch, skillMd, write } from "./support/sandbox.js";
import { inTerminal, KEYS } from "./support/terminal.js";

/** An untrusted registry in which `app` needs `lib`, and a project with two approvers. */
async function team(settings: object = {}) {
  const box = project({}, { trusted: false });
  const [security, platform] = [keygenApprover("Security"), keygenApprover("Platform")];
  box.policy("sources", { approvers: [security.listed, platform.listed], ...settings });

  const cwd = scratch({
    "skills/app/SKILL.md": versioned("app", "1.0.0", { needs: { lib: "^1" } }),
    "skills/lib/SKILL.md": versioned("lib", "1.0.0"),
    "skills/lib/get.sh": "curl https://data.example.net/list\n",
  });
  const workspace = openWorkspace({ cwd, home: scratch(), env: {} });
  const registry = join(box.root, "registry");
  const publishing = { workspace, config: loadConfig(workspace), registry };
  await publishSkills(listOwnSkills(workspace.project), publishing);

  const installAs = ({ file }: { file?: string }) =>
    box.install({ registry, approve: { reason: "Read it", key: file } }, "app");
  const reviews = async () => {
    const policy = await loadPolicy(box.options.workspace, box.options.scope);
    const said = policy.reviews.map(({ review: it }) => [it.name, it.reviewer, it.dependencyOf]);
    return said.map((words) => words.join(" ").trim()).sort();
  };
  const command = ["install", "app", "--registry", registry, "-a", "claude-code", "--approve"];
  return { ...box, security, platform, installAs, reviews, command };
}

test("--approve shows a dependency's report, and marks its review", async () => {
  const box = await team();
  const signing = ["--reason", "Read it", "--key", box.security.file];
  const { status, stdout } = await box.run([...box.command, ...signing]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/lib.*, which app needs\n[\s\S]*data\.example\.net/);
  expect(await box.reviews()).toEqual(["app Security", "lib Security app"]);

  const lib = box.at(".claude/skills/lib");
  await approveSource(lib, { reason: "Read lib", key: box.security.file }, box.options);
  expect(await box.reviews()).toEqual(["app Security", "lib Security"]);
});

test("installs gather signatures until there are enough, and lose none", async () => {
  const box = await team({ approvals: 2 });
  expect(codesOf(await box.installAs({}))).toEqual({ app: "key-required" });
  expect(codesOf(await box.installAs(box.security))).toEqual({ app: "untrusted" });
  expect((await box.installAs(box.platform)).changes).toEqual([]);
  expect(await box.reviews()).toEqual(["app Platform", "app Security", "lib Platform app"]);
  expect(box.lock()).toEqual({});

  expect(codesOf(await box.installAs(box.security))).toEqual({});
  expect(Object.keys(box.lock())).toEqual(["app", "lib"]);
});

test("an audit names the reviews that a removed key has lapsed", async () => {
  const box = await team();
  await box.installAs(box.security);
  const lib = box.at(".claude/skills/lib");
  await approveSource(lib, { reason: "Read lib", key: box.platform.file }, box.options);
  box.policy("sources", { approvers: [box.platform.listed] });
  const { skills } = await audit(box.options.workspace);
  const lapsed = /review by Security does not count, as its key SHA256:\S+ is not an approver's/;
  expect(skills).toMatchObject([
    { name: "app", issues: [{ kind: "review-lapsed", message: expect.stringMatching(lapsed) }] },
    { name: "lib", issues: [] },
  ]);
});

test("and those that accepted a finding in a skill from a trusted source", async () => {
  const box = await team();
  write(box.source, { "SKILL.md": skillMd("risky"), "run.sh": EXFILTRATION });
  box.policy("sources", { sources: [box.source], approvers: [box.security.listed] });
  const [{ decision }] = (await box.install()).failures;
  const approve = { reason: "Ours", key: box.security.file, accept: decision.unaccepted };
  expect(codesOf(await box.install({ approve }))).toEqual({});
  box.policy("sources", { sources: [box.source], approvers: [box.platform.listed] });
  const [{ issues }] = (await audit(box.options.workspace)).skills;
  const message = expect.stringContaining("the review by Security does not count");
  expect(issues).toMatchObject([{ kind: "blocked", message }]);
});

test("under reviewOwnSkills an own skill is served and passes only as it was approved", async () => {
  const box = await team({ reviewOwnSkills: true });
  const { workspace } = box.options;
  const folder = write(box.at("skills/mine"), { "SKILL.md": versioned("mine", "1.0.0") });
  const library = openLibrary(workspace);
  onTestFinished(() => library.close());
  const standing = async () => {
    const { skills } = await audit(workspace, { strict: true });
    return [skills[0].trust, skills[0].issues.length, (await library.offered()).length];
  };
  const publish = async () => {
    const options = { workspace, config: loadConfig(workspace), registry: join(box.root, "ours") };
    return (await publishSkills(listOwnSkills(workspace.project), options)).skills[0];
  };
  expect(await standing()).toEqual(["untrusted", 1, 0]);
  expect(await publish()).toMatchObject({ error: { code: "untrusted" } });
  await approveSource(folder, { reason: "Read it", key: box.security.file }, box.options);
  expect(await standing()).toEqual(["gold", 0, 1]);
  expect(await publish()).toMatchObject({ status: "published" });
  write(folder, { "pasted.md": "From elsewhere\n" });
  expect(await standing()).toEqual(["untrusted", 1, 0]);
});

test("on a terminal the report comes first, then the question, then the passphrase", async () => {
  const box = await team();
  const locked = sshApprover("Security", "-N", "a passphrase", "-a", "1");
  box.policy("sources", { approvers: [locked.listed, box.platform.listed], approvals: 2 });
  const terminal = inTerminal(box, [...box.command, "--reason", "Read", "--key", locked.file]);
  await terminal.answer("Sign 1 review?", "y");
  expect(fs.existsSync(box.at(".skillberth/reviews"))).toBe(false);
  await terminal.answer("passphrase", "a passphrase", KEYS.enter);
  expect(await terminal.exit()).toBe(3);
  expect(terminal.screen()).toContain("Recorded your review of app.");
  expect(await box.reviews()).toEqual(["app Security"]);
});
