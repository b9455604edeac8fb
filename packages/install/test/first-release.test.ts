// A project and a home folder as the first release left them: one skill each was updated, disabled,
// removed and quarantined, all with an edit, and the update of another was killed before its commit.
import fs from "node:fs";
import { join } from "node:path";
import { restoreQuarantined } from "@skillberth/review";
import { getTree } from "@skillberth/standing";
import { openWorkspace, pruneStore, type Scope, scopeKey } from "@skillberth/workspace";
import { expect, it } from "vitest";
import { REPOSITORY, sandbox, snapshot, write } from "../../../test/support/sandbox.js";
import { planEnable, planPin, planRollback, readLock, recover } from "../src/index.js";
import { done } from "./support.js";

const SAMPLE = join(REPOSITORY, "test", "samples", "install", "first-release.json");

function inherited() {
  const box = sandbox();
  const open = (cwd: string) => {
    const workspace = openWorkspace({ ...box.surroundings, cwd });
    return { workspace, scope: workspace.project as Scope };
  };
  const options = open(box.project);
  const text = fs.readFileSync(SAMPLE, "utf8").replaceAll("<root>", box.root);
  const files: Record<string, string> = JSON.parse(
    text.replaceAll("<key>", scopeKey(options.scope)),
  );
  write(box.root, files);
  // Its age tells the killed update's files from later edits.
  const uncommitted = Object.keys(files).find((path) => path.includes("-staging-")) ?? "";
  fs.utimesSync(join(box.root, uncommitted), new Date(), new Date(Date.now() + 1000));
  return { ...box, options, open };
}

it.each(["where it lay", "once written to and moved"])(
  "brings back every edit of the first release, %s",
  async (where) => {
    const box = inherited();
    let { options } = box;
    await recover(options.workspace);
    if (where.endsWith("moved")) {
      await done(planPin(["interrupted"], {}, options));
      fs.renameSync(box.project, join(box.root, "moved"));
      options = box.open(join(box.root, "moved"));
    }
    await done(planRollback("updated", options));
    await done(planRollback("removed", options));
    await done(planEnable(["disabled"], options));
    await restoreQuarantined(options.workspace, "quarantined");

    const lock = readLock(options.scope);
    expect(lock.size).toBe(5);
    for (const [name, entry] of lock) {
      expect(entry.version).toBe("1.0.0");
      expect(snapshot(join(options.scope.root, ".claude/skills", name))).toEqual({
        "SKILL.md": `---\nname: ${name}\ndescription: Does the ${name} job.\nversion: 1.0.0\n---\n# ${name}\n`,
        "mine.md": `An edit to ${name}\n`,
        ...(name === "removed" && { "node_modules/x.js": "x\n" }),
      });
    }
    expect(fs.readdirSync(options.workspace.user.stateDir)).not.toContain("rescued");
  },
);

it.each(["utf8", "utf16le"] as const)(
  "prunes no baseline of the first release's lock, in %s",
  (encoding) => {
    const { workspace, scope } = inherited().options;
    const path = join(scope.stateDir, "lock.json");
    fs.writeFileSync(path, `\uFEFF${fs.readFileSync(path, "utf8")}`, encoding);
    pruneStore({ ...workspace, now: () => new Date(Date.now() + 400 * 24 * 60 * 60_000) });
    const kept = [...readLock(scope).values()].filter(({ digest }) => getTree(workspace, digest));
    expect(kept).toHaveLength(4);
    expect(fs.readdirSync(join(workspace.user.stateDir, "cache/trees"))).toHaveLength(4);
  },
);
