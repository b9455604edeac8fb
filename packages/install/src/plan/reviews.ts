import type { Pipeline } from "@skillberth/review";
import type { Review } from "@skillberth/trust";
import type { Plan } from "./model.js";

/**
 * The reviews that a plan records: those that admit a skill, and the `cosigned`, whose skills wait
 * for more approvers.
 */
export function reviewsOf(
  admitting: readonly Review[],
  judge: Pipeline["judge"] | undefined,
): { cosigned: NonNullable<Plan["cosigned"]>; sign(): Promise<Review[]> } {
  const admitted = new Set(admitting.map(({ digest }) => digest));
  const all = [...(judge?.cosigned.values() ?? [])];
  const cosigned = all.filter(({ review }) => !admitted.has(review.digest));
  // Copies, since the plan shows the originals to a caller who could change them.
  const reviews = [...admitting, ...cosigned.map(({ review }) => ({ ...review }))];
  return { cosigned, sign: async () => judge?.sign(reviews) ?? [] };
}
