import { advise, blank, type Hint, hintOf, next } from "@skillberth/schema";
import type { Decision } from "@skillberth/trust";
import type { Standing } from "./standing.js";

type Place = Pick<Standing, "path" | "scope">;

/** A refusal's own hint speaks of the source, which may have moved on from the bytes that are here. */
export function adviceOn(
  standing: Place & { awaitsConfirmation?: boolean },
  decision: Decision,
): Hint {
  const { path, scope } = standing;
  if (!decision.approvable) return aimedAt(path, hintOf(decision));
  const vet = next("vet", { subject: path, scope });
  const review = advise`Read it with ${vet}, then ${approvalOf(standing, decision)}.`;
  if (!standing.awaitsConfirmation) return review;
  const confirm = next("install-locked", { scope, frozen: true });
  return advise`Only the lock says where it came from, which ${confirm} checks. Or: ${review}`;
}

/** @internal The step that approves exactly the bytes found. */
export function approvalOf({ path, scope }: Place, { digest, unaccepted }: Decision): Hint {
  const terms = { digest, accept: unaccepted, reason: blank("reason") };
  return [next("approve", { subject: path, scope, ...terms })];
}

function aimedAt(subject: string, hint: Hint): Hint {
  if (typeof hint === "string") return hint;
  return hint.map((part) =>
    typeof part !== "string" && part.action === "rewrite" && !part.subject
      ? { ...part, subject }
      : part,
  );
}
