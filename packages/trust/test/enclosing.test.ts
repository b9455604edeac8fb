import { join } from "node:path";
import {
  addBans,
  decide,
  loadPolicy,
  policyPaths,
  recordReview,
  revokeReviews,
  saveReviews,
} from "@skillberth/trust";
import { openWorkspace, scopeFor } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { write } from "../../../test/support/sandbox.js";
import { KEY, NOW, policies, reviewsFile, subject } from "./support.js";

const host = { kind: "host", value: "example.com", file: "run.sh", line: 1 } as const;
const skill = subject({ signer: KEY }, { capabilities: [host] });
const BAN = { entries: [{ name: "demo" }] };

/** The project of `layers` is the repository's root, and apps/web is a project inside it. */
function nested(layers: Parameters<typeof policies>[0], inner: Record<string, object> = {}) {
  const outer = policies(layers);
  const cwd = join(outer.project, "apps", "web");
  const files = Object.entries(inner).map(([name, value]) => [
    `${name}.json`,
    JSON.stringify(value),
  ]);
  write(join(cwd, ".skillberth"), Object.fromEntries(files));
  const workspace = openWorkspace({ ...outer.surroundings, cwd, now: () => NOW });
  const load = (global = false) => loadPolicy(workspace, scopeFor(workspace, global));
  const judge = async (global = false) => decide(await load(global), skill, NOW);
  return { outer, workspace, scope: scopeFor(workspace), load, judge };
}

test.each([
  [{ blacklist: BAN }, "blacklisted"],
  [{ sources: { extends: "../org" } }, "blacklisted"],
  [{ sources: { importBlacklists: ["../org/blacklist.json"] } }, "blacklisted"],
  [{ sources: { deny: { hosts: ["example.com"] } } }, "denied"],
  [{ sources: { requireSignature: true } }, "signature-required"],
  [{ sources: { untrusted: "rewrite-only" } }, "rewrite-only"],
  [{ sources: { fixed: ["reviews"] } }, "rewrite-only"],
  [{ sources: {} }, null],
])("the root's %j holds in a project inside it", async (project, code) => {
  const { judge } = nested({ project, org: { blacklist: BAN } }, { reviews: reviewsFile(skill) });
  expect((await judge()).code).toBe(code);
});

test("so do its vetting rules and what it does not serve; for -g, what forbids", async () => {
  const rules = [{ id: "mine", pattern: "x", severity: "block", message: "No" }];
  const sources = { rules, load: { unmanaged: "deny" } };
  const { load, judge } = nested({ project: { sources, blacklist: BAN } });
  expect(await load()).toMatchObject({
    teamRules: rules,
    load: { denyUnmanaged: { layer: "enclosing" } },
  });
  expect((await judge(true)).hint).toContain("in the enclosing project's own folder");
});

test.each([
  { sources: { sources: ["acme/skills"] } },
  { sources: { keys: [{ key: KEY }] } },
  { reviews: reviewsFile(skill) },
  { sources: { extends: "../org" } },
])("the root's %j gives trust only if it is extended", async (project) => {
  const layers = { project, org: { reviews: reviewsFile(skill) } };
  expect((await nested(layers).judge()).reason).toContain("gives no trust unless it is extended");
  const extending = nested(layers, { sources: { extends: "../.." } });
  expect((await extending.judge()).class).toBe("trusted");
  expect((await extending.load()).layers.map(({ kind }) => kind)).not.toContain("enclosing");
});

test("the root's revocation withdraws an inner review, until it is approved there again", async () => {
  const box = nested({}, { reviews: reviewsFile(skill) });
  await saveReviews(box.outer.scope, reviewsFile(skill).reviews);
  await revokeReviews(box.outer.scope, "demo");
  expect((await box.judge()).reason).toContain("was revoked");
  await recordReview(await box.load(), skill, { reason: "again", reviewer: "reviewer" }, box);
  expect([(await box.judge()).class, (await box.outer.judge(skill)).class]).toEqual([
    "trusted",
    "untrusted",
  ]);
});

test("a project's revocation and the user's leave each other's reviews alone", async () => {
  for (const global of [false, true]) {
    const reviewed = { reviews: reviewsFile(skill) };
    const { workspace, judge } = policies({ user: reviewed, project: reviewed });
    await revokeReviews(scopeFor(workspace, global), "demo");
    const { steps } = await judge(skill);
    const cite = { layer: global ? "project" : "user" };
    expect(steps.find(({ check }) => check === "review")).toMatchObject({ result: "grant", cite });
  }
});

test("the place of the root's first ban is among the policy's paths", async () => {
  const { outer, load } = nested({});
  const before = policyPaths(await load());
  expect(before).toContain((await addBans(outer.workspace, outer.scope, BAN.entries)).file);
});

test("the home folder is no project, wherever the user's files are", async () => {
  const { home, env, root } = policies({ user: { blacklist: BAN } });
  const cwd = write(join(home, "work"), { ".skillberth/sources.json": "{}" });
  const workspace = openWorkspace({
    cwd,
    home,
    env: { ...env, SKILLBERTH_HOME: join(root, "state") },
  });
  const { layers } = await loadPolicy(workspace, scopeFor(workspace));
  expect(layers.map(({ kind }) => kind)).toEqual(["user", "project"]);
});
