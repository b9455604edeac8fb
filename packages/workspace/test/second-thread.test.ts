import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isMissing, SkillberthError } from "@skillberth/schema";
import { SecondThread, ThreadPool } from "@skillberth/workspace";
import { build } from "esbuild";
import { expect, it, onTestFinished, vi } from "vitest";
import { REPOSITORY, scratch } from "../../../test/support/sandbox.js";
import { threadReports } from "../../../test/support/threads.js";

const WORKER = `
  import { readFileSync } from "node:fs";
  import { advise, next, unsafe } from "@skillberth/schema";
  import { answerJobs } from "./packages/workspace/src/second-thread.ts";
  const jobs = {
    fine: () => "done",
    declined: () => null,
    bug: function faultyJob() { return undefined.length; },
    missing: () => readFileSync(new URL("absent", import.meta.url)),
    refused: () => { throw unsafe("skill-pinned", "Pinned.", advise\`Use \${next("unpin")}.\`); },
    uncloneable: () => () => {},
    endless: () => new Promise(() => {}),
    exit: () => process.exit(7),
  };
  answerJobs((setup) => {
    if (setup === "bad") throw new RangeError("Bad setup");
    return async (job) => jobs[job]();
  });
`;

async function script() {
  const outfile = join(scratch(), "worker.mjs");
  await build({
    stdin: { contents: WORKER, resolveDir: REPOSITORY },
    tsconfig: "tsconfig.json",
    absWorkingDir: REPOSITORY,
    banner: { js: "const require = process.getBuiltinModule;" },
    mainFields: ["module", "main"],
    ...{ bundle: true, format: "esm", platform: "node", outfile },
  });
  return pathToFileURL(outfile);
}

async function start(setup = "good") {
  return new SecondThread<string, string>(await script(), setup);
}

async function poolOn(cores: number) {
  const spy = vi.spyOn(os, "availableParallelism").mockReturnValue(cores);
  syncBuiltinESMExports();
  const pool = new ThreadPool<string, string>(await script());
  spy.mockRestore();
  syncBuiltinESMExports();
  onTestFinished(() => pool.close());
  return pool;
}

it("rejects with what a job threw, and goes on answering", async () => {
  const reports = threadReports();
  const thread = await start();
  const failureOf = (job: string) => thread.run(job).catch((error) => error);

  const bug = await failureOf("bug");
  expect(bug).toBeInstanceOf(TypeError);
  expect(bug.stack).toContain("faultyJob");
  expect(isMissing(await failureOf("missing"))).toBe(true);
  const refusal = await failureOf("refused");
  expect(refusal).toBeInstanceOf(SkillberthError);
  expect(refusal).toMatchObject({
    kind: "unsafe",
    message: "Pinned.",
    advice: ["Use ", { action: "unpin" }, "."],
  });
  await expect(thread.run("uncloneable")).rejects.toThrow("could not be cloned");

  expect([await thread.run("fine"), await thread.run("declined")]).toEqual(["done", null]);
  await thread.close();
  await thread.close();
  expect(reports).toMatchObject([{ answered: 1, fault: null }]);
});

it.each([
  ["throws as it starts", () => start("bad"), "Bad setup"],
  ["ends in a job", () => start(), "status 7"],
  ["has no script", () => new SecondThread(pathToFileURL(`${scratch()}/a.js`), 0), "Cannot find"],
  ["cannot be made", () => new SecondThread(new URL("other:a.js"), 0), "scheme file"],
])("gives its jobs back and reports why when it %s", async (_, open, reason) => {
  const reports = threadReports();
  const thread = await open();
  expect(await Promise.all([thread.run("exit"), thread.run("fine")])).toEqual([null, null]);
  expect(thread.hasRoom).toBe(false);
  await thread.close();
  expect(reports).toMatchObject([
    { answered: 0, fault: { message: expect.stringContaining(reason) } },
  ]);
});

it.each([
  [1, 0],
  [2, 1],
  [4, 3],
  [64, 6],
])("on %i cores, a pool that is kept busy grows to %i threads", async (cores, threads) => {
  const pool = await poolOn(cores);
  const picked = Array.from({ length: 300 }, () => {
    const thread = pool.pick();
    void thread?.run("endless");
    return thread;
  });
  expect(new Set(picked.filter(Boolean)).size).toBe(threads);
  // With every thread full, the caller does the job.
  expect(picked.at(-1)).toBeNull();
});

it("a pool whose one thread keeps up starts no other", async () => {
  const reports = threadReports();
  const pool = await poolOn(8);
  for (let job = 0; job < 100; job++) expect(await pool.pick()?.run("fine")).toBe("done");
  await pool.close();
  expect(reports).toMatchObject([{ answered: 100 }]);
});
