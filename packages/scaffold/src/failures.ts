import { SkillberthError } from "@skillberth/schema";

export function badTemplate(where: string, problem: string): SkillberthError {
  return new SkillberthError({
    kind: "unsafe",
    code: "template-corrupt",
    message: `The template ${where} ${problem}.`,
    hint: "Repair it, or move it out of skills/_templates/ to get the built-in one.",
  });
}

export function alreadyExists(message: string, hint: string): SkillberthError {
  return new SkillberthError({ kind: "unsafe", code: "already-exists", message, hint });
}
