// A source's new skill, a set's member and a dependency arrive without being named. Repeating the
// request cannot rename or choose one: `update` has no such option, and that of `install` would
// apply to the skill that was named. So they are advised to be installed by themselves.
import type { Offer } from "@skillberth/review";
import {
  expected,
  type Hint,
  hintOf,
  type NextStep,
  next,
  SkillberthError,
} from "@skillberth/schema";
import { sourceTextOf } from "@skillberth/standing";
import type { Scope } from "@skillberth/workspace";

type Placing = Pick<NextStep["options"], "agent" | "as" | "selfContained" | "skill">;

export function installAlone({ name, origin }: Offer, scope: Scope, placing: Placing): NextStep {
  const where =
    origin.kind === "registry"
      ? { subject: name, registry: origin.location }
      : { subject: sourceTextOf(origin), skill: name };
  return next("install", { ...where, scope, ...placing });
}

export function unaskedHint(hint: Hint, offer: Offer, scope: Scope): Hint {
  if (typeof hint === "string") return hint;
  // A later option is meant on top of an earlier one: choose a skill, and then name it.
  const placing: Placing = {};
  return hint.map((part) => {
    if (typeof part === "string" || !isPlacing(part)) return part;
    return installAlone(offer, scope, Object.assign(placing, part.options));
  });
}

export function unaskedError(error: unknown, offer: Offer, scope: Scope): SkillberthError {
  const failure = expected(error);
  if (!failure.advice?.some((part) => typeof part !== "string" && isPlacing(part))) return failure;
  const { kind, code, message } = failure;
  const hint = unaskedHint(hintOf(failure), offer, scope);
  return new SkillberthError({ kind, code, message, hint, cause: failure });
}

function isPlacing({ action, options: { agent, as, selfContained, skill } }: NextStep): boolean {
  return action === "repeat" && Boolean(agent ?? as ?? selfContained ?? skill);
}
