import { type Hint, SkillberthError } from "@skillberth/schema";

export function notMet(code: string, message: string, hint: Hint): SkillberthError {
  return new SkillberthError({ kind: "problems", code, message, hint });
}
