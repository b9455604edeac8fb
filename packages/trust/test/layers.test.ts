import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { decide, findBan, planReview } from "@skillberth/trust";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { blocking, KEY, NOW, policies, reviewsFile, subject, treeOf } from "./support.js";

const skill = subject({ signer: KEY });
const BAN = { entries: [{ name: "demo" }] };
const EXTENDS = { extends: "../org" };
const GRANTS = {
  sources: { sources: { sources: ["acme/skills"] } },
  keys: { sources: { keys: [{ key: KEY, class: "gold" }] } },
  reviews: { reviews: reviewsFile(skill) },
};

describe.each(Object.entries(GRANTS))("%s", (grant, files) => {
  test("of a project never permit -g; the user's count in both scopes", async () => {
    const inProject = policies({ project: files });
    expect((await inProject.judge(skill)).allowed).toBe(true);
    expect((await inProject.judge(skill, true)).reason).toContain("never count for the user");
    const { judge } = policies({ user: files });
    expect([(await judge(skill)).allowed, (await judge(skill, true)).allowed]).toEqual([
      true,
      true,
    ]);
  });

  test("of an organisation that only the project names never permit -g", async () => {
    const { judge } = policies({ project: { sources: EXTENDS }, org: files });
    expect([(await judge(skill)).allowed, (await judge(skill, true)).allowed]).toEqual([
      true,
      false,
    ]);
  });

  test("that a higher layer fixes cannot be added below it, or through extends", async () => {
    const user = { sources: { fixed: [grant] } };
    expect((await policies({ user, project: files }).judge(skill)).reason).toContain(
      `fixes the ${grant}`,
    );
    const around = policies({ user, project: { sources: EXTENDS }, org: files });
    expect((await around.judge(skill)).allowed).toBe(false);
    const org = { ...files, sources: { ...files.sources, fixed: [grant] } };
    expect((await policies({ project: { sources: EXTENDS }, org }).judge(skill)).allowed).toBe(
      true,
    );
  });
});

test("no layering of policies lifts a ban or a denial", async () => {
  const settings = fc.record(
    {
      sources: fc.constant(["acme/skills"]),
      keys: fc.constantFrom([{ key: KEY }], [{ key: KEY, class: "gold" }]),
      fixed: fc.subarray(["sources", "keys", "reviews"]),
      defaultSources: fc.boolean(),
      requireSignature: fc.boolean(),
      untrusted: fc.constantFrom("approve", "rewrite-only"),
      deny: fc.constantFrom({}, { hosts: [] }),
    },
    { requiredKeys: [] },
  );
  const layer = fc.record({ settings, reviewed: fc.boolean() });
  const entry = fc.constantFrom(
    { name: "demo" },
    { name: "demo", versions: "^1" },
    { source: "acme/skills" },
    { digest: skill.tree.digest },
    { file: skill.tree.files[0].sha256 },
    { key: KEY },
    "denial",
  );
  const names = ["org", "user", "project"] as const;
  const world = fc.record({
    layers: fc.tuple(layer, layer, layer),
    namedBy: fc.subarray(["user", "project"], { minLength: 1 }),
    where: fc.constantFrom(...names),
    own: fc.constantFrom(null, "user", "project"),
    global: fc.boolean(),
    entry,
  });
  const { put, load, folders } = policies();
  const capabilities = [{ kind: "host", value: "example.com", file: "run.sh", line: 1 } as const];
  let liftedWithout = 0;

  const property = fc.asyncProperty(
    world,
    async ({ layers, namedBy, where, own, global, entry }) => {
      const candidate = subject({ signer: KEY, own }, { capabilities });
      const policyWith = (ban: boolean) => {
        names.forEach((name, index) => {
          const { settings, reviewed } = layers[index];
          const here = ban && name === where;
          put(name, {
            sources: {
              ...settings,
              ...(namedBy.includes(name) && { extends: folders.org }),
              ...(here && entry === "denial" && { deny: { hosts: ["example.com"] } }),
            },
            reviews: reviewed ? reviewsFile(skill) : { formatVersion: 1, reviews: [] },
            blacklist: { entries: here && entry !== "denial" ? [entry] : [] },
          });
        });
        return load(global);
      };
      if (decide(await policyWith(false), candidate, NOW).allowed) liftedWithout++;
      const policy = await policyWith(true);
      const code = entry === "denial" ? "denied" : "blacklisted";
      expect(decide(policy, candidate, NOW)).toMatchObject({ allowed: false, code });
      const request = { reason: "read", reviewer: "reviewer" };
      expect(() => planReview(policy, candidate, request, NOW)).toThrow(
        expect.objectContaining({ code }),
      );
    },
  );
  await fc.assert(property, { seed: 20300615, numRuns: 120 });
  // The ban, and not the rest of the policy, is what refused.
  expect(liftedWithout).toBeGreaterThan(60);
});

describe("rewrite-only", () => {
  const strict = { untrusted: "rewrite-only" };

  test("voids reviews below it, and cannot be set back", async () => {
    const project = { sources: { ...EXTENDS, untrusted: "approve" }, reviews: reviewsFile(skill) };
    const decision = await policies({ org: { sources: strict }, project }).judge(skill);
    expect(decision).toMatchObject({ code: "rewrite-only", approvable: false });
    expect(decision.hint).not.toContain("approve");
  });

  test("keeps the reviews that the same file imports, and no lower file's", async () => {
    const importing = { importReviews: ["../org/theirs.json"] };
    const org = { theirs: reviewsFile(skill) };
    const same = policies({ org, project: { sources: { ...strict, ...importing } } });
    const lower = policies({ org, user: { sources: strict }, project: { sources: importing } });
    expect([(await same.judge(skill)).allowed, (await lower.judge(skill)).allowed]).toEqual([
      true,
      false,
    ]);
  });

  test("still lets a finding in a trusted source be accepted", async () => {
    const { load } = policies({ project: { sources: { ...strict, sources: ["acme/skills"] } } });
    const flagged = subject({}, { findings: [blocking("wipe", "a")] });
    const request = { reason: "read", reviewer: "reviewer", accept: ["wipe"] };
    expect(planReview(await load(), flagged, request, NOW).decision.allowed).toBe(true);
  });
});

test("a repository that is the user's organisation can still record reviews", async () => {
  const { put, load, project } = policies({ project: { sources: { fixed: ["reviews"] } } });
  put("user", { sources: { extends: project } });
  const request = { reason: "read", reviewer: "reviewer" };
  expect(planReview(await load(), skill, request, NOW).decision.allowed).toBe(true);
});

describe("a policy that cannot be used refuses", () => {
  test.each([
    [{ sources: '{"sources": [' }, "sources-corrupt", "line 1"],
    [{ sources: { requireSignatures: true } }, "sources-corrupt", '"requireSignature"'],
    [{ sources: { deny: { hosts: [".example.com"] } } }, "sources-corrupt", "like example.com"],
    [
      { sources: { deny: { hosts: ["example.com,example.net"] } } },
      "sources-corrupt",
      "deny.hosts.0",
    ],
    [
      { sources: { deny: { capabilities: ["program: curl"] } } },
      "sources-corrupt",
      "capabilities.0",
    ],
    [
      { sources: { deny: { capabilities: ["host:https://example.com"] } } },
      "sources-corrupt",
      "capabilities.0",
    ],
    [{ sources: { deny: { host: [] } } }, "sources-corrupt", '"hosts"'],
    [{ sources: { formatVersion: 2 } }, "sources-too-new", "version 2"],
    [{ blacklist: "" }, "blacklist-corrupt", "empty"],
    [{ blacklist: { entries: [{ nme: "demo" }] } }, "blacklist-corrupt", '"name"'],
    [{ blacklist: { entries: [{ reason: "x" }] } }, "policy-invalid", "bans nothing"],
    [{ blacklist: { entries: [{ name: "a", versions: "old" }] } }, "policy-invalid", "range"],
    [{ reviews: { formatVersion: 1 } }, "reviews-corrupt", "reviews"],
    [{ sources: { sources: ["acme/*"] } }, "policy-invalid", "wildcard"],
    [{ sources: { sources: ["acme/skills#main"] } }, "policy-invalid", "ref"],
    [{ sources: { sources: ["vendor"] } }, "policy-invalid", "not a source"],
    [{ sources: { extends: "../nowhere.json" } }, "policy-unavailable", "no such file"],
    [{ sources: { extends: ".." } }, "policy-unavailable", "no policy file"],
    [{ sources: { extends: "." } }, "policy-unavailable", "does not end"],
    [{ sources: { importReviews: ["./none.json"] } }, "policy-unavailable", "importReviews[0]"],
    [{ sources: { extends: "http://example.com/p.json" } }, "policy-invalid", "https"],
    [{ sources: { extends: "https://a:b@example.com/p.json" } }, "policy-invalid", "credential"],
  ])("%j", async (project, code, cause) => {
    const failure = { code, kind: "unsafe", message: expect.stringContaining(cause) };
    await expect(policies({ project }).load()).rejects.toMatchObject(failure);
  });
});

test("a policy reads the same with a BOM and CRLF, or in UTF-16", async () => {
  const text = `\uFEFF${JSON.stringify(BAN, null, 2).replaceAll("\n", "\r\n")}`;
  for (const blacklist of [Buffer.from(text), Buffer.from(text, "utf16le")]) {
    expect((await policies({ project: { blacklist } }).judge(skill)).class).toBe("blacklisted");
  }
});

test("extends takes a sources.json with the files beside it", async () => {
  const project = { sources: { extends: "../org/sources.json" } };
  const { judge } = policies({ project, org: { sources: {}, blacklist: BAN } });
  expect((await judge(skill)).class).toBe("blacklisted");
});

test("an organisation's URL is cached, and a corrupt answer is not", async () => {
  const pages = {
    "/team/policy.json": JSON.stringify({ importBlacklists: ["bans.json"] }),
    "/team/bans.json": JSON.stringify(BAN),
  };
  let down = false;
  const server = createServer((request, response) => {
    response.writeHead(down ? 503 : 200).end(pages[request.url]);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/team/policy.json`;
  const get = async (address: string) => {
    const response = await fetch(address);
    if (!response.ok) throw new Error(`Status ${response.status}`);
    return response.arrayBuffer().then((body) => Buffer.from(body));
  };
  const { load, folders } = policies({ project: { sources: { extends: url } } });

  await expect(load(false, { fetch: get, offline: true })).rejects.toThrow(/no copy is cached/);
  expect((await load(false, { fetch: get, dryRun: true })).bans).toHaveLength(1);
  expect(existsSync(folders.user)).toBe(false);
  expect((await load(false, { fetch: get })).warnings).toEqual([]);

  pages["/team/bans.json"] = "<html>Sign in</html>";
  await expect(load(false, { fetch: get })).rejects.toMatchObject({ code: "blacklist-corrupt" });
  down = true;
  const fallback = await load(false, { fetch: get });
  expect(decide(fallback, skill, NOW).class).toBe("blacklisted");
  expect(fallback.warnings[0]).toMatch(/503.*cached/);
  expect((await load()).bans).toHaveLength(1);
});

test("the stored sample of each format opens, and its fingerprint still matches", async () => {
  const samples = fileURLToPath(new URL("../../../test/samples/", import.meta.url));
  const { folders, load } = policies();
  for (const name of ["sources", "blacklist", "reviews"]) {
    cpSync(join(samples, `${name}.json`), join(folders.project, `${name}.json`));
  }
  const policy = await load();
  expect(policy).toMatchObject({ teamRules: [{ id: "internal-host" }], keys: [{ class: "gold" }] });
  expect(policy.reviews[0].review.accepted).toHaveLength(1);
  const tree = treeOf({ "SKILL.md": readFileSync(join(samples, "fingerprinted.md"), "utf8") });
  expect(findBan(policy, subject({ tree })).matched).toContain("100% of its instructions");
});
