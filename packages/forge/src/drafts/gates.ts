import { readFileSync } from "node:fs";
import {
  type DiscoveredSkill,
  discoverSkills,
  overlapping,
  type Topic,
} from "@skillberth/discover";
import {
  advise,
  blank,
  decodeText,
  type Hint,
  type Hinted,
  hinted,
  hintOf,
  next,
  SkillberthError,
} from "@skillberth/schema";
import { ownershipIn } from "@skillberth/standing";
import type { Scope, Workspace } from "@skillberth/workspace";
import { type ReadEvidence, readEvidence } from "../evidence/evidence.js";
import { notMet } from "../failures.js";

/** Its hint is empty when it passed. */
export interface Gate extends Hinted {
  gate: "evidence" | "recurrence" | "novelty";
  passed: boolean;
  message: string;
}

const MIN_RECURRENCES = 3;
/** Fewer commands than this, or shorter ones, are in many skills by chance. */
const MIN_SHARED_COMMANDS = 3;
const MIN_COMMAND_LENGTH = 12;
const SHARED_COMMANDS = 0.8;

/** Gate 1: it was done once for real. */
export function evidenceGate(
  workspace: Workspace,
  scope: Scope,
  paths: readonly string[],
): { gate: Gate; files: ReadEvidence[] } {
  const refuse = (message: string, hint: Hint) => ({
    gate: failed("evidence", message, hint),
    files: [],
  });
  if (paths.length === 0) {
    return refuse(
      "No evidence was given.",
      advise`Do the work once for real, and name its transcript, log or output with ${next("repeat", { evidence: blank("file") })}.`,
    );
  }
  try {
    const files = paths.map((path) => readEvidence(workspace, scope, path));
    const named = files.map(({ evidence }) => `${evidence.path} (${evidence.sha256.slice(0, 12)})`);
    return { gate: passed("evidence", `Done for real: ${named.join(", ")}.`), files };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    return refuse(error.message, hintOf(error));
  }
}

/** Gate 2: it will recur, as the author states. */
export function recurrenceGate(recurs: number | undefined): Gate {
  if (recurs === undefined) {
    const hint = advise`Say how often with ${next("repeat", { recurs: blank("times") })}. Below ${MIN_RECURRENCES}, write a note instead.`;
    return failed("recurrence", "It is not stated how often the task will recur.", hint);
  }
  if (recurs >= MIN_RECURRENCES)
    return passed("recurrence", `It will recur ${recurs} times or more.`);
  const message = `The task has to recur at least ${MIN_RECURRENCES} times, not ${recurs}.`;
  return failed("recurrence", message, "A one-off is a note, not a skill. Write it in your notes.");
}

export interface Candidate extends Topic {
  commands?: readonly string[];
  /** Skills that the author has compared it with, and found to be different. */
  distinctFrom?: readonly string[];
}

/** Gate 3: no skill that an agent can find here covers it already. */
export function noveltyGate(workspace: Workspace, candidate: Candidate): Gate {
  const { name, commands = [], distinctFrom = [] } = candidate;
  const library = discoverSkills(workspace)
    .skills.filter(({ shadowed }) => !shadowed)
    .map((skill) => ({ ...skill, about: [skill.description, ...skill.triggerPhrases].join(" ") }));
  const ownershipOf = ownershipIn(workspace);
  const isOwn = ({ flat, entry, dir }: DiscoveredSkill): boolean =>
    ownershipOf(flat ? entry : dir) !== null;
  const covered = (skill: DiscoveredSkill, why: string): Gate => {
    const step = next("forge-revise", { subject: skill.name });
    const revise = isOwn(skill)
      ? advise`Improve it with ${step}.`
      : advise`Use it, or make it your own in skills/ and improve it with ${step}.`;
    const otherwise =
      skill.name === name
        ? "choose another name"
        : advise`add ${next("repeat", { distinctFrom: skill.name })}`;
    const message = `${skill.name} (${skill.entry}) covers this already: ${why}.`;
    return failed("novelty", message, advise`${revise} If this is another task, ${otherwise}.`);
  };

  const namesake = library.find((skill) => skill.name === name);
  if (namesake) return covered(namesake, "it has the same name");
  const isOpen = (skill: Topic): boolean => !distinctFrom.includes(skill.name);
  const close = overlapping(candidate, library).find(({ skill }) => isOpen(skill));
  if (close)
    return covered(close.skill, `the two are described ${Math.round(close.score * 100)}% alike`);

  const telling = [...new Set(commands)].filter((command) => command.length >= MIN_COMMAND_LENGTH);
  const twin =
    telling.length >= MIN_SHARED_COMMANDS &&
    library.find(
      (skill) => !skill.broken && isOwn(skill) && isOpen(skill) && holdsMost(skill, telling),
    );
  if (twin) return covered(twin, "its steps are the same commands");
  return passed("novelty", `Nothing in the library of ${library.length} covers it.`);
}

/** The failure of every gate that did not pass, under the code of the first. */
export function refusalAt(gates: readonly Gate[]): SkillberthError | null {
  const closed = gates.filter((gate) => !gate.passed);
  if (!closed[0]) return null;
  const messages = closed.map(({ gate, message }) => `The ${gate} gate refuses. ${message}`);
  return notMet(
    `gate-${closed[0].gate}`,
    messages.join(" "),
    closed.map(hintOf).reduce((earlier, hint) => advise`${earlier} ${hint}`),
  );
}

function holdsMost({ entry }: DiscoveredSkill, commands: readonly string[]): boolean {
  const flat = (text: string): string => text.replace(/\s+/g, " ");
  const text = flat(decodeText(readFileSync(entry)).text);
  return (
    commands.filter((command) => text.includes(flat(command))).length >=
    SHARED_COMMANDS * commands.length
  );
}

function passed(gate: Gate["gate"], message: string): Gate {
  return { gate, passed: true, message, hint: "" };
}

function failed(gate: Gate["gate"], message: string, hint: Hint): Gate {
  return { gate, passed: false, message, ...hinted(hint) };
}
