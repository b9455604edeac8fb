import { type CheckRun, NO_SANDBOX, type TestOptions } from "@skillberth/forge";
import type { Context } from "./command.js";

/** A test has a process group of its own, which Ctrl-C would otherwise leave running. */
export async function supervised<T>(
  context: Context,
  test: (options: TestOptions) => Promise<T>,
): Promise<T> {
  const interrupt = new AbortController();
  const stop = (signal: NodeJS.Signals): void => interrupt.abort(signal);
  const onStart = (): void => {
    context.note(NO_SANDBOX);
    process.once("SIGINT", stop).once("SIGTERM", stop);
  };
  try {
    return await test({ signal: interrupt.signal, dryRun: context.dryRun, onStart });
  } finally {
    process.off("SIGINT", stop).off("SIGTERM", stop);
    if (interrupt.signal.aborted) process.kill(process.pid, interrupt.signal.reason);
  }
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
