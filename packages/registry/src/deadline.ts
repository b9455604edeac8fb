import { type SkillberthError, unsafe } from "@skillberth/schema";
import type { Config } from "@skillberth/workspace";

const TIMEOUTS_PER_DOWNLOAD = 5;
/** A timer that is set for longer fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** The limit on one whole transfer. A timeout alone never ends one that trickles. */
export interface Deadline {
  milliseconds: number;
  missed(subject: string): SkillberthError;
}

export function deadlineFor(network: Config["network"], extraSeconds = 0): Deadline {
  const allowed = network.downloadSeconds ?? network.timeoutSeconds * TIMEOUTS_PER_DOWNLOAD;
  const seconds = allowed + extraSeconds;
  return {
    milliseconds: Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS),
    missed: (subject) =>
      unsafe(
        "source-unreachable",
        `${subject} could not be fetched: it timed out, unfinished after ${seconds} s.`,
        "Try again. On a slow network, raise network.downloadSeconds in config.json.",
      ),
  };
}
