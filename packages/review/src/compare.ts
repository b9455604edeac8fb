import type { SkillTree } from "@skillberth/bundle";
import type { LockEntry } from "@skillberth/standing";
import { folderKey, getTree, type InstalledSkill, listInstalled } from "@skillberth/standing";
import type { Policy, Review, TrustClass } from "@skillberth/trust";
import type { FileChange } from "@skillberth/versions";
import {
  type CapabilityDiff,
  createVetter,
  diffCapabilities,
  type Finding,
  type VetReport,
} from "@skillberth/vet";
import type { Scope, Workspace } from "@skillberth/workspace";
import { nearestApproved } from "./baseline.js";
import { maskedDiff } from "./masked-diff.js";

/** The earlier bytes that a skill is measured against. */
export interface Baseline {
  kind: "approved" | "installed";
  digest: string;
  version: string | null;
  /** Null for `installed`. */
  review: Review | null;
}

export interface Comparison {
  baseline: Baseline;
  /** False when the bytes are the baseline's own. */
  changed: boolean;
  /** Secrets are masked. Null when this machine no longer has the baseline's bytes, or never had them. */
  files: FileChange[] | null;
  /** Null when, besides, no review records what the baseline could do. */
  capabilities: CapabilityDiff<Review["capabilities"][number]> | null;
  /** The findings that the baseline is not known to have had. */
  findings: Finding[];
}

export interface CompareOptions {
  workspace: Workspace;
  scope: Scope;
  policy: Policy;
  /**
   * By default approved bytes. Installed ones stand in only for a skill that needs no review to be
   * trusted: when nothing was approved, or when these very bytes were.
   */
  against?: Baseline["kind"];
  /** Gets approved bytes that are neither in the cache nor installed. */
  fetch?(name: string, digest: string): Promise<SkillTree | null>;
}

/** Null when there is no baseline, so that all of the skill has to be read. */
export type Comparer = (skill: {
  name: string;
  /** Other names under which it may have been approved, such as its folder's. */
  aliases?: readonly string[];
  tree: SkillTree;
  report: VetReport;
  /** For an edited copy: what it was filled from, which a pull may have taken out of the lock. */
  placed?: LockEntry | null;
  /** Without it, the skill is taken to need no review. */
  trust?: TrustClass;
}) => Promise<Comparison | null>;

/** Compares skills with the nearest approved bytes, or with what is installed. It writes nothing. */
export function createComparer(options: CompareOptions): Comparer {
  const { workspace, scope, policy, against, fetch } = options;
  const installed = new Map<string, InstalledSkill>();
  for (const skill of listInstalled(workspace, scope)) {
    // Of two installs of one name, the one under that name wins over an alias.
    const key = folderKey(skill.entry.name ?? skill.name);
    if (!installed.has(key) || skill.entry.name === undefined) installed.set(key, skill);
  }

  return async ({ name, aliases = [], tree, report, placed, trust = "trusted" }) => {
    const managed = installed.get(folderKey(name));
    const bytesOf = async (digest: string): Promise<SkillTree | null> =>
      getTree(workspace, digest) ??
      managed?.inspect().find((copy) => copy.tree?.digest === digest)?.tree ??
      (await fetch?.(name, digest)) ??
      null;

    const isTrusted = trust === "gold" || trust === "trusted";
    const entry = (against ? against === "installed" : isTrusted) && (placed ?? managed?.entry);
    const names = [name, ...aliases];
    const approved =
      against === "installed" ? null : await nearestApproved(policy, { names, tree }, bytesOf);
    // With nothing left to review, what matters is how it differs from the copy in use.
    const isAhead =
      approved?.review.digest === tree.digest && entry && entry.digest !== tree.digest;
    const review = isAhead ? null : (approved?.review ?? null);
    const known = review ?? entry;
    if (!known) return null;

    const { digest, version } = known;
    const baseline: Baseline = { kind: review ? "approved" : "installed", digest, version, review };
    if (digest === tree.digest) {
      const capabilities = { added: [], removed: [] };
      return { baseline, changed: false, files: [], capabilities, findings: [] };
    }

    const before = review ? approved?.tree : await bytesOf(digest);
    // Vetted afresh, so that a rule added since the review does not pass for a change in the skill.
    const earlier = before ? await vetOnce(before, policy) : null;
    const had = earlier?.capabilities ?? review?.capabilities;
    const accepted = review?.accepted?.map((one) => ({ severity: "block", ...one }));
    return {
      baseline,
      changed: true,
      files: before ? maskedDiff(before, tree) : null,
      capabilities: had ? diffCapabilities(had, report.capabilities) : null,
      findings: newFindings(earlier?.findings ?? accepted ?? [], report.findings),
    };
  };
}

export function newFindings(
  before: readonly Parameters<typeof findingKey>[0][],
  after: readonly Finding[],
): Finding[] {
  const seen = new Set(before.map(findingKey));
  return after.filter((finding) => !seen.has(findingKey(finding)));
}

/** The same line is news once the warning above it is gone, and its severity with it. */
function findingKey({ severity, fingerprint }: { severity: string; fingerprint: string }): string {
  return `${severity} ${fingerprint}`;
}

async function vetOnce(tree: SkillTree, { teamRules }: Policy): Promise<VetReport> {
  const vetter = createVetter({ cacheDir: null, teamRules });
  try {
    return await vetter.vet(tree);
  } finally {
    await vetter.close();
  }
}
