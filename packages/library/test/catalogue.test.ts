import fs from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { shelve, skillsAt } from "../../../test/support/place.js";
import { REPOSITORY, skillMd, snapshot } from "../../../test/support/sandbox.js";
import { Database } from "../src/store/database.js";
import { migrate } from "../src/store/migrations.js";

const DATABASE = "~/.skillberth/library.db";
const names = (skills) => skills.map((one) => (one.skill ?? one).name);
const described = (name: string, description: string, more = {}) => ({
  [`skills/${name}/SKILL.md`]: skillMd(name, more).replace(`Does the ${name} job.`, description),
});

describe("the index", () => {
  test("opens no file that has not changed, yet is never stale", async () => {
    const onIndex = vi.fn();
    const { library, add, pathOf } = shelve(skillsAt("skills/a", "skills/b", "skills/c"), {
      onIndex,
    });
    // A file that was written a moment ago is not trusted to keep its stamp.
    await sleep(50);
    await library.read();
    onIndex.mockClear();
    await library.read();
    expect(onIndex).not.toHaveBeenCalled();

    const file = pathOf("skills/a/SKILL.md");
    const { atime, mtime } = fs.statSync(file);
    fs.writeFileSync(file, skillMd("a").replace("Does", "Owns"));
    fs.utimesSync(file, atime, mtime);
    fs.rmSync(pathOf("skills/b"), { recursive: true });
    add(skillsAt("skills/group/d"));
    const catalogue = await library.read();
    expect(names(catalogue.list())).toEqual(["a", "c", "d"]);
    expect(names(await catalogue.search("owns"))).toEqual(["a"]);
    expect(names(await catalogue.search("does")).sort()).toEqual(["c", "d"]);
    expect(catalogue.changes).toEqual({
      added: [pathOf("skills/group/d/SKILL.md")],
      updated: [file],
      removed: [pathOf("skills/b/SKILL.md")],
    });
  });

  test("holds each skill's facts in columns", async () => {
    const header =
      "version: 1.10\ntype: agent\ncategory: ops\npriority: 3\ntrigger_phrases: [ship it]";
    const { library, pathOf } = shelve({ "skills/a/SKILL.md": skillMd("a", { header }) });
    await library.read();
    const database = new Database(pathOf(DATABASE));
    const columns =
      "name, type, version, active, category, priority, trigger_phrases, distribution";
    expect(database.value(`SELECT json_array(${columns}) FROM skills`)).toMatchObject([
      "a",
      "agent",
      "1.10",
      1,
      "ops",
      3,
      expect.anything(),
      "own",
    ]);
    database.close();
  });

  test("filters, and tells own skills from others", async () => {
    const { library } = shelve({
      ...skillsAt(
        "skills/_agents/boss",
        "skills/cloned",
        ".claude/skills/hand",
        "~/.codex/skills/.system/boss",
      ),
      "skills/cloned/.git/HEAD": "",
      "skills/idle/SKILL.md": skillMd("idle", { header: "active: false\ntags: a, B" }),
    });
    const catalogue = await library.read();
    expect(catalogue.list().map(({ distribution }) => distribution)).toEqual([
      "own",
      "bundled",
      "unmanaged",
      "unmanaged",
      "own",
    ]);
    expect(names(catalogue.list({ type: "agent" }))).toEqual(["boss"]);
    expect(names(catalogue.list({ agents: ["claude-code"] }))).toEqual(["hand"]);
    expect(catalogue.list({ scope: "user" })).toMatchObject([
      { shadowed: false, copyOf: catalogue.get("boss").entry },
    ]);
    expect(catalogue.list({ tag: "b" })).toMatchObject([{ name: "idle", active: false }]);
  });

  test("tells a watcher of changes", async () => {
    const { library, add } = shelve(skillsAt("skills/a"));
    const seen = [];
    const stop = library.watch((catalogue) => seen.push(names(catalogue.list()).join()));
    await vi.waitUntil(() => seen.length === 1, 60_000);
    add(skillsAt(".agents/skills/b"));
    await vi.waitUntil(() => seen.length === 2, 60_000);
    stop();
    expect(seen).toEqual(["a", "a,b"]);
  });
});

describe("the database", () => {
  test("of schema version 1 still opens, with its counts", async () => {
    const sample = fs.readFileSync(join(REPOSITORY, "test/samples/library/library-v1.db"));
    const { library } = shelve({ [DATABASE]: sample, ...skillsAt("~/.agents/skills/sample") });
    const catalogue = await library.read();
    expect(catalogue.get("sample")).toMatchObject({
      loads: 2,
      lastLoad: "2026-03-01T12:00:00.000Z",
    });
    expect(names(await catalogue.search("sample job"))).toEqual(["sample"]);
    expect(library.warnings).toEqual([]);
  });

  test("is migrated step by step, and not at all if a step fails", () => {
    const database = new Database(":memory:");
    const first =
      "CREATE TABLE meta (key PRIMARY KEY, value); CREATE TABLE t (a); INSERT INTO t VALUES (7)";
    const second = "ALTER TABLE t ADD b DEFAULT 8";
    migrate(database, new Date(), [first]);
    expect(() => migrate(database, new Date(), [first, second, "NONSENSE"])).toThrow();
    migrate(database, new Date(), [first, second]);
    expect(database.value("SELECT json_array(a, b) FROM t")).toEqual([7, 8]);
  });

  test.each([
    ["garbage", () => Buffer.alloc(9000, "junk")],
    ["cut short", (bytes) => bytes.subarray(0, 10_000)],
    ["overwritten in the middle", (bytes) => bytes.fill(0xab, 4096, bytes.length - 4096)],
  ])("that is %s is set aside and rebuilt", async (_, damage) => {
    const { library, open, pathOf } = shelve(skillsAt("skills/a"));
    await library.load("a");
    fs.writeFileSync(pathOf(DATABASE), damage(fs.readFileSync(pathOf(DATABASE))));
    const next = open();
    expect(await next.load("a")).toMatchObject({ counted: true });
    expect(next.warnings).toEqual([expect.stringMatching(/corrupt/)]);
    expect(
      fs.readdirSync(pathOf("~/.skillberth")).filter((name) => name.includes("corrupt")),
    ).toHaveLength(1);
    expect(names(await (await open().read()).search("job"))).toEqual(["a"]);
  });

  test.each([
    ["a folder", { [`${DATABASE}/x`]: "" }],
    ["below a file", { "~/.skillberth": "" }],
  ])("that is %s is worked around", async (_, files) => {
    const { library } = shelve({ ...files, ...skillsAt("skills/a") });
    expect(await library.load("a")).toMatchObject({ body: "# a\n", counted: false });
    expect(names(await (await library.read()).search("job"))).toEqual(["a"]);
    expect(library.warnings).toEqual([expect.stringMatching(/loads are not counted/)]);
  });

  test("from a later release is left as it is", async () => {
    const { library, open, pathOf } = shelve(skillsAt("skills/a"));
    await library.load("a");
    const database = new Database(pathOf(DATABASE));
    database.exec("PRAGMA user_version = 99");
    database.close();
    const before = fs.readFileSync(pathOf(DATABASE));
    const next = open();
    await next.load("a");
    expect(next.warnings).toEqual([expect.stringMatching(/schema version 99/)]);
    expect(fs.readFileSync(pathOf(DATABASE)).equals(before)).toBe(true);
  });

  test.skipIf(process.platform === "win32")("may be deleted under a running server", async () => {
    const { library, pathOf } = shelve(skillsAt("skills/a"));
    const catalogue = await library.read();
    fs.rmSync(pathOf(DATABASE));
    expect(names(await catalogue.search("job"))).toEqual(["a"]);
    expect(await library.load("a")).toMatchObject({ counted: true });
  });

  test("is read, but not written, on a dry run", async () => {
    const { library, open, add, root } = shelve(skillsAt("skills/a"));
    await library.load("a");
    add(skillsAt("skills/b"));
    const before = snapshot(root);
    const dry = open({ dryRun: true });
    await dry.load("a");
    await dry.sync();
    await dry.archive("a");
    await dry.annotate("b", { priority: 1 });
    await dry.save({ name: "c", content: skillMd("c"), seen: null });
    expect((await dry.read()).list().map(({ loads }) => loads)).toEqual([1, 0]);
    expect(snapshot(root)).toEqual(before);
  });
});

describe("search", () => {
  test("ranks name over description over body, and use breaks near ties", async () => {
    const { library } = shelve({
      ...described("invoice", "Bills."),
      ...described("alpha", "Sends invoices."),
      ...described("omega", "Sends invoices."),
      ...described("notes", "Other.", { body: "An invoice." }),
      ...skillsAt(...[..."pqrstu"].map((name) => `skills/${name}`), "~/.agents/skills/invoice"),
    });
    const found = async (query, options?) =>
      names(await (await library.read()).search(query, options));
    expect(await found("invoice")).toEqual(["invoice", "alpha", "omega", "notes"]);
    await library.load("omega");
    expect(await found("invoice")).toEqual(["invoice", "omega", "alpha", "notes"]);
    expect(await found("sends bills")).toEqual([]);
    expect(await found("sends bills", { any: true })).toHaveLength(3);
    expect(await found("inv")).toEqual(["invoice", "omega", "alpha"]);
  });

  test.each([
    ["表格", "zh"],
    ["格", "zh"],
    ["据", "zh"],
    ["数据处理", "zh"],
    ["Excel表格", "zh"],
    ["翻訳", "ja"],
    ["ドキュメント", "ja"],
    ["ﾄﾞｷｭﾒﾝﾄ 翻訳する", "ja"],
    ["resume", "fr"],
    ["RÉSUMÉ", "fr"],
  ])("finds %s", async (query, name) => {
    const { library } = shelve({
      ...described("zh", "处理Excel电子表格中的数据"),
      ...described("ja", "技術ドキュメントを日本語に翻訳する"),
      ...described("fr", "Écrit un résumé."),
    });
    expect(names(await (await library.read()).search(query))).toEqual([name]);
  });

  test("takes no query as syntax", async () => {
    const { library } = shelve(skillsAt("skills/a"));
    const catalogue = await library.read();
    const piece = fc.oneof(
      fc.constantFrom('"', "*", " OR ", "NEAR(", "body:", "-", "\0", "ー", "\u0301"),
      fc.string({ unit: "binary", maxLength: 3 }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(piece), async (pieces) =>
        Array.isArray(await catalogue.search(pieces.join(""))),
      ),
      { seed: 6, numRuns: 200 },
    );
    expect(library.warnings).toEqual([]);
    expect(names(await catalogue.search('"job" (does)*'))).toEqual(["a"]);
  });
});

test("the hierarchy follows orchestrates and dependencies, through cycles and gaps", async () => {
  const { library } = shelve({
    "skills/_agents/boss/SKILL.md": skillMd("boss", {
      header: "orchestrates:\n  experts: [tax, ghost]",
    }),
    "skills/_experts/tax/SKILL.md": skillMd("tax", {
      header: "dependencies:\n  workflows: [file.md]\n  tools: [sum.py]",
    }),
    "skills/_workflows/file.md": skillMd("file"),
    "skills/x/SKILL.md": skillMd("x", { header: "metadata:\n  orchestrates: y" }),
    "skills/y/SKILL.md": skillMd("y", { header: "dependencies:\n  skills: {x: '*'}" }),
    ...skillsAt("skills/plain"),
  });
  const catalogue = await library.read();
  const draw = ({ name, missing, cut, children }) =>
    `${name}${missing ? "?" : ""}${cut ? `:${cut}` : ""}${children.length ? `(${children.map(draw)})` : ""}`;
  expect(catalogue.hierarchy().map(draw)).toEqual([
    "boss(tax(file,sum.py),ghost?)",
    "x(y(x:cycle))",
  ]);
  expect(catalogue.hierarchy("expert").map(draw)).toEqual(["tax(file,sum.py)"]);
});
