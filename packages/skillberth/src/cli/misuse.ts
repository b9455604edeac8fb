import { SkillberthError } from "@skillberth/schema";

export function misuse(message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "usage", code: "usage", message, hint });
}
