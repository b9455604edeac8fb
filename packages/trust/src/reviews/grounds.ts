// For those who keep an answer: what in the reviews it rests on. No signature is checked here.
import type { Policy } from "../policy/model.js";
import { hasExpired } from "./approvals.js";
import { digestsIn, recordsIn } from "./book.js";

export interface ReviewGrounds {
  /** The records, which `policyPaths` leaves out. */
  paths: string[];
  /** It changes whenever the reviews could come to something else under the same settings. */
  facts: string;
  /** Whether one of them runs out before the day does. */
  lapsesToday: boolean;
}

/** With `name`, also the reviews of other versions, which may accept a finding. @internal */
export function reviewGroundsOf(
  { layers }: Policy,
  { digests, name }: { digests: readonly string[]; name?: string },
  now: Date,
): ReviewGrounds {
  const all = [...new Set([...digests, ...(name === undefined ? [] : digestsIn(layers, name))])];
  const sets = layers.flatMap((layer) => layer.sets.map(({ set }) => set));
  const records = all.flatMap((digest) => layers.map((layer) => recordsIn(layer, digest)));
  const reviews = records.flatMap(({ reviews }) => reviews.map(({ review }) => review));
  const endOfDay = new Date(new Date(now).setUTCHours(23, 59, 59, 999));
  const lapses = reviews.map((review) => [hasExpired(review, now), hasExpired(review, endOfDay)]);
  return {
    paths: sets.flatMap((set) => all.flatMap((digest) => set.filesOf(digest))),
    facts: JSON.stringify([records, lapses]),
    lapsesToday: lapses.some(([already, byTonight]) => byTonight && !already),
  };
}
