import { type Advice, type Hint, hinted, hintOf, remedied } from "./advice/advice.js";
import type { Diagnostic } from "./diagnostic.js";

/**
 * Why an operation stopped. The CLI maps these to exit statuses 1 to 4.
 *
 * - `problems`: a check ran and found something.
 * - `usage`: the request itself is wrong.
 * - `refused`: trust policy said no.
 * - `unsafe`: damaged input, a limit, an unreachable source, or local edits in the way.
 */
export type FailureKind = "problems" | "usage" | "refused" | "unsafe";

export interface Failure {
  kind: FailureKind;
  /** Stable and kebab-case: programs match on it. */
  code: string;
  /** The cause. */
  message: string;
  /** The next step. */
  hint: string;
  cause?: unknown;
}

/** Every expected failure in Skillberth. Anything else that is thrown is a bug. */
export class SkillberthError extends Error {
  override readonly name: string = "SkillberthError";
  readonly kind: FailureKind;
  readonly code: string;
  /** The next step, worded for a terminal. */
  readonly hint: string;
  /** The same as data, where it holds a step. */
  readonly advice?: Advice;

  constructor(failure: Omit<Failure, "hint"> & { hint: Hint; advice?: Advice }) {
    const { kind, code, message, cause } = failure;
    super(message, cause === undefined ? undefined : { cause });
    this.kind = kind;
    this.code = code;
    const { hint, advice = failure.advice } = hinted(failure.hint);
    this.hint = hint;
    this.advice = advice;
  }

  /** For where one failure must not stop the rest of the work. */
  toDiagnostic(file: string): Diagnostic {
    const { code, message } = this;
    const remedy = remedied(hintOf(this));
    return { code, severity: "error", message, ...remedy, file, line: 1, column: 1 };
  }

  toJSON(): { code: string; message: string; hint: string } {
    return { code: this.code, message: this.message, hint: this.hint };
  }
}

/** The `ENOENT`-style code of a system error, if that is what `error` is. */
export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "syscall" in error
    ? (error as NodeJS.ErrnoException).code
    : undefined;
}

/** Whether a file system call failed only because nothing is at that path. */
export function isMissing(error: unknown): boolean {
  const code = systemCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
