import {
  addTrust,
  removeBans,
  removeTrust,
  revokeReviews,
  warningsOnRevoking,
} from "@skillberth/trust";
import { describe, expect, test } from "vitest";
import { KEY, policies, reviewsFile, subject } from "./support.js";

const EXTENDS = { extends: "../org" };
const saying = (...texts: string[]) => texts.map((text) => expect.stringContaining(text));

describe.each([false, true])("an edit that other layers undo says so (dry run: %s)", (dryRun) => {
  const under = (org: Record<string, object>, project: Record<string, object> = {}) =>
    policies({
      org: { sources: {}, ...org },
      project: { ...project, sources: { ...EXTENDS, ...project.sources } },
    });

  test.each([
    ["acme/skills", { sources: { fixed: ["sources"] } }, ["organisation policy fixes the sources"]],
    [KEY, { sources: { fixed: ["keys"] } }, ["organisation policy fixes the keys"]],
    [KEY, { sources: { fixed: ["sources"] } }, []],
    ["acme/skills/pdf", { blacklist: { entries: [{ source: "acme/skills" }] } }, ["bans it"]],
    ["acme/skills", { blacklist: { entries: [{ source: "acme/skills", name: "a" }] } }, []],
    [KEY, { blacklist: { entries: [{ key: KEY }] } }, ["bans it"]],
    ["acme/skills", { sources: { extends: "./absent" } }, ["is not known"]],
  ])("adding %s under %j", async (value, org, said) => {
    const { workspace, scope } = under(org);
    const { changed, warnings = [] } = await addTrust(workspace, scope, value, { dryRun });
    expect([changed, warnings]).toEqual([true, saying(...said)]);
  });

  test("adding for the user what this project's organisation has fixed", async () => {
    const { workspace } = under({ sources: { fixed: ["sources"] } });
    const { warnings } = await addTrust(workspace, workspace.user, "acme/skills", { dryRun });
    expect(warnings).toEqual(saying("no trust in this project"));
  });

  test.each([
    ["anthropics/skills", ["the built-in policy"]],
    ["acme/skills/pdf", ["org"]],
    ["../vendor/inner", ["sources["]],
    ["../vendor", []],
    [KEY, ["keys[0]"]],
  ])("removing %s", async (value, said) => {
    const keys = [{ key: KEY }];
    const sources = ["anthropics/skills", "acme/skills/pdf", "../vendor", "../vendor/inner"];
    const org = { sources: { sources: ["acme/skills"], keys } };
    const { workspace, scope } = under(org, { sources: { sources, keys } });
    const { warnings = [] } = await removeTrust(workspace, scope, value, { dryRun });
    expect(warnings).toEqual(saying(...said));
  });

  test("lifting a ban", async () => {
    const banning = (...names: string[]) => ({
      blacklist: { entries: names.map((name) => ({ name })) },
    });
    const { workspace, scope } = under(banning("a"), banning("a", "b"));
    const lift = async (name: string) =>
      (await removeBans(workspace, scope, [{ name }], { dryRun })).warnings;
    expect([await lift("a"), await lift("b")]).toEqual([saying("still banned"), undefined]);
  });

  test.each([true, false])("revoking a review (the user has one too: %s)", async (isShared) => {
    const reviews = reviewsFile(subject());
    const user = isShared
      ? { reviews: reviewsFile(subject(), { reason: "also read" }) }
      : undefined;
    const { workspace, scope } = policies({ project: { reviews }, user });
    const revoked = await revokeReviews(scope, "demo", { workspace, dryRun });
    const warnings = await warningsOnRevoking(revoked, { workspace, scope, dryRun });
    expect(warnings).toEqual(isShared ? saying("demo is still approved") : []);
  });
});

test("a ban whose name was pasted with a terminal's colour codes is said never to match", async () => {
  const entries = [{ name: "\x1b[32mdemo\x1b[0m" }];
  const { warnings } = await policies({ project: { blacklist: { entries } } }).load();
  expect(warnings).toEqual(saying("may never match"));
});
