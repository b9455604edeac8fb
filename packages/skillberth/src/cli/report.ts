import { type FailureKind, messageOf, SkillberthError, systemCode } from "@skillberth/schema";
import type { Outcome } from "./command.js";
import { clearProgress } from "./progress.js";
import { printJson, printLines, style } from "./terminal.js";

const EXIT_STATUS: Record<FailureKind, number> = { problems: 1, usage: 2, refused: 3, unsafe: 4 };

const SYSTEM_HINTS: Record<string, string> = {
  ENOSPC: "Free some disk space and run the command again.",
  EACCES: "Check the permissions of that path.",
  EPERM: "Check the permissions of that path.",
  EROFS: "That place is read-only; choose another.",
};

/** Prints a command's outcome and returns the exit status. */
export function reportOutcome(outcome: Outcome, json: boolean): number {
  const { data, text, verbatim, problems, error } = outcome;
  clearProgress();
  if (json) {
    printJson(error ? { ...data, error } : data);
  } else {
    const lines = typeof text === "function" ? text() : text;
    if (verbatim && !process.stdout.isTTY) process.stdout.write([lines].flat().join("\n"));
    else printLines(process.stdout, lines);
    if (error) printError(error);
  }
  return error ? EXIT_STATUS[error.kind] : problems ? EXIT_STATUS.problems : 0;
}

export function reportFailure(thrown: unknown, json: boolean): number {
  const error = toFailure(thrown);
  const status = reportOutcome({ data: {}, text: "", error }, json);
  if (error.code === "internal-error" && thrown instanceof Error) {
    printLines(process.stderr, thrown.stack ?? "");
  }
  return status;
}

function printError({ message, hint }: SkillberthError): void {
  printLines(process.stderr, [
    `${style.red("error:")} ${message}`,
    `${style.cyan("hint:")} ${hint}`,
  ]);
}

function toFailure(thrown: unknown): SkillberthError {
  if (thrown instanceof SkillberthError) return thrown;
  const system = systemCode(thrown);
  return new SkillberthError({
    kind: "unsafe",
    code: system ? "system-error" : "internal-error",
    message: messageOf(thrown),
    hint: system
      ? (SYSTEM_HINTS[system] ?? "Check that path, then run the command again.")
      : "This is a bug in Skillberth. Please report it with the trace on stderr.",
  });
}
