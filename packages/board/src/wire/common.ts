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

/** A line of text that a step needs from the user. */
export interface Field {
  name: string;
  label: string;
  value?: string;
  optional?: boolean;
}

/** A dialog that posts `body` and its field to a path of the API. */
export interface Question {
  title: string;
  text: string;
  path: string;
  body: Record<string, string | boolean>;
  field?: Field;
  danger?: boolean;
}

/** Sends the form that has just failed once more, with these fields added. */
export interface Repeat {
  label: string;
  repeat: Record<string, string>;
  field?: Field;
}

/** A way on, which the page shows as a button. */
export type Step = { label: string; href: string } | { label: string; ask: Question } | Repeat;

/** A place where local edits and new bytes conflict. */
export interface Dispute {
  id: string;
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
  message: string;
  warnings: string[];
  steps?: Step[];
  /** The page to go on to, where the present one has lost its subject. */
  href?: string;
  /** A skill's place before and after. Unsaved edits follow it. */
  moved?: { from: string; to: string };
}
