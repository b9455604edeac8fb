import { type CheckRun, NO_SANDBOX, type TestOptions } from "@skillberth/forge";
import type { Context } from "./command.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** For work that starts process groups of its own, which Ctrl-C would otherwise leave running. */
export async function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const interrupt = new AbortController();
  const stop = (signal: NodeJS.Signals): void => interrupt.abort(signal);
  for (const signal of SIGNALS) process.once(signal, stop);
  try {
    return await work(interrupt.signal);
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    if (interrupt.signal.aborted) process.kill(process.pid, interrupt.signal.reason);
  }
}

export function supervised<T>(
  { dryRun, note }: Context,
  test: (options: TestOptions) => Promise<T>,
): Promise<T> {
  return interruptible((signal) => test({ signal, dryRun, onStart: () => note(NO_SANDBOX) }));
}

export function outcomeOf({ passed, timedOut, status }: CheckRun): string {
  if (passed) return "passed its verification test";
  const how = timedOut
    ? "ran out of time"
    : status === null
      ? "was ended by a signal"
      : `ended with status ${status}`;
  return `failed its verification test, which ${how}`;
}
