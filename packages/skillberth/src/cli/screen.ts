// What a person reads between two questions. It goes to stderr, as the questions do.
import { spawnSync } from "node:child_process";
import type { Environment } from "@skillberth/workspace";
import { wrapAnsi } from "fast-wrap-ansi";
import { clearProgress } from "./progress.js";
import { forTerminal } from "./terminal.js";

const output = process.stderr;
const HANGING = "  ";
/** The statuses with which a shell says that it could not start a program. */
const NOT_STARTED = [126, 127];

/** Prints lines, breaking the long ones between words and below their own indent. */
export function show(lines: readonly string[]): void {
  clearProgress();
  const columns = output.columns || 80;
  const rows = lines.flatMap((line) => {
    const text = forTerminal(line, output).replaceAll("\t", "    ");
    const indent = /^ */.exec(text)?.[0].slice(0, columns / 4) ?? "";
    const width = columns - indent.length - HANGING.length;
    const parts = wrapAnsi(text.slice(indent.length), width, { hard: true }).split("\n");
    return parts.map((part, index) => `${indent}${index > 0 ? HANGING : ""}${part}`.trimEnd());
  });
  output.write(`${rows.join("\n")}\n`);
}

/** In `$PAGER`, else in `less`. Where there is neither, the terminal's own scrolling has to do. */
export function page(lines: readonly string[], env: Environment): void {
  clearProgress();
  const input = `${forTerminal(lines.join("\n"), output)}\n`;
  // Ctrl+C reaches us as well as the pager, which would be left holding the terminal.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  const { status, pid } = spawnSync(env.PAGER || "less", {
    input,
    shell: Boolean(env.PAGER),
    // Colours are passed on, and a long line is folded whatever the user's settings cut off.
    env: { ...env, LESS: `${env.LESS ?? ""} -R -+S` },
    stdio: ["pipe", output, output],
  });
  setImmediate(() => process.off("SIGINT", ignore));
  if (!pid || NOT_STARTED.includes(status ?? 0)) output.write(input);
}
