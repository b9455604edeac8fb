import { type Hint, SkillberthError } from "@skillberth/schema";

export function unsafe(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "unsafe", code, message, hint });
}

export function misuse(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "usage", code, message, hint });
}

export function notCached(subject: string): SkillberthError {
  return unsafe("offline", `${subject} is not in the cache.`, "Run it once without --offline.");
}

export function hasCode(error: unknown, ...codes: string[]): error is SkillberthError {
  return error instanceof SkillberthError && codes.includes(error.code);
}

/** Returns a failure that was foreseen, and throws any other. */
export function expected(error: unknown): SkillberthError {
  if (error instanceof SkillberthError) return error;
  throw error;
}
