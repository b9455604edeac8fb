import { join } from "node:path";
import type { LoadedSkill, SkillTree } from "@skillberth/bundle";
import {
  checkReviewRequest,
  type Decision,
  decide,
  defaultReviewer,
  loadPolicy,
  type Policy,
  planReview,
  type Review,
  type ReviewRequest,
  refusalOf,
  type Subject,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import type { Config, Origin } from "@skillberth/workspace";
import type { Ownership } from "../ownership.js";
import { createVetter, type Vetter } from "../vetting/index.js";
import type { Options } from "./sources.js";

/** Bytes, with what is known of where they came from. */
export interface Evidence {
  skill: LoadedSkill;
  /** Null when nothing on this machine shows that the bytes came from anywhere in particular. */
  origin: Origin | null;
  own: Ownership;
}

export interface Assessment extends Evidence {
  /** The evidence as `decide` and `planReview` take it. */
  subject: Subject;
  report: VetReport;
  decision: Decision;
}

/** A decision that permits, with the new review that it rests on, if any. */
export interface Permit {
  decision: Decision;
  review: Review | null;
}

export interface JudgeOptions extends Options {
  /** Record a review of what would otherwise be refused, where policy allows one. */
  approve?: ReviewRequest;
}

/** The middle of the pipeline: vets bytes and applies the scope's policy to them. */
export class Judge {
  readonly #options: JudgeOptions;
  readonly #vetter: Vetter;
  #reviewer: string | undefined;

  static async open(options: JudgeOptions, { network }: Config): Promise<Judge> {
    const { workspace, scope, offline, dryRun, approve } = options;
    if (approve) checkReviewRequest(approve, workspace.now());
    const fetch = async (url: string): Promise<Uint8Array> =>
      (await import("@skillberth/registry")).fetchBytes(url, { env: workspace.env, network });
    return new Judge(options, await loadPolicy(workspace, scope, { fetch, offline, dryRun }));
  }

  private constructor(
    options: JudgeOptions,
    readonly policy: Policy,
  ) {
    const cacheDir = join(options.workspace.user.stateDir, "cache");
    this.#options = options;
    this.#vetter = createVetter({ cacheDir, dryRun: options.dryRun, teamRules: policy.teamRules });
  }

  vet(tree: SkillTree): Promise<VetReport> {
    return this.#vetter.vet(tree);
  }

  /** `aliases` are folder names that a ban by name should also catch. */
  async assess({ skill, origin, own }: Evidence, aliases: string[] = []): Promise<Assessment> {
    const { name, header, tree, signer } = skill;
    const report = await this.vet(tree);
    const subject = { name, aliases, version: header.version, tree, origin, signer, own, report };
    const decision = decide(this.policy, subject, this.#options.workspace.now());
    return { skill, origin, own, subject, report, decision };
  }

  /** Throws the refusal, unless the skill is allowed or the caller's review makes it so. */
  permit({ subject, decision }: Assessment, { isDependency = false } = {}): Permit {
    const { workspace, approve } = this.#options;
    const now = workspace.now();
    // With a digest the caller vouches for exact bytes, so others are refused even when trusted.
    const digest = approve && checkReviewRequest(approve, now).digest;
    const vouched = digest === undefined || digest === decision.digest;
    if (decision.allowed && (vouched || isDependency)) return { decision, review: null };
    if (!approve) throw refusalOf(decision);

    this.#reviewer ??= approve.reviewer ?? defaultReviewer(workspace);
    const planned = planReview(this.policy, subject, { ...approve, reviewer: this.#reviewer }, now);
    return { decision: planned.decision, review: planned.isNew ? planned.review : null };
  }

  close(): Promise<void> {
    return this.#vetter.close();
  }
}
