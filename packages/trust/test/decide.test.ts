import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { assertPermitted, decide } from "@skillberth/trust";
import type { Capability } from "@skillberth/vet";
import { describe, expect, test } from "vitest";
import { blocking, gitOrigin, KEY, NOW, policies, reviewsFile, subject } from "./support.js";

const TRUSTED = { sources: { sources: ["acme/skills"] } };

describe("classes", () => {
  test("a stranger is untrusted, and is told how to approve those bytes or rewrite them", async () => {
    const skill = subject();
    const decision = await policies().judge(skill);
    expect(decision).toMatchObject({ class: "untrusted", allowed: false, approvable: true });
    expect(decision.reason).toContain("github.com/acme/skills is not a trusted source");
    expect(decision.hint).toContain(`--digest ${skill.tree.digest}`);
    expect(decision.hint).toContain("skillberth rewrite https://github.com/acme/skills");
  });

  test("an own skill is gold even with a blocking finding, but a project's is not for -g", async () => {
    const { judge } = policies();
    const found = { findings: [blocking("wipe", "a")] };
    const gold = { class: "gold", allowed: true };
    expect(await judge(subject({ own: "project" }, found))).toMatchObject(gold);
    expect(await judge(subject({ own: "user" }), true)).toMatchObject(gold);
    expect((await judge(subject({ own: "project" }), true)).class).toBe("untrusted");
  });

  test("Anthropic's repositories are trusted until that is turned off; look-alikes never", async () => {
    const { judge, put } = policies();
    const from = async (id: string) => (await judge(subject({ origin: gitOrigin(id) }))).class;
    expect(await from("github.com/anthropics/skills")).toBe("trusted");
    expect(await from("github.com/anthropics/claude-cookbooks")).toBe("trusted");
    expect(await from("github.com/anthropics/skills-extra")).toBe("untrusted");
    expect(await from("example.com/github.com/anthropics/skills")).toBe("untrusted");
    put("user", { sources: { defaultSources: false } });
    put("project", { sources: { defaultSources: true } });
    expect(await from("github.com/anthropics/skills")).toBe("untrusted");
  });

  test.each(["Acme/Skills", "https://github.com/acme/skills.git", "git@github.com:acme/skills"])(
    "the rule %s names the same source",
    async (spelling) => {
      const decision = await policies({ project: { sources: { sources: [spelling] } } }).judge(
        subject(),
      );
      expect(decision).toMatchObject({ class: "trusted", basis: "source", allowed: true });
      expect(decision.reason).toContain("sources[0] in");
    },
  );

  test("a rule with a folder trusts only that folder", async () => {
    const { judge } = policies({ project: { sources: { sources: ["acme/skills/stable"] } } });
    const at = async (path: string) =>
      (await judge(subject({ origin: gitOrigin("github.com/acme/skills", { path }) }))).allowed;
    expect([await at("stable/a"), await at("stable-not/a"), await at("")]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test.each([false, undefined])("a commit with reachable: %s is not covered", async (reachable) => {
    const origin = gitOrigin("github.com/acme/skills", { reachable, resolved: "abc" });
    const decision = await policies({ project: TRUSTED }).judge(subject({ origin }));
    expect(decision.class).toBe("untrusted");
    expect(decision.reason).toContain("on none of its branches or tags");
  });

  test("a key confers its class, in any spelling; an unknown signer is named", async () => {
    const { judge, put } = policies();
    const signed = subject({ signer: KEY });
    expect((await judge(signed)).reason).toContain("intact, but from an unknown signer");
    put("project", { sources: { keys: [{ key: `${KEY.slice(0, -1)}B` }] } });
    expect((await judge(signed)).class).toBe("trusted");
    put("user", { sources: { keys: [{ key: KEY, class: "gold" }] } });
    expect((await judge(signed)).class).toBe("gold");
  });

  test("a review counts through its last day, and for those bytes only", async () => {
    const skill = subject();
    const { load } = policies({
      project: { reviews: reviewsFile(skill, { expires: "2030-06-15" }) },
    });
    const policy = await load();
    expect(decide(policy, skill, new Date("2030-06-15T23:59:59Z")).basis).toBe("review");
    expect(decide(policy, skill, new Date("2030-06-16T00:00:00Z")).reason).toContain("expired");
    expect(decide(policy, subject({ name: "other" }), NOW).allowed).toBe(false);
  });

  test("a blocking finding stops a trusted skill, and the hint names the rule", async () => {
    const skill = subject({}, { findings: [blocking("wipe", "a")] });
    const decision = await policies({ project: TRUSTED }).judge(skill);
    expect(decision).toMatchObject({
      class: "trusted",
      code: "finding-blocks",
      unaccepted: ["wipe"],
    });
    expect(decision.hint).toContain("--accept wipe");
  });
});

describe("the blacklist", () => {
  const { tree } = subject();
  const banned = async (entry: object, skill = subject({ own: "user", signer: KEY })) => {
    const project = { ...TRUSTED, reviews: reviewsFile(skill), blacklist: { entries: [entry] } };
    return (await policies({ project }).judge(skill)).class === "blacklisted";
  };

  test.each([
    [{ name: "DEMO" }, { name: "demo-2" }],
    [
      { name: "demo", versions: "<1.10" },
      { name: "demo", versions: ">=1.10" },
    ],
    [{ source: "git@github.com:Acme/skills.git" }, { source: "acme/skill" }],
    [{ source: "github.com/acme" }, { source: "github.com/acm" }],
    [
      { name: "demo", source: "acme/skills" },
      { name: "demo", source: "other/skills" },
    ],
    [{ digest: tree.digest.slice(7).toUpperCase() }, { digest: "0".repeat(64) }],
    [{ file: tree.files[1].sha256 }, { file: "0".repeat(64) }],
    [{ key: `${KEY.slice(0, -1)}C` }, { key: `ed25519:B${"A".repeat(42)}` }],
  ])("%j beats every class; %j does not match", async (hit, miss) => {
    expect([await banned(hit), await banned(miss)]).toEqual([true, false]);
  });

  test.each([null, "latest", "v1.2", "1.3.0-beta.1"])(
    "version %s does not escape <2",
    async (version) => {
      expect(await banned({ name: "demo", versions: "<2" }, subject({ version }))).toBe(true);
    },
  );

  test("a name is caught under an alias, in wide letters and with invisible ones", async () => {
    for (const more of [
      { name: "x", aliases: ["demo"] },
      { name: "ｄｅｍｏ" },
      { name: "de\u200bmo" },
    ]) {
      expect(await banned({ name: "demo" }, subject(more))).toBe(true);
    }
  });

  test("a banned folder is banned through its parent, its child and git", async () => {
    const { judge, project } = policies({
      project: { blacklist: { entries: [{ source: "./in/bad" }] } },
    });
    const at = async (id: string, path = "") =>
      (await judge(subject({ origin: { kind: "folder", id, location: id, path } }))).class;
    expect(await at(join(project, "in"), "bad/one")).toBe("blacklisted");
    expect(await at(join(project, "in", "bad", "one"))).toBe("blacklisted");
    expect(await at(pathToFileURL(join(project, "in", "bad")).href)).toBe("blacklisted");
    expect(await at(join(project, "in"), "badge")).toBe("untrusted");
  });

  test("the refusal cites the entry and its reason", async () => {
    const entries = [{ name: "other" }, { name: "demo", reason: "Deletes files" }];
    const { reason, approvable, hint } = await policies({ user: { blacklist: { entries } } }).judge(
      subject(),
    );
    expect(reason).toMatch(/entries\[1\] in .*blacklist\.json.*Deletes files/);
    expect(hint).toContain("`skillberth unblock -g --name demo`");
    expect(approvable).toBe(false);
  });
});

describe("restrictions", () => {
  test.each([
    [{ hosts: ["example.com"] }, "host", "API.example.com.:8443", "notexample.com"],
    [{ hosts: ["*.example.com"] }, "host", "a.b.example.com", "example.com"],
    [{ hosts: ["bücher.example"] }, "host", "xn--bcher-kva.example", "bucher.example"],
    [{ capabilities: ["program:curl"] }, "program", "curl", "curlie"],
    [{ capabilities: ["env:AWS_*_KEY"] }, "env", "AWS_SECRET_KEY", "AWS_KEY"],
  ])("%j denies even a gold skill", async (deny, kind, hit, miss) => {
    const { judge } = policies({ user: { sources: { deny } } });
    const having = (value: string) => {
      const capabilities = [{ kind, value, file: "run.sh", line: 3 } as Capability];
      return judge(subject({ own: "project" }, { capabilities }));
    };
    expect(await having(hit)).toMatchObject({ code: "denied", approvable: false });
    expect((await having(hit)).reason).toContain("run.sh:3");
    expect((await having(miss)).allowed).toBe(true);
  });

  test("a whole kind of capability, or a gap in coverage, can be denied", async () => {
    const deny = { capabilities: ["automatic"], coverage: ["opaque"] };
    const { judge } = policies({ project: { sources: { sources: ["acme/skills"], deny } } });
    const hook = { kind: "automatic", value: "hook", file: "SKILL.md", line: 4 } as const;
    const gap = { file: "a.bin", state: "opaque", reason: "binary" } as const;
    expect((await judge(subject({}, { capabilities: [hook] }))).code).toBe("denied");
    expect((await judge(subject({}, { coverage: [gap] }))).code).toBe("denied");
    expect((await judge(subject())).allowed).toBe(true);
  });

  test("a required signature must be by a listed key; own skills need none", async () => {
    const sources = { sources: ["acme/skills"], requireSignature: true, keys: [{ key: KEY }] };
    const { judge } = policies({
      user: { sources },
      project: { sources: { requireSignature: false } },
    });
    expect((await judge(subject())).code).toBe("signature-required");
    expect((await judge(subject({ signer: "ed25519:other" }))).code).toBe("signature-required");
    expect((await judge(subject({ signer: KEY }))).allowed).toBe(true);
    expect((await judge(subject({ own: "project" }))).allowed).toBe(true);
  });
});

test("only a real permit, for those bytes and that scope, passes assertPermitted", async () => {
  const { judge, scope, workspace } = policies({ project: TRUSTED });
  const skill = subject();
  const permit = await judge(skill);
  const refusal = await judge(skill, true);
  expect(() => assertPermitted(permit, skill.tree, scope)).not.toThrow();
  expect(() => assertPermitted({ ...permit }, skill.tree, scope)).toThrow(TypeError);
  expect(() => assertPermitted(permit, subject({ name: "x" }).tree, scope)).toThrow(TypeError);
  expect(() => assertPermitted(permit, skill.tree, workspace.user)).toThrow(TypeError);
  expect(() => assertPermitted(refusal, skill.tree, workspace.user)).toThrow(/untrusted/);
});

test.skipIf(process.platform === "win32")("a name stays one word in a pasted hint", async () => {
  const name = "it's $(echo no); two";
  const origin = gitOrigin("github.com/acme/skills", { path: "skills/a" });
  const { hint } = await policies().judge(subject({ name, origin }));
  const words = /`skillberth vet (.*?)`/.exec(hint)[1];
  const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${words}`], { encoding: "utf8" });
  expect(printed.split("\n")).toEqual([origin.location, "-s", name, ""]);
});
