import { Scope, Workspace } from "./workspace.js";
import { SkillType, SkillberthError, Diagnostic, Limits } from "./schema.js";
import { Release, FileChange } from "./versions.js";
import { SkillTree } from "./bundle.js";
import { OwnSkill, SkillAtPath } from "./discover.js";
interface Verdict {
    name: string;
    verdict: "keep" | "unused" | "failing" | "unknown";
    reason: string;
    lastUsed: string | null;
}
interface LibraryAudit {
    days: number;
    skills: Verdict[];
    warnings: string[];
}
interface AuditOptions {
    days?: number;
    scope?: Scope;
    dryRun?: boolean;
}
declare function auditLibrary(workspace: Workspace, options?: AuditOptions): Promise<LibraryAudit>;
interface Evidence {
    path: string;
    sha256: string;
}
type RunOutcome = "success" | "failure";
interface LedgerEntry {
    formatVersion: 1;
    time: string;
    event: "skill_created" | "skill_revised" | "skill_tested" | "run_recorded" | "skill_retired" | "skill_restored";
    name: string;
    version?: string | null;
    digest?: string;
    previous?: string;
    trigger?: string;
    evidence?: Evidence[];
    recurs?: number;
    distinct_from?: string[];
    step?: string;
    outcome?: RunOutcome;
    note?: string;
    successor?: string;
    scored_by: string;
}
interface Ledger {
    entries: LedgerEntry[];
    warnings: string[];
}
interface Grounds {
    formatVersion: 1;
    trigger: string;
    evidence: Evidence[];
    recurs?: number;
    distinctFrom?: string[];
    revision?: {
        base: string;
        step: string;
        bump: Release;
    };
}
interface Draft {
    name: string;
    path: string;
    scope: Scope;
    grounds: Grounds;
}
declare function listDrafts(workspace: Workspace): Draft[];
declare function summarizeDraft({ name, path, grounds, }: Draft): Record<"name" | "kind" | "path" | "trigger", string>;
declare function requireDraft(workspace: Workspace, name?: string): Draft;
declare function editDraft(draft: Draft, content: string | Uint8Array, file?: string): void;
interface Confirmation {
    digest: string;
    scoredBy: string;
}
interface Committed {
    entry: LedgerEntry;
    type: SkillType;
    path: string;
    backup: string | null;
}
declare function commitDraft(workspace: Workspace, draft: Draft, { digest, scoredBy }: Confirmation): Promise<Committed>;
interface Work {
    commands: string[];
    failed: string[];
    tools: string[];
    unread: number;
}
interface Gate {
    gate: "evidence" | "recurrence" | "novelty";
    passed: boolean;
    message: string;
    hint: string;
}
interface DraftRequest {
    name: string;
    evidence?: readonly string[];
    recurs?: number;
    description?: string;
    phrases?: string[];
    trigger?: string;
    distinctFrom?: string[];
    type?: string;
    portable?: boolean;
    scope?: Scope;
    dryRun?: boolean;
}
type DraftResult = {
    gates: Gate[];
    refusal: SkillberthError;
} | ({
    gates: Gate[];
    refusal: null;
    path: string;
    evidence: Evidence[];
    warnings: string[];
} & Work);
declare function draftSkill(workspace: Workspace, request: DraftRequest): Promise<DraftResult>;
interface Review {
    draft: Draft;
    tree: SkillTree;
    type: SkillType;
    version: string | null;
    target: string;
    diagnostics: Diagnostic[];
    warnings: string[];
    obstacle: SkillberthError | null;
    revision: Revision | null;
}
interface Revision {
    skill: OwnSkill;
    base: SkillTree;
    changes: FileChange[];
    rewrite: boolean;
    runs: LedgerEntry[];
}
declare function reviewDraft(workspace: Workspace, draft: Draft): Review;
declare function summarizeReview({ draft, tree, version, target, diagnostics, warnings, obstacle, revision, }: Review): Record<string, unknown>;
interface ReviseRequest {
    name: string;
    failure?: string;
    evidence?: readonly string[];
    step?: string;
    bump?: Release;
    content?: Uint8Array | string;
    dryRun?: boolean;
}
declare function reviseSkill(workspace: Workspace, request: ReviseRequest): Promise<Review>;
interface Host {
    stdio: [number | "ignore", number | "ignore", number | "ignore"];
    skillberth: string[];
}
type ExtensionKind = "handler" | "hook";
interface Entry {
    kind: ExtensionKind;
    name: string;
    file: string;
}
interface ScannedEntry extends Entry {
    reach: string[];
    digest: string;
}
interface Scan {
    tree: SkillTree;
    entries: ScannedEntry[];
    skipped: {
        file: string;
        reason: string;
    }[];
}
interface Operation {
    name: string;
    description: string;
    options: {
        name: string;
        type: "string" | "boolean";
        description: string;
    }[];
}
interface Extension extends ScannedEntry {
    description: string;
    operations: Operation[];
    events: string[];
    problem: string | null;
}
interface Consent {
    formatVersion: 1;
    folder: string;
    digest: string;
    time: string;
    reason?: string;
    extensions: Extension[];
}
interface Cleared {
    scope: Scope;
    extension: Extension;
    module: string;
}
interface HandlerCall {
    args: string[];
    options: Record<string, string | boolean | undefined>;
}
declare function openHandler(workspace: Workspace, name: string): Cleared | null;
declare function runOperation(workspace: Workspace, host: Host, { scope, extension, module }: Cleared, operation: string, given: HandlerCall): Promise<unknown>;
interface HookEvent {
    name: string;
    payload: object;
}
interface HookRun {
    hook: string | null;
    event: string | null;
    problem: string | null;
}
declare function runHooks(workspace: Workspace, host: Host, events: readonly HookEvent[]): Promise<HookRun[]>;
interface ReloadPlan extends Scan {
    scope: Scope;
    entries: (ScannedEntry & {
        state: "new" | "changed" | "unchanged";
    })[];
    needsConsent: boolean;
    previous: Consent | null;
}
interface ReloadOptions {
    reserved: ReadonlySet<string>;
    reason?: string;
}
declare function planReload(workspace: Workspace, scope: Scope): ReloadPlan;
declare function applyReload(workspace: Workspace, host: Host, { scope, tree, entries, previous, needsConsent }: ReloadPlan, { reserved, reason }: ReloadOptions): Promise<Extension[]>;
interface RunRequest {
    name: string;
    outcome: RunOutcome;
    note?: string;
    evidence?: readonly string[];
    scoredBy?: string;
    dryRun?: boolean;
}
declare function recordRun(workspace: Workspace, request: RunRequest): Promise<LedgerEntry>;
declare function readHistory(workspace: Workspace, name?: string): Ledger;
declare function checkForged(tree: SkillTree): Diagnostic[];
declare function checkForgedAt({ source, location }: SkillAtPath, limits: Limits): Diagnostic[];
interface RetireRequest {
    name: string;
    successor?: string;
    reason?: string;
    scoredBy?: string;
    dryRun?: boolean;
}
interface Retirement {
    name: string;
    from: string;
    path: string;
    tombstone: string;
    entry: LedgerEntry;
    warnings: string[];
}
declare function retireSkill(workspace: Workspace, request: RetireRequest): Promise<Retirement>;
declare function recordRestoration(workspace: Workspace, scope: Scope, name: string): Promise<void>;
type Language = "sh" | "bash" | "javascript" | "python" | "powershell";
interface Check {
    language: Language;
    code: string;
}
interface CheckRun {
    passed: boolean;
    status: number | null;
    timedOut: boolean;
    output: string;
}
declare const NO_SANDBOX = "This is no sandbox: the test runs with all of your rights, and can reach your files and the network.";
interface TestOptions {
    timeoutSeconds?: number;
    signal?: AbortSignal;
    onStart?(): void;
    dryRun?: boolean;
}
interface TestResult extends Check {
    name: string;
    digest: string;
    trust: string;
    run: CheckRun | null;
}
declare function testSkill(workspace: Workspace, wanted: string, options?: TestOptions): Promise<TestResult>;
declare function testTree({ env }: Workspace, name: string, tree: SkillTree, { timeoutSeconds, signal, onStart, dryRun }?: TestOptions): Promise<Check & Pick<TestResult, "run">>;
export { NO_SANDBOX, applyReload, auditLibrary, checkForged, checkForgedAt, commitDraft, draftSkill, editDraft, listDrafts, openHandler, planReload, readHistory, recordRestoration, recordRun, requireDraft, retireSkill, reviewDraft, reviseSkill, runHooks, runOperation, summarizeDraft, summarizeReview, testSkill, testTree };
export type { AuditOptions, CheckRun, Cleared, Committed, Confirmation, Draft, DraftRequest, DraftResult, Extension, Gate, HandlerCall, HookEvent, HookRun, Host, Ledger, LedgerEntry, LibraryAudit, Operation, ReloadOptions, ReloadPlan, RetireRequest, Retirement, Review, ReviseRequest, RunRequest, TestOptions, TestResult, Verdict };
