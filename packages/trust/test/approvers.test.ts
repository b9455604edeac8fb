import fs from "node:fs";
import { join } from "node:path";
import {
  addBans,
  approvalsOf,
  decide,
  exportReviews,
  loadPolicy,
  type Review,
  reviewsOf,
  revokeReviews,
  saveReviews,
} from "@skillberth/trust";
import { openWorkspace } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { keygenApprover, sshApprover, sshKeygen } from "../../../test/support/approvers.js";
import { REPOSITORY, skillMd, write } from "../../../test/support/sandbox.js";
import { fileFor, statementOf } from "../src/stored/records.js";
import { blocking, NOW, policies, reviewsFile, subject, treeOf } from "./support.js";

const skill = subject();
const changed = subject({ tree: treeOf({ "SKILL.md": skillMd("demo", { body: "Other\n" }) }) });

/** A project whose policy names two approvers. */
function team(settings: object = {}) {
  const [security, platform] = [keygenApprover("Security"), keygenApprover("Platform")];
  const approvers = [security.listed, platform.listed];
  const box = policies({ project: { sources: { approvers, ...settings } } });
  /** Leaves the project these reviews alone, each in a file of the right name. */
  const holdOnly = (...reviews: Review[]) => {
    const folder = join(box.folders.project, "reviews");
    fs.rmSync(folder, { recursive: true, force: true });
    for (const { name, text } of reviews.map((one) => fileFor("review", one))) {
      write(folder, { [name]: text });
    }
  };
  const doubts = async (of = skill) =>
    (await box.judge(of)).approvals.reviews.map(({ doubt }) => doubt?.code ?? null);
  return { ...box, security, platform, approvers, holdOnly, doubts };
}

/** Signed in a project that asks for nothing, as anybody can. */
async function reviewBy({ file }: { file: string }, of = skill) {
  return (await policies().approve(of, { key: file })).review;
}

describe("what gives no trust", () => {
  test("a review that was moved to other bytes", async () => {
    const box = team();
    const { review } = await box.approve(skill, { key: box.security.file });
    expect((await box.judge(skill)).class).toBe("trusted");
    const moved = { ...review, digest: changed.tree.digest };

    const [[path, record]] = box.records();
    fs.writeFileSync(path, JSON.stringify({ ...record, review: moved }));
    expect((await box.judge(changed)).class).toBe("untrusted");
    expect((await box.load()).reviews).toMatchObject([{ overruled: { code: "altered" } }]);

    box.holdOnly(moved);
    expect((await box.judge(changed)).class).toBe("untrusted");
    expect(await box.doubts(changed)).toEqual(["altered"]);
  });

  test("a review with any field altered, added or taken out", async () => {
    const flagged = subject({}, { findings: [blocking("piped-installer", "a1")] });
    const box = team();
    const request = { key: box.security.file, expires: "30d", accept: ["piped-installer"] };
    const { review } = await box.approve(flagged, request);
    const { key: platform } = await reviewBy(box.platform);
    const alterations: Partial<Review>[] = [
      { reason: "Read every script" },
      { expires: "2099-01-01" },
      { expires: undefined },
      { date: "2030-06-14" },
      { name: "other" },
      { reviewer: "Platform" },
      { key: platform },
      { accepted: [{ rule: "piped-installer", file: "run.sh", fingerprint: "b2" }] },
      { capabilities: [{ kind: "program", value: "sudo" }] },
      { dependencyOf: "app" },
      { supersedes: ["0123456789ab"] },
      { signature: "Looks fine" },
      { signature: review.signature.slice(0, 120) },
      { signature: undefined },
    ];
    for (const alteration of alterations) {
      box.holdOnly({ ...review, ...alteration });
      const decision = await box.judge(flagged);
      expect(decision.class, JSON.stringify(alteration)).toBe("untrusted");
      expect(decision.reason).toContain("its signature is not of this review");
    }
    box.holdOnly(review);
    expect((await box.judge(flagged)).allowed).toBe(true);
  });

  test("a stranger's key, or none, under an approver's name", async () => {
    const box = team();
    const stranger = keygenApprover("Security");
    const signed = await policies().approve(skill, { key: stranger.file, reviewer: "Security" });
    box.holdOnly(signed.review);
    box.put("project", { reviews: reviewsFile(skill, { reviewer: "Security" }) });
    expect((await box.judge(skill)).class).toBe("untrusted");
    expect(await box.doubts()).toEqual(["stranger", "unsigned"]);

    const refusal = { kind: "refused", code: "not-an-approver" };
    await expect(box.approve(skill, { key: stranger.file })).rejects.toMatchObject(refusal);
    await expect(box.approve(skill)).rejects.toMatchObject({ code: "key-required" });
    expect(box.records().size).toBe(1);
  });

  test("one approver twice: by two reviews, two keys or two names", async () => {
    const box = team({ approvals: 2 });
    const spare = keygenApprover("security ");
    const alias = { name: "Night shift", key: box.security.listed.key };
    const approvers = [...box.approvers, spare.listed, alias];
    box.put("project", { sources: { approvers, approvals: 2 } });
    const again = await policies().approve(skill, { key: box.security.file, reason: "Again" });
    box.holdOnly(await reviewBy(box.security), again.review, await reviewBy(spare));
    expect(await box.doubts()).toEqual([null, null, null]);
    expect(await box.judge(skill)).toMatchObject({
      class: "untrusted",
      approvals: { required: 2, needed: 1, awaiting: ["Platform"] },
    });

    await box.approve(skill, { key: box.platform.file });
    expect((await box.judge(skill)).class).toBe("trusted");
  });

  test("a project's own approver, or lower number, under an organisation's list", async () => {
    const box = team();
    const intruder = keygenApprover("Intruder");
    box.put("org", { sources: { approvers: box.approvers, approvals: 2 } });
    const [added, first] = [await reviewBy(intruder), await reviewBy(box.security)];

    for (const approvers of [[intruder.listed], [intruder.listed, ...box.approvers]]) {
      box.put("project", { sources: { extends: "../org", approvers, approvals: 1 } });
      box.holdOnly(added, first);
      const decision = await box.judge(skill);
      expect(decision).toMatchObject({ class: "untrusted", approvals: { needed: 1 } });
      expect(decision.reason).toContain("a lower layer added its key");
      expect((await box.load()).warnings).toEqual([expect.stringMatching(/^Intruder .* no app/)]);

      box.holdOnly(first, await reviewBy(box.platform));
      expect((await box.judge(skill)).class).toBe("trusted");
    }
  });

  test.each(["user", "enclosing"])(
    "an organisation made up to outrank the %s's list",
    async (above) => {
      const box = team();
      const intruder = keygenApprover("Intruder");
      const folder = above === "user" ? box.folders.user : join(box.root, ".skillberth");
      write(folder, { "sources.json": JSON.stringify({ approvers: box.approvers }) });
      box.put("org", { sources: { approvers: [intruder.listed] } });
      box.holdOnly(await reviewBy(intruder));
      for (const sources of [{ extends: "../org" }, { approvers: [intruder.listed] }]) {
        box.put("project", { sources });
        expect(await box.judge(skill)).toMatchObject({
          class: "untrusted",
          approvals: { awaiting: ["Security", "Platform"] },
        });
      }
    },
  );

  test("an approver's signature that was made for another purpose", async () => {
    const box = team();
    const approver = sshApprover("Security");
    box.put("project", { sources: { approvers: [approver.listed] } });
    const review = await reviewBy(approver);
    const classes = {};
    for (const purpose of ["git", "file", "skillberth", "skillberth-review"]) {
      const command = ["-Y", "sign", "-n", purpose, "-f", approver.file];
      box.holdOnly({ ...review, signature: sshKeygen(command, statementOf(review)) });
      classes[purpose] = (await box.judge(skill)).class;
    }
    const none = { git: "untrusted", file: "untrusted", skillberth: "untrusted" };
    expect(classes).toEqual({ ...none, "skillberth-review": "trusted" });
  });
});

describe("counting", () => {
  test("a second person's review is added, and one's own is replaced", async () => {
    const box = policies();
    await box.approve(skill, { reviewer: "first" });
    expect((await box.approve(skill, { reviewer: "second" })).isNew).toBe(true);
    expect((await box.approve(skill, { reviewer: "second" })).isNew).toBe(false);
    await box.approve(skill, { reviewer: "first", expires: "2031-01-01" });
    const { reviews } = approvalsOf(await box.load(), skill.tree.digest, NOW);
    const kept = reviews.map(({ by, review }) => `${by} ${review.expires}`).sort();
    expect(kept).toEqual(["first 2031-01-01", "second undefined"]);
  });

  test("each of the approvers has to accept a blocking finding", async () => {
    const box = team({ approvals: 2, sources: ["acme/skills"] });
    const flagged = subject({}, { findings: [blocking("piped-installer", "a1")] });
    const accept = ["piped-installer"];
    await box.approve(flagged, { key: box.security.file, accept });
    const waiting = await box.judge(flagged);
    expect(waiting.code).toBe("finding-blocks");
    expect(waiting.reason).toContain("1 more approval is needed, from Platform");
    expect(reviewsOf(await box.load(), "demo")).toEqual([]);

    const second = { key: box.platform.file };
    await expect(box.approve(flagged, second)).rejects.toMatchObject({ code: "finding-blocks" });
    await box.approve(flagged, { ...second, accept });
    expect((await box.judge(flagged)).allowed).toBe(true);
    expect(reviewsOf(await box.load(), "demo")).toHaveLength(2);
  });

  test("signatures add up across layers and imports, and survive an export", async () => {
    const box = team({ approvals: 2, importReviews: ["../theirs.json"] });
    const theirs = policies();
    await theirs.approve(skill, { key: box.security.file, expires: "2030-07-01T10:00+02:00" });
    await exportReviews(theirs.workspace, theirs.scope, { file: join(box.root, "theirs.json") });
    expect((await box.judge(skill)).approvals.needed).toBe(1);
    const { workspace } = box;
    await saveReviews(workspace.user, [await reviewBy(box.platform)], { workspace });
    expect((await box.judge(skill)).class).toBe("trusted");

    const lapsed = decide(await box.load(), skill, new Date("2030-07-01T08:01Z"));
    expect(lapsed.approvals).toMatchObject({ needed: 1, awaiting: ["Security"] });
  });

  test("a lower layer may ask for more, and choose among the approvers", async () => {
    const box = team();
    box.put("org", { sources: { approvers: box.approvers } });
    box.holdOnly(await reviewBy(box.security));
    const awaited = async (sources: object) => {
      box.put("project", { sources: { extends: "../org", ...sources } });
      return (await box.judge(skill)).approvals.awaiting;
    };
    expect(await awaited({})).toEqual([]);
    expect(await awaited({ approvals: 2 })).toEqual(["Platform"]);
    expect(await awaited({ approvers: [box.platform.listed] })).toEqual(["Platform"]);
  });

  test("a project can be the organisation of the one around it", async () => {
    const box = team();
    const outer = { extends: "./project", approvers: [box.security.listed] };
    write(box.root, { ".skillberth/sources.json": JSON.stringify(outer) });
    expect((await box.approve(skill, { key: box.security.file })).decision.allowed).toBe(true);
  });

  test("removing or banning a key lapses its reviews, which are kept", async () => {
    const box = team();
    await box.approve(skill, { key: box.security.file });
    await box.approve(changed, { key: box.platform.file });
    box.put("project", { sources: { approvers: [box.platform.listed] } });
    expect([await box.doubts(), await box.doubts(changed)]).toEqual([["stranger"], [null]]);

    // With no approvers too: whoever bans a key wants nothing from it.
    box.put("project", { sources: {} });
    await addBans(box.workspace, box.scope, [{ key: box.platform.listed.key }]);
    expect([await box.doubts(), await box.doubts(changed)]).toEqual([[null], ["banned-key"]]);
    expect((await box.judge(changed)).class).toBe("untrusted");
  });

  test("a copy in another layer brings back neither a revoked nor a replaced review", async () => {
    const box = team();
    const { workspace, scope, security } = box;
    const { review } = await box.approve(skill, { key: security.file });
    await saveReviews(workspace.user, [review], { workspace });
    await box.approve(skill, { key: security.file, expires: "2030-06-20" });
    expect(decide(await box.load(), skill, new Date("2030-06-21")).class).toBe("untrusted");

    await revokeReviews(scope, "demo", { workspace });
    expect((await box.judge(skill)).reason).toContain("revoked");
    await box.approve(skill, { key: security.file, reason: "Read again" });
    expect((await box.judge(skill)).review.reason).toBe("Read again");
  });

  test("an exported list carries the revocation of a signed review", async () => {
    const box = team({ importReviews: ["../theirs.json"] });
    const { workspace, scope, approve } = policies();
    box.holdOnly((await approve(skill, { key: box.security.file })).review);
    await revokeReviews(scope, "demo", { workspace });
    await exportReviews(workspace, scope, { file: join(box.root, "theirs.json") });
    expect((await box.judge(skill)).class).toBe("untrusted");
  });

  test("the stored sample of a signed review counts, however it was saved", async () => {
    const box = policies();
    fs.cpSync(join(REPOSITORY, "test/samples/signed"), box.folders.project, { recursive: true });
    const [[path, { review }]] = box.records();
    const needed = async () => approvalsOf(await box.load(), review.digest, NOW).needed;
    expect(await needed()).toBe(0);

    const reordered = Object.fromEntries(Object.entries(review).reverse());
    const text = JSON.stringify({ review: reordered, formatVersion: 1 }, null, "\t");
    fs.rmSync(path);
    write(box.folders.project, { "reviews/mine.json": `\ufeff${text.replaceAll("\n", "\r\n")}` });
    expect(await needed()).toBe(0);
  });

  test("a record is read only for its own skill, and damage to it is not passed over", async () => {
    const box = team();
    await box.approve(changed, { key: box.security.file });
    const [[path]] = box.records();
    await box.approve(skill, { key: box.security.file });
    fs.writeFileSync(path, "{");
    expect((await box.judge(skill)).class).toBe("trusted");
    await expect(box.judge(changed)).rejects.toMatchObject({ code: "review-record-corrupt" });
  });
});

describe("settings", () => {
  test.each([
    [{ approvals: 2 }, /no layer names approvers/],
    [{ approvers: [{ name: "Security", key: "ssh-ed25519 AAAA" }] }, /approvers\[0\].*not a pub/],
    [{ approvers: [{ name: "Security", key: "~/.ssh/id_ed25519.pub" }] }, /not a public key/],
    [{ approvals: 0 }, /approvals/],
  ])("%j stops the command", async (sources, message) => {
    await expect(policies({ project: { sources } }).load()).rejects.toThrow(message);
  });

  test("a list that cannot be met lets no review count, and says so", async () => {
    const box = policies({ project: { sources: { approvers: [] }, reviews: reviewsFile(skill) } });
    expect((await box.judge(skill)).class).toBe("untrusted");
    expect((await box.load()).warnings).toEqual([expect.stringMatching(/^No review can count/)]);
  });

  test("reviewOwnSkills holds an own skill until its present bytes are approved", async () => {
    const box = team({ reviewOwnSkills: true, untrusted: "rewrite-only" });
    const own = { own: "project", origin: null } as const;
    expect(await box.judge({ ...skill, ...own })).toMatchObject({
      code: "untrusted",
      reason: expect.stringContaining("own skills reviewed too"),
    });
    await box.approve({ ...skill, ...own }, { key: box.security.file });
    expect((await box.judge({ ...skill, ...own })).class).toBe("gold");
    expect((await box.judge({ ...changed, ...own })).class).toBe("untrusted");
  });

  test("maxCacheDays ends a cached policy's service, until it is fetched again", async () => {
    const sources = { extends: "https://policy.example/org.json", maxCacheDays: 30 };
    const box = policies({ project: { sources } });
    const fetch = async () => Buffer.from('{ "maxCacheDays": 7 }');
    const after = (days: number, options = {}) => {
      const now = () => new Date(Date.now() + days * 86_400_000);
      return loadPolicy(openWorkspace({ ...box.surroundings, now }), box.scope, options);
    };
    await after(0, { fetch });
    expect((await after(6)).layers).toHaveLength(3);
    await expect(after(8)).rejects.toThrow(/older than maxCacheDays/);
    const unreachable = () => Promise.reject(new Error("No route"));
    await expect(after(8, { fetch: unreachable })).rejects.toThrow(/older than maxCacheDays/);
    expect((await after(8, { fetch })).warnings).toEqual([]);
  });
});
