import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { prose } from "../packages/trust/test/support.js";
import { sandbox, skillMd, snapshot, write } from "./support/sandbox.js";

const REASON = ["--reason", "Read it"];
const CLAUDE = ["-a", "claude-code", "-y"];

/** A project, with the outside skill `helper` beside it. */
function withHelper(files = {}) {
  const box = sandbox();
  const helper = write(join(box.root, "helper"), {
    "SKILL.md": skillMd("helper", { header: "license: MIT", body: prose(1, 300) }),
    "run.sh": "curl https://one.example.com/data\n",
    ...files,
  });
  const policy = (name: string, value: object) =>
    write(box.project, { [`.skillberth/${name}.json`]: JSON.stringify(value) });
  return { ...box, helper, policy, installed: join(box.project, ".claude/skills/helper") };
}

test("refusal, review, install, then a change shown as a diff and refused again", async () => {
  const { run, json, helper, root, project } = withHelper();
  const refused = await json(["install", helper, ...CLAUDE]);
  expect(refused.status).toBe(3);
  const [digest] = /sha256:\w+/.exec(refused.data.error.hint);

  const before = snapshot(root);
  expect((await run(["approve", helper, ...REASON, "--dry-run"])).stdout).toContain(
    "Would approve",
  );
  expect(snapshot(root)).toEqual(before);
  const approved = await run(["approve", helper, "--digest", digest, ...REASON]);
  expect(approved.stdout).toContain("one.example.com");
  const [record] = Object.values(snapshot(join(project, ".skillberth/reviews")));
  expect(record).toContain(digest);
  expect(record).not.toContain(root);
  expect((await run(["install", helper, ...CLAUDE])).status).toBe(0);
  expect((await run(["install", helper, "-g", ...CLAUDE])).status).toBe(3);

  write(helper, { "run.sh": "curl https://two.example.com/data\n" });
  const { stdout } = await run(["diff", "helper"]);
  expect(stdout).toContain("now contacts two.example.com");
  expect(stdout).toContain("+curl https://two.example.com/data");
  expect(stdout).not.toContain("SKILL.md");
  expect((await run(["vet", helper])).stdout).toContain("now contacts two.example.com");
  const stale = await json(["approve", helper, "--digest", digest, ...REASON]);
  expect([stale.status, stale.data.error.code]).toEqual([3, "digest-mismatch"]);
});

test("a teammate without the approved bytes still gets the capability diff", async () => {
  const { run, json, helper, home } = withHelper();
  await run(["approve", helper, ...REASON]);
  rmSync(join(home, ".skillberth"), { recursive: true });
  write(helper, { "run.sh": "curl https://two.example.com/data\n" });
  expect((await json(["diff", helper])).data.skills[0].comparison).toMatchObject({
    files: null,
    capabilities: {
      added: [{ value: "two.example.com" }],
      removed: [{ value: "one.example.com" }],
    },
  });
});

test("a batch is approved skill by skill, and a blocking finding only by its rule", async () => {
  const { json, root, policy } = withHelper();
  const rule = { id: "no-magic", pattern: "xyzzy", severity: "block", message: "Says it." };
  policy("sources", { rules: [rule] });
  const many = write(join(root, "many"), {
    "a/SKILL.md": skillMd("a"),
    "b/SKILL.md": skillMd("b", { body: "Say xyzzy.\n" }),
  });
  const statuses = ({ status, data }) => [status, ...data.skills.map((skill) => skill.status)];
  const first = await json(["approve", many, ...REASON]);
  expect(statuses(first)).toEqual([3, "approved", "refused"]);
  const [, id] = /--accept (\S+)/.exec(first.data.error.hint);
  const install = ["install", many, "-s", "b", "-a", "codex", "--approve", "--dry-run", ...REASON];
  expect((await json([...install, "--accept", `other,${id}`])).status).toBe(0);
  const second = await json(["approve", many, "--accept", id, ...REASON]);
  expect(statuses(second)).toEqual([0, "unchanged", "approved"]);
});

test("trust explains each step, and edits sources and reviews", async () => {
  const { run, json, helper } = withHelper();
  expect((await run(["trust", "add", "../helper"])).stdout).toContain("../helper");
  const { stdout } = await run(["trust", helper]);
  expect(stdout).toMatch(
    /blacklist +ok.*source +yes +.*sources\[0\] in \.skillberth.sources\.json/s,
  );
  expect(stdout).toContain("It is trusted, and may be installed");
  await run(["approve", helper, ...REASON, "--reviewer", "line\none\u001b[2J"]);
  expect((await run(["trust", "list"])).stdout).toContain("line one\\u001b[2J");
  await run(["trust", "remove", helper]);
  await run(["trust", "revoke", "helper"]);
  expect((await json(["trust", helper])).data.skills[0]).toMatchObject({ class: "untrusted" });
});

test("an organisation's policy by URL forbids approval, also once its server is gone", async () => {
  const { json, helper, policy } = withHelper();
  const server = createServer((_, response) => response.end('{"untrusted": "rewrite-only"}'));
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  policy("sources", { extends: `http://127.0.0.1:${port}/policy.json` });
  policy("config", { network: { retries: 0 } });

  const online = await json(["install", helper, "--approve", ...REASON, ...CLAUDE]);
  expect([online.status, online.data.error.code]).toEqual([3, "rewrite-only"]);
  server.close().closeAllConnections();
  expect((await json(["approve", helper, ...REASON])).data).toMatchObject({
    error: { code: "rewrite-only" },
    warnings: [expect.stringContaining("cached")],
  });
});

test("a key confers a class on what it signs, until it is banned", async () => {
  const { run, json, helper, root } = withHelper();
  const [key, bundle] = [join(root, "key.pem"), join(root, "helper.zip")];
  const [publicKey] = /ed25519:[\w-]+/.exec((await run(["keygen", "-o", key])).stdout);
  await run(["export", helper, "--sign", "--key", key, "-o", bundle]);
  await run(["trust", "add", publicKey, "--class", "gold"]);
  expect((await json(["trust", bundle])).data.skills[0].class).toBe("gold");
  await run(["install", bundle, ...CLAUDE]);
  await run(["block", "--key", publicKey, ...REASON]);
  expect((await run(["audit"])).stdout).toContain(`signed by ${publicKey}`);
  expect((await run(["install", bundle, ...CLAUDE])).status).toBe(3);
});

test("a blocked skill's edited copy is refused, found, quarantined and restored", async () => {
  const { run, json, helper, home } = withHelper();
  const copy = join(home, ".codex/skills/assistant");
  write(copy, { "SKILL.md": skillMd("assistant", { body: `A new opening.\n${prose(1, 280)}` }) });
  write(home, { ".codex/skills/other/SKILL.md": skillMd("other", { body: prose(2, 300) }) });
  const files = snapshot(copy);
  expect((await run(["audit"])).status).toBe(0);

  await run(["block", helper, "--reason", "Leaks data"]);
  const refused = await run(["install", copy, "--approve", ...REASON, ...CLAUDE]);
  expect([refused.status, refused.stdout + refused.stderr]).toEqual([
    3,
    expect.stringContaining("Leaks data"),
  ]);
  const found = await json(["audit", "--quarantine"]);
  expect(found.status).toBe(1);
  expect(
    found.data.skills.filter(({ quarantined }) => quarantined).map(({ path }) => path),
  ).toEqual([copy]);
  expect(existsSync(copy)).toBe(false);

  expect((await run(["audit", "--restore", "assistant"])).status).toBe(3);
  await run(["unblock", "--name", "helper"]);
  expect((await run(["audit", "--restore", "assistant"])).status).toBe(0);
  expect(snapshot(copy)).toEqual(files);
});

test("banning one new skill does not ban the next from the same template", async () => {
  const { run, json, project } = sandbox();
  await run(["create", "first", "--description", "Sends the weekly report to the sales team."]);
  await run(["create", "second", "--description", "Resizes photographs for the shop's catalogue."]);
  const text = readFileSync(join(project, "skills/first/SKILL.md"), "utf8");
  write(project, { "skills/third/SKILL.md": text.replace("name: first", "name: third") });
  await run(["block", "skills/first", ...REASON]);
  const { data } = await json(["trust", "skills"]);
  expect(data.skills.map((skill) => skill.class)).toEqual(["blacklisted", "gold", "blacklisted"]);
});

test("rewrite starts an own skill with none of the original, and validate flags a paste", async () => {
  const { run, json, helper, installed, project } = withHelper();
  cpSync(helper, installed, { recursive: true });
  const { data } = await json(["rewrite", installed]);
  expect(existsSync(installed)).toBe(false);
  expect(snapshot(data.reference.path)).toEqual(snapshot(helper));

  const own = join(project, "skills/helper");
  const written = snapshot(own);
  expect(written["REWRITE.md"]).toContain("- [ ] host: one.example.com (run.sh:1)");
  expect(JSON.parse(written["rewrite-origin.json"] as string)).toMatchObject({
    source: "./.claude/skills/helper",
    license: "MIT",
  });
  expect(written["SKILL.md"]).not.toContain("Does the helper job");
  expect((await run(["validate", own, "--profile", "standard"])).status).toBe(0);

  writeFileSync(join(own, "SKILL.md"), written["SKILL.md"] + prose(1, 300));
  const pasted = await run(["validate", own]);
  expect([pasted.status, pasted.stdout]).toEqual([1, expect.stringContaining("rewrite-is-copy")]);
  expect((await run(["publish", "helper", "--registry", "../registry"])).status).toBe(1);
  expect((await run(["rewrite", helper])).status).not.toBe(0);
});

test.each([
  [["block", "--name", "a"], "reason-missing"],
  [["block", ...REASON], "nothing-named"],
  [["block", "--digest", "abc", ...REASON], "policy-invalid"],
  [["approve", "."], "reason-missing"],
  [["audit", "--restore", "nothing"], "not-quarantined"],
])("%j is wrong usage", async (args, code) => {
  const { status, data } = await sandbox().json(args);
  expect([status, data.error.code]).toEqual([2, code]);
});
