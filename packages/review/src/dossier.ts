// All that a reviewer is shown of one set of bytes, wherever they were read from.
import type { PluginComponent, SkillTree } from "@skillberth/bundle";
import { expected, type SkillberthError } from "@skillberth/schema";
import { emptyTree, getTree, type LockEntry } from "@skillberth/standing";
import {
  type BanMatch,
  classify,
  type Decision,
  findBan,
  openReviewer,
  type Policy,
  type Reviewer,
  type Subject,
  type WeighedFinding,
  type WeighedReport,
  weighReport,
} from "@skillberth/trust";
import { type Comparison, createComparer } from "./compare.js";
import type { Options } from "./pipeline/sources.js";
import { Site } from "./queue/site.js";

/** Bytes that were read, vetted and decided on. */
export interface Examined {
  subject: Subject;
  decision: Decision;
  /** Whose policy decided, and where a review or a ban of them goes. */
  options: Options;
  /** What may be shown or copied of them, where some files are linked in from outside. */
  shareable?: SkillTree;
  /** Set for a plugin. */
  components?: readonly PluginComponent[];
}

export interface Dossier {
  policy: Policy;
  report: WeighedReport;
  /** Null when nothing that may be relied on comes before them, so that all has to be read. */
  comparison: Comparison | null;
  ban: BanMatch | null;
  /** Every finding that an approval would accept. A rule is accepted whole. */
  toAccept: WeighedFinding[];
  /** Whose review it would be, or why that would not count. */
  reviewer: Reviewer["identity"] | SkillberthError;
}

export interface DossierOptions {
  /** The lock's entry for this skill. `isTrusted` says that those bytes are so where they lie. */
  installed?: { entry: LockEntry; isTrusted: boolean };
}

/** @internal */
export async function compileDossier(
  { subject, decision, options }: Examined,
  { installed }: DossierOptions = {},
): Promise<Dossier> {
  const site = new Site(options);
  try {
    const policy = await site.policy();
    const report = weighReport(policy, decision, subject.report, options.workspace.now());
    // What needs no review is best seen against the version in use, if that can be relied on.
    const isSound =
      installed && (installed.isTrusted || isApproved(policy, subject, installed.entry, options));
    const compare =
      decision.allowed && isSound ? createComparer({ ...options, policy }) : await site.comparer();
    const comparison = await compare(subject);
    return {
      policy,
      report,
      comparison: comparison?.changed ? comparison : null,
      ban: findBan(policy, subject),
      toAccept: findingsUnder(report, decision.unaccepted),
      reviewer: await openReviewer(policy, {}, options).then(({ identity }) => identity, expected),
    };
  } finally {
    await site.close();
  }
}

function isApproved(
  policy: Policy,
  { name }: Subject,
  { digest, version }: LockEntry,
  { workspace }: Options,
): boolean {
  const tree = getTree(workspace, digest) ?? emptyTree(digest);
  const bytes = { name, version, tree, origin: null, signer: null, own: null };
  return classify(policy, bytes, workspace.now()) === "trusted";
}

/** The findings that accepting these rules records. @internal */
export function findingsUnder(
  { findings }: WeighedReport,
  rules: readonly string[],
): WeighedFinding[] {
  return findings.filter(({ rule, severity }) => severity !== "note" && rules.includes(rule));
}
