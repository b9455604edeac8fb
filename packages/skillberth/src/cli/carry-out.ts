// What every command that changes installed skills shares: flags to options, plan, ask, apply.
import {
  type Applied,
  applyPlan,
  eventsOf,
  type Plan,
  type PlanOptions,
  warningsOf,
} from "@skillberth/install";
import { SkillberthError } from "@skillberth/schema";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "./command.js";
import { misuse } from "./misuse.js";
import { planData } from "./plan-data.js";
import { cosignedLines, errorOf, planLines, reviewLines } from "./plan-lines.js";
import type { Progress } from "./progress.js";
import { confirm, isConversation, unlessCancelled } from "./prompts.js";
import { oneLine, plural } from "./terminal.js";
import { tuneForBatch } from "./tuning.js";

export interface PlanFlags {
  global?: boolean;
  registry?: string;
  offline?: boolean;
  overwrite?: boolean;
  prefer?: PlanOptions["prefer"];
  deps?: boolean;
  approve?: boolean;
  reason?: string;
  digest?: string;
  accept?: string[];
  expires?: string;
  key?: string;
}

export interface Manner {
  /** What to ask before applying, if anything. */
  question?(plan: Plan): string | null;
  /** The plan's reviews were made in a conversation, which has shown what they are about. */
  consulted?: boolean;
  /** What to say when there is nothing at all to report. */
  nothing?: string;
  /** Has the last word on the outcome, once the plan is applied or previewed. */
  conclude?(plan: Plan, outcome: Outcome): Promise<Outcome>;
}

/** Each attempt that is overtaken means that another process got through. */
const MAX_ATTEMPTS = 32;

export function optionsFrom(
  flags: PlanFlags,
  context: Context,
): PlanOptions & { dependencies?: boolean } {
  const { workspace, dryRun, interactive } = context;
  const { registry, offline, overwrite, approve, reason, digest, accept, expires, key } = flags;
  const stray = Object.entries({ reason, digest, accept, expires, key }).find(([, value]) => value);
  if (stray && !approve) throw misuse(`--${stray[0]} belongs to --approve.`, "Add --approve.");
  if (flags.prefer && overwrite) {
    throw misuse("--prefer settles a merge, and --overwrite makes none.", "Drop one of them.");
  }
  const fetching = context.progress("Fetching");
  return {
    workspace,
    scope: scopeFor(workspace, flags.global),
    registry,
    offline,
    overwrite,
    prefer: flags.prefer,
    dryRun,
    interactive,
    dependencies: flags.deps,
    approve: approve ? { reason: reason ?? "", digest, accept, expires, key } : undefined,
    onProgress: counter(context, "Checking"),
    onFetch: (location, progress) => fetching.show(`${location}: ${progress}`),
  };
}

/** Puts what needs a review to the person at the terminal, unless flags have spoken for them. */
export function reviewerFor(
  { approve }: PlanFlags,
  context: Context,
  verb: "install" | "update",
): PlanOptions["review"] {
  if (approve || context.dryRun || !isConversation(context)) return undefined;
  return async (refused) => (await import("./review-talk.js")).talkThrough(refused, context, verb);
}

export async function carryOut(
  context: Context,
  makePlan: () => Promise<Plan>,
  { question, conclude, consulted = false, nothing = "Nothing to do." }: Manner = {},
): Promise<Outcome> {
  for (let attempt = 1; ; attempt++) {
    const plan = await unlessCancelled(makePlan());
    if (!plan) return cancelled();
    const unseen = consulted ? withoutReviewed(plan) : plan;
    const asked = !context.dryRun && !context.yes && questionOn(plan, unseen, question, context);
    if (asked) {
      if (!context.json)
        context.note([...unseen.changes.flatMap(reviewLines), ...cosignedLines(unseen)].join("\n"));
      if (!(await confirm(context, asked))) return cancelled();
    }
    let applied: Applied | null;
    try {
      const onWait = (): void => context.note("Waiting for another Skillberth process…");
      const onProgress = counter(context, "Writing");
      applied = context.dryRun ? null : await applyPlan(plan, { onWait, onProgress });
    } catch (error) {
      const isStale = error instanceof SkillberthError && error.code === "plan-stale";
      if (isStale && attempt < MAX_ATTEMPTS) continue;
      throw error;
    }

    const warnings = warningsOf(plan, applied).map((warning) => oneLine(warning));
    if (!context.json) for (const warning of warnings) context.warn(warning);
    const outcome: Outcome = {
      data: { ...planData(plan, applied), warnings },
      text: () => {
        const lines = planLines(plan, applied, context, { reviewed: Boolean(asked), consulted });
        return lines.length > 0 || plan.failures.length > 0 ? lines : nothing;
      },
      error: errorOf(plan),
      events: applied ? eventsOf(plan) : [],
    };
    return conclude?.(plan, outcome) ?? outcome;
  }
}

export function cancelled(): Outcome {
  return { data: { cancelled: true }, text: "Nothing was changed." };
}

function withoutReviewed(plan: Plan): Plan {
  return {
    ...plan,
    changes: plan.changes.filter(({ content }) => !content?.approves),
    cosigned: [],
  };
}

function questionOn(
  plan: Plan,
  unseen: Plan,
  question: Manner["question"],
  context: Context,
): string | null {
  const { changes, cosigned = [] } = unseen;
  const ofChanges = changes.length > 0 ? question?.(plan) : null;
  const mustAsk = context.interactive && cosigned.length > 0;
  return ofChanges ?? (mustAsk ? `Sign ${plural(cosigned.length, "review")}?` : null);
}

/** Each source of a set, and each pass after a review, is a batch with a count of its own. */
export function counter(
  context: Pick<Context, "progress">,
  label: string,
): (name: string, total: number) => void {
  let progress: Progress | undefined;
  let left = 0;
  return (name, total) => {
    if (!progress) tuneForBatch(total);
    if (!progress || left === 0) [progress, left] = [context.progress(label, total), total];
    left--;
    progress.step(name);
  };
}
