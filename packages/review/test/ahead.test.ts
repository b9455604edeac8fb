import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { mapAhead } from "../src/pipeline/ahead.js";

test("stays within bounds behind a slow item, and yields each result in its turn", async () => {
  const items = Array.from({ length: 300 }, (_, index) => index);
  const seen = { running: 0, mostRunning: 0, begun: 0, begunBehindSlow: 0 };
  const work = async (item: number) => {
    seen.begun++;
    seen.mostRunning = Math.max(seen.mostRunning, ++seen.running);
    for (let turn = 0; turn < (item === 0 ? 50 : 1); turn++) await setImmediate();
    if (item === 0) seen.begunBehindSlow = seen.begun;
    seen.running--;
    if (item === 7) throw new Error("Seven.");
    return item;
  };

  const results = [];
  for await (const [, result] of mapAhead(items, work)) {
    results.push(result.status === "fulfilled" ? result.value : result.reason.message);
  }
  expect(results).toEqual(items.map((item) => (item === 7 ? "Seven." : item)));
  // Fewer are begun while other tests' buffers crowd this process.
  expect(seen.mostRunning).toBeLessThanOrEqual(24);
  expect(seen.begunBehindSlow).toBeLessThanOrEqual(64);
});
