import type { SkillFile } from "@skillberth/bundle";

/** The folder of a skill that holds its cases, and so their answers. No agent gets to see it. */
export const EVALS_FOLDER = "evals";

export interface Case {
  id: string;
  prompt: string;
  /** What a good answer is like, for the grader. */
  expected: string | null;
  /** The paths that the case lists, and the files at them as they lie in the scratch project. */
  inputs: string[];
  files: SkillFile[];
  assertions: Assertion[];
}

export type Assertion = { text: string } & (
  | { kind: "prose" }
  | { kind: "trigger"; wanted: boolean }
  /** A file of the skill is read or run. */
  | { kind: "use"; path: string }
  | { kind: "file"; wanted: boolean; file: string }
  /** In a file of the project, or else in the answer. */
  | { kind: "phrase" | "pattern"; wanted: boolean; sought: string; file: string | null }
);

export interface Verdict {
  held: boolean;
  evidence: string;
}

/** Such an assertion cannot be put to a run without the skill, and is left out of comparisons. */
export function isAboutSkill({ kind }: Assertion): boolean {
  return kind === "trigger" || kind === "use";
}

/** JavaScript's syntax, and the `(?i)` with which Python's patterns set flags. */
export function compilePattern(pattern: string): RegExp {
  const [, flags, source] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) as RegExpExecArray;
  return new RegExp(source as string, flags);
}
