import { changedPaths, type Plan, planUpdate, type UpdateOptions } from "@skillberth/install";
import type { openProposal, Proposed } from "@skillberth/registry";
import { expected } from "@skillberth/schema";
import { carryOut, optionsFrom, type PlanFlags, reviewerFor } from "../cli/carry-out.js";
import { chooseUpdates } from "../cli/choosers.js";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { summaryOf } from "../cli/plan-lines.js";
import { isConversation } from "../cli/prompts.js";
import { oneLine } from "../cli/terminal.js";
import { changeSummary, updateMarkdown } from "../formats/update.js";

type Choices = "from" | "latest" | "allowDowngrade" | "source" | "prune" | "additions" | "decline";
type Proposal = Awaited<ReturnType<typeof openProposal>>;

interface Input extends PlanFlags, Pick<UpdateOptions, Choices> {
  names: string[];
  format?: string;
  branch?: string;
  pullRequest?: boolean;
}

const SAID: Record<Proposed["state"], string> = {
  committed: "Committed on",
  opened: "Opened a pull request for",
  refreshed: "Refreshed the pull request for",
  declined: "This update was closed before, so nothing was pushed to",
  "taken-over": "Someone else has committed there, so nothing was pushed to",
};

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { names, from, latest, allowDowngrade, source, prune, additions, decline } = input;
  const choices = { from, latest, allowDowngrade, source, prune, additions, decline };
  const review = reviewerFor(input, context, "update");
  const picks = isConversation(context) && names.length === 0 && !context.dryRun;
  const choose = picks ? chooseUpdates : undefined;
  const options = { ...optionsFrom(input, context), ...choices, choose, review };
  const proposal = await proposalFor(input, options);

  const conclude = async (plan: Plan, outcome: Outcome): Promise<Outcome> => {
    const isMarkdown = input.format === "markdown";
    const shown = isMarkdown ? { ...outcome, text: updateMarkdown(plan), verbatim: true } : outcome;
    if (!proposal || context.dryRun || plan.changes.length === 0) return shown;
    try {
      const proposed = await submit(proposal, plan);
      const { state, branch, url } = proposed;
      if (!context.json) context.note(oneLine(`${SAID[state]} ${branch}${url ? `: ${url}` : "."}`));
      return { ...shown, data: { ...shown.data, proposed } };
    } catch (error) {
      return { ...shown, error: expected(error) };
    }
  };
  return carryOut(context, () => planUpdate(names, options), {
    question: (plan) => `${summaryOf(plan)}?`,
    nothing: "No skills are installed here.",
    consulted: Boolean(review),
    conclude,
  });
}

async function proposalFor(
  { branch, pullRequest }: Input,
  { workspace, scope }: UpdateOptions,
): Promise<Proposal | null> {
  if (branch === undefined) {
    if (pullRequest) throw misuse("--pull-request needs a branch.", "Add --branch <name>.");
    return null;
  }
  const { openProposal } = await import("@skillberth/registry");
  return openProposal({ workspace, scope, branch, pullRequest });
}

function submit(proposal: Proposal, plan: Plan): Promise<Proposed> {
  return proposal.submit({
    ...changedPaths(plan),
    title: summaryOf(plan),
    summary: plan.changes.map(changeSummary),
    body: updateMarkdown(plan),
  });
}
