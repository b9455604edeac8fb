import {
  listDrafts,
  requireDraft,
  reviewDraft,
  summarizeDraft,
  summarizeReview,
} from "@skillberth/forge";
import type { Context, Outcome } from "../../cli/command.js";
import { oneLine, table } from "../../cli/terminal.js";
import { nextStep, reviewLines } from "./wording.js";

export function run({ name }: { name?: string }, context: Context): Outcome {
  const { workspace } = context;
  if (name !== undefined) {
    const review = reviewDraft(workspace, requireDraft(workspace, name));
    return {
      data: summarizeReview(review),
      text: [...reviewLines(review, context), nextStep(review)],
    };
  }
  const drafts = listDrafts(workspace).map(summarizeDraft);
  const rows = drafts.map(({ name, kind, path, trigger }) =>
    [name, kind, context.display(path), trigger].map((cell) => oneLine(cell)),
  );
  return { data: { drafts }, text: rows.length > 0 ? table(rows) : "No draft is parked." };
}
