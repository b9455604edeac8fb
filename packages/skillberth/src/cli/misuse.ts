import { type SkillberthError, usage } from "@skillberth/schema";

export function misuse(message: string, hint: string): SkillberthError {
  return usage("usage", message, hint);
}
