import type { DocumentFormat } from "@skillberth/schema";
import type { Capability, FileCoverage, Finding, TeamRule } from "@skillberth/vet";

export type Grant = "sources" | "keys" | "reviews";

export interface StoredKey {
  key: string;
  class?: "gold" | "trusted";
  name?: string;
  /** The certificate that an `x509:` key names, as DER in base64. */
  certificate?: string;
}

/** `sources.json` as it is stored. */
export interface StoredSources {
  formatVersion?: 1;
  extends?: string;
  sources?: string[];
  defaultSources?: boolean;
  keys?: StoredKey[];
  approvers?: { name: string; key: string }[];
  approvals?: number;
  reviewOwnSkills?: boolean;
  maxCacheDays?: number;
  minimumReleaseAgeDays?: number;
  minimumReleaseAgeExclude?: string[];
  importReviews?: string[];
  importBlacklists?: string[];
  fixed?: Grant[];
  untrusted?: "approve" | "rewrite-only";
  requireSignature?: boolean;
  requireGuard?: string[];
  deny?: { capabilities?: string[]; hosts?: string[]; coverage?: FileCoverage["state"][] };
  rules?: TeamRule[];
  load?: { unmanaged?: "allow" | "deny"; drifted?: "allow" | "deny" };
}

/** Bans the skills that meet all of its conditions. Of `digest` and `fingerprint`, either does. */
export interface BlacklistEntry {
  name?: string;
  /** A semver range. */
  versions?: string;
  source?: string;
  digest?: string;
  /** The SHA-256 of any one file. */
  file?: string;
  key?: string;
  fingerprint?: string;
  /** What the fingerprint was taken from. It is not a condition. */
  label?: string;
  reason?: string;
  date?: string;
}

export interface StoredBlacklist {
  formatVersion?: 1;
  entries?: BlacklistEntry[];
}

export interface AcceptedFinding extends Pick<Finding, "rule" | "file" | "fingerprint"> {
  /** Absent for one that blocked. */
  severity?: "review";
}

export interface Review {
  name: string;
  version: string | null;
  digest: string;
  /** For the reader only. Absent for a path on the reviewer's machine. */
  source?: string;
  reviewer: string;
  reason: string;
  date: string;
  /** The last day, in UTC, on which the review counts; or the last instant. */
  expires?: string;
  /** The skill whose install brought these bytes along. Nobody asked to review them by name. */
  dependencyOf?: string;
  capabilities: Pick<Capability, "kind" | "value">[];
  accepted?: AcceptedFinding[];
  /** The ids of the earlier reviews that it replaces, and of the revocations that it overrides. */
  supersedes?: string[];
  /** The fingerprint of the key that signed it. */
  key?: string;
  /** Of all the other fields, as `ssh-keygen -Y sign` writes one. */
  signature?: string;
}

/** Withdraws every review of these bytes but those that supersede it. */
export interface Revocation extends Pick<Review, "name" | "digest" | "date" | "supersedes"> {
  reviewer?: string;
  reason?: string;
}

/** One file in `reviews/`, with either a review or a revocation. */
export interface ReviewRecord {
  formatVersion: 1;
  review?: Review;
  revocation?: Revocation;
  supersedes?: string[];
}

export interface StoredReviews {
  formatVersion: 1;
  reviews: Review[];
  revocations?: Revocation[];
}

export const SOURCES: DocumentFormat<StoredSources> = { name: "sources", version: 1 };
export const BLACKLIST: DocumentFormat<StoredBlacklist> = { name: "blacklist", version: 1 };
export const REVIEWS: DocumentFormat<StoredReviews> = { name: "reviews", version: 1 };
export const REVIEW_RECORD: DocumentFormat<ReviewRecord> = { name: "review-record", version: 1 };

export function fileNameOf({ name }: DocumentFormat<unknown>): string {
  return `${name}.json`;
}
