import { Omission, LoadedSkill, SkippedPath, SkillTree } from "./bundle.js";
import { Diagnostic, SkillberthError } from "./schema.js";
import { Decision, Subject, ReviewRequest, Policy, Review, Identity, BlacklistEntry, RewriteOrigin } from "./trust.js";
import { FileChange, Conflict, MergeOptions, VersionStatus } from "./versions.js";
import { VetReport, CapabilityDiff, Finding, VetOptions } from "./vet.js";
import * as _skillberth_workspace from "./workspace.js";
import { SourceKind, Scope, Workspace, Origin } from "./workspace.js";
import { SourceSkill } from "./registry.js";
import { Skipped } from "./discover.js";
interface LockedSource {
    kind: SourceKind | "own" | "adopted";
    location: string;
    path: string;
    ref?: string;
    resolved?: string;
}
interface LockEntry {
    name?: string;
    source: LockedSource;
    selfContained?: true;
    version: string | null;
    digest: string;
    executable?: string[];
    requires?: Record<string, string>;
    agents: string[];
    targets: string[];
    mode: "copy" | "link";
    pinned?: {
        reason?: string;
    };
    disabled?: true;
}
type Lock = ReadonlyMap<string, LockEntry>;
declare function lockPath(scope: Scope): string;
declare function readLock(scope: Scope): Lock;
type Action = "install" | "restore" | "update" | "rollback" | "import" | "enable" | "disable" | "remove" | "pin" | "unpin";
interface UpdateDiff {
    files: FileChange[];
    capabilities: CapabilityDiff;
}
interface Change {
    name: string;
    action: Action;
    before: LockEntry | null;
    after: LockEntry | null;
    paths: string[];
    written: string[];
    removed: string[];
    displaced: string[];
    merged: string[];
    content: ChangeContent | null;
    diff: UpdateDiff | null;
    requiredBy: string | null;
    warnings: string[];
}
interface ChangeContent {
    decision: Decision;
    approves: boolean;
    report: VetReport;
    files: {
        path: string;
        size: number;
    }[];
    omitted: readonly Omission[];
    diagnostics: Diagnostic[];
}
interface Unchanged {
    name: string;
    reason: "current" | "edited" | "pinned" | "disabled" | "ahead" | "out-of-range" | "no-source";
    message: string;
}
interface Failure {
    name: string;
    error: SkillberthError;
    decision?: Decision;
    report?: VetReport;
    diff?: UpdateDiff | null;
    conflicts?: (Conflict & {
        change: FileChange | null;
    })[];
}
interface Plan {
    readonly scope: Scope;
    readonly changes: readonly Change[];
    readonly unchanged: readonly Unchanged[];
    readonly failures: readonly Failure[];
    readonly warnings: readonly string[];
}
type Ownership = Scope["kind"] | null;
declare function ownershipOf(path: string, workspace: Workspace): Ownership;
declare function ownershipIn(workspace: Workspace): (path: string) => Ownership;
interface Options {
    workspace: Workspace;
    scope: Scope;
    registry?: string;
    offline?: boolean;
    dryRun?: boolean;
    interactive?: boolean;
    onProgress?(name: string, total: number): void;
    onFetch?(location: string, progress: string): void;
}
interface Offer extends Pick<SourceSkill, "name" | "origin" | "yanked" | "load"> {
    version: string | null;
    description: string | null;
    source: LockedSource;
    selfContained: boolean;
    own: Ownership;
}
interface Evidence {
    skill: LoadedSkill;
    origin: Origin | null;
    own: Ownership;
    version?: string | null;
}
interface Assessment extends Evidence {
    subject: Subject;
    report: VetReport;
    decision: Decision;
}
interface JudgeOptions extends Options {
    approve?: ReviewRequest;
}
interface AssessOptions extends Options {
    skills?: readonly string[];
    filter?(skill: {
        name: string;
        origin: Origin;
    }): boolean;
    onOpen?(source: {
        policy: Policy;
        total: number;
        warnings: string[];
        skipped: SkippedPath[];
    }): void;
}
type AssessedSkill = {
    name: string;
    origin: Origin;
} & ((Assessment & {
    error: null;
}) | {
    error: SkillberthError;
});
declare function assessSource(text: string, options: AssessOptions): AsyncGenerator<AssessedSkill>;
interface Receipt {
    name: string;
    version: string | null;
    origin: Origin;
    signer: string | null;
    own: string | null;
}
declare function putTree(workspace: Workspace, tree: SkillTree): void;
declare function getTree(workspace: Workspace, digest: string): SkillTree | null;
declare function receiptsFor(workspace: Workspace, digest: string): Receipt[];
interface PlanOptions extends JudgeOptions {
    overwrite?: boolean;
}
interface Staged {
    entry: LockEntry | null;
    backup: string | null;
    fallbacks: {
        path: string;
        used: "junction" | "copy";
    }[];
}
interface ApplyOptions {
    onProgress?(name: string, total: number): void;
    onWait?(): void;
}
interface Applied {
    skills: Map<string, Staged>;
    warnings: string[];
}
declare function applyPlan(plan: Plan, options?: ApplyOptions): Promise<Applied>;
declare function recover(workspace: Workspace, scopes?: Scope[]): Promise<void>;
interface Baseline {
    kind: "approved" | "installed";
    digest: string;
    version: string | null;
    review: Review | null;
}
interface Comparison {
    baseline: Baseline;
    changed: boolean;
    files: FileChange[] | null;
    capabilities: CapabilityDiff<Review["capabilities"][number]> | null;
    findings: Finding[];
}
interface CompareOptions {
    workspace: Workspace;
    scope: Scope;
    policy: Policy;
    against?: Baseline["kind"];
}
type Comparer = (skill: {
    name: string;
    tree: SkillTree;
    report: VetReport;
}) => Promise<Comparison | null>;
declare function createComparer({ workspace, scope, policy, against }: CompareOptions): Comparer;
interface Approval {
    name: string;
    status: "approved" | "unchanged" | "declined" | "refused" | "failed";
    digest: string | null;
    review: Review | null;
    report: VetReport | null;
    comparison: Comparison | null;
    error: SkillberthError | null;
}
interface ApproveOptions extends AssessOptions {
    confirm?(approval: Approval): Promise<boolean>;
}
declare function approveSource(text: string, request: ReviewRequest, options: ApproveOptions): Promise<Approval[]>;
interface Provenance {
    digest: string;
    identities: Identity[];
    admitted: boolean;
    proven: Identity & {
        own: Ownership;
    };
}
declare function provenanceOf(workspace: Workspace, tree: SkillTree, folder: string, managed: {
    entry: LockEntry;
    scope: Scope;
} | null, claimed?: _skillberth_workspace.Origin | null): Provenance;
interface InstalledCopy {
    path: string;
    state: "intact" | "edited" | "missing" | "unreadable";
    tree: SkillTree | null;
}
interface InstalledSkill {
    name: string;
    entry: LockEntry;
    paths: string[];
    inspect(): InstalledCopy[];
}
declare function listInstalled(workspace: Workspace, scope: Scope): InstalledSkill[];
interface AuditIssue {
    kind: "blacklisted" | "drift" | "missing" | "review-lapsed" | "not-permitted" | "unreadable" | "omitted-code" | "quarantined";
    severity: "problem" | "notice";
    message: string;
    hint: string;
}
interface QuarantineRecord {
    formatVersion: 1;
    name: string;
    digest: string | null;
    scope: Scope["kind"];
    from: string | null;
    reason: string;
    date: string;
}
interface Quarantined extends Omit<QuarantineRecord, "formatVersion"> {
    id: string;
    path: string;
}
declare function listQuarantine(workspace: Workspace): Quarantined[];
interface AuditOptions extends Pick<Options, "offline" | "dryRun" | "onProgress"> {
    scopes?: readonly Scope[];
    quarantine?: boolean;
}
interface AuditedSkill {
    name: string;
    path: string;
    scope: Scope["kind"];
    managed: boolean;
    digest: string | null;
    issues: AuditIssue[];
    quarantined: Quarantined | null;
}
interface Audit {
    passed: boolean;
    skills: AuditedSkill[];
    skipped: Skipped[];
    warnings: string[];
}
declare function audit(workspace: Workspace, options?: AuditOptions): Promise<Audit>;
interface SkillDiff {
    name: string;
    folder: string | null;
    digest: string | null;
    comparison: Comparison | null;
    error: SkillberthError | null;
}
type DiffOptions = AssessOptions & Pick<CompareOptions, "against">;
declare function diffSource(text: string, options: DiffOptions): Promise<SkillDiff[]>;
type BanOptions = Options & {
    skills?: readonly string[];
};
declare function bansFor(text: string, options: BanOptions): Promise<{
    entries: BlacklistEntry[];
    warnings: string[];
}>;
declare function templateTexts(workspace: Workspace, scope: Scope): Promise<string[]>;
declare function restoreQuarantined(workspace: Workspace, idOrName: string, options?: Pick<Options, "offline" | "dryRun">): Promise<Quarantined[]>;
interface RewriteOptions extends Omit<AssessOptions, "filter"> {
    name?: string;
    description?: string;
}
interface Rewrite {
    name: string;
    path: string;
    files: string[];
    original: RewriteOrigin;
    capabilities: VetReport["capabilities"];
    reference: Quarantined;
    moved: Quarantined[];
    remaining: string[];
}
declare function rewriteSource(text: string, options: RewriteOptions): Promise<Rewrite>;
interface StoredBackup {
    formatVersion: 1;
    action: string;
    date: string;
    lock: object;
    saved: string[];
    precious: boolean;
    wrote: string[];
}
interface Backup extends Omit<StoredBackup, "formatVersion" | "lock"> {
    number: number;
    folder: string;
    entry: LockEntry | null;
}
declare function listBackups(workspace: Workspace, scope: Scope, name: string): Backup[];
declare function eventsOf({ scope, changes }: Plan): {
    name: string;
    payload: object;
}[];
declare function planImport(names: readonly string[], options: PlanOptions): Promise<Plan>;
declare function describeSource({ kind, location, path, ref }: LockedSource): string;
interface InstallOptions extends PlanOptions {
    skills?: readonly string[];
    choose?(offered: OfferedSkill[]): Promise<string[]>;
    agents?: readonly string[];
    mode?: LockEntry["mode"];
    alias?: string;
    selfContained?: boolean;
    dependencies?: boolean;
}
interface OfferedSkill extends Pick<Offer, "name" | "version" | "description"> {
    path: string;
}
declare function planInstall(text: string, options: InstallOptions): Promise<Plan>;
declare function listSource(text: string, options: Options & Pick<InstallOptions, "skills">): Promise<{
    skills: OfferedSkill[];
    warnings: string[];
}>;
declare function assessLocked(name: string, revision: "pinned" | "latest", options: Options): Promise<Assessment>;
interface RemoveOptions extends PlanOptions {
    agents?: readonly string[];
    dependencies?: boolean;
}
declare function planRemove(names: readonly string[], options: RemoveOptions): Promise<Plan>;
declare function planDisable(names: readonly string[], options: Options): Promise<Plan>;
declare function planPin(names: readonly string[], pinned: {
    reason?: string;
} | null, options: Options): Promise<Plan>;
interface RestoreOptions extends PlanOptions {
    skills?: readonly string[];
    frozen?: boolean;
}
declare function planRestore(options: RestoreOptions): Promise<Plan>;
declare function planEnable(names: readonly string[], options: PlanOptions): Promise<Plan>;
interface RollbackOptions extends PlanOptions {
    to?: number;
}
declare function planRollback(typed: string, options: RollbackOptions): Promise<Plan>;
interface UpdateOptions extends PlanOptions, MergeOptions {
    from?: string;
    latest?: boolean;
    allowDowngrade?: boolean;
    dependencies?: boolean;
}
declare function planUpdate(names: readonly string[], options: UpdateOptions): Promise<Plan>;
interface InstalledStatus {
    name: string;
    local: string | null;
    central: string | null;
    status: VersionStatus;
    source: LockedSource;
    pinned: boolean;
    disabled: boolean;
    missing: boolean;
    outOfRange: boolean;
    yanked: string | null;
    error: SkillberthError | null;
}
declare function checkInstalled(options: Options & {
    names?: readonly string[];
}): Promise<InstalledStatus[]>;
declare function shardFilter(shard: string): (path: string) => boolean;
interface VetterOptions extends VetOptions {
    cacheDir: string | null;
    dryRun?: boolean;
}
interface Vetter {
    vet(tree: SkillTree): Promise<VetReport>;
    close(): Promise<void>;
}
declare function createVetter({ cacheDir, dryRun, teamRules }: VetterOptions): Vetter;
export { applyPlan, approveSource, assessLocked, assessSource, audit, bansFor, checkInstalled, createComparer, createVetter, describeSource, diffSource, eventsOf, getTree, listBackups, listInstalled, listQuarantine, listSource, lockPath, ownershipIn, ownershipOf, planDisable, planEnable, planImport, planInstall, planPin, planRemove, planRestore, planRollback, planUpdate, provenanceOf, putTree, readLock, receiptsFor, recover, restoreQuarantined, rewriteSource, shardFilter, templateTexts };
export type { Action, Applied, ApplyOptions, Approval, ApproveOptions, AssessOptions, AssessedSkill, Assessment, Audit, AuditIssue, AuditOptions, AuditedSkill, Backup, Baseline, Change, Comparer, Comparison, Failure, InstallOptions, InstalledCopy, InstalledSkill, InstalledStatus, Lock, LockEntry, LockedSource, OfferedSkill, Options, Ownership, Plan, PlanOptions, Provenance, Quarantined, Receipt, RemoveOptions, RestoreOptions, Rewrite, RewriteOptions, RollbackOptions, SkillDiff, Unchanged, UpdateDiff, UpdateOptions, Vetter, VetterOptions };
