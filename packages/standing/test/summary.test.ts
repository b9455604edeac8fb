// Each change here is to something beyond the skill's own files that its kept summary rests on.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { planInstall } from "@skillberth/install";
import { revokeReviews } from "@skillberth/trust";
import { describe, expect, test } from "vitest";
import { skillMd, write } from "../../../test/support/sandbox.js";
import { done, project, REVIEWED } from "../../install/test/support.js";
import { summarise } from "../src/index.js";

function box(path = ".claude/skills/demo") {
  const made = project({ "demo/SKILL.md": skillMd("demo") }, { trusted: false });
  const root = { path: made.at(".claude/skills"), kind: "harness", scope: "project" };
  const folder = { path: made.at(path), scope: "project", root: { ...root, plugin: null } };

  const read = async (workspace = made.options.workspace) => {
    let isKept = true;
    const onRead = () => {
      isKept = false;
    };
    const { summaries } = await summarise(workspace, [folder], { onRead });
    return { trust: summaries[0].trust, isKept };
  };
  /** The trust in a summary that has been kept. */
  const kept = async (workspace = made.options.workspace) => {
    // A file that changed a moment ago is never vouched for by its stamp.
    await sleep(50);
    await read(workspace);
    const { trust, isKept } = await read(workspace);
    return isKept ? trust : "not kept";
  };
  const add = (files) => write(made.project, files);
  return { ...made, read, kept, add, path: folder.path };
}

test("a review lapses at its hour, not at the end of that day", async () => {
  const { install, options, read, kept } = box();
  const at = (time: string) => ({ ...options.workspace, now: () => new Date(time) });
  await install({ approve: { ...REVIEWED.approve, expires: "2099-01-02T10:00:00Z" } });
  expect(await kept(at("2099-01-02T09:00:00Z"))).toBe("trusted");
  expect((await read(at("2099-01-02T11:00:00Z"))).trust).toBe("untrusted");
});

test("a revocation counts when it arrives in a folder below reviews/", async () => {
  const { install, options, at, read, kept } = box();
  await install(REVIEWED);
  await revokeReviews(options.scope, "demo");
  const reviews = at(".skillberth/reviews");
  const name = fs.readdirSync(reviews).find((one) => one.includes("-revoked-"));
  fs.renameSync(join(reviews, name), at(name));
  fs.mkdirSync(join(reviews, "team"));
  expect(await kept()).toBe("trusted");
  fs.renameSync(at(name), join(reviews, "team", name));
  expect((await read()).trust).toBe("untrusted");
});

describe.each([".git", "demo/.git"])("gold ends with a repository at skills/_agents/%s", (mark) => {
  const OWN = "skills/_agents/demo";
  const install = ({ options }) =>
    done(planInstall("demo", { ...options, agents: ["claude-code"] }));

  test.each([
    ["an installed copy", install],
    [
      "a copy that no lock knows",
      async (made) => {
        await install(made);
        made.drop(made.at(".skillberth"));
        made.policy("sources", {});
      },
    ],
    [
      "a link",
      ({ path, at }) => {
        write(dirname(path), {});
        fs.symlinkSync(at(OWN), path);
      },
    ],
  ])("for %s", async (_, place) => {
    const made = box();
    made.add({ [`${OWN}/SKILL.md`]: skillMd("demo") });
    await place(made);
    expect(await made.kept()).toBe("gold");
    made.add({ [`skills/_agents/${mark}/HEAD`]: "" });
    expect((await made.read()).trust).toBe("untrusted");
  });
});

test("a skill falls with a banned one that appears around it", async () => {
  const { add, policy, read, kept } = box(".claude/skills/bad/examples/demo");
  add({ ".claude/skills/bad/examples/demo/SKILL.md": skillMd("demo") });
  policy("blacklist", { entries: [{ name: "bad" }] });
  expect(await kept()).toBe("untrusted");
  add({ ".claude/skills/bad/SKILL.md": skillMd("bad") });
  expect((await read()).trust).toBe("blacklisted");
});

test("a misnamed ban list is noticed in a folder above that had no policy", async () => {
  const { install, root, read, kept } = box();
  await install(REVIEWED);
  expect(await kept()).toBe("trusted");
  write(root, { ".skillberth/Blacklist.json": "{}" });
  expect((await read()).trust).toBeNull();
});
