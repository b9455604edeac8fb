import type { Hint } from "./advice/advice.js";
import { SkillberthError } from "./errors.js";

export function unsafe(
  code: string,
  message: string,
  hint: Hint,
  cause?: unknown,
): SkillberthError {
  return new SkillberthError({ kind: "unsafe", code, message, hint, cause });
}

export function usage(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "usage", code, message, hint });
}

export function refused(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "refused", code, message, hint });
}

/** An expected failure as a value, so that one skill's does not hide the others. Bugs are thrown. */
export function expected(error: unknown): SkillberthError {
  if (error instanceof SkillberthError) return error;
  throw error;
}
