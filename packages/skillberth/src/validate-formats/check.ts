// Diagnostics as the results of a check, for SARIF and GitHub's annotations.
import { join, relative } from "node:path";
import { sha256 } from "@skillberth/bundle";
import type { ValidateReport } from "@skillberth/library";
import type { Diagnostic } from "@skillberth/schema";
import { contains } from "@skillberth/workspace";
import type { Check, CheckResult } from "../formats/check.js";

export type ValidateRun = ValidateReport & { cwd: string };

const LEVELS = { error: "error", warning: "warning", info: "note" } as const;

export function validationCheck({ skills, skipped, warnings, cwd }: ValidateRun): Check {
  const shown = (path: string): string => (contains(cwd, path) ? relative(cwd, path) : path);
  const unread = skipped.map(({ path, reason }) => `Skipped ${shown(path)}: ${reason}`);
  return {
    results: skills.flatMap(({ folder, diagnostics, muted = [] }) =>
      [...diagnostics, ...muted].map((one) => resultOf(one, shown(join(folder, one.file)))),
    ),
    notices: [...unread, ...warnings].map((message) => ({ level: "warning", message })),
  };
}

function resultOf(diagnostic: Diagnostic & { reason?: string }, file: string): CheckResult {
  const { code, severity, message, remedy, line, column, reason } = diagnostic;
  const level = LEVELS[severity];
  const summary = `Validation reports ${code}.`;
  return {
    rule: {
      id: `validate/${code}`,
      level,
      summary,
      description: summary,
      remedy,
      tags: ["Validation"],
    },
    level,
    message: `${message} ${remedy}`,
    file,
    line,
    column,
    fingerprint: sha256(`${code} ${file} ${message}`).slice(0, 32),
    ...(reason && { suppressions: [`Muted: ${reason}`] }),
  };
}
