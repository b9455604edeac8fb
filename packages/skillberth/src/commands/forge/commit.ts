import { commitDraft, requireDraft, reviewDraft, summarizeReview } from "@skillberth/forge";
import { authorOf } from "@skillberth/workspace";
import type { Context, Outcome } from "../../cli/command.js";
import { confirm } from "../../cli/prompts.js";
import { oneLine } from "../../cli/terminal.js";
import { reviewLines } from "./wording.js";

interface Input {
  name?: string;
  scoredBy?: string;
  requireEvals?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { workspace, dryRun, yes } = context;
  const draft = requireDraft(workspace, input.name);
  const review = reviewDraft(workspace, draft, input);
  const { type, version, obstacle, revision } = review;
  const shown = reviewLines(review, context);
  const data = { ...summarizeReview(review), committed: false, dryRun };
  const target = oneLine(context.display(review.target));
  if (obstacle) return { data, text: shown, error: obstacle };
  if (dryRun) return { data, text: [...shown, `Would write ${target}.`] };

  if (!yes) {
    context.note(shown.join("\n"));
    if (!(await confirm(context, `Write this to ${target}? Until then it stays parked.`))) {
      return {
        data,
        text: `Parked. Take it up again with \`skillberth forge resume ${oneLine(draft.name)}\`.`,
      };
    }
  }
  // With -y nobody is known to have read it, and the ledger must not claim so.
  const scoredBy = input.scoredBy ?? (yes ? "unattended" : authorOf(workspace, draft.scope));
  const committed = await commitDraft(workspace, draft, { digest: review.tree.digest, scoredBy });
  const { name } = draft;
  return {
    data: { ...data, ...committed, committed: true },
    text: [
      ...(yes ? shown : []),
      oneLine(
        `${revision ? "Revised" : "Created"} ${name} ${version} in ${target}. Try it with \`skillberth test ${name}\`.`,
      ),
      ...(committed.backup
        ? [`The files that it replaced are kept in ${context.display(committed.backup)}.`]
        : []),
    ],
    events: revision
      ? []
      : [{ name: "after_skill_create", payload: { name, type, path: committed.path } }],
  };
}
