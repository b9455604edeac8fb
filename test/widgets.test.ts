import { expect, test } from "vitest";
import { counter } from "../packages/skillberth/src/cli/carry-out.js";
import { PickList } from "../packages/skillberth/src/cli/pick-list.js";

test("Enter takes the row under the cursor, but not one whose tick was taken off", () => {
  const list = new PickList(
    [
      { value: 1, label: "one", ticked: true },
      { value: 2, label: "two" },
    ],
    true,
  );
  const chosen = () => list.chosen().map(({ value }) => value);
  list.toggle();
  expect(chosen()).toEqual([]);
  list.move(1);
  expect(chosen()).toEqual([2]);
  list.move(-1);
  list.toggle();
  expect(chosen()).toEqual([1]);
});

test("a second batch is counted from its start", () => {
  const shown: string[] = [];
  const progress = (_: string, total?: number) => {
    let count = 0;
    return { step: () => shown.push(`${++count}/${total}`), show() {}, done() {} };
  };
  const count = counter({ progress }, "Checking");
  for (const total of [2, 2, 1]) count("demo", total);
  expect(shown).toEqual(["1/2", "2/2", "1/1"]);
});
