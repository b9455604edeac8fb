import type { Ban, Objection, Policy, ReviewRule } from "../policy/model.js";
import { CONDITIONS } from "../policy/rules.js";
import { readPublicKey } from "../signing/keys.js";
import { signerOf } from "../signing/sshsig.js";
import { statementOf } from "../stored/records.js";

type Keys = Pick<Policy, "bans" | "approvers" | "quorums">;

const bannedKeys = new WeakMap<Ban[], Map<string | undefined, Ban>>();

/** Null when a review is as its key signed it, or claims no signature. */
export function alterationOf({ review, cite }: ReviewRule): Objection | null {
  const { key, signature } = review;
  if (key === undefined && signature === undefined) return null;
  const signer = signerOf(statementOf(review), signature ?? "");
  if (signer && signer.fingerprint === key) return null;
  return { code: "altered", message: "its signature is not of this review", cite };
}

/** Why no review by the key with this fingerprint, or without a key, would count. */
export function doubtAboutKey(
  key: string | undefined,
  { bans, approvers = [], quorums = [] }: Keys,
): Objection | null {
  const ban = key && banOn(key, bans);
  if (ban) return { code: "banned-key", message: `its key ${key} is banned`, cite: ban.cite };

  const [quorum] = quorums;
  if (!quorum) return null;
  const { cite } = quorum;
  if (!key) return { code: "unsigned", message: "it is not signed by an approver", cite };
  const listed = approvers.filter(({ fingerprint }) => fingerprint === key);
  if (listed.some(({ overruled }) => !overruled)) return null;
  const added = listed[0]?.overruled;
  return added
    ? { ...added, code: "stranger", message: `a lower layer added its key, and ${added.message}` }
    : { code: "stranger", message: `its key ${key} is not an approver's`, cite };
}

/** A ban with further conditions is of some skills that the key signed, and not of the key. */
export function banOn(fingerprint: string, bans: Ban[]): Ban | undefined {
  const isOfKey = ({ entry }: Ban): boolean =>
    CONDITIONS.every((condition) => (entry[condition] !== undefined) === (condition === "key"));
  const byFingerprint =
    bannedKeys.get(bans) ??
    new Map(
      bans.filter(isOfKey).map((ban) => [readPublicKey(`${ban.entry.key}`)?.fingerprint, ban]),
    );
  bannedKeys.set(bans, byFingerprint);
  return byFingerprint.get(fingerprint);
}
