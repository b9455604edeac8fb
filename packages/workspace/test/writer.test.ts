import fs from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, it } from "vitest";
import { crash, heal, inject } from "../../../test/support/faults.js";
import { REPOSITORY, sandbox, snapshot, write } from "../../../test/support/sandbox.js";
import { MARKER, RECORD } from "../src/checkout/records.js";
import {
  checkoutOf,
  claimCheckout,
  JOURNAL_FORMAT,
  openWorkspace,
  type Rescued,
  readDocument,
  recover,
  type Scope,
  scopeKey,
  type Transaction,
  transact,
  transactAt,
  transactSync,
  withMutex,
} from "../src/index.js";
import { IN_USE_FORMAT } from "../src/store/prune.js";

afterEach(heal);

const OLD = { "a/one": "1", "b/two": "2", "gone/x": "x", "run.sh": { executable: "old" } };
const NEW = { "a/new": "n", "deep/er/b/two": "2", "run.sh": { executable: "new" }, "c/f": "f" };

function site() {
  const box = sandbox();
  write(join(box.project, "work"), OLD);
  const open = (root = box.project) => {
    const workspace = openWorkspace({ ...box.surroundings, cwd: root });
    const scope = workspace.project as Scope;
    const at = (path: string) => join(root, "work", path);
    const change = (transaction: Transaction) => {
      transaction.writeFile(at("run.sh"), "draft");
      transaction.takeAway(at("a"));
      transaction.addFolder(at("a"), (staged) => write(staged, { new: "n" }));
      transaction.move(at("b"), at("deep/er/b"));
      transaction.takeAway(at("gone"));
      transaction.writeFile(at("c/f"), "f");
      transaction.writeFile(at("run.sh"), "new");
    };
    return {
      workspace,
      scope,
      at,
      change,
      run: () => transact(workspace, scope, change),
      found: () => snapshot(at("")),
      checkout: () => checkoutOf(workspace, scope),
      claim: () => claimCheckout(workspace, scope),
    };
  };
  const move = (from: string, name: string) => {
    fs.renameSync(from, join(box.root, name));
    return open(join(box.root, name));
  };
  const leftovers = () =>
    fs
      .readdirSync(box.root, { recursive: true })
      .filter((it) => /staging|journals|rescued/.test(`${it}`));
  return { box, open, move, leftovers, ...open() };
}

describe("a transaction", () => {
  it.each(["in place", "and a move of the project", "outside any scope"])(
    "is all old or all new after a crash at each write, %s",
    async (how) => {
      const endings = new Set<boolean>();
      for (let at = 1, died = true; died; at++) {
        const { box, workspace, change, run, move, open, leftovers } = site();
        const unscoped = () => transactAt(workspace, box.project, change);
        let writes = 0;
        died = await crash(how.startsWith("outside") ? unscoped : run, () => ++writes === at);
        expect(fs.existsSync(join(box.project, "work/run.sh"))).toBe(true);

        const now = how.includes("move") ? move(box.project, "moved") : open();
        await recover(now.workspace);
        expect([OLD, NEW]).toContainEqual(now.found());
        expect(fs.existsSync(now.at("deep"))).toBe("c/f" in now.found());
        expect(leftovers()).toEqual([]);
        endings.add("c/f" in now.found());
      }
      expect(endings.size).toBe(2);
    },
  );

  it("keeps what was edited between a crash and its recovery", async () => {
    const { workspace, at, run, found } = site();
    await crash(run, (_from, to) => to === at("c/f"));
    write(at(""), { "a/mine": "typed since", "gone/y": "made again" });
    fs.utimesSync(at("a/mine"), new Date(), new Date(Date.now() + 5000));

    const rescued: Rescued[] = [];
    await recover(workspace, undefined, { onRescued: (it) => rescued.push(it) });
    expect(rescued.map(({ path, keptAt }) => [path, snapshot(keptAt)])).toEqual([
      [at("a"), { new: "n", mine: "typed since" }],
      [at("gone"), { x: "x" }],
    ]);
    expect(found()).toMatchObject({ "a/one": "1", "gone/y": "made again" });
  });

  it("replaces nothing that it was not told to take away", () => {
    const { at, found, leftovers } = site();
    const clash = (transaction: Transaction) => {
      transaction.writeFile(at("run.sh"), "new");
      transaction.move(at("a/one"), at("b/two"));
    };
    expect(() => transactSync(clash)).toThrow("is in the way");
    expect([found(), leftovers()]).toEqual([OLD, []]);
  });

  it("writes through a link, also where there are no hard links", async () => {
    const { workspace, scope, at, found } = site();
    fs.symlinkSync("a/one", at("link"));
    inject(["linkSync"], () => "ENOTSUP");
    await transact(workspace, scope, (it) => it.writeFile(at("link"), "through"));
    expect(found()).toMatchObject({ link: { link: "a/one" }, "a/one": "through" });
  });

  it.each(["EPERM", "EBUSY"])("outlasts a scanner that causes %s", async (code) => {
    const { run, found, leftovers } = site();
    let calls = 0;
    inject(["renameSync", "rmSync"], () => ++calls % 2 === 1 && code);
    await run();
    expect([found(), leftovers()]).toEqual([NEW, []]);
  });

  it("takes turns with others, and refuses to be begun inside itself", async () => {
    const { workspace, scope, at, run } = site();
    const count = async (transaction: Transaction) => {
      const before = fs.readFileSync(at("a/one"), "utf8");
      await recover(workspace);
      transaction.writeFile(at("a/one"), `${before}+`);
    };
    await Promise.all([1, 2, 3].map(() => transact(workspace, scope, count)));
    expect(fs.readFileSync(at("a/one"), "utf8")).toBe("1+++");
    await expect(transact(workspace, scope, run)).rejects.toThrow("inside another");
  });
});

it("a lock holds against a process that cannot read /proc", async () => {
  const folder = join(sandbox().root, "lock");
  await withMutex(folder, async () => {
    inject(["readFileSync"], (path) => String(path).startsWith("/proc/") && "ENOENT");
    await expect(withMutex(folder, () => {}, { timeoutMs: 0 })).rejects.toMatchObject({
      code: "busy",
    });
  });
  expect(await withMutex(folder, () => "free")).toBe("free");
});

describe("a checkout", () => {
  it("is claimed by the first write only, under the key by path", async () => {
    const { box, workspace, scope, checkout, run } = site();
    const before = snapshot(box.root);
    await transact(workspace, scope, () => {});
    expect(snapshot(box.root)).toEqual(before);
    await run();
    expect(checkout().key).toBe(scopeKey(scope));
    expect(snapshot(checkout().localDir)[".gitignore"]).toBe("*\n");
  });

  it("keeps its key through moves and `git clean`, and leaves none to a newcomer", async () => {
    const { box, claim, move, open, at } = site();
    const { key } = await claim();
    const second = move(box.project, "second");
    expect(second.checkout().rebase(at("a"))).toBe(second.at("a"));
    await second.claim();
    fs.rmSync(second.checkout().localDir, { recursive: true });
    expect((await second.claim()).key).toBe(key);

    const third = move(second.scope.root, "third");
    expect(third.checkout().key).toBe(key);
    expect([at("a"), second.at("a"), box.home].map(third.checkout().rebase)).toEqual([
      third.at("a"),
      third.at("a"),
      box.home,
    ]);

    fs.mkdirSync(box.project);
    expect(open().checkout().key).not.toBe(key);
    expect((await open().claim()).key).not.toBe(key);
    expect(third.checkout().rebaseShared(at("a"))).toBe(at("a"));
  });

  it("takes neither a key nor a path from a marker that a repository ships", async () => {
    const { box, open, claim } = site();
    const { key } = await claim();
    const shipped = (name: string, files: Parameters<typeof write>[1]) =>
      open(write(join(box.root, name), files));
    const marker = (id: string) => ({
      ".skillberth/local/checkout.json": JSON.stringify({ formatVersion: 1, id, key }),
    });
    expect((await shipped("guess", marker("0".repeat(32))).claim()).key).not.toBe(key);
    expect(shipped("path", marker("../../x")).checkout).toThrow("cannot be read");

    const outside = write(join(box.root, "outside"), { file: "mine" });
    const links = { local: outside, "local/checkout.json": join(outside, "file") };
    for (const [index, [path, link]] of Object.entries(links).entries()) {
      const hostile = shipped(`link${index}`, { [`.skillberth/${path}`]: { link } });
      await expect(hostile.run()).rejects.toMatchObject({ code: "path-unsafe" });
    }
    expect(snapshot(outside)).toEqual({ file: "mine" });
  });
});

it.each([MARKER, RECORD, IN_USE_FORMAT, JOURNAL_FORMAT])("opens the sample of $name", (format) => {
  const path = join(REPOSITORY, "test", "samples", "workspace", `${format.name}.json`);
  expect(readDocument<unknown>(format, path)).toMatchObject({ formatVersion: format.version });
});
