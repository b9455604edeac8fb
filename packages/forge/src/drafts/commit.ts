import { stageFiles } from "@skillberth/scaffold";
import { type SkillType, unsafe } from "@skillberth/schema";
import { transact, type Workspace } from "@skillberth/workspace";
import { appendEntry, type LedgerEntry, newEntry } from "../ledger.js";
import { keepReplaced, rewriteLiving } from "./living.js";
import { type Draft, unpark } from "./parking.js";
import { reviewDraft } from "./review.js";

export interface Confirmation {
  /** The digest of the review that was confirmed. */
  digest: string;
  scoredBy: string;
}

export interface Committed {
  entry: LedgerEntry;
  type: SkillType;
  path: string;
  /** The folder that keeps what a revision replaced. */
  backup: string | null;
}

/** Writes the confirmed bytes into the library, together with their line in the ledger. */
export async function commitDraft(
  workspace: Workspace,
  draft: Draft,
  { digest, scoredBy }: Confirmation,
): Promise<Committed> {
  const { name, scope, grounds } = draft;
  return transact(workspace, scope, (transaction) => {
    const { tree, type, target, version, obstacle, revision } = reviewDraft(workspace, draft);
    if (obstacle) throw obstacle;
    if (tree.digest !== digest) {
      throw unsafe(
        "draft-changed",
        `The draft of ${name} has changed since it was shown.`,
        "Look at it again, then confirm.",
      );
    }
    const entry = newEntry(workspace, {
      event: revision ? "skill_revised" : "skill_created",
      name,
      version,
      digest,
      previous: revision?.base.digest,
      trigger: grounds.trigger,
      evidence: grounds.evidence,
      recurs: grounds.recurs,
      distinct_from: grounds.distinctFrom,
      step: grounds.revision?.step,
      scored_by: scoredBy,
    });
    const backup = revision && keepReplaced(transaction, workspace, revision.base);
    if (revision) rewriteLiving(transaction, revision.skill, revision.base, tree);
    else stageFiles(transaction, { folder: target, files: tree.files });
    appendEntry(transaction, scope, entry);
    unpark(transaction, draft);
    return { entry, type, path: target, backup };
  });
}
