// The reviews for which the user has asked for the network.
import type { Subject } from "../../src/wire.js";

// Kept out of the address, so that following a link or a bookmark never uses the network.
const allowed = new Set<string>();

export function allowNetwork(subject: Subject): void {
  allowed.add(keyOf(subject));
}

export function mayUseNetwork(subject: Subject): boolean {
  return allowed.has(keyOf(subject));
}

function keyOf({ kind, scope, name, source, registry, from }: Subject): string {
  return JSON.stringify([kind, registry, from, kind === "source" ? source : [scope, name]]);
}
