import { approveSource, blockSkills, diffSource } from "@skillberth/review";
import { revokeReviews } from "@skillberth/trust";
import { expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { project, REVIEWED } from "./support.js";

/** A source whose one skill can be moved on, and the baseline that each kind of diff takes. */
function versions({ trusted = false } = {}) {
  const box = project({ "demo/SKILL.md": skillMd("demo"), "demo/a.md": "one\n" }, { trusted });
  const { source, options } = box;
  return {
    ...box,
    publish: (text: string) => write(source, { "demo/a.md": text }),
    approve: async (more = {}) =>
      (await approveSource(source, { ...REVIEWED.approve, ...more }, options))[0].digest,
    baseline: async (more = {}) =>
      (await diffSource(source, { ...options, ...more }))[0].comparison?.baseline ?? null,
    refusedDiff: async () => (await box.update()).failures[0].diff,
  };
}

test("bytes that were only installed are no baseline for a review", async () => {
  const { install, publish, policy, baseline, refusedDiff } = versions({ trusted: true });
  await install();
  publish("two\n");
  expect(await baseline()).toMatchObject({ kind: "installed" });

  policy("sources", { sources: [] });
  expect(await baseline()).toBeNull();
  expect(await baseline({ against: "installed" })).toMatchObject({ kind: "installed" });
  expect(await refusedDiff()).toMatchObject({ files: [{ path: "a.md" }], forReview: null });
});

test("a ban or a revocation passes the baseline back to the version before", async () => {
  const { install, publish, approve, baseline, refusedDiff, options } = versions();
  const first = await approve();
  publish("two\n");
  const second = await approve();
  await install();
  publish("two\nthree\n");
  expect(await baseline()).toMatchObject({ kind: "approved", digest: second });
  expect(await refusedDiff()).not.toHaveProperty("forReview");

  await blockSkills({ digest: second, reason: "Bad" }, options);
  expect(await baseline()).toMatchObject({ digest: first });
  expect((await refusedDiff()).forReview.baseline.digest).toBe(first);
  await revokeReviews(options.scope, first);
  expect(await baseline()).toBeNull();
});

test("the baseline is the approved version that differs least, even if its review expired", async () => {
  const { publish, approve, baseline, options } = versions();
  const first = await approve({ expires: "1d" });
  publish("a\nb\nc\nd\n");
  await approve();
  publish("one\nmore\n");
  const workspace = { ...options.workspace, now: () => new Date(Date.now() + 9 * 86_400_000) };
  expect(await baseline({ workspace })).toMatchObject({ digest: first });
});
