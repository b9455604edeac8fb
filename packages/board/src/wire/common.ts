import type { Subject } from "./review.js";

export type ScopeKind = "project" | "user";
export type TrustClass = "gold" | "trusted" | "untrusted" | "blacklisted";

export interface Place {
  file: string;
  line: number;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** A line of text or a tick that a step needs from the user. */
export interface Field {
  name: string;
  label: string;
  value?: string;
  optional?: boolean;
  isTick?: boolean;
}

/** A dialog that posts `body` and its fields to a path of the API. */
export interface Question {
  title: string;
  text: string;
  path: string;
  body: Record<string, unknown>;
  fields?: Field[];
  danger?: boolean;
}

export interface Asking {
  label: string;
  ask: Question;
  /** Set if it repeats the request that failed. An open form just adds these fields, and those of `ask`. */
  repeat?: Record<string, string>;
}

/** A way on, which the page shows as a button. */
export type Step = { label: string; href: string } | Asking;

/** A sentence, and the buttons that it names. */
export interface Remark {
  text: string;
  steps: Step[];
}

export type Warning = string | Remark;

/** A place where local edits and new bytes conflict. */
export interface Dispute {
  id: string;
  /** The copies that have it. */
  places: string[];
  path: string;
  reason: "both-edited" | "both-added" | "binary" | "deleted-here" | "deleted-upstream" | "clash";
  lines: { start: number; local: string[]; incoming: string[] } | null;
}

export interface Problem {
  code: string;
  message: string;
  hint: string;
  steps?: Step[];
  disputes?: Dispute[];
}

export interface Done {
  /** Empty where `href` or `follow` says it all. */
  message: string;
  warnings: Warning[];
  steps?: Step[];
  /** What has to be asked next. */
  follow?: Asking;
  /** The page to go on to, where the present one has lost its subject. */
  href?: string;
  /** A review whose source the user has just typed, which is asking for the network. */
  opened?: Subject;
  /** A skill's place before and after. Unsaved edits follow it. */
  moved?: { from: string; to: string };
}
