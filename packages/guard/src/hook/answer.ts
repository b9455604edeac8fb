// One call of the hook. It runs before each use of a skill, so it imports nothing heavy.
import { basename, dirname, resolve } from "node:path";
import { ENTRY_FILE } from "@skillberth/bundle";
import { isRecord } from "@skillberth/schema";
import { openWorkspace, type Surroundings, type Workspace } from "@skillberth/workspace";
import { type Adapter, type Gate, optionalText } from "../adapters/adapter.js";
import { adapterOf } from "../adapters/index.js";
import { appendToLog, type Outcome } from "../log.js";
import { targetsCalled } from "./by-name.js";
import { targetsAt } from "./by-path.js";
import { HeldTexts } from "./held.js";
import type { Mode } from "./line.js";
import { asWarning, sentenceOnHeldText } from "./sentence.js";
import { filesOf } from "./shell.js";
import type { Target } from "./target.js";
import { type Verdict, verdictOn } from "./verdict.js";

export interface HookRequest {
  agent: string;
  gate: Gate;
  mode?: Mode;
  /** The JSON that the agent sent. */
  input: string;
}

/** The name by which `guardStatus` asks. It is always refused, and never recorded. */
export const PROBE = "skillberth-guard-probe";

const MOST_USED_AT_ONCE = 3;

/** Skills that go ahead only together. Of namesakes the first is the one that is used. */
interface Wanted {
  name?: string;
  targets: Target[];
  isUse: boolean;
}

interface Judged {
  target: Target;
  verdict: Verdict;
  isUse: boolean;
}

/**
 * What to print for the agent; null to let it go ahead. It throws when it cannot tell whether a
 * skill is at stake, and the line in the agent's settings then decides.
 */
export async function answerHook(
  { agent, gate, mode = "refuse", input: text }: HookRequest,
  surroundings: Surroundings,
): Promise<object | null> {
  const adapter = adapterOf(agent);
  const input: unknown = JSON.parse(text);
  if (!isRecord(input)) throw new Error("the hook's input is not an object");
  const call = adapter.read(input, gate);
  const answer = (reason: string): object =>
    mode === "warn" ? { systemMessage: asWarning(reason) } : adapter.refusal(reason, gate);
  if (call.names?.includes(PROBE)) return answer(PROBE);

  // An agent keeps the skills of the folder that it started in, wherever its shell has gone since.
  const started = adapter.startVariable && optionalText(surroundings.env[adapter.startVariable]);
  const start = openWorkspace({ ...surroundings, cwd: started || surroundings.cwd });
  const here = openWorkspace({
    ...surroundings,
    cwd: resolve(start.cwd, optionalText(input.cwd) ?? ""),
  });

  const wanted = call.tool
    ? touched(filesOf(call.tool, here), adapter, start)
    : await named(call.names ?? [], adapter, start.cwd === here.cwd ? [start] : [start, here]);

  const held = call.session && new HeldTexts(start, call.session);
  if (
    wanted.some(({ name, targets }) => name && held?.outlives(name, targets)) &&
    mode === "refuse"
  ) {
    return answer(sentenceOnHeldText());
  }

  const judged = await judge(wanted, mode, held);
  const refused = judged.filter(({ verdict }) => !verdict.allowed);
  const record = (outcome: Outcome, { target, verdict }: Judged): void =>
    appendToLog(target.workspace, { outcome, agent: adapter.id, call: call.id, verdict });
  for (const one of refused) record(mode === "warn" ? "warned" : "refused", one);
  if (mode === "warn" || refused.length === 0) {
    for (const one of judged.filter(({ isUse }) => isUse)) record("used", one);
  }
  return refused[0] ? answer(refused[0].verdict.message as string) : null;
}

/** Stops at the first refusal that is one. */
async function judge(wanted: readonly Wanted[], mode: Mode, held?: HeldTexts): Promise<Judged[]> {
  const judged: Judged[] = [];
  for (const { name = "", targets, isUse } of wanted) {
    for (const [index, target] of targets.entries()) {
      const found = await verdictOn(target);
      const verdict = held?.minding(found, target, name) ?? found;
      judged.push({ target, verdict, isUse: isUse && index === 0 });
      if (!verdict.allowed && mode === "refuse") return judged;
    }
  }
  return judged;
}

/** Once for each folder, though it may be found from several places. */
async function named(names: string[], adapter: Adapter, places: Workspace[]): Promise<Wanted[]> {
  const wanted: Wanted[] = [];
  for (const name of names) {
    const each = await Promise.all(places.map((place) => targetsCalled(name, adapter, place)));
    const targets = each
      .flat()
      .filter((one, at, all) => all.findIndex((it) => it.path === one.path) === at);
    wanted.push({ name, targets, isUse: true });
  }
  return wanted;
}

function touched(files: string[], adapter: Adapter, start: Workspace): Wanted[] {
  if (files.length === 0) return [];
  // To read many at once is to search them, not to use them.
  const entries = files.filter((file) => basename(file) === ENTRY_FILE);
  const used = adapter.usesByReading && entries.length <= MOST_USED_AT_ONCE ? entries : [];
  return targetsAt(files, adapter.id, start).map((target) => ({
    targets: [target],
    isUse: used.some((entry) => dirname(entry) === target.path),
  }));
}
