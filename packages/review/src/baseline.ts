// Which earlier bytes a review may start from. A diff vouches only for what it shows, so all that
// it leaves out must have been approved: being installed is not enough, and a ban undoes it.
import type { SkillTree } from "@skillberth/bundle";
import { emptyTree } from "@skillberth/standing";
import { classify, findBan, type Policy, type Review, reviewsOf } from "@skillberth/trust";
import { diffTrees } from "@skillberth/versions";
import type { Origin } from "@skillberth/workspace";

interface Approved {
  review: Review;
  /** Null when the bytes are not to be had. */
  tree: SkillTree | null;
}

/** How many approved versions are tried for the smallest diff. */
const MAX_TRIED = 8;

/** The approved bytes, under any of these names, that differ least from `tree`. */
export async function nearestApproved(
  policy: Policy,
  { names, tree }: { names: readonly string[]; tree: SkillTree },
  bytesOf: (digest: string) => Promise<SkillTree | null>,
): Promise<Approved | null> {
  const reviews = [...new Set(names)].flatMap((name) => reviewsOf(policy, name));
  const same = reviews.find((one) => one.digest === tree.digest && counted(policy, one, tree));
  if (same) return { review: same, tree };

  const tried = new Map<string, Approved>();
  for (const review of reviews) {
    if (tried.size === MAX_TRIED) break;
    if (tried.has(review.digest)) continue;
    const before = await bytesOf(review.digest);
    if (counted(policy, review, before)) tried.set(review.digest, { review, tree: before });
  }
  return nearest([...tried.values()], tree);
}

/** By today's policy, on the review's own day: bytes whose review has expired were still read. */
function counted(policy: Policy, review: Review, bytes: SkillTree | null): boolean {
  const { name, version, digest, source, date } = review;
  const skill = { name, version, tree: bytes ?? emptyTree(digest), signer: null };
  const origin: Origin | null = source
    ? { kind: "url", id: source, location: source, path: "" }
    : null;
  if (findBan(policy, { ...skill, origin })) return false;
  return classify(policy, { ...skill, origin: null, own: null }, new Date(date)) === "trusted";
}

/** Of equals, the first. */
function nearest(candidates: readonly Approved[], tree: SkillTree): Approved | null {
  if (candidates.length < 2) return candidates[0] ?? null;
  const sizes = candidates.map((one) => (one.tree ? sizeOfDiff(one.tree, tree) : Infinity));
  return candidates[sizes.indexOf(Math.min(...sizes))] ?? null;
}

function sizeOfDiff(before: SkillTree, after: SkillTree): number {
  const changes = diffTrees(before, after);
  const lines = changes.flatMap(({ hunks }) => hunks).flatMap((hunk) => hunk.lines);
  return changes.length + lines.filter((line) => /^[+-]/.test(line)).length;
}
