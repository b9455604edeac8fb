// The waiting time. Every kind of source that has dates chooses among its revisions through here.
import type { Session } from "./session.js";

/** A revision that is younger than the waiting time. */
export interface Wait {
  /** A version, a tag or the start of a commit's hash. */
  revision: string;
  /** When it will be old enough, as an ISO time. Null when its source gives it no date. */
  until: string | null;
}

export interface Waited {
  /** This revision is offered only because no older one will do. It may be read, not installed. */
  tooYoung?: Wait;
  /** The newer revision that was passed over for this one. */
  passedOver?: Wait;
}

/** Null for a revision that is old enough. `date` is in milliseconds. */
export type AgeCheck = (revision: string, date: number | undefined) => Wait | null;

const DAY_MS = 24 * 60 * 60 * 1000;

/** Null when no waiting time applies to that source. */
export function ageCheckFor(id: string, { options }: Session): AgeCheck | null {
  const days = options.waitingDays?.(id) ?? 0;
  if (days === 0) return null;
  const now = options.workspace.now().getTime();
  return (revision, date = Number.NaN) => {
    const until = new Date(date + days * DAY_MS);
    // An invalid date is never old enough, and its JSON is null.
    return until.getTime() <= now ? null : { revision, until: until.toJSON() };
  };
}

/** What `choose` makes of the candidates that are old enough, and failing that of them all. */
export function choosePatiently<T>(
  candidates: readonly T[],
  choose: (among: T[]) => T | undefined,
  waitOf: (candidate: T) => Wait | null,
): ({ chosen: T } & Waited) | null {
  const first = choose([...candidates]);
  if (first === undefined) return null;
  const wait = waitOf(first);
  if (!wait) return { chosen: first };
  const older = choose(candidates.filter((candidate) => !waitOf(candidate)));
  return older ? { chosen: older, passedOver: wait } : { chosen: first, tooYoung: wait };
}
