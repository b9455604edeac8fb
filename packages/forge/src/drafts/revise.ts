import { existsSync } from "node:fs";
import { ENTRY_FILE, type SkillTree } from "@skillberth/bundle";
import { advise, blank, next, unsafe } from "@skillberth/schema";
import { requireOwned } from "@skillberth/standing";
import type { Release } from "@skillberth/versions";
import { transact, type Workspace } from "@skillberth/workspace";
import { masked } from "../evidence/secrets.js";
import { notMet } from "../failures.js";
import { outlineOf, stepsOf } from "../profile/sections.js";
import { evidenceGate, refusalAt } from "./gates.js";
import { entryBytes, readLiving, withEntry } from "./living.js";
import { type Draft, draftPath, fileOfDraft, findDraft, park, readDraft } from "./parking.js";
import { type Review, reviewTree } from "./review.js";

export interface ReviseRequest {
  name: string;
  /** What went wrong, in one sentence. */
  failure?: string;
  /** Paths of the artifacts that prove it. */
  evidence?: readonly string[];
  /** The step at fault: its number, or words from it. */
  step?: string;
  bump?: Release;
  /** The revised SKILL.md. Without it, the draft is a copy to edit. */
  content?: Uint8Array | string;
  dryRun?: boolean;
}

const MAX_FAILURE_LENGTH = 300;
const SECOND_SENTENCE = /\n|(?<!\b(?:e\.g|i\.e|etc|vs|\p{L}))[.!?]\s+\p{Lu}|[。！？]./u;

/** Parks a revision of an own skill. Edits in a revision that is already parked are kept. */
export async function reviseSkill(workspace: Workspace, request: ReviseRequest): Promise<Review> {
  const skill = requireOwned(workspace, request.name);
  const { name, scope } = skill;
  const base = readLiving(workspace, skill);
  const trigger = oneSentence(request.failure?.trim() ?? "");
  const { gate, files } = evidenceGate(workspace, scope, request.evidence ?? []);
  const refusal = refusalAt([gate]);
  if (refusal) throw refusal;
  const step = stepAtFault(base, request.step?.trim() ?? "");

  const path = draftPath(scope, name);
  const parked = findDraft(scope, name);
  if (existsSync(path) && !parked?.grounds.revision) {
    throw unsafe(
      "draft-exists",
      `${path} is in the way, and is no revision.`,
      "Move it away first.",
    );
  }
  const revision = { base: base.digest, step, bump: request.bump ?? "patch" };
  const evidence = files.map((file) => file.evidence);
  const draft: Draft = {
    name,
    path,
    scope,
    grounds: { formatVersion: 1, trigger, evidence, revision },
  };

  const start = parked ? readDraft(workspace, parked) : base;
  const edited =
    request.content === undefined ? start : withEntry(start, Buffer.from(request.content));
  const review = reviewTree(workspace, draft, edited);
  if (request.dryRun) return review;
  await transact(workspace, scope, (transaction) => {
    park(transaction, draft, parked ? undefined : review.tree.files);
    if (!parked || request.content === undefined) return;
    transaction.writeFile(fileOfDraft(draft, ENTRY_FILE), entryBytes(review.tree));
  });
  return review;
}

function oneSentence(failure: string): string {
  const example = next("repeat", { failure: "The upload timed out on files over 1 GB." });
  const hint = advise`Say it as in ${example}.`;
  if (failure === "")
    throw notMet("gate-failure", "A revision needs the failure that calls for it.", hint);
  if (failure.length > MAX_FAILURE_LENGTH || SECOND_SENTENCE.test(failure)) {
    const message = `The failure has to fit in one sentence of up to ${MAX_FAILURE_LENGTH} characters.`;
    throw notMet("gate-failure", message, advise`Mend one failure at a time. ${hint}`);
  }
  return masked(failure);
}

function stepAtFault(skill: SkillTree, step: string): string {
  const outline = outlineOf(entryBytes(skill));
  // A skill that was not forged may number its steps under any heading.
  const count =
    stepsOf(outline).length || (outline.prose.match(/^(?:#+ )?(?:step )?\d+[.):]/gim) ?? []).length;
  const byNumber = count > 0 ? `a number from 1 to ${count}, or ` : "";
  const hint = advise`Name it with ${next("repeat", { step: blank("step") })}: ${byNumber}words from the skill's text.`;
  if (step === "") throw notMet("gate-step", "A revision needs the step at fault.", hint);

  const number = /^(?:step )?(\d+)$/i.exec(step)?.[1];
  const found = number
    ? Number(number) >= 1 && Number(number) <= count
    : outline.text.toLowerCase().includes(step.toLowerCase());
  if (!found) throw notMet("gate-step", `The skill has no step ${JSON.stringify(step)}.`, hint);
  return number ?? step;
}
