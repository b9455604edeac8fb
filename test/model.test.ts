// Clones of one project go through random commands, edits and merges, against the model in
// support/model/. For a longer run: MODEL_SEED=1 MODEL_SEEDS=20 MODEL_STEPS=250 npm run test:model
import { expect, test } from "vitest";
import { drive } from "./support/model/driver.js";

// Seed 30 soon restores an edited copy after a pulled update, which few runs this short do.
const { MODEL_SEED = 30, MODEL_SEEDS = 2, MODEL_STEPS } = process.env;
const seeds = Array.from({ length: Number(MODEL_SEEDS) }, (_, index) => Number(MODEL_SEED) + index);
const steps = Number(MODEL_STEPS ?? 35);

test.each(seeds)(
  "nothing is lost, and every view agrees with the model (seed %i)",
  { timeout: 120_000 + 5000 * steps },
  async (seed) => {
    const tally = await drive(seed, steps);
    if (MODEL_STEPS) process.stderr.write(`${JSON.stringify({ seed, ...tally })}\n`);
    expect(tally["state: in-step"]).toBeGreaterThan(0);
  },
);
