// A plan to update, as the text of a pull request.
import type { Change, Failure, Plan } from "@skillberth/install";
import { describeSource, type LockEntry, tagOf } from "@skillberth/standing";
import { summaryOf, versionLabel } from "../cli/plan-lines.js";
import { oneLine } from "../cli/terminal.js";
import { differenceBlocks, reportBlocks } from "../vet-formats/outline.js";
import { CAVEAT } from "../vet-formats/run.js";
import { toMarkdown } from "./markdown.js";
import { type Block, type Cell, listing, outside, type Page, type Section } from "./page.js";

/** GitHub refuses a description of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
/** How many lines of each diff are shown, tried in turn until the text fits. */
const DIFF_LINES = [Number.POSITIVE_INFINITY, 400, 100, 20, 0];

export function updateMarkdown(plan: Plan): string {
  const page = updatePage(plan);
  for (const most of DIFF_LINES) {
    const sections = page.sections.map((it) => ({ ...it, blocks: it.blocks.flatMap(cutTo(most)) }));
    const text = toMarkdown({ ...page, sections });
    if (text.length <= MAX_LENGTH) return text;
  }
  const summary = `${page.summary} That is too much to show here; \`skillberth update --dry-run\` on the base branch prints it all.`;
  const brief = toMarkdown({ ...page, summary, sections: page.sections.slice(0, 1) });
  return brief.length <= MAX_LENGTH ? brief : toMarkdown({ ...page, summary, sections: [] });
}

/** One line for a commit's message. */
export function changeSummary({ name, before, after }: Change): string {
  return oneLine(
    `${name}: ${before ? revisionOf(before) : "new"} → ${after ? revisionOf(after) : "removed"}`,
  );
}

function updatePage(plan: Plan): Page {
  const { changes, unchanged, failures, warnings } = plan;
  const versions = changes.map(({ name, before, after, content }) => [
    outside(name),
    before ? outside(revisionOf(before)) : "new",
    after ? outside(revisionOf(after)) : "removed",
    content?.decision.class ?? "",
    content?.report.verdict ?? "",
  ]);
  const left = unchanged
    .filter(({ reason }) => reason !== "current")
    .map(({ name, message, hint }) => [
      outside(name),
      outside(hint ? `${message}. ${hint}` : message),
    ]);
  const sections = [
    ...listing("Versions", ["Skill", "From", "To", "Trust", "Vetting"], versions),
    ...listing("Left as they are", ["Skill", "Why"], left),
    ...listing(
      "Warnings",
      ["Warning"],
      warnings.map((warning) => [outside(warning)]),
    ),
    ...changes.map(changeSection),
    ...failures.map(failureSection),
  ];
  const done = changes.length > 0 ? `${summaryOf(plan)}.` : "There is nothing to take.";
  const summary = failures.length > 0 ? `${done} Not included: ${failures.length}.` : done;
  return { title: "Skill updates", summary, caveat: CAVEAT, sections };
}

function changeSection({ name, before, after, diff, content, warnings, merged }: Change): Section {
  const isUnseen = content && before?.digest !== after?.digest;
  const blocks = [
    ...originBlocks(before, after),
    ...warnings.map((warning) => line("Note: ", outside(warning))),
    ...(merged.length > 0 ? [line("Keeps local changes to ", outside(merged.join(", ")))] : []),
    ...(diff ? differenceBlocks(diff) : isUnseen ? reportBlocks(content.report) : []),
  ];
  return { label: !after ? "removed" : before ? null : "new", heading: outside(name), blocks };
}

function failureSection({ name, error, before, after, diff, report }: Failure): Section {
  const blocks = [
    ...(before && after
      ? [line(outside(revisionOf(before)), " → ", outside(revisionOf(after)))]
      : []),
    ...originBlocks(before, after),
    line(outside(error.message)),
    line(outside(error.hint)),
    ...(diff ? differenceBlocks(diff) : report ? reportBlocks(report) : []),
  ];
  const label = error.kind === "refused" ? "refused by policy, not included" : "not included";
  return { label, heading: outside(name), blocks };
}

function originBlocks(before?: LockEntry | null, after?: LockEntry | null): Block[] {
  const entry = after ?? before;
  return entry
    ? [line("From ", outside(describeSource(entry.source)), ", ", outside(entry.digest))]
    : [];
}

function revisionOf({ version, source, digest }: LockEntry): string {
  const commit = source.kind === "git" ? source.resolved?.slice(0, 12) : undefined;
  const label = versionLabel(version, tagOf(source));
  return [label, commit].filter(Boolean).join(" at ") || digest.slice(0, 19);
}

function cutTo(most: number): (block: Block) => Block[] {
  return (block) => {
    if (!("diff" in block) || block.diff.length <= most) return [block];
    const rest = line(`${block.diff.length - most} more lines of the diff are not shown.`);
    return most === 0 ? [rest] : [{ ...block, diff: block.diff.slice(0, most) }, rest];
  };
}

function line(...cells: Cell[]): Block {
  return { line: cells };
}
