import type { Remark, ScopeKind, Step, TrustClass } from "./common.js";
import type { Approvals, Component, Subject } from "./review.js";

export interface Ban {
  id: string;
  name: string;
  /** What it catches, in words. */
  reach: string;
  reason: string | null;
  date: string | null;
  file: string;
  /** None for a ban that only another's file can lift. */
  steps: Step[];
}

export interface Approved {
  name: string;
  version: string | null;
  digest: string;
  approvals: Approvals;
  steps: Step[];
}

/** A source, a key or an approver. */
export interface Trusted {
  name: string;
  what: string;
  file: string;
  /** Why it does not count. */
  doubt: string | null;
  steps: Step[];
}

export interface Decisions {
  trusted: Trusted[];
  /** The public half of the user's signing key. */
  ownKey: string | null;
  steps: Step[];
  bans: Ban[];
  /** The newest of those that match the search. */
  approved: Approved[];
  totalApproved: number;
}

export interface Guard {
  agent: string;
  state: "on" | "warns" | "faulty" | "off";
  file: string | null;
  notes: string[];
  steps: Step[];
}

export interface Plugin {
  name: string;
  version: string | null;
  agent: string;
  scope: ScopeKind;
  trust: TrustClass | null;
  /** Why it is switched off, or cannot be read. */
  note: string | null;
  components: readonly Component[];
  subject: Subject;
}

export interface Agents {
  guards: Guard[];
  /** What guards have refused or warned of in the last 30 days. */
  refusals: { agent: string; name: string; outcome: string; times: number; last: string }[];
  plugins: Plugin[];
  warnings: Remark[];
}
