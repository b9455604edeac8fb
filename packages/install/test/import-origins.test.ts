import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { commit, git, skillMd, snapshot, write } from "../../../test/support/sandbox.js";
import { filesIn, serve } from "../../../test/support/web.js";
import { planImport, readLock } from "../src/index.js";
import { codesOf, done, LINES, project, REVIEWED } from "./support.js";

const SCRIPT = "#!/bin/sh\necho done\n";
const upstream = (body: string) => skillMd("demo", { header: "# A comment", body: `\n${body}` });

/** A repository that has moved on since `gh skill` installed from it. */
function stamped({ body = LINES, more = "", folder = ".claude", ref = "heads/main" } = {}) {
  const box = project();
  const url = pathToFileURL(box.source).href;
  box.policy("sources", { sources: [url] });
  commit(box.source, {
    "skills/demo/SKILL.md": upstream(LINES),
    "skills/demo/run.sh": { executable: SCRIPT },
  });
  git(box.source, "tag", "v1.0.0");
  const stamp = [
    "github-path: skills/demo",
    `github-ref: refs/${ref}`,
    `github-repo: ${url}`,
    `github-tree-sha: "${git(box.source, "rev-parse", "HEAD:skills/demo")}"`,
    more,
  ];
  write(box.at(`${folder}/skills/demo`), {
    "SKILL.md": `---\ndescription: Does the demo job.\nmetadata:\n    ${stamp.join("\n    ")}\nname: demo\n---\n${body}`,
    "run.sh": SCRIPT,
  });
  commit(box.source, { "skills/demo/SKILL.md": upstream(`${LINES}eight\n`) });
  git(box.source, "tag", "v2.0.0");
  return { ...box, url };
}

test.each([".claude", ".github"])(
  "a skill that gh stamped in %s can be updated",
  async (folder) => {
    const box = stamped({ folder });
    expect(codesOf(await done(planImport([], box.options)))).toEqual({});
    expect(box.lock().demo?.source).toMatchObject({ location: box.url, ref: "main" });
    expect(box.installed("demo", folder)).toEqual({
      "SKILL.md": upstream(LINES),
      "run.sh": { executable: SCRIPT },
    });
    await box.update();
    expect(box.installed("demo", folder)).toEqual(snapshot(join(box.source, "skills/demo")));
  },
);

test("a stamp vouches for no other bytes; once approved, they are edits that an update keeps", async () => {
  const box = stamped({ body: `zero\n${LINES}` });
  expect(codesOf(await done(planImport([], box.options)))).toEqual({ demo: "untrusted" });
  await done(planImport([], { ...box.options, ...REVIEWED }));
  await box.update();
  expect(box.installed("demo")["SKILL.md"]).toBe(upstream(`zero\n${LINES}eight\n`));
});

test("a release that gh chose unasked gives way to the next", async () => {
  const box = stamped({ ref: "tags/v1.0.0" });
  await done(planImport([], box.options));
  await box.update();
  expect(box.lock().demo?.source.tag).toBe("v2.0.0");
});

test("gh's pin stays a pin", async () => {
  const box = stamped({ more: "github-pinned: main" });
  await done(planImport([], box.options));
  expect((await box.update()).unchanged).toMatchObject([{ reason: "pinned" }]);
});

test("the user's lock is followed to a site's base address, not to its file's", async () => {
  const box = project({
    "docs/.well-known/skills/index.json": '{"skills": [{"name": "demo", "files": ["SKILL.md"]}]}',
    "docs/.well-known/skills/demo/SKILL.md": skillMd("demo"),
  });
  const { url } = await serve(filesIn(box.source));
  const demo = {
    source: "127.0.0.1",
    sourceType: "well-known",
    sourceUrl: `${url}/files/demo.zip`,
    sourceBaseUrl: `${url}/docs`,
  };
  write(box.home, {
    ".agents/.skill-lock.json": JSON.stringify({ version: 3, skills: { demo } }),
    ".agents/skills/demo/SKILL.md": skillMd("demo"),
  });
  const scope = box.options.workspace.user;
  expect((await done(planImport([], { ...box.options, scope, ...REVIEWED }))).warnings).toEqual([]);
  expect(readLock(scope).get("demo")?.source).toMatchObject({ location: `${url}/docs` });
});
