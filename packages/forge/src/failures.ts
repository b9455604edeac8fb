import { type Hint, SkillberthError } from "@skillberth/schema";

export function badRequest(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "usage", code, message, hint });
}

export function notMet(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "problems", code, message, hint });
}

export function unsafe(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "unsafe", code, message, hint });
}
