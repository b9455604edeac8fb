import { listSome } from "@skillberth/schema";
import type { WeighedFinding } from "@skillberth/trust";
import { type Finding, foldedInto, gistOf } from "@skillberth/vet";
import { remarksOn } from "./acceptances.js";

/** Findings that say the same, as the first of them and its repeats. */
export interface Repeated<T extends Finding> {
  first: T;
  repeats: T[];
}

const PLACES_NAMED = 3;

/**
 * One group for each thing that is said, and within it one entry for each text that it is said of.
 * A reviewer has to read every flagged text once. A note's text is only an example.
 */
export function groupFindings<T extends WeighedFinding>(findings: readonly T[]): Repeated<T>[][] {
  const groups = new Map<string, Map<string, Repeated<T>>>();
  for (const finding of findings) {
    const { severity, excerpt } = finding;
    const said = `${gistOf(finding)} ${remarksOn(finding)}`;
    const texts = groups.get(said) ?? new Map<string, Repeated<T>>();
    groups.set(said, texts);
    const text = severity === "note" ? "" : excerpt;
    const known = texts.get(text);
    if (known) known.repeats.push(finding);
    else texts.set(text, { first: finding, repeats: [] });
  }
  return [...groups.values()].map((texts) => [...texts.values()]);
}

/** Such as "a.md:3, a.md:9, b.md:1 and 4 more". */
export function placesOf(findings: readonly Finding[]): string {
  const places = findings.map((one) => `${one.file}:${one.line}${foldedInto(one)}`);
  return listSome(places, PLACES_NAMED);
}
