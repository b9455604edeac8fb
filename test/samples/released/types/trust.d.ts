import { Capability, Finding, FileCoverage, TeamRule, VetReport } from "./vet.js";
import { Scope, Origin, Workspace } from "./workspace.js";
import { SkillTree } from "./bundle.js";
import { SkillberthError, Diagnostic } from "./schema.js";
type Grant = "sources" | "keys" | "reviews";
interface StoredKey {
    key: string;
    class?: "gold" | "trusted";
    name?: string;
}
interface StoredSources {
    formatVersion?: 1;
    extends?: string;
    sources?: string[];
    defaultSources?: boolean;
    keys?: StoredKey[];
    importReviews?: string[];
    importBlacklists?: string[];
    fixed?: Grant[];
    untrusted?: "approve" | "rewrite-only";
    requireSignature?: boolean;
    deny?: {
        capabilities?: string[];
        hosts?: string[];
        coverage?: FileCoverage["state"][];
    };
    rules?: TeamRule[];
    load?: {
        unmanaged?: "allow" | "deny";
        drifted?: "allow" | "deny";
    };
}
interface BlacklistEntry {
    name?: string;
    versions?: string;
    source?: string;
    digest?: string;
    file?: string;
    key?: string;
    fingerprint?: string;
    label?: string;
    reason?: string;
    date?: string;
}
interface Review {
    name: string;
    version: string | null;
    digest: string;
    source?: string;
    reviewer: string;
    reason: string;
    date: string;
    expires?: string;
    capabilities: Pick<Capability, "kind" | "value">[];
    accepted?: Pick<Finding, "rule" | "file" | "fingerprint">[];
}
type LayerKind = "built-in" | "organisation" | "user" | "project";
interface Citation {
    layer: LayerKind;
    file: string;
    at: string;
}
interface SourcePattern {
    id: string;
    gitId?: string;
    subpath: string;
}
interface Ban {
    entry: BlacklistEntry;
    source: SourcePattern | null;
    cite: Citation;
}
interface SourceRule extends SourcePattern {
    cite: Citation;
}
interface KeyRule {
    key: string;
    class: "gold" | "trusted";
    name: string | null;
    cite: Citation;
}
interface ReviewRule {
    review: Review;
    imported: boolean;
    cite: Citation;
}
interface Layer {
    kind: LayerKind;
    file: string;
    above: string[];
    settings: StoredSources;
    sources: SourceRule[];
    keys: KeyRule[];
    reviews: ReviewRule[];
    bans: Ban[];
}
type Offer<Rule> = Rule & {
    overruled: Objection | null;
};
interface Objection {
    message: string;
    cite: Citation;
}
interface Denial<Value = string> {
    value: Value;
    cite: Citation;
}
interface Policy {
    scope: Scope["kind"];
    layers: readonly Layer[];
    bans: Ban[];
    sources: Offer<SourceRule>[];
    keys: Offer<KeyRule>[];
    reviews: Offer<ReviewRule & {
        cannotAdmit: Objection | null;
    }>[];
    approvalForbidden: Objection | null;
    reviewsFixed: Objection | null;
    requireSignature: Citation | null;
    deny: {
        capabilities: Denial[];
        hosts: Denial[];
        coverage: Denial<FileCoverage["state"]>[];
    };
    teamRules: TeamRule[];
    load: {
        denyUnmanaged: Citation | null;
        denyDrifted: Citation | null;
    };
    warnings: string[];
}
declare function describeCitation({ layer, file, at }: Citation): string;
type TrustClass = "gold" | "trusted" | "untrusted" | "blacklisted";
interface Identity {
    name: string;
    aliases?: readonly string[];
    version: string | null;
    tree: SkillTree;
    origin: Origin | null;
    signer: string | null;
}
interface Subject extends Identity {
    own: Scope["kind"] | null;
    report: VetReport;
}
type Claimant = Omit<Subject, "report">;
type Check = "blacklist" | "own" | "key" | "source" | "review" | "signature" | "deny" | "vetting";
interface Step {
    check: Check;
    result: "pass" | "grant" | "none" | "fail";
    message: string;
    cite: Citation | null;
}
type RefusalCode = "blacklisted" | "untrusted" | "rewrite-only" | "signature-required" | "denied" | "finding-blocks";
interface Decision {
    readonly name: string;
    readonly digest: string;
    readonly scope: Scope["kind"];
    readonly class: TrustClass;
    readonly allowed: boolean;
    readonly code: RefusalCode | null;
    readonly basis: "own" | "key" | "source" | "review" | null;
    readonly reason: string;
    readonly hint: string;
    readonly approvable: boolean;
    readonly unaccepted: readonly string[];
    readonly review: Review | null;
    readonly steps: readonly Step[];
}
interface BanMatch extends Pick<Ban, "entry" | "cite"> {
    matched: string;
    message: string;
    hint: string;
}
declare function findBan({ bans }: Pick<Policy, "bans">, skill: Identity): BanMatch | null;
declare function classify(policy: Policy, skill: Claimant, now: Date): TrustClass;
declare function decide(policy: Policy, skill: Subject, now: Date): Decision;
declare function assertPermitted(decision: Decision, tree: SkillTree, scope: Scope): void;
declare function refusalOf({ code, reason, hint }: Decision): SkillberthError;
declare function hasExpired({ expires }: Review, now: Date): boolean;
declare function shellWord(word: string): string;
interface EditOptions {
    dryRun?: boolean;
}
interface BlacklistChange {
    file: string;
    entries: BlacklistEntry[];
}
declare function addBans(workspace: Workspace, scope: Scope, bans: readonly BlacklistEntry[], options?: EditOptions): Promise<BlacklistChange>;
declare function removeBans(workspace: Workspace, scope: Scope, bans: readonly BlacklistEntry[], options?: EditOptions): Promise<BlacklistChange>;
declare function saveReviews(scope: Scope, added: readonly Review[], options?: EditOptions): Promise<void>;
declare function revokeReviews(scope: Scope, nameOrDigest: string, options?: EditOptions): Promise<Review[]>;
interface TrustChange {
    kind: "source" | "key";
    value: string;
    file: string;
    changed: boolean;
}
declare function addTrust(workspace: Workspace, scope: Scope, sourceOrKey: string, { dryRun, ...details }?: Omit<StoredKey, "key"> & EditOptions): Promise<TrustChange>;
declare function removeTrust(workspace: Workspace, scope: Scope, sourceOrKey: string, options?: EditOptions): Promise<TrustChange>;
interface PolicyOptions {
    fetch?(url: string): Promise<Uint8Array>;
    offline?: boolean;
    dryRun?: boolean;
}
declare function loadPolicy(workspace: Workspace, scope: Scope, options?: PolicyOptions): Promise<Policy>;
interface ReviewRequest {
    reason: string;
    reviewer?: string;
    digest?: string;
    accept?: readonly string[];
    expires?: string;
}
interface PlannedReview {
    review: Review;
    isNew: boolean;
    decision: Decision;
}
declare function planReview(policy: Policy, skill: Subject, request: ReviewRequest & {
    reviewer: string;
}, now: Date): PlannedReview;
declare function recordReview(policy: Policy, skill: Subject, request: ReviewRequest, { workspace, scope, ...options }: {
    workspace: Workspace;
    scope: Scope;
} & EditOptions): Promise<PlannedReview>;
declare function checkReviewRequest(request: ReviewRequest, now: Date): ReviewRequest;
declare function reviewerOf({ reviewer }: ReviewRequest, workspace: Workspace): string;
declare function reviewsOf({ reviews }: Policy, name: string): Review[];
interface RewriteOrigin {
    formatVersion: 1;
    name: string;
    source: string;
    revision?: string;
    digest: string;
    license: string | null;
    fingerprint: string;
}
declare const REWRITE_FILES: {
    readonly origin: "rewrite-origin.json";
    readonly checklist: "REWRITE.md";
};
declare function checkRewrite(tree: SkillTree): Diagnostic[];
interface Similarity {
    instructions: number;
    files: number | null;
    borrowed: number;
    isCopy: boolean;
}
declare function fingerprintOf(tree: SkillTree, boilerplate?: readonly string[]): string;
declare function similarityTo(fingerprint: string, tree: SkillTree): Similarity;
export { REWRITE_FILES, addBans, addTrust, assertPermitted, checkReviewRequest, checkRewrite, classify, decide, describeCitation, findBan, fingerprintOf, hasExpired, loadPolicy, planReview, recordReview, refusalOf, removeBans, removeTrust, reviewerOf, reviewsOf, revokeReviews, saveReviews, shellWord, similarityTo };
export type { BanMatch, BlacklistChange, BlacklistEntry, Citation, Decision, Identity, PlannedReview, Policy, PolicyOptions, Review, ReviewRequest, RewriteOrigin, Similarity, Step, Subject, TrustChange, TrustClass };
