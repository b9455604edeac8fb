import type { Limits } from "@skillberth/schema";
import { type Grounds, groundsHold, readFound } from "@skillberth/standing";
import type { TrustClass } from "@skillberth/trust";
import type { Scope } from "@skillberth/workspace";
import { Memory } from "./memory.js";
import type { Target } from "./target.js";

/** What the guard says of one folder. */
export interface Verdict {
  /** The name that its uses are counted under. */
  name: string;
  path: string;
  scope: Scope["kind"];
  /** Of the bytes found. Null when they, or what judges them, could not be read. */
  digest: string | null;
  trust: TrustClass | null;
  allowed: boolean;
  /** Why it is refused, as a stable word. Null when it is allowed. */
  code: string | null;
  /** The rule that decided, in full. It may quote the skill, so it is not for a model. */
  reason: string;
  /** What settles a refusal; empty when it is allowed. */
  hint: string;
  /** For a refusal, one sentence for the model: why, and the command that settles it. */
  message: string | null;
}

/** A verdict, with all that it rests on besides the folder's bytes. */
export interface Remembered {
  grounds: Grounds;
  verdict: Verdict;
  limits: Limits;
}

export function memoryOf({ workspace, path, root }: Target): Memory<Remembered> {
  return new Memory(workspace, "verdict", [workspace.project?.root, path, root]);
}

/**
 * Hashes the folder as it is now. `standing` is asked again unless it judged these very bytes, and
 * no policy, lock or receipt has changed since: loading it takes several times as long as the rest.
 */
export async function verdictOn(target: Target): Promise<Verdict> {
  return recall(target) ?? (await import("./afresh.js")).assessAndRemember(target);
}

function recall(target: Target): Verdict | null {
  const kept = memoryOf(target).recall();
  try {
    if (!kept || !groundsHold(kept.grounds, target.path, target.workspace)) return null;
    return readFound(target.path, kept.limits).digest === kept.verdict.digest ? kept.verdict : null;
  } catch {
    // Asking afresh will say what is wrong.
    return null;
  }
}
