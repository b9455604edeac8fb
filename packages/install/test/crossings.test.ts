// Where one person's backups and another's commits cross. The model in test/ found each of these.
import fs from "node:fs";
import { join } from "node:path";
import { openLibrary } from "@skillberth/library";
import { describe, expect, test } from "vitest";
import { commit, skillMd, write } from "../../../test/support/sandbox.js";
import {
  audit,
  listBackups,
  planDisable,
  planEnable,
  planRemove,
  planRollback,
} from "../src/index.js";
import { codesOf, done, LINES } from "./support.js";
import { team } from "./team.js";

const LOCK = ".skillberth/lock.json";
const disable = (it, names = ["demo"]) => done(planDisable(names, it.options));
const enable = (it) => done(planEnable(["demo"], it.options));
const backups = ({ workspace, options }) => listBackups(workspace, options.scope, "demo");

test("a rollback after the cache was deleted leaves the skill as trusted as it found it", async () => {
  const { clone, release } = team();
  const me = clone("me");
  await me.install();
  release("one", "ONE");
  await me.update();
  me.drop(join(me.home, ".skillberth/cache"));
  await done(planRollback("demo", me.options));
  expect(await me.views()).toMatchObject([{ state: "in-step", trust: "trusted" }]);
});

test("edits that were disabled with no receipt come back in the locked version", async () => {
  const { clone, release } = team();
  const [me, them] = [clone("me"), clone("them")];
  await me.install();
  me.push();
  them.pull();
  release("one", "ONE");
  await them.update();
  them.push();
  me.edit("seven", "SEVEN");
  me.pull();
  me.drop(me.at(".skillberth/local/receipt.json"));
  await disable(me);
  await enable(me);
  expect(me.text()).toBe(LINES.replace("one", "ONE").replace("seven", "SEVEN"));
});

test("a rollback that overwrites keeps the edits of folders that were at different versions", async () => {
  const { clone, release } = team({ ignore: ".claude/\n" });
  const [me, them] = [clone("me"), clone("them")];
  await me.install(["demo"], { agents: ["codex", "claude-code"] });
  me.push();
  them.pull();
  release("one", "ONE");
  await them.update();
  them.push();
  me.pull();
  const notes = [".claude", ".agents"].map((folder) => me.at(`${folder}/skills/demo/mine.md`));
  for (const path of notes) fs.writeFileSync(path, path);
  const overwriting = { ...me.options, overwrite: true };
  await done(planRemove(["demo"], overwriting));
  await done(planRollback("demo", overwriting));
  expect(notes.filter(fs.existsSync)).toEqual(notes);
});

test("my disabled edits come back, and not a later folder that only git had brought", async () => {
  const { clone, release } = team({ ignore: "" });
  const me = clone("me");
  await me.install();
  me.edit("seven", "SEVEN");
  await disable(me);
  me.push();
  const them = clone("them");
  await enable(them);
  release("one", "ONE");
  await them.update();
  them.save();
  them.git("checkout", "HEAD~", "--", LOCK);
  them.push();
  me.pull();
  await me.restore();
  await enable(me);
  expect(me.text()).toBe(LINES.replace("seven", "SEVEN"));
});

describe("a skill that I disabled and a teammate enabled", () => {
  async function crossed({ ignore, mine = (_it) => {}, theirs = (_it) => {} }) {
    const { clone } = team({ ignore });
    const me = clone("me");
    await me.install();
    mine(me);
    await disable(me);
    me.push();
    const them = clone("them");
    await enable(them);
    theirs(them);
    them.push();
    me.pull();
    return me;
  }
  const edit = (it) => it.edit("one", "ONE");

  test("keeps the edits that git brought, if my copy had none", async () => {
    const me = await crossed({ ignore: "", theirs: edit });
    expect(codesOf(await me.restore())).toEqual({});
    expect(me.text()).toBe(LINES.replace("one", "ONE"));
  });

  test("stops waiting, even if git has brought the very same folder", async () => {
    const me = await crossed({ ignore: "", mine: edit, theirs: edit });
    await me.restore();
    me.edit("ONE", "one");
    await me.restore();
    expect(me.text()).toBe(LINES);
  });

  test("is exactly the locked bytes after an overwrite, with my edits in a backup", async () => {
    const me = await crossed({ ignore: undefined, mine: edit });
    const { changes } = await me.restore({ overwrite: true });
    const [{ folder }] = backups(me);
    expect([me.text(), changes[0].warnings.join()]).toEqual([
      LINES,
      expect.stringContaining(folder),
    ]);
    expect(fs.readFileSync(join(folder, "0/a.md"), "utf8")).toContain("ONE");
  });

  test("names the edits of an earlier disabling, which do not come back", async () => {
    const me = await crossed({ ignore: "", mine: edit, theirs: (it) => it.edit("two", "TWO") });
    const [{ folder }] = backups(me);
    await disable(me);
    expect((await enable(me)).changes[0].warnings.join()).toContain(folder);
  });
});

test("a removal against a change is a conflict, even where git lined it up with the next entry", async () => {
  const { clone, release } = team({ skills: ["a", "b"] });
  // Release 0.1 wrote `disabled` last, which is what leads git astray.
  const disableLast = async (it, names: string[]) => {
    await disable(it, names);
    const lock = JSON.parse(fs.readFileSync(it.at(LOCK), "utf8"));
    for (const name of names) {
      const { disabled, ...rest } = lock.skills[name];
      lock.skills[name] = { ...rest, disabled };
    }
    fs.writeFileSync(it.at(LOCK), `${JSON.stringify(lock, null, 2)}\n`);
  };
  const me = clone("me");
  await me.install(["a", "b"]);
  await disableLast(me, ["b"]);
  me.push();
  const them = clone("them");
  await done(planRemove(["a"], me.options));
  for (const [it, word] of [
    [them, "one"],
    [me, "two"],
  ]) {
    release(word, word.toUpperCase(), "b");
    await done(planEnable(["b"], it.options));
    await it.update();
  }
  await disableLast(them, ["a", "b"]);
  them.push();
  me.save();
  expect(() => me.pull()).toThrow();
  expect(fs.readFileSync(me.at(LOCK), "utf8")).not.toContain('"a"');
  await expect(me.restore()).rejects.toThrow(/Both branches changed .*a \(local: removed/);
});

test("a real conflict can be settled by hand while other markers remain", async () => {
  const { clone, release } = team({ skills: ["a", "y", "z"] });
  const [me, them] = [clone("me"), clone("them")];
  await me.install(["a"]);
  me.push();
  them.pull();
  for (const [it, word, other] of [
    [them, "one", "y"],
    [me, "two", "z"],
  ]) {
    release(word, word.toUpperCase(), "a");
    await it.install(["a", other]);
    it.save();
  }
  them.push();
  expect(() => me.pull()).toThrow();
  await expect(me.restore()).rejects.toMatchObject({ code: "lock-conflict" });

  const [marked, conflict] = [
    fs.readFileSync(me.at(LOCK), "utf8"),
    /<{7}.*?\n(.*?)={7}.*?>{7}.*?\n/s,
  ];
  fs.writeFileSync(me.at(LOCK), marked.replace(conflict, "$1"));
  expect((await me.restore()).settlesLock).toBe(true);
  expect(await me.states()).toEqual(["a in-step", "y in-step", "z in-step"]);
});

test("a frozen restore says where the edits are that it passes by", async () => {
  const { clone } = team();
  const me = clone("me");
  await me.install();
  me.edit("one", "ONE");
  await disable(me);
  await expect(openLibrary(me.workspace).describe("demo")).rejects.toThrow("demo is disabled");
  me.push();
  const them = clone("them");
  await enable(them);
  them.push();
  me.pull();
  const { warnings } = await me.restore({ frozen: true });
  expect([me.text(), warnings]).toEqual([LINES, [expect.stringMatching(/They stay in/)]]);
  await me.restore();
  expect(me.text()).toBe(LINES.replace("one", "ONE"));
});

test("after a pull, an update shows all that changes in the folder", async () => {
  const { clone, release } = team();
  const [me, them] = [clone("me"), clone("them")];
  await me.install();
  me.push();
  them.pull();
  release("one", "ONE");
  await them.update();
  them.push();
  me.pull();
  release("seven", "SEVEN");
  const { changes } = await me.update();
  const lines = changes[0].diff.files.flatMap(({ hunks }) => hunks.flatMap((it) => it.lines));
  expect(lines.filter((line) => line.startsWith("+"))).toEqual(["+ONE", "+SEVEN"]);
});

test("names that two branches added in different letter case conflict", async () => {
  const { clone } = team({ skills: ["demo", "other"] });
  const [me, them] = [clone("me"), clone("them")];
  await them.install(["demo"]);
  them.push();
  await me.install(["other"], { alias: "Demo" });
  me.save();
  expect(me.pull).toThrow();
  await expect(me.restore()).rejects.toMatchObject({ code: "lock-conflict" });
  await me.restore({ prefer: "local" });
  expect(Object.keys(me.lock())).toEqual(["Demo"]);
});

test("a copy made by hand is gold while the own skill has its bytes", async () => {
  const me = team().clone("me");
  const trust = async () => (await me.views()).find(({ dir }) => dir === me.folder()).trust;
  write(me.folder(), { "SKILL.md": skillMd("demo") });
  expect(await trust()).toBe("untrusted");
  fs.cpSync(me.folder(), me.at("skills/demo"), { recursive: true });
  expect(await trust()).toBe("gold");
  write(me.at("skills/demo"), { "more.md": "m" });
  expect(await trust()).toBe("untrusted");
});

test("audit vets a repository that was cloned into the library", async () => {
  const me = team().clone("me");
  commit(me.at("skills/theirs"), { "SKILL.md": skillMd("theirs") });
  const { passed, skills } = await audit(me.workspace, { strict: true });
  expect(passed).toBe(true);
  expect(skills).toMatchObject([{ verdict: "pass", issues: [{ severity: "notice" }] }]);
});
