import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applyReload, type Host, planReload, runHooks } from "../src/index.js";
import { project } from "./support.js";

const host: Host = { stdio: ["ignore", "ignore", "ignore"], skillberth: [] };

test("a hook hears of every skill in a batch, also after it failed on one", async () => {
  const { workspace, at } = project({
    ".skillberth/hooks/picky.mjs": `import { appendFileSync } from "node:fs";
      export function after_install({ name }) {
        if (name === "b") throw new Error("not b");
        appendFileSync("heard", name);
      }`,
    ".skillberth/hooks/quits.mjs": "export const after_install = () => process.exit(0);",
    ".skillberth/hooks/typo.mjs": "export function after_instal() {}",
  });
  await applyReload(workspace, host, planReload(workspace, workspace.project), {
    reserved: new Set(),
  });
  const runs = await runHooks(
    workspace,
    host,
    [..."abc"].map((name) => ({ name: "after_install", payload: { name } })),
  );
  expect(readFileSync(at("heard"), "utf8")).toBe("ac");
  expect(runs.map(({ problem }) => problem)).toEqual([
    expect.stringContaining("not b"),
    expect.stringContaining("before its last call"),
    expect.stringContaining("did you mean after_install?"),
  ]);
});
