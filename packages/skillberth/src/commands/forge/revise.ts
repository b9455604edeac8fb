import { readFileSync } from "node:fs";
import { type ReviseRequest, reviseSkill, summarizeReview } from "@skillberth/forge";
import type { Context, Outcome } from "../../cli/command.js";
import { nextStep, reviewLines } from "./wording.js";

interface Input extends Omit<ReviseRequest, "content"> {
  from?: string;
}

export async function run({ from, ...input }: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun } = context;
  const review = await reviseSkill(workspace, {
    ...input,
    evidence: input.evidence?.map(context.resolve),
    content: from === undefined ? undefined : readFileSync(context.resolve(from)),
    dryRun,
  });
  return {
    data: { ...summarizeReview(review), dryRun },
    text: [...reviewLines(review, context), dryRun ? "Nothing was parked." : nextStep(review)],
  };
}
