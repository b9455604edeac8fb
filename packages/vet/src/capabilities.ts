import type { Capability } from "./report.js";

type Identified = Pick<Capability, "kind" | "value">;

export interface CapabilityDiff<Before extends Identified = Capability> {
  added: Capability[];
  removed: Before[];
}

export function identify({ kind, value }: Identified): string {
  return `${kind} ${value}`;
}

/** What a skill gained and lost. A capability that only moved is in neither list. */
export function diffCapabilities<Before extends Identified>(
  before: readonly Before[],
  after: readonly Capability[],
): CapabilityDiff<Before> {
  const [had, has] = [new Set(before.map(identify)), new Set(after.map(identify))];
  return {
    added: after.filter((capability) => !had.has(identify(capability))),
    removed: before.filter((capability) => !has.has(identify(capability))),
  };
}
