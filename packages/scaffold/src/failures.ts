import { type SkillberthError, unsafe } from "@skillberth/schema";

export function badTemplate(where: string, problem: string): SkillberthError {
  return unsafe(
    "template-corrupt",
    `The template ${where} ${problem}.`,
    "Repair it, or move it out of skills/_templates/ to get the built-in one.",
  );
}

export function alreadyExists(message: string, hint: string): SkillberthError {
  return unsafe("already-exists", message, hint);
}
