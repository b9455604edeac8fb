import { extname, isAbsolute, join, relative } from "node:path";
import { describeOmission } from "@skillberth/bundle";
import {
  type AssessedSkill,
  assessSource,
  type Comparer,
  createComparer,
} from "@skillberth/review";
import { SkillberthError } from "@skillberth/schema";
import { shardFilter } from "@skillberth/vet";
import { contains, type Origin, writeAtomically } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { splitPlugins } from "../cli/plugin-lines.js";
import { batchError, readingOptions, type SourceInput } from "../cli/review-source.js";
import { optimiseOnlyHotCode } from "../cli/tuning.js";
import { gapsIn } from "../cli/vet-report.js";
import { toHtml } from "../vet-formats/html.js";
import { toMarkdown } from "../vet-formats/markdown.js";
import { jsonText, plainText } from "../vet-formats/plain.js";
import { countVerdicts, summaryOf, type VetRun, type VettedSkill } from "../vet-formats/run.js";
import { toSarif } from "../vet-formats/sarif.js";
import { toText } from "../vet-formats/text.js";

type Format = keyof typeof FORMATS;

interface Input extends SourceInput {
  sources: string[];
  format?: Format;
  output?: string;
  failOn: keyof typeof FAILS;
  shard?: string;
  full?: boolean;
}

const FORMATS = {
  text: (run: VetRun): string => plainText(`${toText(run).join("\n")}\n`),
  json: (run: VetRun): string => jsonText(toData(run)),
  sarif: (run: VetRun): string => jsonText(toSarif(run)),
  markdown: toMarkdown,
  html: toHtml,
};

const BY_EXTENSION: Record<string, Format> = {
  ".json": "json",
  ".sarif": "sarif",
  ".md": "markdown",
  ".html": "html",
  ".htm": "html",
};

const FAILS = {
  never: (): boolean => false,
  block: ({ verdict }: VettedSkill): boolean => verdict === "block",
  review: ({ verdict }: VettedSkill): boolean => verdict !== "pass",
  gap: ({ verdict, coverage }: VettedSkill): boolean =>
    verdict !== "pass" || gapsIn(coverage).length > 0,
};

export async function run(input: Input, context: Context): Promise<Outcome> {
  optimiseOnlyHotCode();
  const { output = "-" } = input;
  const file = output === "-" ? undefined : context.resolve(output);
  const format =
    input.format ??
    BY_EXTENSION[extname(file ?? "").toLowerCase()] ??
    (context.json ? "json" : "text");
  if (context.json && format !== "json" && !file) {
    throw new SkillberthError({
      kind: "usage",
      code: "usage",
      message: `--json and --format ${format} both ask for stdout.`,
      hint: "Drop one, or add -o FILE to get both.",
    });
  }

  const vetted = await vetSources(input, context);
  const outcome = {
    data: { ...toData(vetted), ...(file ? { file } : {}) },
    problems: vetted.skills.some(FAILS[input.failOn]),
    error: batchError(
      [...vetted.skills.map(({ name }) => ({ name, error: null })), ...vetted.unread],
      "vetted",
    ),
  };
  if (file) {
    if (!context.dryRun) writeAtomically(file, FORMATS[format](vetted));
    return {
      ...outcome,
      text: [
        summaryOf(vetted),
        `${context.dryRun ? "Would write" : "Wrote"} ${context.display(file)}`,
      ],
    };
  }
  if (format === "text") return { ...outcome, text: () => toText(vetted) };
  return { ...outcome, text: () => FORMATS[format](vetted), verbatim: true };
}

async function vetSources(input: Input, context: Context): Promise<VetRun> {
  const run: VetRun = { skills: [], unread: [], warnings: [], full: input.full ?? false };
  const inShard = input.shard === undefined ? () => true : shardFilter(input.shard);
  for (const source of new Set(input.sources)) {
    const { warnings, ...options } = readingOptions(input, context);
    let compare: Comparer | undefined;
    try {
      const assessed = assessSource(source, {
        ...options,
        plugins: true,
        // A source that is one skill has no path within it.
        filter: ({ name, origin }) => inShard(`${origin.path}/${name}`),
        onOpen(opened) {
          compare = createComparer({ ...options, policy: opened.policy, against: "approved" });
          options.onOpen?.(opened);
        },
      });
      for await (const skill of assessed) {
        if (skill.error) run.unread.push({ name: skill.name, source, error: skill.error });
        else run.skills.push(await describe(skill, compare, context));
      }
    } catch (error) {
      // One source that cannot be opened must not cost the reports on the others.
      if (!(error instanceof SkillberthError) || input.sources.length === 1) throw error;
      run.unread.push({ name: source, source, error });
    }
    run.warnings = run.warnings.concat(warnings);
  }
  return run;
}

async function describe(
  assessed: AssessedSkill & { error: null },
  compare: Comparer | undefined,
  { workspace }: Context,
): Promise<VettedSkill> {
  const { name, origin, skill, subject, report, decision } = assessed;
  const comparison = await compare?.(subject);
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
