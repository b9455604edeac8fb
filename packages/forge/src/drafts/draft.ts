import { existsSync } from "node:fs";
import { checkName, markdownText, planSkill } from "@skillberth/scaffold";
import {
  advise,
  formatBytes,
  next,
  SKILL_TYPES,
  type SkillberthError,
  toSkillType,
  unsafe,
  usage,
} from "@skillberth/schema";
import { type Scope, scopeFor, transact, type Workspace } from "@skillberth/workspace";
import { type CommandsRun, workIn } from "../evidence/commands.js";
import { type Evidence, MAX_TEXT_BYTES } from "../evidence/evidence.js";
import { masked } from "../evidence/secrets.js";
import { evidenceGate, type Gate, noveltyGate, recurrenceGate, refusalAt } from "./gates.js";
import { draftPath, type Grounds, park } from "./parking.js";

export interface DraftRequest {
  name: string;
  /** Paths of transcripts, logs or output files. */
  evidence?: readonly string[];
  /** How often the author expects the task. */
  recurs?: number;
  description?: string;
  /** What people say to ask for it. */
  phrases?: string[];
  /** What prompted the draft, for the ledger. */
  trigger?: string;
  distinctFrom?: string[];
  type?: string;
  portable?: boolean;
  scope?: Scope;
  dryRun?: boolean;
}

export type DraftResult =
  | { gates: Gate[]; refusal: SkillberthError }
  | ({
      gates: Gate[];
      refusal: null;
      path: string;
      evidence: Evidence[];
      warnings: string[];
    } & CommandsRun);

/** More steps than this are a log, not a procedure. */
const MAX_STEPS = 40;
const MAX_STEP_LENGTH = 4000;

/** Tries all three gates, and parks a pre-filled draft if they pass. */
export async function draftSkill(
  workspace: Workspace,
  request: DraftRequest,
): Promise<DraftResult> {
  const {
    name,
    recurs,
    phrases = [],
    distinctFrom,
    portable,
    scope = scopeFor(workspace),
  } = request;
  const type = folderType(request.type ?? "skill");
  checkName(name, type);
  const description = withPhrases(request.description, phrases);

  const { gate, files } = evidenceGate(workspace, scope, request.evidence ?? []);
  const work = workIn(files);
  const candidate = {
    name,
    about: [description, ...phrases].join(" "),
    commands: work.commands,
    distinctFrom,
  };
  const gates = [gate, recurrenceGate(recurs), noveltyGate(workspace, candidate)];
  const refusal = refusalAt(gates);
  if (refusal) return { gates, refusal };

  const path = draftPath(scope, name);
  if (existsSync(path)) {
    throw unsafe(
      "draft-exists",
      `A draft of ${name} is already parked in ${path}.`,
      advise`Take it up with ${next("forge-resume", { subject: name })}, or delete that folder to start again.`,
    );
  }
  const evidence = files.map((file) => file.evidence);
  const steps = work.commands.filter(({ length }) => length <= MAX_STEP_LENGTH).slice(0, MAX_STEPS);
  const inputs = {
    steps: steps.map(toStep).join("\n\n"),
    programs: work.tools,
    commands: work.commands.join("\n"),
    evidence: evidencePage(evidence, work),
    phrases,
  };
  const plan = planSkill(workspace, {
    name,
    type,
    description,
    portable,
    template: "forge",
    inputs,
    scope,
  });
  const trigger = masked(request.trigger ?? `Done once, and expected ${recurs} more times.`);
  const grounds: Grounds = { formatVersion: 1, trigger, evidence, recurs, distinctFrom };
  if (!request.dryRun) {
    const draft = { name, path, scope, grounds };
    await transact(workspace, scope, (transaction) => park(transaction, draft, plan.files));
  }

  const warnings = files
    .filter(({ cut }) => cut)
    .map(
      (file) =>
        `Only the first ${formatBytes(MAX_TEXT_BYTES)} of ${file.evidence.path} were searched for commands.`,
    );
  if (work.unread > 0)
    warnings.push(
      `Records of the evidence that are damaged, or whose command a script computed, were passed over: ${work.unread}.`,
    );
  if (work.commands.length === 0)
    warnings.push("No commands were found in the evidence, so the steps are yours to write.");
  if (steps.length < work.commands.length) {
    warnings.push(
      `${steps.length} of ${work.commands.length} commands became steps; scripts/steps.sh has them all.`,
    );
  }
  return { gates, refusal, path, evidence, warnings, ...work };
}

function folderType(given: string): string {
  const type = toSkillType(given);
  if (type && type !== "workflow") return type;
  const types = SKILL_TYPES.filter((known) => known !== "workflow").join(", ");
  throw usage(
    "type-unknown",
    `A forged skill cannot have the type ${JSON.stringify(given)}.`,
    `Choose one of ${types}.`,
  );
}

/** Agents choose a skill by its description, so the phrases have to stand there too. */
function withPhrases(
  description: string | undefined,
  phrases: readonly string[],
): string | undefined {
  const absent = phrases.filter((phrase) => !description?.includes(phrase));
  if (!description?.trim() || absent.length === 0) return description;
  return `${description.trim()} Use when asked ${absent.map((phrase) => `"${phrase}"`).join(" or ")}.`;
}

function toStep(command: string, index: number): string {
  const number = `${index + 1}. `;
  const rest = `${fenced(command)}\n\nDone when: TODO(forge): name the output or file that shows it.`;
  return `${number}Run:\n\n${rest.replace(/^(?=.)/gm, " ".repeat(number.length))}`;
}

function evidencePage(evidence: readonly Evidence[], { failed }: CommandsRun): string {
  const files = evidence.map(
    ({ path, sha256 }) => `- ${markdownText(path.replace(/.*[/\\]/, ""))}, SHA-256 ${sha256}`,
  );
  const failures = failed.length > 0 ? ["## Commands that failed", ...failed.map(fenced)] : [];
  return ["This skill was forged from:", files.join("\n"), ...failures].join("\n\n");
}

/** The fence is longer than any in the command, which therefore cannot close it. */
function fenced(command: string): string {
  const longest = (command.match(/`+/g) ?? []).reduce(
    (most, { length }) => Math.max(most, length),
    2,
  );
  const fence = "`".repeat(longest + 1);
  return `${fence}sh\n${command.replace(/\r\n?/g, "\n")}\n${fence}`;
}
