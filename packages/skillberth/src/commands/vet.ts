import { isAbsolute, join, relative } from "node:path";
import { describeOmission } from "@skillberth/bundle";
import {
  type AssessedSkill,
  assessSource,
  type Comparer,
  createComparer,
} from "@skillberth/review";
import { advise, SkillberthError, wordHint } from "@skillberth/schema";
import { approveStep, type Policy } from "@skillberth/trust";
import { gapsIn, shardFilter, VettingThreads } from "@skillberth/vet";
import { contains, type Origin } from "@skillberth/workspace";
import { unusedWarnings } from "../cli/acceptances.js";
import type { Context, Outcome } from "../cli/command.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import { batchError, readingOptions, type SourceInput } from "../cli/review-source.js";
import { tuneForBatch } from "../cli/tuning.js";
import { deliver, destinationOf, type ReportInput } from "../formats/deliver.js";
import { toAnnotations } from "../formats/github.js";
import { toHtml } from "../formats/html.js";
import { toMarkdown } from "../formats/markdown.js";
import { toSarif } from "../formats/sarif.js";
import { vetCheck } from "../vet-formats/check.js";
import { vetPage } from "../vet-formats/outline.js";
import { countVerdicts, summaryOf, type VetRun, type VettedSkill } from "../vet-formats/run.js";
import { toText } from "../vet-formats/text.js";

interface Input extends SourceInput, ReportInput<keyof typeof FORMATS> {
  sources: string[];
  failOn: keyof typeof FAILING;
  shard?: string;
  full?: boolean;
}

type Assessed = AssessedSkill & { error: null };

const FORMATS = {
  sarif: (run: VetRun): string => toSarif(vetCheck(run)),
  github: (run: VetRun): string => toAnnotations(vetCheck(run)),
  markdown: (run: VetRun): string => toMarkdown(vetPage(run)),
  html: (run: VetRun): string => toHtml(vetPage(run)),
};

const FAILING = {
  never: [],
  block: ["block"],
  review: ["block", "review"],
  gap: ["block", "review"],
} as const;

export async function run(input: Input, context: Context): Promise<Outcome> {
  const destination = destinationOf(input, FORMATS, context);
  // Many sources of one skill each are a batch too.
  tuneForBatch(input.sources.length);
  const threads = new VettingThreads();
  const vetted = await vetSources(input, context, threads).finally(() => threads.close());
  const { skills, unread } = vetted;
  const fails = (skill: VettedSkill): boolean =>
    failingRules(skill, vetted).length > 0 || (input.failOn === "gap" && hasOpenGap(skill));
  const results = [...skills.map(({ name }) => ({ name, error: null })), ...unread];
  const outcome = {
    data: toData(vetted),
    text: () => toText(vetted),
    summary: summaryOf(vetted),
    problems: skills.some(fails),
    error: batchError(results, "vetted"),
  };
  return deliver(vetted, outcome, destination, context);
}

function failingRules({ findings }: Pick<VettedSkill, "findings">, { failing }: VetRun): string[] {
  const open = findings.filter(({ severity, accepted }) => !accepted && failing.includes(severity));
  return [...new Set(open.map(({ rule }) => rule))];
}

/** To accept that a file was not read is to accept the gap. */
function hasOpenGap({ coverage, findings }: VettedSkill): boolean {
  const excused = findings.filter(({ rule, accepted }) => accepted && rule.startsWith("unread-"));
  return gapsIn(coverage).some(({ file }) => !excused.some((finding) => finding.file === file));
}

async function vetSources(
  input: Input,
  context: Context,
  threads: VettingThreads,
): Promise<VetRun> {
  const { full = false, failOn } = input;
  const { warnings, ...options } = readingOptions(input, context);
  const run: VetRun = { skills: [], unread: [], warnings, full, failing: FAILING[failOn] };
  const inShard = input.shard === undefined ? () => true : shardFilter(input.shard);
  for (const source of new Set(input.sources)) {
    let compare: Comparer | undefined;
    let policy!: Policy;
    try {
      const assessed = assessSource(source, {
        ...options,
        threads,
        plugins: true,
        // A source that is one skill has no path within it.
        filter: ({ name, origin }) => inShard(`${origin.path}/${name}`),
        onOpen(opened) {
          policy = opened.policy;
          compare = createComparer({ ...options, policy, against: "approved" });
          options.onOpen?.(opened);
        },
      });
      for await (const skill of assessed) {
        if (skill.error) {
          run.unread.push({ name: skill.name, source, error: skill.error });
          continue;
        }
        const hint = hintOnAccepting(skill, failingRules(skill.weighed, run), policy, source);
        run.skills.push({ ...(await describe(skill, compare, context)), hint });
        for (const warning of unusedWarnings(skill.name, skill.weighed)) {
          warnings.push(warning);
          context.warn(warning);
        }
      }
    } catch (error) {
      // One source that cannot be opened must not cost the reports on the others.
      if (!(error instanceof SkillberthError) || input.sources.length === 1) throw error;
      run.unread.push({ name: source, source, error });
    }
  }
  return run;
}

async function describe(
  assessed: Assessed,
  compare: Comparer | undefined,
  { workspace }: Context,
): Promise<VettedSkill> {
  const { name, origin, skill, subject, weighed: report, decision } = assessed;
  const comparison = await compare?.({ ...subject, report });
  return {
    name,
    path: pathOf(origin, workspace.cwd),
    source: origin.id,
    trust: decision.class,
    allowed: decision.allowed,
    reason: decision.reason,
    signature: decision.signature,
    ...report,
    changes: comparison?.changed ? comparison : null,
    omitted: skill.tree.omitted.map(({ path, reason }) => `${path} (${describeOmission(reason)})`),
    plugin: assessed.plugin,
  };
}

function hintOnAccepting(
  { name, own, subject, decision }: Assessed,
  rules: readonly string[],
  policy: Policy,
  source: string,
): string | undefined {
  const wouldCount = (decision.allowed || decision.approvable) && !policy.reviewsFixed;
  if (rules.length === 0 || !wouldCount) return undefined;
  const step = approveStep(policy, subject, rules);
  // An own skill's bare name stands for its export, whose bytes are not those of its folder.
  const aimed = own && source === name ? { ...step, subject: name } : step;
  return wordHint(advise`If that is harmless, accept it with ${aimed}.`);
}

function pathOf({ kind, location, path }: Origin, cwd: string): string {
  if (kind !== "folder" || !isAbsolute(location)) return path || ".";
  const folder = join(location, path);
  return contains(cwd, folder) ? relative(cwd, folder) || "." : folder;
}

function toData({ skills: units, unread, warnings }: VetRun): object {
  const { skills, plugins } = splitPlugins(units);
  const summaries = { summary: countVerdicts(skills), pluginSummary: countVerdicts(plugins) };
  return { skills, plugins, unread, warnings, ...summaries };
}
