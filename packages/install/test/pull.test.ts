import fs from "node:fs";
import { join } from "node:path";
import { openLibrary } from "@skillberth/library";
import { scopeKey } from "@skillberth/workspace";
import { describe, expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import {
  audit,
  checkInstalled,
  diffSource,
  listBackups,
  ownershipOf,
  planDisable,
  planEnable,
  planImport,
  planInstall,
  planPin,
  planRemove,
  planRollback,
} from "../src/index.js";
import { codesOf, done, LINES } from "./support.js";
import { mate, team, teamAfter } from "./team.js";

const changed = (...words: string[]) =>
  words.reduce((text, word) => text.replace(word, word.toUpperCase()), LINES);

/** Both have the first release; then one of them makes a change and pushes, and the other pulls. */
function pulling(change, { settings = {}, install = {} } = {}) {
  const pushed = teamAfter(settings, async (world) => {
    const them = world.clone("them");
    await them.install(["demo"], install);
    them.push();
    await world.clone("me").restore();
    await change(them, world);
    them.push();
  });
  return async (before = (_me) => {}) => {
    const world = await pushed();
    const [them, me] = [world.member("them"), world.member("me")];
    before(me);
    me.pull();
    return { ...world, them, me };
  };
}

function updating(them, { release }) {
  release("one", "ONE");
  return them.update();
}

const afterPulledUpdate = pulling(updating);
const afterPulledFolders = pulling(updating, { settings: { ignore: "" } });
const editSeven = (me) => me.edit("seven", "SEVEN");
const forget = (me) => me.drop(me.at(".skillberth/local"));

describe("after a pulled update", () => {
  test("the older copy is stale, and neither an edit nor untrusted", async () => {
    const { me } = await afterPulledUpdate();
    expect(await me.views()).toMatchObject([{ state: "stale", trust: "trusted" }]);
    expect(await checkInstalled(me.options)).toMatchObject([{ status: "behind" }]);
    expect((await diffSource("demo", me.options)).filter(({ folder }) => folder)).toEqual([]);
    expect((await audit(me.workspace)).passed).toBe(false);
    await me.restore({ frozen: true });
    expect([me.text(), await me.states()]).toEqual([changed("one"), ["demo in-step"]]);
  });

  test.each([
    ["no edit", [], () => {}, () => {}],
    ["an edit", ["seven"], editSeven, () => {}],
    ["no receipt", [], () => {}, forget],
    ["an edit and no receipt", ["seven"], editSeven, forget],
    ["an edit and no cache", ["seven"], editSeven, (me) => me.drop(join(me.home, ".skillberth"))],
  ])("update gives the newest bytes and only real edits, with %s", async (_, mine, edit, lose) => {
    const { me, release } = await afterPulledUpdate(edit);
    lose(me);
    release("four", "FOUR");
    expect(codesOf(await me.update())).toEqual({});
    expect(me.text()).toBe(changed("one", "four", ...mine));
  });

  test("update catches up even when upstream has not moved again", async () => {
    const { me } = await afterPulledUpdate(editSeven);
    await me.update();
    expect(me.text()).toBe(changed("one", "seven"));
  });

  test("edits that could have started from either version are not guessed at", async () => {
    const { me, release } = await afterPulledUpdate((it) => it.edit("one", "mine"));
    forget(me);
    release("four", "FOUR");
    expect(codesOf(await me.update())).toEqual({ demo: "baseline-missing" });
    expect((await me.restore()).warnings.join()).toContain("which version they started from");
    expect([me.text(), await me.states()]).toEqual([LINES.replace("one", "mine"), ["demo edited"]]);
  });

  test("such edits come back from their backup, even with overwrite", async () => {
    const { me } = await afterPulledUpdate((it) => it.edit("one", "mine"));
    forget(me);
    await me.restore({ overwrite: true });
    me.edit("seven", "later");
    await done(planRollback("demo", { ...me.options, overwrite: true }));
    expect(me.text()).toBe(LINES.replace("one", "mine"));
  });

  test("show says what the lock wants in a folder that is missing", async () => {
    const { me } = await afterPulledUpdate();
    me.drop(me.folder());
    const library = openLibrary(me.workspace);
    const shown = await library.describe("demo").finally(() => library.close());
    expect(shown).toMatchObject({ state: "missing", wanted: me.lock().demo });
  });

  test("an edit that takes an upstream change back is an edit", async () => {
    const { me, release } = await afterPulledUpdate();
    await me.restore();
    me.edit("ONE", "one");
    release("four", "FOUR");
    await me.update();
    expect(me.text()).toBe(changed("four"));
  });

  test.each([
    [[], () => {}],
    [["seven"], editSeven],
  ])("disable and enable give the locked bytes, with the edits %j", async (mine, edit) => {
    const { me } = await afterPulledUpdate(edit);
    write(me.folder(), { "node_modules/a.js": "1" });
    await done(planDisable(["demo"], me.options));
    await done(planEnable(["demo"], me.options));
    expect(me.files()).toMatchObject({ "a.md": changed("one", ...mine), "node_modules/a.js": "1" });
    // They are not waiting any more, to come back over later edits.
    me.edit("two", "TWO");
    await me.restore();
    expect(me.text()).toBe(changed("one", "two", ...mine));
  });

  test.each([true, false])(
    "a stale, edited copy that the first release disabled catches up (its note kept: %s)",
    async (hasNote) => {
      let placed = "";
      const { me } = await afterPulledUpdate((it) => {
        placed = it.lock().demo.digest;
        editSeven(it);
      });
      await done(planDisable(["demo"], me.options));
      // That release wrote no receipt, and put the lock's entry in the backup.
      const [{ folder }] = listBackups(me.workspace, me.options.scope, "demo");
      const { placed: _, ...record } = JSON.parse(
        fs.readFileSync(join(folder, "backup.json"), "utf8"),
      );
      record.lock.skills = me.lock();
      write(folder, { "backup.json": JSON.stringify(record) });
      me.drop(me.at(".skillberth/local/receipt.json"));
      const note = `.skillberth/cache/placed/${scopeKey(me.options.scope)}.json`;
      if (hasNote)
        write(me.home, { [note]: JSON.stringify({ formatVersion: 1, digests: { demo: placed } }) });

      await done(planEnable(["demo"], me.options));
      expect(me.text()).toBe(changed("one", "seven"));
    },
  );

  test("disabled edits that conflict stay safe until a side is chosen", async () => {
    const { me } = await afterPulledUpdate((it) => it.edit("one", "mine"));
    await done(planDisable(["demo"], me.options));
    const refused = await done(planEnable(["demo"], me.options));
    expect(codesOf(refused)).toEqual({ demo: "merge-conflict" });
    await done(planEnable(["demo"], { ...me.options, prefer: "local" }));
    expect(me.text()).toBe(LINES.replace("one", "mine"));
  });

  test("rollback goes back to what was here, in the lock as in the folder", async () => {
    const { me } = await afterPulledUpdate();
    await me.restore();
    await done(planRollback("demo", me.options));
    expect([me.text(), await me.states()]).toEqual([LINES, ["demo in-step"]]);
  });

  test("adding an agent, and removing the skill, take the older copy for no edit", async () => {
    const { me } = await afterPulledUpdate();
    await me.install(["demo"], { agents: ["codex"] });
    expect(await me.states()).toEqual(["demo in-step", "demo in-step"]);
    const other = (await afterPulledUpdate()).me;
    expect(codesOf(await done(planRemove(["demo"], other.options)))).toEqual({});
  });

  test("a folder that git brought along is the baseline of later edits", async () => {
    const { me, release } = await afterPulledFolders();
    expect(await me.states()).toEqual(["demo in-step"]);
    editSeven(me);
    release("ONE", "one");
    await me.update();
    expect(me.text()).toBe(changed("seven"));
  });
});

describe("after a pulled removal", () => {
  const removing = (them) => done(planRemove(["demo"], them.options));
  const ofCopy = pulling(removing);
  const ofLink = pulling(removing, { install: { mode: "link" } });
  const afterPulledRemoval = async (before?) => (await ofCopy(before)).me;

  test.each([
    ["a copy", ofCopy, () => {}],
    ["a link", ofLink, () => {}],
    ["a copy with no receipt", ofCopy, forget],
  ])("install takes %s away, and rollback brings it back", async (_, pulled, before) => {
    const { me } = await pulled(before);
    expect(await me.states()).toEqual(["demo removed"]);
    expect((await me.restore({ frozen: true })).changes).toMatchObject([{ action: "remove" }]);
    expect([await me.states(), me.git("status", "--short")]).toEqual([[], ""]);
    await done(planRollback("demo", me.options));
    expect(await me.states()).toEqual(["demo in-step"]);
  });

  test("an edited one is named, and goes only with overwrite", async () => {
    const me = await afterPulledRemoval(editSeven);
    const [{ error }] = (await me.restore()).failures;
    expect([error.code, error.message]).toEqual([
      "local-edits",
      expect.stringContaining(me.folder()),
    ]);
    await me.restore({ overwrite: true });
    const [{ folder }] = listBackups(me.workspace, me.options.scope, "demo");
    expect(fs.readFileSync(join(folder, "0/a.md"), "utf8")).toBe(changed("seven"));
    expect(me.files()).toEqual({});
  });

  test("an edited one can be kept by adopting it", async () => {
    const me = await afterPulledRemoval(editSeven);
    await done(planImport(["demo"], { ...me.options, approve: { reason: "Mine" } }));
    expect([me.text(), await me.states()]).toEqual([changed("seven"), ["demo in-step"]]);
  });

  test("a folder that was made by hand under that name afterwards is left", async () => {
    const me = await afterPulledRemoval();
    const files = me.files();
    await me.restore();
    write(me.folder(), files);
    expect([(await me.restore()).changes, await me.states()]).toEqual([[], ["demo unmanaged"]]);
  });

  test("one that was installed into skills/ does not become an own skill", async () => {
    const me = await afterPulledRemoval();
    await me.install(["demo"], { agents: ["openclaw"] });
    me.git("checkout", ".skillberth/lock.json");
    expect(ownershipOf(me.at("skills/demo"), me.workspace)).toBeNull();
    expect(await me.states()).toEqual(["demo removed"]);
  });

  test("a receipt that a repository brings reaches only agents' folders inside it", async () => {
    const me = await afterPulledRemoval();
    const path = me.at(".skillberth/local/receipt.json");
    const [entry] = Object.values(JSON.parse(fs.readFileSync(path, "utf8")).folders);
    const outside = write(join(me.home, "outside/demo"), me.files());
    write(me.cwd, { "src/demo/SKILL.md": skillMd("demo"), "src/demo/a.md": LINES });
    write(me.cwd, { ".agents/skills": { link: join(me.home, "outside") } });
    const folders = { "src/demo": entry, "../me-home/outside/demo": entry };
    fs.writeFileSync(path, JSON.stringify({ formatVersion: 1, folders }));
    expect(codesOf(await me.restore({ overwrite: true }))).toEqual({
      demo: "target-outside-project",
    });
    expect([me.at("src/demo"), outside].every(fs.existsSync)).toBe(true);
  });
});

test("a pulled disable keeps my edits for when it is enabled again", async () => {
  const { me, them } = await afterPulledUpdate(editSeven);
  await done(planDisable(["demo"], them.options));
  them.push();
  me.pull();
  expect([codesOf(await me.restore()), me.files()]).toEqual([{}, {}]);
  await done(planEnable(["demo"], them.options));
  them.push();
  me.pull();
  await me.restore();
  expect(me.text()).toBe(changed("one", "seven"));
});

test("a hand-made folder is not taken for an edit of a skill that a pull adds", async () => {
  const { clone } = team({ skills: ["demo", "other"] });
  const [them, me] = [clone("them"), clone("me")];
  await me.install(["other"]);
  me.push();
  write(me.folder(), { "SKILL.md": skillMd("demo", { body: "Mine\n" }) });
  them.pull();
  await them.install();
  them.push();
  me.pull();
  expect(await me.states()).toEqual(["demo unmanaged", "other in-step"]);
  expect(codesOf(await me.restore())).toEqual({ demo: "unmanaged-in-the-way" });
});

test("the receipt, edits and trust follow a project that is renamed", async () => {
  const { me, url, release } = await afterPulledUpdate(editSeven);
  await done(planDisable(["demo"], me.options));
  fs.renameSync(me.cwd, `${me.cwd}-moved`);
  const moved = mate(`${me.cwd}-moved`, me.home, url);
  await done(planEnable(["demo"], moved.options));
  release("four", "FOUR");
  await moved.update();
  expect(moved.text()).toBe(changed("one", "four", "seven"));
});

describe("a lock that two branches changed", () => {
  const bothHaving = (start: string[]) =>
    teamAfter({ skills: ["a", "b", "c", "d"] }, async ({ clone }) => {
      const me = clone("me");
      if (start.length > 0) await me.install(start);
      me.push();
      const them = clone("them");
      if (start.length > 0) await them.restore();
    });
  const starts = { "": bothHaving([]), a: bothHaving(["a"]), "a,b": bothHaving(["a", "b"]) };

  async function merged(mine, theirs, { start = ["a", "b"] } = {}) {
    const world = await starts[start.join()]();
    const [me, them] = [world.member("me"), world.member("them")];
    await theirs(them, world);
    them.push();
    await mine(me, world);
    me.save();
    expect(() => me.pull()).toThrow();
    expect(me.git("diff", "--name-only", "--diff-filter=U")).toBe(".skillberth/lock.json");
    return me;
  }
  const add = (name: string) => (it) => it.install([name], { approve: { reason: "Read" } });
  const remove = (name: string) => (it) => done(planRemove([name], it.options));
  const lockText = (me) => fs.readFileSync(me.at(".skillberth/lock.json"), "utf8");

  test.each([[["a", "b"]], [[]]])("keeps what each added to %j", async (start) => {
    const me = await merged(add("c"), add("d"), { start });
    expect(await me.states()).toContain("d missing");
    await expect(me.restore({ frozen: true })).rejects.toMatchObject({ code: "lock-corrupt" });
    expect((await me.restore()).settlesLock).toBe(true);
    expect(Object.keys(JSON.parse(lockText(me)).skills)).toEqual([...start, "c", "d"]);
    expect(await me.states()).toEqual([...start, "c", "d"].map((name) => `${name} in-step`));
  });

  test.each([
    ["unmerged", () => {}],
    ["staged", (me) => me.git("add", "--all")],
    ["committed", (me) => me.save()],
  ])("keeps a removal, with the markers %s", async (_, then) => {
    const me = await merged(add("c"), remove("b"));
    then(me);
    await me.restore();
    expect(await me.states()).toEqual(["a in-step", "c in-step"]);
  });

  test("says what it assumed when git knows no ancestor", async () => {
    const me = await merged(add("c"), add("d"));
    me.drop(me.at(".git"));
    expect((await me.restore()).warnings.join()).toContain("even if the other removed it: c, d");
  });

  test("serves the agents that either added", async () => {
    const serve = (agent: string) => (it) => it.install(["a"], { agents: [agent] });
    const me = await merged(serve("codex"), serve("windsurf"));
    await me.restore();
    expect(me.lock().a.agents).toEqual(["claude-code", "codex", "windsurf"]);
  });

  test("names a real conflict, and loses nothing else when a side is chosen", async () => {
    const move =
      (word: string, name: string) =>
      async (it, { release }) => {
        release(word, word.toUpperCase(), "a");
        await it.update();
        await add(name)(it);
      };
    const me = await merged(move("four", "c"), move("one", "d"));
    const before = lockText(me);
    await expect(me.restore()).rejects.toMatchObject({
      code: "lock-conflict",
      message: expect.stringMatching(/changed a \(local: .*incoming: /),
    });
    expect(lockText(me)).toBe(before);
    await me.restore({ prefer: "incoming" });
    expect([Object.keys(me.lock()), me.text("a")]).toEqual([["a", "b", "c", "d"], changed("one")]);
  });

  test("does not move a disable to the skill that took the other's place", async () => {
    const replace = async (it) => {
      await remove("a")(it);
      await add("b")(it);
    };
    const me = await merged(replace, (it) => done(planDisable(["a"], it.options)), {
      start: ["a"],
    });
    await expect(me.restore()).rejects.toMatchObject({ code: "lock-conflict" });
  });

  test("settles a merge that git took for clean, and that has one skill twice", async () => {
    const me = await merged(add("c"), add("d"));
    const twice = me.git("show", "HEAD:.skillberth/lock.json").replace('"b": {', '"a": {');
    me.save({ ".skillberth/lock.json": twice });
    await me.restore();
    expect(Object.keys(JSON.parse(lockText(me)).skills)).toEqual(["a", "b", "c", "d"]);
    write(me.cwd, { ".skillberth/lock.json": `${twice} ` });
    await expect(me.restore()).rejects.toMatchObject({ code: "lock-corrupt" });
  });

  test.each([
    ["cleanly", (it) => done(planPin(["a"], {}, it.options)), ["a", "b", "c", "d"]],
    ["with markers", remove("b"), ["a", "c", "d"]],
  ])("settles such a lock after git has merged it again, %s", async (_, change, names) => {
    const me = await merged(add("c"), async (them) => {
      await add("d")(them);
      them.save();
      them.git("branch", "first");
      await change(them);
      them.save();
      them.git("push", "--quiet", "origin", "HEAD:refs/heads/later");
      them.git("reset", "--quiet", "--hard", "first");
    });
    const twice = me.git("show", "HEAD:.skillberth/lock.json").replace('"c": {', '"b": {');
    me.save({ ".skillberth/lock.json": twice });
    const mergeAgain = () => me.git("merge", "--quiet", "origin/later");
    if (names.includes("b")) mergeAgain();
    else expect(mergeAgain).toThrow();
    await me.restore();
    expect(Object.keys(JSON.parse(lockText(me)).skills)).toEqual(names);
  });

  test("does not drop a pin for the other side's removal", async () => {
    const me = await merged((it) => done(planPin(["b"], {}, it.options)), remove("b"));
    await expect(me.restore()).rejects.toMatchObject({ code: "lock-conflict" });
  });
});

describe("a clone with core.autocrlf", () => {
  test.each(["demo", "./skills/demo"])("restores %s byte for byte", async (source) => {
    const { clone } = team();
    const them = clone("them");
    write(them.at("skills/demo"), {
      "SKILL.md": skillMd("demo"),
      "a.md": LINES,
      "run.bat": "echo one\r\necho two\r\n",
    });
    await done(planInstall(source, { ...them.options, agents: ["claude-code"] }));
    them.push();

    const me = clone("me", "-c", "core.autocrlf=true");
    expect(fs.readFileSync(me.at("skills/demo/a.md"), "utf8")).toContain("\r\n");
    expect(codesOf(await me.restore({ frozen: true }))).toEqual({});
    expect(me.files()).toEqual(them.files());
    expect((await me.update()).changes).toEqual([]);
    expect(await me.views()).toMatchObject([
      { state: "own", trust: "gold" },
      { state: "in-step", trust: "gold", behind: false, shadowed: false },
    ]);
  });
});

test("in a fresh clone an ignored folder is a notice until it has been restored", async () => {
  const { clone } = team({ ignore: ".agents/skills/\n" });
  const them = clone("them");
  await them.install(["demo"], { agents: ["claude-code", "codex"] });
  them.push();
  const me = clone("me");
  const passes = async (strict = false) => (await audit(me.workspace, { strict })).passed;

  expect([await me.states(), await passes()]).toEqual([["demo in-step", "demo missing"], true]);
  // Only the lock says that the committed copy is from a trusted source.
  expect(await passes(true)).toBe(false);
  me.edit("one", "mine");
  expect(await passes()).toBe(false);
  me.git("checkout", ".");
  await me.restore({ frozen: true });
  expect(await passes(true)).toBe(true);
  me.drop(me.at(".agents"));
  expect(await passes()).toBe(false);
});
