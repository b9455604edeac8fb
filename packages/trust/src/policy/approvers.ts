// Whose signatures a review needs. Each layer's list has to be satisfied on its own, so that none
// can loosen another, and a list may only choose among the approvers of its organisation.

import { foldName } from "../decision/bans.js";
import {
  type Approver,
  cite,
  describeCitation,
  type Layer,
  type Overrulable,
  type Quorum,
} from "./model.js";
import { invalidRule } from "./rules.js";

export interface Approvers {
  approvers: Overrulable<Approver>[];
  quorums: Quorum[];
  warnings: string[];
}

/** `layers` are those that govern the scope. */
export function approversAmong(layers: readonly Layer[]): Approvers {
  const naming = layers.filter(({ settings }) => settings.approvers);
  const uppersOf = (layer: Layer): Layer[] => naming.filter((other) => outranks(other, layer));
  const admittedIn = (layer: Layer): Approver[] => {
    const uppers = uppersOf(layer);
    const allowed = new Set(uppers.flatMap(admittedIn).map(({ fingerprint }) => fingerprint));
    return layer.approvers.filter((one) => uppers.length === 0 || allowed.has(one.fingerprint));
  };

  const approvers = naming.flatMap((layer) => {
    const [admitted, [upper]] = [admittedIn(layer), uppersOf(layer)];
    const objection = upper && {
      message: `the ${upper.kind} policy names the approvers`,
      cite: cite(upper, "approvers"),
    };
    return layer.approvers.map((one) => ({
      ...one,
      overruled: (!admitted.includes(one) && objection) || null,
    }));
  });
  // A lower list with nobody left in it is no choice among the approvers, and leaves them all.
  const binding = naming.filter((one) => uppersOf(one).length === 0 || admittedIn(one).length > 0);
  const raising = layers.filter((one) => !binding.includes(one) && numberIn(one) > 1);
  if (binding.length === 0 && raising[0]) {
    const hint = 'List them under "approvers", or leave the number out.';
    throw invalidRule(cite(raising[0], "approvals"), "no layer names approvers", hint);
  }
  const quorums = binding.map((layer) => ({
    approvers: admittedIn(layer),
    required: Math.max(...[layer, ...raising].map(numberIn)),
    cite: cite(layer, "approvers"),
  }));
  return { approvers, quorums, warnings: doubtsAbout(approvers, quorums) };
}

/** One name for each person, who may have several keys. Two names with one key are one person. */
export function peopleAmong(approvers: readonly Approver[]): Map<Approver, string> {
  const people = new Map<Approver, string>();
  const claim = (one: Approver, name: string): void => {
    if (people.has(one)) return;
    people.set(one, name);
    for (const other of approvers) {
      const isSame = other.fingerprint === one.fingerprint;
      if (isSame || foldName(other.name) === foldName(one.name)) claim(other, name);
    }
  };
  for (const one of approvers) claim(one, one.name);
  return people;
}

/** Not any organisation outranks the user: a cloned project could name one of its own making. */
function outranks(upper: Layer, lower: Layer): boolean {
  if (upper.kind !== "organisation" || upper.file === lower.file) return false;
  return lower.kind === "project" || lower.above.includes(upper.file);
}

function doubtsAbout(approvers: Approvers["approvers"], quorums: readonly Quorum[]): string[] {
  const ignored = approvers.flatMap(({ name, cite, overruled }) =>
    overruled
      ? `${name} (${describeCitation(cite)}) is no approver: ${overruled.message} (${describeCitation(overruled.cite)}).`
      : [],
  );
  const unreachable = quorums.flatMap(({ approvers, required, cite }) => {
    const { size } = new Set(peopleAmong(approvers).values());
    return size < required
      ? `No review can count: it takes ${required} of the ${describeCitation(cite)}, and there ${size === 1 ? "is" : "are"} ${size}.`
      : [];
  });
  return [...ignored, ...unreachable];
}

function numberIn({ settings }: Layer): number {
  return settings.approvals ?? 1;
}
