import fs from "node:fs";
import { join } from "node:path";
import { advise, blank, next, unsafe } from "@skillberth/schema";
import { expect, test } from "vitest";
import { CONTROLS, problemOf, wordStep } from "../src/wording.js";

test.each([
  [next("unarchive", { subject: "pdf", scope: "user" }), "“Restore” on the “Archive” page"],
  [next("rollback", { subject: "pdf" }), "“Roll back” on pdf's review page"],
  [next("approve", { subject: "./a", reason: blank("reason") }), "“Approve” on its review page"],
  [next("unpin", { subject: "a b", scope: "user" }), "`skillberth unpin 'a b' -g` (in a terminal)"],
  [
    next("update", { subject: "a", from: "./a" }),
    "`skillberth update a --from ./a` (in a terminal)",
  ],
  [next("repeat", { reason: blank("reason") }), "the “Reason” field"],
])("words %j", (step, words) => {
  expect(wordStep(step)).toBe(words);
});

test("a step that opens a sentence takes a capital", () => {
  const error = unsafe("gone", "Gone.", advise`${next("list")} has it. See ${next("list")}.`);
  expect(problemOf(error).hint).toBe("The “Library” page has it. See the “Library” page.");
});

test("a step that the board can take comes as a button, under the name that the hint gives it", () => {
  const [again, unpin] = [next("repeat", { overwrite: true }), next("unpin", { subject: "pdf" })];
  expect(problemOf(unsafe("held", "Held.", advise`Use ${unpin}.`))).toMatchObject({
    hint: "Use “Unpin”.",
    steps: [{ label: "Unpin", ask: { path: "/lock/unpin", body: { name: "pdf" } } }],
  });
  expect(problemOf(unsafe("edits", "Edits.", advise`${again} does it.`))).toMatchObject({
    hint: "“Overwrite” does it.",
    steps: [{ label: "Overwrite", repeat: { overwrite: "yes" } }],
  });
});

test("every label that a hint quotes is on some page", () => {
  const web = join(import.meta.dirname, "../web");
  const pages = fs
    .readdirSync(web, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".tsx"))
    .concat("../src/steps.ts", "../src/wire/review.ts")
    .map((file) => fs.readFileSync(join(web, file), "utf8"))
    .join("\n");
  const labels = Object.values(CONTROLS).flatMap((at) => at("its").match(/(?<=“)[^”]+/g) ?? []);
  expect(labels).toContain("Approve");
  const isShown = (label: string) => new RegExp(`"${label}"|^ +${label}$`, "m").test(pages);
  expect(labels.filter((label) => !isShown(label))).toEqual([]);
});
