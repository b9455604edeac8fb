// The review within an install or an update. It only gathers answers: they are recorded with the
// plan, so whoever leaves half way has changed nothing.
import type { PlanOptions } from "@skillberth/install";
import { type Answer, groupWaiting, type Refused } from "@skillberth/review";
import { askApprovalTerms } from "./approval-terms.js";
import type { Context } from "./command.js";
import {
  GroupReader,
  keysOf,
  pickApart,
  readingKeys,
  splittingKeys,
  titleOf,
} from "./group-reader.js";
import { Cancelled, type Choice, chooseKey } from "./prompts.js";
import { oneLine } from "./terminal.js";

type Key = "r" | "w" | "a" | "p" | "o" | "l" | "s" | "q";
type Verb = "install" | "update";

export async function talkThrough(
  refused: Refused[],
  context: Context,
  verb: Verb,
): ReturnType<NonNullable<PlanOptions["review"]>> {
  const reader = new GroupReader<Refused>(context, async ({ tree }) => tree);
  const answers = new Map<string, Answer>();
  const pending = groupWaiting(refused);

  /** The groups that take this one's place, once it is dealt with. */
  const settle = async (group: Refused[]): Promise<Refused[][]> => {
    const answer = (given: Answer): [] => {
      for (const { digest } of group) answers.set(digest, given);
      return [];
    };
    for (;;) {
      const key = await chooseKey(`What about ${titleOf(group)}?`, choicesFor(group, verb));
      if (key === "q") throw new Cancelled();
      if (key === "s") return answer("declined");
      if (key === "l") return [];
      if (key === "o") return group.map((item) => [item]);
      if (key === "r" || key === "w") await reader.read(group, key === "w");
      const parts = key === "p" && (await pickApart(group));
      if (parts) return parts;
      const terms = key === "a" && (await askApprovalTerms(context, group));
      if (terms) return answer(terms);
    }
  };

  for (let count = 1, group = pending.shift(); group; group = pending.shift()) {
    const needs = group.flatMap(({ name, dependencyOf }) =>
      dependencyOf ? oneLine(`${dependencyOf} needs ${name}.`) : [],
    );
    await reader.present(group, `${count}/${count + pending.length}`, needs);
    const parts = await settle(group);
    pending.unshift(...parts);
    if (parts.length === 0) count++;
  }
  return answers;
}

function choicesFor(group: readonly Refused[], verb: Verb): Choice<Key>[] {
  const all = group.length > 1 ? ` all ${group.length}` : "";
  const isLast = group.every(({ approvals }) => approvals.needed <= 1);
  return keysOf<Key>([
    ...readingKeys(group),
    ["a", isLast ? `Approve and ${verb}${all}` : `Approve${all}; more approvers must sign`],
    ...splittingKeys(group),
    // The queue finds a refused update by itself.
    ["l", verb === "install" && "Leave a request for another reviewer"],
    ["s", "Skip"],
    ["q", "Quit, and change nothing"],
  ]);
}
