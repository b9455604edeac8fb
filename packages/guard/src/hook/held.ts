// Some agents read every SKILL.md when they start. To restore or remove a refused skill then mends
// the folder, while the agent would still serve what it read.
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { ENTRY_FILE, sha256 } from "@skillberth/bundle";
import type { Workspace } from "@skillberth/workspace";
import type { Session } from "../adapters/adapter.js";
import { Memory } from "./memory.js";
import { sentenceOnHeldText } from "./sentence.js";
import type { Target } from "./target.js";
import type { Verdict } from "./verdict.js";

interface Held {
  path: string;
  /** In lower case. */
  names: string[];
  /** The hash of its SKILL.md, if that is as old as the session. */
  text: string | null;
}

interface Kept {
  skills: Held[];
  /** Dates a session that the agent does not date. */
  firstSeenAt: number;
}

/** The skills that one session of such an agent was refused. */
export class HeldTexts {
  readonly #memory: Memory<Kept>;
  readonly #kept: Kept;
  /** Never earlier than the start that it stands for: too late a date only refuses more. */
  readonly #startedAt: number;

  constructor(workspace: Workspace, { id, startedAt }: Session) {
    this.#memory = new Memory(workspace, "held", [id]);
    const kept = this.#memory.recall();
    this.#kept = kept ?? { skills: [], firstSeenAt: Date.now() };
    this.#startedAt = startedAt ?? kept?.firstSeenAt ?? Number.POSITIVE_INFINITY;
    if (!kept && startedAt === undefined) this.#memory.keep(this.#kept);
  }

  /** Whether a name that now lacks this folder, or any, had a refused one. */
  outlives(name: string, targets: readonly Target[]): boolean {
    const isGone = ({ path }: Held): boolean => !targets.some((target) => target.path === path);
    return this.#kept.skills.some(
      (held) => held.names.includes(name.toLowerCase()) && isGone(held),
    );
  }

  /** Notes a refusal, and refuses other bytes in the place of a text that was refused. */
  minding(verdict: Verdict, target: Target, asked: string): Verdict {
    const { path } = target;
    const entry = path.endsWith(ENTRY_FILE) ? path : join(path, ENTRY_FILE);
    const text = (): string => sha256(readFileSync(entry));
    const held = this.#kept.skills.find((one) => one.path === path);

    if (verdict.allowed) {
      if (!held?.text || held.text === text()) return verdict;
      const message = sentenceOnHeldText();
      return { ...verdict, allowed: false, code: "text-held", reason: message, message };
    }
    if (held || verdict.digest === null) return verdict;
    const names = [asked, verdict.name, basename(path)].map((name) => name.toLowerCase());
    const isAsOld = statSync(entry).ctimeMs <= this.#startedAt;
    this.#kept.skills.push({ path, names, text: isAsOld ? text() : null });
    this.#memory.keep(this.#kept);
    return verdict;
  }
}
