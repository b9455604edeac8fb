// A program written against the first release still finds every value that it imports.
import { expect, test } from "vitest";
import RELEASED from "./samples/released-exports.json";

test.each(Object.entries(RELEASED))("%s exports all that it did", async (name, released) => {
  const exported = await import(`../packages/${name}/src/index.ts`);
  expect(released.filter((one) => exported[one] === undefined)).toEqual([]);
});
