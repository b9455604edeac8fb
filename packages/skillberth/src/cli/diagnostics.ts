import { join } from "node:path";
import type { Diagnostic } from "@skillberth/schema";
import { oneLine, style } from "./terminal.js";

const COLOURS = { error: style.red, warning: style.yellow, info: style.dim };

/** Two lines: `file:line:column`, which editors can open, with the message; then the remedy. */
export function diagnosticLines(diagnostic: Diagnostic, folder = ""): string[] {
  const { file, line, column, severity, message, code, remedy } = diagnostic;
  const place = oneLine(`${join(folder, file)}:${line}:${column}`);
  return [
    `${place} ${COLOURS[severity](severity)} ${oneLine(message)} ${style.dim(`[${code}]`)}`,
    `  ${style.dim(oneLine(remedy))}`,
  ];
}
