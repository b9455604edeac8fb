import { distance } from "fastest-levenshtein";

/** The candidate that `typed` is most likely a misspelling of, if any is close. */
export function closestMatch(
  typed: string,
  candidates: Iterable<string>,
  maxEdits = Math.max(1, Math.floor(typed.length / 3)),
): string | null {
  let best: string | null = null;
  let bestDistance = maxEdits + 1;
  for (const candidate of candidates) {
    const edits = distance(typed.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}
