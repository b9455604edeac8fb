import { expect, test } from "vitest";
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
