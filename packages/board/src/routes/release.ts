// What a skill's source or registry said of it, when that was last asked.
import type { LockedSource } from "@skillberth/standing";
import type { Answer } from "../live/centrals.js";
import { link, STEPS } from "../steps/questions.js";
import { problemOf, remarkOf } from "../steps/wording.js";
import { type Notice, reviewPath, type Step, type Subject } from "../wire.js";

interface Asked extends Pick<Subject, "name" | "scope"> {
  id: string;
  /** Absent for an own skill. */
  source?: LockedSource;
}

export function releaseNotices(answer: Answer, skill: Asked): Notice[] {
  const { yanked, deprecated } = answer;
  const notices: Notice[] = [];
  if (yanked) {
    notices.push({ tone: "bad", message: "This release was yanked.", detail: yanked, steps: [] });
  }
  if (deprecated) {
    const steps = successorOf(deprecated.successor, skill);
    notices.push({ tone: "warn", message: "It is deprecated.", detail: deprecated.message, steps });
  }
  return [...notices, ...catchingUp(answer, skill)];
}

function successorOf(name: string | undefined, { source, scope }: Asked): Step[] {
  if (!name || !source) return [];
  const at = { source: name, registry: source.location };
  return [link(`Review ${name}`, reviewPath({ ...at, kind: "source", scope, name: "" }))];
}

function catchingUp({ catchup, error, status, yanked }: Answer, skill: Asked): Notice[] {
  const about = { skill: skill.id };
  if (!catchup?.step) {
    if (!error || yanked) return [];
    const { message, hint, steps = [] } = problemOf(error, about);
    return [{ tone: "warn", message, detail: hint, steps }];
  }
  const { action } = catchup.step;
  // The head of the page has the button for an update, and the state has those for edits.
  if (action === "diff" || (action === "update" && status !== "ahead")) return [];
  const { text, steps } = remarkOf([catchup.says, " ", catchup.step, "."], about);
  const pin = action === "remove" ? [STEPS.pin({ name: skill.name, scope: skill.scope })] : [];
  return [{ tone: "info", message: "", detail: text, steps: [...pin, ...steps] }];
}
