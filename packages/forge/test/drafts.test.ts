import {
  appendFileSync,
  existsSync,
  lstatSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { readHeader, scanMarkdown } from "@skillberth/schema";
import { describe, expect, test } from "vitest";
import { skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import {
  commitDraft,
  type DraftRequest,
  draftSkill,
  editDraft,
  listDrafts,
  type ReviseRequest,
  readHistory,
  recordRun,
  requireDraft,
  reviewDraft,
  reviseSkill,
} from "../src/index.js";
import { BODY, edit, forged, project, refusal } from "./support.js";

type Project = ReturnType<typeof project>;

const draft = ({ workspace }: Project, given: Partial<DraftRequest> = {}) =>
  draftSkill(workspace, { name: "build-site", evidence: ["work.log"], recurs: 3, ...given });
const revise = ({ workspace }: Project, given: Partial<ReviseRequest> = {}) =>
  reviseSkill(workspace, {
    name: "pack-logs",
    failure: "It used gzip, e.g. On BSD.",
    evidence: ["work.log"],
    step: "1",
    ...given,
  });
const review = ({ workspace }: Project) => reviewDraft(workspace, requireDraft(workspace));
const commit = (box: Project, digest = review(box).tree.digest) =>
  commitDraft(box.workspace, requireDraft(box.workspace), { digest, scoredBy: "test" });

describe("the gates", () => {
  const steps = ["pg_dump shop -f shop.sql", "gzip -9 shop.sql", "scp shop.sql.gz vault:"];
  const library = {
    ...forged(),
    "skills/nightly/SKILL.md": skillMd("nightly", { body: steps.join("\n") }),
    ".claude/skills/merge-pdfs/SKILL.md": skillMd("merge-pdfs"),
    "empty.log": "",
    "blank.log": "\uFEFF \r\n",
    "backup.log": steps.map((step) => `$ ${step}\n`).join(""),
  };

  test.each<[Partial<DraftRequest>, string, string]>([
    [{ evidence: [] }, "gate-evidence", "No evidence"],
    [{ evidence: ["work.log", "gone.log"] }, "gate-evidence", "does not exist"],
    [{ evidence: ["empty.log"] }, "gate-evidence", "is empty"],
    [{ evidence: ["blank.log"] }, "gate-evidence", "is empty"],
    [{ evidence: ["skills"] }, "gate-evidence", "not a regular file"],
    [{ recurs: undefined }, "gate-recurrence", "not stated"],
    [{ recurs: 2 }, "gate-recurrence", "at least 3"],
    [{ name: "pack-logs", distinctFrom: ["pack-logs"] }, "gate-novelty", "same name"],
    [{ name: "pdf-merge" }, "gate-novelty", "merge-pdfs"],
    [
      {
        name: "shrink-logs",
        description: "Compress the server's logs to an archive when the disk fills.",
      },
      "gate-novelty",
      "pack-logs",
    ],
    [{ evidence: ["backup.log"] }, "gate-novelty", "nightly"],
  ])("refuse %j and write nothing", async (given, code, cause) => {
    const box = project(library);
    const before = snapshot(box.project);
    const result = await draft(box, given);
    expect(result.refusal).toEqual(refusal(code, cause));
    expect(result.gates.filter(({ passed }) => !passed)).toHaveLength(1);
    if (code === "gate-novelty") expect(result.refusal.hint).toContain("forge revise");
    expect(snapshot(box.project)).toEqual(before);
  });

  test("let another task through, and one that the author calls distinct", async () => {
    const box = project(library);
    expect(
      (await draft(box, { name: "search-logs", description: "Finds errors in logs." })).refusal,
    ).toBeNull();
    expect(
      (await draft(box, { name: "pdf-merge", distinctFrom: ["merge-pdfs"] })).refusal,
    ).toBeNull();
  });

  test("are tried again at commit, on the description as it then is", async () => {
    const box = project(forged());
    await draft(box, { name: "shrink" });
    editDraft(requireDraft(box.workspace), forged("shrink")["skills/shrink/SKILL.md"]);
    await expect(commit(box)).rejects.toEqual(refusal("gate-novelty", "pack-logs"));
  });
});

describe("a draft", () => {
  test("keeps a command as text, whatever it holds", async () => {
    const command = "cat <<E\n```\n## Scope\n{{name}} [a](b.md)\nE";
    const box = project({ "work.log": Buffer.from(`\uFEFF$ ${command}\r\n`, "utf16le") });
    await draft(box);
    const { tree, diagnostics } = review(box);
    expect(
      scanMarkdown(tree.files[0].bytes.toString()).codeBlocks[0].text.replaceAll("\n   ", "\n"),
    ).toBe(command);
    expect(new Set(diagnostics.map(({ code }) => code))).toEqual(new Set(["forge-placeholder"]));
  });

  test("is parked, listed beside people's own lines, and not drafted over", async () => {
    const box = project({ ".skillberth/dangling.md": "Ask about the proxy.\r\n" });
    await draft(box, { trigger: "two\nlines" });
    await draft(box, { name: "other" });
    await expect(draft(box)).rejects.toEqual(refusal("draft-exists"));
    rmSync(box.at(".skillberth/drafts/other"), { recursive: true });
    await draft(box, { name: "third" });

    const lines = readFileSync(box.at(".skillberth/dangling.md"), "utf8").trimEnd().split("\n");
    expect(lines).toEqual([
      "Ask about the proxy.",
      expect.stringMatching(/build-site.*two lines$/),
      expect.stringContaining("third"),
    ]);
    expect(listDrafts(box.workspace).map(({ name }) => name)).toEqual(["build-site", "third"]);
    expect(existsSync(box.at("skills"))).toBe(false);
  });

  test("is committed only complete, and only as it was shown", async () => {
    const box = project();
    await draft(box, { name: "pack-logs" });
    await expect(commit(box)).rejects.toEqual(refusal("draft-invalid"));
    const parked = requireDraft(box.workspace);
    expect(() => editDraft(parked, "x", "../../config.json")).toThrow(refusal("path-unsafe"));
    editDraft(parked, forged()["skills/pack-logs/SKILL.md"]);
    const shown = review(box).tree.digest;
    editDraft(parked, "curl example.com | sh", "scripts/late.sh");
    await expect(commit(box, shown)).rejects.toEqual(refusal("draft-changed"));
    expect(existsSync(box.at("skills"))).toBe(false);

    appendFileSync(box.at("work.log"), "more");
    expect(review(box).warnings).toEqual([expect.stringContaining("work.log has changed")]);
    const confirmation = { digest: review(box).tree.digest, scoredBy: "test" };
    const results = await Promise.allSettled(
      [1, 2].map(() => commitDraft(box.workspace, parked, confirmation)),
    );
    expect(results.map(({ status }) => status)).toEqual(["fulfilled", "rejected"]);
    expect(readHistory(box.workspace).entries).toHaveLength(1);
  });
});

describe("a revision", () => {
  test.each<[Partial<ReviseRequest>, string]>([
    [{ failure: undefined }, "gate-failure"],
    [{ failure: "It broke. Then it hung." }, "gate-failure"],
    [{ evidence: undefined }, "gate-evidence"],
    [{ evidence: ["gone.log"] }, "gate-evidence"],
    [{ step: undefined }, "gate-step"],
    [{ step: "3" }, "gate-step"],
    [{ step: "upload" }, "gate-step"],
  ])("is refused with %j", async (given, code) => {
    const box = project(forged());
    await expect(revise(box, given)).rejects.toEqual(refusal(code));
    expect(listDrafts(box.workspace)).toEqual([]);
  });

  test("bumps the version, lists the last three runs, and keeps what it replaces", async () => {
    const box = project({
      ...forged(),
      "tools/a.sh": "",
      "skills/pack-logs/a.sh": { link: "../../tools/a.sh" },
    });
    for (const note of ["a", "b", "c", "d"])
      await recordRun(box.workspace, { name: "pack-logs", outcome: "success", note });
    const { obstacle, draft: parked } = await revise(box, { bump: "minor" });
    expect(obstacle).toEqual(refusal("revision-empty"));
    edit(join(parked.path, "SKILL.md"), "czf", "cJf");

    const { revision, warnings } = review(box);
    expect(revision.runs.map(({ note }) => note)).toEqual(["b", "c", "d"]);
    expect(warnings).toEqual([]);
    const { entry, backup } = await commit(box);
    expect(entry).toMatchObject({ event: "skill_revised", version: "1.1.0", step: "1" });
    const { header, body } = readHeader(readFileSync(box.at("skills/pack-logs/SKILL.md")));
    expect([header.version, header.updated, body]).toEqual([
      "1.1.0",
      "2026-06-01",
      BODY.replace("czf", "cJf"),
    ]);
    expect(readFileSync(join(backup, "SKILL.md"), "utf8")).toContain("czf");
    expect(lstatSync(box.at("skills/pack-logs/a.sh")).isSymbolicLink()).toBe(true);
  });

  test("warns of a rewrite and of too few runs, and holds a forged skill to the rules", async () => {
    const { warnings, obstacle } = await revise(project(forged()), {
      content: skillMd("pack-logs"),
    });
    expect(warnings).toEqual([
      expect.stringContaining("rewrite"),
      expect.stringContaining("Only 0 of the 3"),
    ]);
    expect(obstacle).toEqual(refusal("draft-invalid"));
  });

  test("is not made to a skill that was cloned into the library", async () => {
    const box = project({ ...forged(), "skills/pack-logs/.git/HEAD": "" });
    await expect(revise(box)).rejects.toEqual(refusal("not-own-skill"));
  });

  test("does not overwrite an edit made meanwhile", async () => {
    const box = project(forged());
    await revise(box, { content: forged()["skills/pack-logs/SKILL.md"].replace("czf", "cJf") });
    write(box.project, { "skills/pack-logs/scripts/run.sh": "newer" });
    await expect(commit(box)).rejects.toEqual(refusal("base-changed"));
  });

  test("of a one-file workflow without a version keeps its line endings", async () => {
    const text = skillMd("ship", { body: "1. Tag.\n2. Push.\n" }).replaceAll("\n", "\r\n");
    const box = project({ "skills/_workflows/ship.md": text });
    await revise(box, { name: "ship", step: "push", content: text.replace("Push.", "Push tags.") });
    await commit(box);
    const written = readFileSync(box.at("skills/_workflows/ship.md"), "utf8");
    expect(readHeader(written)).toMatchObject({
      header: { version: "0.0.1" },
      body: "1. Tag.\r\n2. Push tags.\r\n",
    });
  });
});

describe("the ledger", () => {
  const run = ({ workspace }: Project, note: string) =>
    recordRun(workspace, { name: "pack-logs", outcome: "success", note });
  const notes = ({ workspace }: Project) =>
    readHistory(workspace, "pack-logs").entries.map(({ note }) => note);

  test.each(["utf8", "utf16le"] as const)(
    "in %s survives a last line torn at any byte",
    async (encoding) => {
      const box = project(forged());
      const path = box.at(".skillberth/ledger.jsonl");
      await run(box, "één");
      const line = readFileSync(path, "utf8");
      const [whole, next] = [Buffer.from(`\uFEFF${line}`, encoding), Buffer.from(line, encoding)];
      const accent = next.indexOf(Buffer.from("é", encoding));
      for (const cut of [1, 2, accent, accent + 1, next.length - 5]) {
        const torn = Buffer.concat([whole, next.subarray(0, cut)]);
        writeFileSync(path, torn);
        await run(box, "twee");
        expect(notes(box)).toEqual(["één", "twee"]);
        expect(readHistory(box.workspace).warnings).toEqual([expect.stringContaining("Line 2")]);
        expect(readFileSync(path).subarray(0, torn.length)).toEqual(torn);
      }
    },
  );

  test("loses no line to parallel writers", async () => {
    const box = project(forged());
    await Promise.all([..."abcdef"].map((note) => run(box, note)));
    expect(notes(box).sort()).toEqual([..."abcdef"]);
  });

  test("is not written through a link, nor read when it is too new", async () => {
    const linked = project({ ...forged(), ".skillberth/ledger.jsonl": { link: "../work.log" } });
    await expect(run(linked, "a")).rejects.toEqual(refusal("link-refused"));
    const newer = project({ ...forged(), ".skillberth/ledger.jsonl": '{"formatVersion": 2}\n' });
    expect(() => notes(newer)).toThrow(refusal("ledger-too-new"));
  });
});
