import type { Asking, Field, Question, ScopeKind, Step } from "../wire.js";

/** A skill of a lock, or of an agent's folder. */
export interface Named {
  name: string;
  scope: ScopeKind;
}

export function link(label: string, href: string): Step {
  return { label, href };
}

export function asking(label: string, ask: Question): Asking {
  return { label, ask };
}

export const OPTIONAL_REASON: Field = {
  name: "reason",
  label: "Reason (optional)",
  optional: true,
};
