import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { AS_RECORDED, authorWith, EXAMPLE } from "./support/example-evals.js";

const EVAL = ["eval", EXAMPLE, "-a", "codex", "--repeats", "1"];

test("eval says what it will run, reports, and its pass lets those bytes be published", async () => {
  const { run, json, env, add, starts } = authorWith("codex");
  const publish = async () =>
    (await json(["publish", EXAMPLE, "--registry", "../registry", "--require-evals", "--dry-run"]))
      .data.error?.message;

  const { status, stdout, stderr } = await run([...EVAL, "--", "--oss"], { env });
  expect(stderr).toContain("Making 3 runs and 2 gradings in codex");
  expect(starts().map((line) => line.endsWith(" --oss"))).toEqual(Array(5).fill(true));
  expect(stdout).toMatch(/1\/1 +0\/1 +It says what users .* \(graded by the agent\)/);
  expect(stdout).toMatch(/Assertions held +100% +0% +\+100 points/);
  expect(status).toBe(0);

  expect(await publish()).toBeUndefined();
  add({ [`skills/_experts/${EXAMPLE}/notes.md`]: "More.\n" });
  expect(await publish()).toContain("has changed since its evals were run");
});

test("a failed case exits 1, and its text stays text in JUnit and HTML", async () => {
  const cases = [{ id: '<b a="1">&', prompt: "<script>\u001b\ud800" }];
  const { run, env, pathOf } = authorWith("codex", AS_RECORDED, {
    [`skills/_experts/${EXAMPLE}/evals/evals.json`]: JSON.stringify(cases),
  });
  expect((await run([...EVAL, "-o", "evals.xml"], { env })).status).toBe(1);
  const junit = readFileSync(pathOf("evals.xml"), "utf8");
  expect(junit).toContain('tests="1" failures="1" errors="0"');
  expect(junit).toContain('name="&#60;b a=&#34;1&#34;&#62;&#38;"');
  expect(junit).toContain('<failure message="0/1 runs passed. Not held: The skill is triggered">');

  const { stdout } = await run([...EVAL, "--format", "html"], { env });
  expect(stdout).toContain("&#60;script&#62;\\u001b");
  expect(stdout).not.toMatch(/<script|<b /);
});

test("Ctrl-C ends the agent, and leaves no scratch project", async () => {
  const { start, env, home } = authorWith("codex", `echo "$$ $PWD" > "$HOME/agent"; sleep 60`);
  const child = start(EVAL, { env });
  const [pid, project] = await vi.waitUntil(
    () =>
      existsSync(join(home, "agent")) &&
      /^(\d+) (.+)\n/.exec(readFileSync(join(home, "agent"), "utf8"))?.slice(1),
    { timeout: 60_000 },
  );
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH");
  expect(existsSync(project)).toBe(false);
});
