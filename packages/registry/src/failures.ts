import { SkillberthError, unsafe } from "@skillberth/schema";

export function notCached(subject: string): SkillberthError {
  return unsafe("offline", `${subject} is not in the cache.`, "Run it once without --offline.");
}

export function hasCode(error: unknown, ...codes: string[]): error is SkillberthError {
  return error instanceof SkillberthError && codes.includes(error.code);
}
