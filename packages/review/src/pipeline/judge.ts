import { join } from "node:path";
import { type LoadedSkill, loadedFrom, type SkillTree } from "@skillberth/bundle";
import {
  advise,
  blank,
  expected,
  type Hint,
  hinted,
  hintOf,
  next,
  refused,
  SkillberthError,
  type StepOptions,
} from "@skillberth/schema";
import type { Ownership } from "@skillberth/standing";
import {
  checkReviewRequest,
  type Decision,
  decide,
  findBan,
  loadPolicy,
  openReviewer,
  type Policy,
  planReview,
  type Review,
  type Reviewer,
  type ReviewRequest,
  refusalOf,
  type Subject,
} from "@skillberth/trust";
import type { VetReport } from "@skillberth/vet";
import { createVetter, type Vetter, type VettingThreads } from "@skillberth/vet";
import type { Config, Origin } from "@skillberth/workspace";
import type { Answer, Refused } from "../queue/model.js";
import { ParentPlugins } from "./parent-plugins.js";
import { withFetch } from "./policy-fetch.js";
import type { Offer, Options } from "./sources.js";

/** Bytes, with what is known of where they came from. */
export interface Evidence {
  skill: LoadedSkill;
  /** Null when nothing on this machine shows that the bytes came from anywhere in particular. */
  origin: Origin | null;
  own: Ownership;
  /** The header's version, where that is known without reading the header. */
  version?: string | null;
  /** The plugins that it is a skill of, for the blacklist. */
  plugins?: Subject["plugins"];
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
  /** Kept warm over several sources by the caller, who closes them. */
  threads?: VettingThreads;
  /**
   * Without `approve`: asks about the bytes that a review would let in, and again if those bring
   * dependencies. An answer is for the digest that is its key. With none, the bytes are refused.
   */
  review?(refused: Refused[]): Promise<ReadonlyMap<string, Answer>>;
}

interface Pending extends Pick<PermitOptions, "dependencyOf"> {
  assessment: Assessment;
}

export interface PermitOptions {
  /** The skill that needs this one. */
  dependencyOf?: string;
  remedy?: Remedy;
}

/** What to do about a refusal that a review would lift, given the options that record one. */
export type Remedy = (
  approval: Pick<StepOptions, "approve" | "digest" | "accept" | "reason">,
) => Hint;

/** The middle of the pipeline: vets bytes and applies the scope's policy to them. */
export class Judge {
  /** By digest, the new reviews that are one of several, and so are kept whatever is installed. */
  readonly cosigned = new Map<string, { review: Review; report: VetReport }>();
  readonly plugins: ParentPlugins;
  readonly #options: JudgeOptions;
  readonly #vetter: Vetter;
  /** By digest, as is `#answers`. */
  readonly #pending = new Map<string, Pending>();
  readonly #answers = new Map<string, Answer | null>();
  #reviewer: Reviewer | SkillberthError | null;

  static async open(options: JudgeOptions, config: Config): Promise<Judge> {
    const { workspace, scope, approve } = options;
    if (approve) checkReviewRequest(approve, workspace.now());
    const policy = await loadPolicy(workspace, scope, withFetch(options, config));
    // One who may not review can still install what needs no review.
    const reviewer = approve && (await openReviewer(policy, approve, options).catch(refusal));
    return new Judge(options, policy, reviewer ?? null);
  }

  private constructor(
    options: JudgeOptions,
    readonly policy: Policy,
    reviewer: Reviewer | SkillberthError | null,
  ) {
    const cacheDir = join(options.workspace.user.stateDir, "cache");
    this.plugins = new ParentPlugins(policy);
    this.#options = options;
    this.#reviewer = reviewer;
    const { dryRun, threads } = options;
    this.#vetter = createVetter({ cacheDir, dryRun, threads, teamRules: policy.teamRules });
  }

  vet(tree: SkillTree): Promise<VetReport> {
    return this.#vetter.vet(tree);
  }

  /** `aliases` are folder names that a ban by name should also catch. */
  async assess(evidence: Evidence, aliases: string[] = []): Promise<Assessment> {
    const { skill, origin, own, plugins, version = skill.header.version } = evidence;
    const { name, tree, signer } = skill;
    const report = await this.vet(tree);
    const subject = { name, aliases, version, tree, origin, signer, own, report, plugins };
    const decision = decide(this.policy, subject, this.#options.workspace.now());
    return { skill, origin, own, subject, report, decision };
  }

  /** Evidence for bytes that were just read from their source. */
  async evidenceOf(offer: Offer, skill: LoadedSkill): Promise<Evidence> {
    const { origin, own } = offer;
    return { skill, origin, own, plugins: await this.plugins.identitiesOf(offer) };
  }

  /** Evidence for bytes whose origin is only claimed. That grants nothing, but a ban on it holds. */
  unproven(skill: LoadedSkill, claimed: Origin | null): Evidence {
    const identity = { ...skill, version: skill.header.version, origin: claimed };
    return { skill, origin: findBan(this.policy, identity) ? claimed : null, own: null };
  }

  /** For a folder with local edits, which no decision covers: the blacklist still sees it. */
  refuseBanned(tree: SkillTree, folder: string): void {
    if (this.policy.bans.length === 0) return;
    const skill = loadedFrom(tree, folder);
    const identity = { ...skill, aliases: [folder], version: skill.header.version, origin: null };
    const ban = findBan(this.policy, identity);
    if (ban) throw refused("blacklisted", ban.message, hintOf(ban));
  }

  /** Throws the refusal, unless the skill is allowed or the caller's review makes it so. */
  permit(assessment: Assessment, { dependencyOf, remedy }: PermitOptions = {}): Permit {
    const { subject, decision } = assessment;
    const { workspace } = this.#options;
    const answer = decision.approvable ? this.#answers.get(decision.digest) : null;
    if (answer === "declined") throw notApproved(subject);
    const approve: ReviewRequest | undefined = answer ?? this.#options.approve;
    const now = workspace.now();
    // With a digest the caller vouches for exact bytes, so others are refused even when trusted.
    const digest = approve && checkReviewRequest(approve, now).digest;
    const vouched = digest === undefined || digest === decision.digest;
    if (decision.allowed && (vouched || dependencyOf)) return { decision, review: null };
    const reviewer = this.#reviewer;
    if (!approve || !reviewer) {
      if (answer === undefined && this.#options.review && !this.#options.dryRun) {
        this.#pending.set(decision.digest, { assessment, dependencyOf });
      }
      const hint = decision.approvable ? remedy?.(approvalOf(decision)) : undefined;
      throw refusalOf(hint ? { ...decision, ...hinted(hint) } : decision);
    }

    if (reviewer instanceof SkillberthError) {
      throw decision.allowed || decision.approvable ? reviewer : refusalOf(decision);
    }
    // A dependency that was shown and answered for has a review of its own.
    const request = { ...approve, ...reviewer.identity, ...(!answer && { dependencyOf }) };
    const { review, isNew, decision: after } = planReview(this.policy, subject, request, now);
    if (isNew && (!after.allowed || (after.approvals.required ?? 1) > 1)) {
      this.cosigned.set(review.digest, { review, report: subject.report });
    }
    if (after.allowed) return { decision: after, review: isNew ? review : null };
    const hint = advise`With your review on record, another approver can use ${next("repeat", approvalOf(after))}.`;
    throw refusalOf({ ...after, ...hinted(hint) });
  }

  /** What `permit` has refused since the last call, and this person's review would count for. */
  async takePending(): Promise<Pending[]> {
    const pending = [...this.#pending.values()];
    this.#pending.clear();
    if (pending.length === 0 || this.policy.reviewsFixed) return [];
    this.#reviewer ??= await openReviewer(this.policy, {}, this.#options).catch(expected);
    if (this.#reviewer instanceof SkillberthError) return [];
    const { fingerprint } = this.#reviewer.identity;
    const isSigned = ({ approvals }: Decision): boolean =>
      approvals.reviews.some(({ review, doubt }) => !doubt && review.key === fingerprint);
    return pending.filter(({ assessment }) => !fingerprint || !isSigned(assessment.decision));
  }

  /** Settles some bytes for the rest of this run. Null leaves them to policy. */
  hear(digest: string, answer: Answer | null): void {
    this.#pending.delete(digest);
    this.#answers.set(digest, answer);
  }

  /** Makes the reviews that `permit` planned ready to be saved. */
  async sign(reviews: readonly Review[]): Promise<Review[]> {
    const reviewer = this.#reviewer;
    return reviewer && "sign" in reviewer ? reviewer.sign(reviews) : [];
  }

  close(): Promise<void> {
    return this.#vetter.close();
  }
}

function notApproved({ name }: Subject): SkillberthError {
  return refused(
    "review-declined",
    `${name} was not approved.`,
    "Run the command again for another look.",
  );
}

function refusal(error: unknown): SkillberthError {
  if (error instanceof SkillberthError && error.kind === "refused") return error;
  throw error;
}

function approvalOf({ digest, unaccepted }: Decision): Parameters<Remedy>[0] {
  return { approve: true, digest, accept: unaccepted, reason: blank("reason") };
}
