import type { Policy } from "../policy/model.js";
import { findBan } from "./bans.js";
import { byKey, byOwnership, byReview, bySource } from "./grants.js";
import type { Claimant, TrustClass } from "./model.js";

/** The class that `decide` would give, for display. It needs no vetting and permits nothing. */
export function classify(policy: Policy, skill: Claimant, now: Date): TrustClass {
  return findBan(policy, skill) ? "blacklisted" : classUnlessBanned(policy, skill, now);
}

/** @internal */
export function classUnlessBanned(policy: Policy, skill: Claimant, now: Date): TrustClass {
  // A signature is costly to check, and worth nothing where no key is listed.
  const ways = [byOwnership, bySource, byReview, ...(policy.keys.length > 0 ? [byKey] : [])];
  const classes = ways.map((by) => by(policy, skill, now).class);
  return classes.includes("gold") ? "gold" : classes.includes("trusted") ? "trusted" : "untrusted";
}
