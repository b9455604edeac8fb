import { compareText, countCharacters, SkillberthError } from "@skillberth/schema";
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
}

const DEFAULT_BUDGET = 1400;
const MAX_WHEN_LENGTH = 160;
const EMPTY =
  "No skills yet. Add one with `skillberth create <name>` or `skillberth install <source>`.";

/** `offered` are the skills that may be served, in the order wanted. */
export function menuOf(offered: readonly Skill[], { budget = DEFAULT_BUDGET }: MenuOptions): Menu {
  if (offered.length === 0) return { text: EMPTY, skills: [], omitted: 0 };
  const footerFor = (shown: number): string[] =>
    shown < offered.length ? [`(${offered.length - shown} more left out; search finds them)`] : [];
  const lengthOf = (lines: string[]): number => countCharacters(lines.join("\n"));
  if (lengthOf(footerFor(0)) > budget) {
    throw new SkillberthError({
      kind: "usage",
      code: "budget-too-small",
      message: `No menu fits in ${budget} characters.`,
      hint: `Allow at least ${lengthOf(footerFor(0))}.`,
    });
  }

  const skills: Menu["skills"] = [];
  const lines: string[] = [];
  for (const skill of offered) {
    const line = menuLine(skill);
    if (lengthOf([...lines, line, ...footerFor(lines.length + 1)]) > budget) break;
    lines.push(line);
    skills.push({ name: skill.name, loads: skill.loads, when: whenOf(skill) });
  }
  const text = [...lines, ...footerFor(lines.length)].join("\n");
  return { text, skills, omitted: offered.length - skills.length };
}

export function menuLine(skill: Skill): string {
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

function whenOf({ whenToUse, description }: Skill): string {
  return cut(whenToUse ?? description ?? "");
}

function cut(text: string): string {
  const characters = [...singleLine(text)];
  if (characters.length <= MAX_WHEN_LENGTH) return characters.join("");
  return `${characters.slice(0, MAX_WHEN_LENGTH - 1).join("")}…`;
}
