import { forTerminal, oneLine } from "./terminal.js";

export interface Progress {
  /** One more item is done. */
  step(item?: string): void;
  /** Shows where work stands that has no items to count. */
  show(text: string): void;
  done(): void;
}

const QUIET_MS = 200;
const REDRAW_MS = 80;
let showing = false;

/** Drawn from `step`, not a timer, since long work here is mostly synchronous. */
export function startProgress(label: string, total?: number): Progress {
  let count = 0;
  let nextDraw = Date.now() + QUIET_MS;
  const show = (text: string): void => {
    if (!process.stderr.isTTY || Date.now() < nextDraw) return;
    nextDraw = Date.now() + REDRAW_MS;
    const fitted = oneLine(`${label} ${text}`, (process.stderr.columns || 80) - 1);
    process.stderr.write(`\r\x1b[K${forTerminal(fitted, process.stderr)}`);
    showing = true;
  };
  return {
    step: (item = "") => show(`${++count}${total === undefined ? "" : `/${total}`} ${item}`),
    show,
    done: clearProgress,
  };
}

export function clearProgress(): void {
  if (showing) process.stderr.write("\r\x1b[K");
  showing = false;
}
