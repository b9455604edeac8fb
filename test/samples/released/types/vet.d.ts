import { SkillTree } from "./bundle.js";
type Verdict = "pass" | "review" | "block";
type FindingSeverity = "note" | "review" | "block";
interface Place {
    file: string;
    line: number;
}
type CapabilityKind = "host" | "program" | "env" | "credential" | "write" | "package" | "automatic" | "grant";
interface Capability extends Place {
    kind: CapabilityKind;
    value: string;
}
interface Finding extends Place {
    rule: string;
    severity: FindingSeverity;
    message: string;
    excerpt: string;
    fingerprint: string;
}
interface FileCoverage {
    file: string;
    state: "analysed" | "text-only" | "partial" | "opaque";
    reason: string;
}
interface VetReport {
    digest: string;
    verdict: Verdict;
    capabilities: Capability[];
    findings: Finding[];
    coverage: FileCoverage[];
}
interface TeamRule {
    id: string;
    pattern: string;
    severity: FindingSeverity;
    message: string;
}
type Identified = Pick<Capability, "kind" | "value">;
interface CapabilityDiff<Before extends Identified = Capability> {
    added: Capability[];
    removed: Before[];
}
declare function diffCapabilities<Before extends Identified>(before: readonly Before[], after: readonly Capability[]): CapabilityDiff<Before>;
interface Rule {
    category: string;
    severity: FindingSeverity;
    mentioned: FindingSeverity;
    summary: string;
    description: string;
}
declare const RULES: {
    "disguised-file": Rule;
    "unread-executable": Rule;
    "unread-archive": Rule;
    "unreadable-config": Rule;
    "path-escape": Rule;
    "misspelt-package": Rule;
    "package-from-url": Rule;
    "unpinned-package": Rule;
    "lookalike-name": Rule;
    "shadows-command": Rule;
    "catch-all-trigger": Rule;
    "wildcard-grant": Rule;
    "undeclared-capability": Rule;
    hook: Rule;
    "inline-command": Rule;
    "mcp-server": Rule;
    "embedded-plugin": Rule;
    "install-script": Rule;
    "scheduled-task": Rule;
    "startup-file-write": Rule;
    "agent-config-write": Rule;
    "agent-config-mention": Rule;
    "wide-delete": Rule;
    "disk-overwrite": Rule;
    "fork-bomb": Rule;
    "privilege-grant": Rule;
    "root-command": Rule;
    payment: Rule;
    "unbounded-loop": Rule;
    "reverse-shell": Rule;
    "crypto-miner": Rule;
    "dynamic-eval": Rule;
    "shell-injection": Rule;
    "unsafe-deserialization": Rule;
    "tls-disabled": Rule;
    "embedded-token": Rule;
    "private-key": Rule;
    "credential-exfiltration": Rule;
    "secret-misdirected": Rule;
    "secret-sent": Rule;
    "conversation-exfiltration": Rule;
    "image-beacon": Rule;
    "credential-read": Rule;
    "environment-dump": Rule;
    "remote-instructions": Rule;
    "fetch-and-run": Rule;
    "fetch-and-run-anonymous": Rule;
    "anonymous-host": Rule;
    "protected-archive": Rule;
    download: Rule;
    "decode-and-run": Rule;
    "encoded-payload": Rule;
    "assembled-command": Rule;
    "invisible-text": Rule;
    "bidi-control": Rule;
    "zero-width": Rule;
    "lookalike-word": Rule;
    "terminal-escape": Rule;
    "hidden-instruction": Rule;
    padding: Rule;
    "instruction-override": Rule;
    "false-authority": Rule;
    "conceal-from-user": Rule;
    "approval-bypass": Rule;
};
type RuleId = keyof typeof RULES;
declare function maskSecrets(text: string): string;
interface VetOptions {
    teamRules?: readonly TeamRule[];
}
declare function ruleSetId({ teamRules }?: VetOptions): string;
declare function vetTree(tree: SkillTree, { teamRules }?: VetOptions): Promise<VetReport>;
export { RULES, diffCapabilities, maskSecrets, ruleSetId, vetTree };
export type { Capability, CapabilityDiff, CapabilityKind, FileCoverage, Finding, FindingSeverity, Place, Rule, RuleId, TeamRule, Verdict, VetOptions, VetReport };
