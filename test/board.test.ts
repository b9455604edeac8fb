import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { accessibility } from "./board/accessibility.js";
import { basics } from "./board/basics.js";
import { bookmarks } from "./board/bookmarks.js";
import { buttons } from "./board/buttons.js";
import { editing } from "./board/editing.js";
import { largeReviews } from "./board/large.js";
import { remoteSources } from "./board/remote.js";
import { settling } from "./board/settling.js";
import { truth } from "./board/truth.js";
import { inBrowser, serve } from "./support/browser.js";
import { sandbox } from "./support/sandbox.js";

test("board prints its address, names a busy port, and stops when asked", async () => {
  const box = sandbox();
  const { url, child, ended } = await serve(box);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/skills\?token=[\w-]{32}$/);

  const second = await box.json(["board", "--port", new URL(url).port]);
  expect(second).toMatchObject({ status: 4, data: { error: { code: "port-busy" } } });
  expect((await box.run(["board", "--port", "70000"])).status).toBe(2);

  child.kill("SIGINT");
  if (process.platform !== "win32") expect(await ended).toEqual([0, null]);
});

test("a running board runs a hook from the moment that reload has consent for it", async () => {
  const box = sandbox({
    ".skillberth/hooks/note.mjs": `import { appendFileSync } from "node:fs";
export function after_skill_create({ name }, { root }) { appendFileSync(root + "/made.txt", name); }`,
  });
  const url = new URL((await serve(box)).url);
  const create = (name: string) =>
    fetch(`${url.origin}/api/create`, {
      method: "POST",
      headers: { Authorization: `Bearer ${url.searchParams.get("token")}` },
      body: JSON.stringify({ name, type: "skill", scope: "project" }),
    });
  expect((await create("before")).status).toBe(200);
  await box.run(["reload", "--approve"]);
  await create("after");
  expect(fs.readFileSync(join(box.project, "made.txt"), "utf8")).toBe("after");
});

// In one file, so that they share one browser.
inBrowser("the board", () => {
  for (const tests of [
    basics,
    bookmarks,
    truth,
    editing,
    settling,
    buttons,
    largeReviews,
    remoteSources,
    accessibility,
  ])
    tests();
});
