// Asks `standing`, and words its answer.
import { basename } from "node:path";
import { messageOf, SkillberthError } from "@skillberth/schema";
import { type Account, groundsOf, openAccount, type Standing } from "@skillberth/standing";
import type { Decision } from "@skillberth/trust";
import type { Workspace } from "@skillberth/workspace";
import { sentenceOnFault, sentenceOnRefusal } from "./sentence.js";
import type { Target } from "./target.js";
import { memoryOf, type Verdict } from "./verdict.js";

/** Judges many folders, opening each project's account once. It never uses the network. */
export class Assessor {
  readonly #accounts = new Map<string | undefined, Promise<Account>>();

  constructor(private readonly dryRun = false) {}

  /** Whatever goes wrong becomes a refusal. */
  async verdictOn(target: Target, remember = false): Promise<Verdict> {
    const { path, scope, workspace } = target;
    const readAt = Date.now();
    try {
      const account = await this.#accountOf(workspace);
      const standing = account.standingOf(target);
      const { decision } = await standing.assess();
      const verdict = verdictOf(decision, standing, target);
      const grounds = remember && (await groundsOf(standing, account, readAt, decision.name));
      if (grounds) memoryOf(target).keep({ grounds, verdict, limits: account.limits });
      return verdict;
    } catch (error) {
      const code = error instanceof SkillberthError ? error.code : "internal-error";
      const hint = error instanceof SkillberthError ? error.hint : "Mend the cause, and try again.";
      return {
        ...{ name: basename(path), path, scope, digest: null, trust: null },
        ...{ allowed: false, code, reason: messageOf(error), hint },
        message: sentenceOnFault(target, code),
      };
    }
  }

  async close(): Promise<void> {
    for (const opening of this.#accounts.values()) await (await opening.catch(() => null))?.close();
  }

  #accountOf(workspace: Workspace): Promise<Account> {
    const key = workspace.project?.root;
    const opening =
      this.#accounts.get(key) ?? openAccount(workspace, { offline: true, dryRun: this.dryRun });
    this.#accounts.set(key, opening);
    return opening;
  }
}

export async function assessAndRemember(target: Target): Promise<Verdict> {
  const assessor = new Assessor();
  try {
    return await assessor.verdictOn(target, true);
  } finally {
    await assessor.close();
  }
}

function verdictOf(decision: Decision, standing: Standing, target: Target): Verdict {
  const { kind, plugin } = target.root;
  const isBuiltIn = kind === "bundled" && !decision.allowed && decision.class !== "blacklisted";
  const allowed = decision.allowed || isBuiltIn;
  const edited = !allowed && standing.state === "edited" ? " It was edited since its install." : "";
  return {
    name: plugin ? `${plugin.replace(/@[^@]*$/, "")}:${decision.name}` : decision.name,
    path: target.path,
    scope: target.scope,
    digest: standing.requireFound().digest,
    trust: decision.class,
    allowed,
    code: allowed ? null : decision.code,
    reason: isBuiltIn ? `${decision.name} is built into its agent.` : decision.reason + edited,
    hint: allowed ? "" : decision.hint,
    message: allowed ? null : sentenceOnRefusal(target, standing, decision),
  };
}
