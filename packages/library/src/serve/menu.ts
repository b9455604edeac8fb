import {
  type Advice,
  advise,
  compareText,
  countCharacters,
  next,
  usage,
  wordHint,
} from "@skillberth/schema";
import type { Skill } from "../skill.js";
import { singleLine } from "./envelope.js";

export interface MenuOptions {
  /** The most characters that `text` may have. Default 1,400. */
  budget?: number;
}

export interface Menu {
  /** One line a skill, most used first. It never holds a body. */
  text: string;
  skills: { name: string; loads: number; when: string }[];
  /** How many did not fit. */
  omitted: number;
  /** With no skill to list, `text` as data. */
  advice?: Advice;
}

const DEFAULT_BUDGET = 1400;
const MAX_WHEN_LENGTH = 160;
const EMPTY = advise`No skills yet. Add one with ${next("create")} or ${next("install")}.`;
const ALL_REFUSED = advise`Policy refuses every skill here. ${next("show")} says why.`;

/** `permitted` may have to read a whole skill, so it is asked only until the menu is full. */
export function menuOf(
  candidates: readonly Skill[],
  permitted: (skill: Skill) => boolean,
  { budget = DEFAULT_BUDGET }: MenuOptions,
): Menu {
  const skills: Menu["skills"] = [];
  const lines: string[] = [];
  let omitted = candidates.length;
  for (const skill of candidates.toSorted(byUse)) {
    if (permitted(skill)) {
      const line = menuLine(skill);
      if (countCharacters(textOf([...lines, line], omitted - 1)) > budget) break;
      lines.push(line);
      skills.push({ name: skill.name, loads: skill.loads, when: whenOf(skill) });
    }
    omitted--;
  }

  const listing = textOf(lines, omitted);
  const advice = candidates.length > 0 ? ALL_REFUSED : EMPTY;
  const text = listing || wordHint(advice);
  if (countCharacters(text) <= budget)
    return { text, skills, omitted, ...(!listing && { advice }) };
  throw usage(
    "budget-too-small",
    `No menu fits in ${budget} characters.`,
    `Allow at least ${countCharacters(text)}.`,
  );
}

export function menuLine(
  skill: Pick<Skill, "name" | "loads" | "whenToUse" | "description">,
): string {
  const { name, loads } = skill;
  const uses = loads === 0 ? "never used" : `${loads} ${loads === 1 ? "use" : "uses"}`;
  return `- ${cut(name)} (${uses}): ${whenOf(skill)}`;
}

export function byUse(left: Skill, right: Skill): number {
  return (
    right.loads - left.loads ||
    (right.priority ?? 0) - (left.priority ?? 0) ||
    compareText(left.name, right.name)
  );
}

function textOf(lines: readonly string[], omitted: number): string {
  const footer = omitted > 0 ? [`(${omitted} more left out; search finds them)`] : [];
  return [...lines, ...footer].join("\n");
}

function whenOf({ whenToUse, description }: Pick<Skill, "whenToUse" | "description">): string {
  return cut(whenToUse ?? description ?? "");
}

function cut(text: string): string {
  const characters = [...singleLine(text)];
  if (characters.length <= MAX_WHEN_LENGTH) return characters.join("");
  return `${characters.slice(0, MAX_WHEN_LENGTH - 1).join("")}…`;
}
