import { createFile, createTree } from "@skillberth/bundle";
import { expect, test } from "vitest";
import { type Dispute, mergeTrees, type Settlement } from "../src/index.js";

const tree = (word: string, more = {}) =>
  createTree(
    Object.entries({ "a.md": `${word} top\n1\n2\n${word} end\n`, ...more }).map(([path, text]) =>
      createFile(path, text),
    ),
  );

function merge(local: string, answers: Settlement[]) {
  const disputes: Dispute[] = [];
  const { tree: merged } = mergeTrees(
    {
      base: tree("old", { "b.md": "old" }),
      local: tree(local, { "b.md": local }),
      incoming: tree("new"),
    },
    { settle: (dispute) => answers[disputes.push(dispute) - 1], prefer: "local" },
  );
  return { disputes, texts: merged.files.map(({ bytes }) => bytes.toString()) };
}

test("each dispute is settled by itself, and an open one by the preference", () => {
  expect(merge("my", ["both", "incoming", "incoming"]).texts).toEqual([
    "my top\nnew top\n1\n2\nnew end\n",
  ]);
  expect(merge("my", ["incoming"]).texts).toEqual(["new top\n1\n2\nmy end\n", "my"]);
  expect(merge("my", []).disputes).toMatchObject([
    { path: "a.md", lines: { start: 1, local: ["my top"], incoming: ["new top"] } },
    { path: "a.md", lines: { start: 4 } },
    { path: "b.md", reason: "deleted-upstream", lines: null },
  ]);
});

test("an answer cannot be taken for one about other content", () => {
  const ids = (local: string) => merge(local, []).disputes.map(({ id }) => id);
  expect(ids("my")).toEqual(ids("my"));
  expect(new Set([...ids("my"), ...ids("later")]).size).toBe(6);
});
