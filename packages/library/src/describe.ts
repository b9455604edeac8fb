// All that is known of one skill.
import { sizeOf } from "@skillberth/bundle";
import { expected, hintOf, type SkillberthError, usage } from "@skillberth/schema";
import { agentsByEntry, type LockEntry } from "@skillberth/standing";
import type { Decision, Review } from "@skillberth/trust";
import type { Verdict } from "@skillberth/vet";
import type { Catalogue } from "./catalogue/catalogue.js";
import { viewsOf } from "./explain.js";
import { Gate, type Standing } from "./serve/gate.js";
import type { Shelf } from "./shelf.js";
import type { Skill } from "./skill.js";
import type { DayOfUse } from "./usage/counts.js";

interface Findings {
  size: number | null;
  files: { path: string; size: number }[];
  standing: Standing | null;
  /** What the lock wants there, and what this checkout last put there. */
  wanted: LockEntry | null;
  placed: LockEntry | null;
  /** Why it may not be served. */
  refusal: SkillberthError | null;
  verdict: Verdict | null;
  /** On the bytes found, with the review behind it. */
  decision: Decision | null;
  review: Review | null;
}

export interface Description extends Omit<Skill, "size">, Findings {
  /** The agents in use that would load it, from here or from one of its `copies`. */
  agents: string[];
  /** The other folders of its name, present or only wanted. */
  copies: Pick<Skill, "dir" | "scope" | "state" | "digest" | "trust">[];
  /** The entry files of the other skills that it takes the name from. */
  shadows: string[];
  usage: DayOfUse[];
}

const NO_FINDINGS: Findings = {
  size: null,
  files: [],
  standing: null,
  wanted: null,
  placed: null,
  refusal: null,
  verdict: null,
  decision: null,
  review: null,
};

export async function describeSkill(
  shelf: Shelf,
  catalogue: Catalogue,
  name: string,
): Promise<Omit<Description, "usage">> {
  const skill = catalogue.find(name) ?? catalogue.findAbsent(name);
  if (!skill) throw await absenceOf(shelf, catalogue, name);
  const others = [...catalogue.skills, ...catalogue.absent].filter(
    (other) => other !== skill && other.name === skill.name,
  );
  const seenBy = agentsByEntry(await viewsOf(shelf, catalogue));
  const same = [skill, ...others.filter(({ copyOf }) => copyOf === skill.entry)];
  return {
    ...skill,
    ...(await findingsOn(shelf, skill, catalogue.absent.includes(skill))),
    agents: [...new Set(same.flatMap(({ entry }) => seenBy.get(entry) ?? []))],
    copies: others.map(({ dir, scope, state, digest, trust }) => ({
      dir,
      scope,
      state,
      digest,
      trust,
    })),
    shadows: others
      .filter(({ shadowedBy }) => shadowedBy === skill.entry)
      .map(({ entry }) => entry),
  };
}

async function absenceOf(shelf: Shelf, catalogue: Catalogue, name: string): Promise<Error> {
  const gate = await Gate.open(shelf).catch(expected);
  const disabled = gate instanceof Gate && gate.disabled(name);
  if (!disabled) return catalogue.notFound(name);
  return usage("skill-not-found", disabled.message, hintOf(disabled));
}

/** A skill whose files or policy cannot be read can still be described. */
async function findingsOn(shelf: Shelf, skill: Skill, isAbsent: boolean): Promise<Findings> {
  try {
    const gate = await Gate.open(shelf);
    if (isAbsent) return { ...NO_FINDINGS, ...gate.entriesOf(skill) };
    const { tree, standing, lock, placed, refusal, assess } = gate.inspect(skill);
    const { report, decision } = await assess();
    return {
      size: sizeOf(tree),
      files: tree.files.map(({ path, bytes }) => ({ path, size: bytes.length })),
      standing,
      wanted: lock,
      placed,
      refusal,
      verdict: report.verdict,
      decision,
      review: decision.review,
    };
  } catch (error) {
    shelf.warn(expected(error).message);
    return NO_FINDINGS;
  }
}
