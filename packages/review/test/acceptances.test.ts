import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { listOwnSkills } from "@skillberth/discover";
import { publishSkills } from "@skillberth/registry";
import { exportReviews, revokeReviews } from "@skillberth/trust";
import { loadConfig, scopeFor } from "@skillberth/workspace";
import { expect, test } from "vitest";
import { keygenApprover } from "../../../test/support/approvers.js";
import { place } from "../../../test/support/place.js";
import { skillMd } from "../../../test/support/sandbox.js";
import { EXFILTRATION, PIPED_INSTALLER } from "../../vet/test/samples.js";
import { approveSource, assessSource, audit, blockSkills } from "../src/index.js";

const [LEAK, PIPE] = ["credential-exfiltration", "fetch-and-run"];

function scene(folder, files) {
  const entry = skillMd("demo", { header: "metadata: { version: 1.0.0 }" });
  const box = place({ [`${folder}/SKILL.md`]: entry });
  const clock = { now: Date.parse("2026-03-01") };
  const workspace = { ...box.workspace, now: () => new Date(clock.now++) };
  const options = { workspace, scope: scopeFor(workspace) };
  const edit = (more) =>
    box.add(
      Object.fromEntries(Object.entries(more).map(([path, text]) => [`${folder}/${path}`, text])),
    );
  edit(files);
  const approve = async (accept, more = {}, source = `./${folder}`) => {
    const request = { reason: "Our own bucket", reviewer: "Security", accept, ...more };
    const [{ status, error }] = await approveSource(source, request, options);
    return error?.code ?? status;
  };
  const vet = async (source = `./${folder}`) => {
    for await (const { weighed } of assessSource(source, options)) return weighed;
  };
  const publish = async () => {
    const terms = { ...options, config: loadConfig(workspace), dryRun: true };
    return (await publishSkills(listOwnSkills(options.scope), terms)).skills[0];
  };
  return { ...box, options, clock, edit, approve, vet, publish };
}

test("an author's acceptance holds for vet and publish, until the flagged code changes", async () => {
  const { edit, approve, vet, publish } = scene("skills/demo", { "a.sh": EXFILTRATION });
  expect((await publish()).error.hint).toContain(`approve demo --accept ${LEAK}`);
  await approve([LEAK]);

  edit({ "a.sh": `echo first\n${EXFILTRATION}` });
  const finding = { rule: LEAK, line: 2, accepted: [{ by: "Security", reason: "Our own bucket" }] };
  const weighed = await vet();
  expect(weighed).toMatchObject({ verdict: "block", openVerdict: "review", unusedAcceptances: [] });
  expect(weighed.findings[0]).toMatchObject(finding);
  expect(await publish()).toMatchObject({ status: "published", findings: [finding, {}] });

  edit({ "a.sh": EXFILTRATION.replace("collect.", "other.") });
  const unusedAcceptances = [{ rule: LEAK, file: "a.sh", by: "Security" }];
  expect(await vet()).toMatchObject({ openVerdict: "block", unusedAcceptances });
  expect(await publish()).toMatchObject({ error: { code: "finding-blocks" }, unusedAcceptances });
});

test("a review accepts only the rules that it names, and keeps them when it is renewed", async () => {
  const { approve, vet } = scene("in/demo", { "a.sh": PIPED_INSTALLER });
  await approve([]);
  expect((await vet()).openVerdict).toBe("review");
  expect([await approve([PIPE]), await approve([PIPE]), await approve([])]).toEqual([
    "approved",
    "unchanged",
    "unchanged",
  ]);
  expect(await approve([], { expires: "30d" })).toBe("approved");
  expect(await vet()).toMatchObject({ verdict: "review", openVerdict: "pass" });
});

test("what was accepted as a mention is not accepted once it blocks", async () => {
  const fence = "```sh\nrm -rf ~\n```\n";
  const { edit, approve, vet, options, pathOf } = scene("in/demo", {
    "a.md": `Never run this:\n\n${fence}`,
  });
  await approve(["wide-delete"]);
  const [mention] = (await vet()).findings;
  expect(mention).toMatchObject({ severity: "review", accepted: [{}] });

  // Release 0.1 would take the entry for one of a blocking finding.
  await exportReviews(options.workspace, options.scope, { file: pathOf("out.json") });
  expect(readFileSync(pathOf("out.json"), "utf8")).not.toContain(mention.fingerprint);

  edit({ "a.md": fence });
  expect(await vet()).toMatchObject({
    openVerdict: "block",
    findings: [{ fingerprint: mention.fingerprint }],
  });
  expect(await approve([])).toBe("finding-blocks");
});

test("an expiry, a revocation and a ban each end an acceptance", async () => {
  const { approve, vet, clock, options } = scene("in/demo", { "a.sh": PIPED_INSTALLER });
  await approve([PIPE], { expires: "2026-03-02" });
  clock.now = Date.parse("2026-03-03");
  expect(await vet()).toMatchObject({
    openVerdict: "review",
    findings: [{ notAccepted: expect.stringContaining("expired after 2026-03-02") }],
  });

  await approve([PIPE]);
  await revokeReviews(options.scope, "demo", options);
  expect((await vet()).openVerdict).toBe("review");

  await approve([PIPE]);
  expect((await vet()).openVerdict).toBe("pass");
  await blockSkills({ name: "demo", reason: "No" }, options);
  expect((await vet()).openVerdict).toBe("review");
});

test("under approvers it takes as many as a review does, and its severity is signed", async () => {
  const [first, second] = [keygenApprover("Security"), keygenApprover("Platform")];
  const { add, approve, vet, pathOf } = scene("in/demo", { "a.sh": PIPED_INSTALLER });
  add({
    ".skillberth/sources.json": JSON.stringify({
      approvers: [first.listed, second.listed],
      approvals: 2,
    }),
  });
  await approve([PIPE], { key: first.file });
  expect((await vet()).findings[0].notAccepted).toBe("1 more approval is needed, from Platform");
  await approve([PIPE], { key: second.file });
  expect((await vet()).findings[0].accepted.map(({ by }) => by)).toEqual(["Platform", "Security"]);

  const file = pathOf(
    `.skillberth/reviews/${readdirSync(pathOf(".skillberth/reviews")).find((name) => name.endsWith(".json"))}`,
  );
  const record = JSON.parse(readFileSync(file, "utf8"));
  record.review.accepted[0].severity = undefined;
  writeFileSync(file, JSON.stringify(record));
  expect((await vet()).openVerdict).toBe("review");
});

test("audit reports an acceptance that matches nothing, until the present bytes are approved", async () => {
  const { edit, approve, options } = scene(".claude/skills/demo", { "a.sh": PIPED_INSTALLER });
  const kinds = async () =>
    (await audit(options.workspace)).skills[0].issues.map(({ kind }) => kind);
  await approve([PIPE]);
  expect(await kinds()).toEqual([]);
  edit({ "a.sh": "echo mended" });
  expect(await kinds()).toEqual(["acceptance-unused"]);
  await approve([]);
  edit({ "a.sh": "echo later" });
  expect(await kinds()).toEqual([]);
});

test("an acceptance for a gathered tool, or for a file that export leaves out, is in use", async () => {
  const { add, approve, vet, publish } = scene("skills/demo", {
    "notes.md": "Run `sh ../../tools/setup.sh`.\n",
    "draft.sh": PIPED_INSTALLER.replace("get.", "draft."),
    ".skillignore": "draft.sh\n",
  });
  add({ "tools/setup.sh": PIPED_INSTALLER });
  const flagged = ({ findings }) =>
    findings.filter(({ accepted }) => accepted).map(({ file }) => file);
  for (const source of ["demo", "./skills/demo"]) {
    await approve([PIPE], {}, source);
    const reports = [await vet(), await vet("demo"), await publish()];
    expect(reports.flatMap(({ unusedAcceptances }) => unusedAcceptances)).toEqual([]);
  }
  expect(flagged(await vet())).toEqual(["draft.sh"]);
  expect(flagged(await publish())).toEqual([expect.stringMatching(/setup\.sh$/)]);
});
