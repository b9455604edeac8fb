import { dirname } from "node:path";
import { describeOmission } from "@skillberth/bundle";
import type { Action, Applied, Change, Failure, Plan, UpdateDiff } from "@skillberth/install";
import type { Comparison } from "@skillberth/review";
import { formatBytes, groupBy, SkillberthError } from "@skillberth/schema";
import { tagOf } from "@skillberth/standing";
import type { VetReport } from "@skillberth/vet";
import { contains } from "@skillberth/workspace";
import type { Context } from "./command.js";
import { someOf } from "./compact-report.js";
import { comparisonLines } from "./comparison.js";
import { diffLines } from "./diff.js";
import { leftBehindLines } from "./plugin-lines.js";
import { oneLine, plural, style, table } from "./terminal.js";
import { capabilityDiffLines, findingLines, signatureText, vetReportLines } from "./vet-report.js";

/** For each action: what is done, then what a dry run would do. */
const VERBS: Record<Action, [string, string]> = {
  install: ["Installed", "Would install"],
  restore: ["Restored", "Would restore"],
  update: ["Updated", "Would update"],
  rollback: ["Rolled back", "Would roll back"],
  import: ["Adopted", "Would adopt"],
  enable: ["Enabled", "Would enable"],
  disable: ["Disabled", "Would disable"],
  remove: ["Removed", "Would remove"],
  pin: ["Pinned", "Would pin"],
  unpin: ["Unpinned", "Would unpin"],
};

/** Past this, lists of paths and of skills that need nothing become counts. */
const MAX_LISTED = 5;

/** With `reviewed`, the diffs have been shown already; with `consulted`, all about what is approved. */
export function planLines(
  plan: Plan,
  applied: Applied | null,
  context: Context,
  { reviewed, consulted = false }: { reviewed: boolean; consulted?: boolean },
): string[] {
  const { changes, unchanged, failures, settlesLock, cosigned = [], requests = [] } = plan;
  const idle = unchanged.filter(({ reason }) => reason === "current");
  const listed = unchanged.filter(
    ({ reason }) => reason !== "not-chosen" && (reason !== "current" || idle.length <= MAX_LISTED),
  );
  const passed = unchanged.filter(({ reason }) => reason === "not-chosen").map(({ name }) => name);
  const settled = applied
    ? `${style.green("Settled")} the merge conflict in the lock. Mark it resolved with \`git add\`.`
    : `${style.green("Would settle")} the merge conflict in the lock.`;
  return [
    ...(settlesLock ? [settled] : []),
    ...changes.flatMap((change) => {
      const isRead = consulted && change.content?.approves === true;
      const isNews = !reviewed && !isRead && (change.diff || isApprovedAlong(change));
      return [
        ...(isNews ? reviewLines(change) : []),
        ...changeLines(change, applied, context, isRead),
      ];
    }),
    ...leftBehindLines(changes, applied === null),
    ...(reviewed || consulted ? [] : cosignedLines(plan)),
    ...cosigned.map(
      ({ review }) =>
        `${style.green(applied ? "Recorded" : "Would record")} your review of ${oneLine(review.name)}.`,
    ),
    ...listed.map(
      ({ name, message, hint }) =>
        `${style.bold(oneLine(name))}: ${oneLine(hint ? `${message}. ${hint}` : message)}`,
    ),
    ...(idle.length > MAX_LISTED ? [`${idle.length} skills need no change.`] : []),
    ...(passed.length > 0 ? [`Not chosen: ${someOf(passed, MAX_LISTED)}`] : []),
    ...byCause(failures).flatMap((alike) => failureLines(alike, failures.length > 1)),
    ...requestLines(requests, context),
  ];
}

function requestLines(requests: NonNullable<Plan["requests"]>, context: Context): string[] {
  const [first, ...others] = requests;
  if (!first) return [];
  const [what, where] =
    others.length > 0
      ? [`${requests.length} requests`, dirname(first.path)]
      : ["a request", first.path];
  const isCommitted = !contains(context.workspace.user.stateDir, first.path);
  const who = isCommitted
    ? `Commit ${others.length > 0 ? "them" : "it"}, and a reviewer's \`skillberth review\``
    : "`skillberth review`";
  return [
    `${context.dryRun ? "Would leave" : "Left"} ${what} for a review in ${oneLine(context.display(where))}.`,
    `${who} offers what was refused.`,
  ];
}

/** A source that is out of reach fails each of its skills in the same words. */
function byCause(failures: readonly Failure[]): Failure[][] {
  return [...groupBy(failures, ({ error }) => error.message).values()];
}

/** What a person should read before agreeing to a change. */
export function reviewLines(change: Change): string[] {
  const { name, diff, content } = change;
  const need = isApprovedAlong(change) ? `, which ${oneLine(`${change.requiredBy}`)} needs` : "";
  const heading = style.bold(`${oneLine(name)}${versionsOf(change)}`) + need;
  if (diff) return [heading, ...updateLines(diff, content?.report), ""];
  if (!change.after) return [`${heading}: to be removed`];
  const isUnseen = content && (content.approves || !change.before);
  return isUnseen ? [heading, ...vetReportLines(content.report), ""] : [heading];
}

/** The reports of the skills that are approved without being installed. */
export function cosignedLines({ cosigned = [] }: Plan): string[] {
  return cosigned.flatMap(({ review: { name, dependencyOf }, report }) => [
    style.bold(oneLine(name)) + (dependencyOf ? `, which ${oneLine(dependencyOf)} needs` : ""),
    ...vetReportLines(report),
    "",
  ]);
}

/** A dependency that --approve covers, though nobody named it. */
function isApprovedAlong({ content, requiredBy }: Change): boolean {
  return requiredBy !== null && content?.approves === true;
}

/** One failure speaks for itself. Of several, a refusal decides the exit status. */
export function errorOf({ changes, unchanged, failures }: Plan): SkillberthError | undefined {
  const [first] = ["refused", "unsafe"]
    .flatMap((kind) => failures.find(({ error }) => error.kind === kind) ?? [])
    .concat(failures);
  if (!first || failures.length === 1) return first?.error;
  const { kind, code, hint } = first.error;
  const refused = failures.filter(({ error }) => error.kind === "refused").length;
  const counts = [
    ...(refused > 0 ? [`${refused} refused by trust policy`] : []),
    ...(refused < failures.length ? [`${failures.length - refused} could not be done`] : []),
  ];
  const total = changes.length + unchanged.length + failures.length;
  const message = `Of ${total} skills: ${counts.join(", ")}.`;
  return new SkillberthError({ kind, code, message, hint: `For ${oneLine(first.name)}: ${hint}` });
}

function changeLines(
  change: Change,
  applied: Applied | null,
  context: Context,
  isRead: boolean,
): string[] {
  const { name, action, content, paths, removed, displaced, merged, requiredBy } = change;
  const shown = (places: readonly string[]): string =>
    places.length > MAX_LISTED
      ? plural(places.length, "folder")
      : oneLine(places.map(context.display).join(", "));
  const isMarkOnly = action === "pin" || action === "unpin" || action === "disable";
  const isLeaving = action === "remove" || paths.length === 0;
  const places = isMarkOnly ? [] : isLeaving ? removed : paths;
  const where = places.length === 0 ? "" : ` ${isLeaving ? "from" : "in"} ${shown(places)}`;
  const verb = style.green(VERBS[action][applied ? 0 : 1]);
  const lines = [`${verb} ${style.bold(oneLine(name))}${versionsOf(change)}${where}`];

  if (content && !isLeaving) {
    const size = formatBytes(content.files.reduce((total, file) => total + file.size, 0));
    const trust = `${content.decision.class}${content.approves ? " by your review" : ""}`;
    const need = requiredBy === null ? "" : `, needed by ${oneLine(requiredBy)}`;
    const facts = `${trust}, ${plural(content.files.length, "file")}, ${size}${need}`;
    // A conversation keeps to the terminal's width.
    if (isRead) lines.push(`  ${style.dim(facts)}`);
    else lines[0] += style.dim(` (${facts})`);
    const { signature } = content.decision;
    if (signature && !isRead) lines.push(`  signature ${signatureText(signature)}`);
    // A restore brings nothing new, but what differs from a signature is always shown.
    const shown = content.report.findings.filter(({ rule, severity }) =>
      action === "restore" ? rule.startsWith("signature-") : severity !== "note",
    );
    if (!isRead) lines.push(...findingLines(shown));
    const omitted = action === "import" ? [] : content.omitted;
    lines.push(
      ...omitted.map((it) => `  left out ${oneLine(it.path)}: ${describeOmission(it.reason)}`),
    );
    if (!applied && action === "install") {
      lines.push(
        ...table(
          content.files.map((it) => [oneLine(it.path), formatBytes(it.size)]),
          "  ",
        ),
      );
    }
  }
  if (action === "remove" && !change.before) lines[0] += style.dim(" (no longer in the lock)");
  if (merged.length > 0) lines.push(`  keeps your changes to ${oneLine(merged.join(", "))}`);
  if (!isMarkOnly && !isLeaving && removed.length > 0) lines.push(`  takes away ${shown(removed)}`);
  if (displaced.length > 0 && action === "disable") {
    lines.push("  keeps your changes until it is enabled");
  } else if (displaced.length > 0) {
    const backup = applied?.skills.get(name)?.backup;
    lines.push(
      `  ${shown(displaced)} as it was: ${backup ? context.display(backup) : "to a backup"}`,
    );
  }
  return lines;
}

function failureLines(alike: readonly Failure[], withCause: boolean): string[] {
  const { name, error, diff, conflicts, report } = alike[0] as Failure;
  const names = alike.map((failure) => failure.name).join(", ");
  // Whoever turned it down has just seen the rest.
  if (error.code === "review-declined") return withCause ? [oneLine(error.message)] : [];
  const isRefused = error.kind === "refused";
  const heading = `${style.red(isRefused ? "Refused" : "Not done:")} ${style.bold(oneLine(names))}`;
  const blocking = isRefused
    ? (report?.findings.filter(
        (it) => it.severity === "block" || it.rule.startsWith("signature-"),
      ) ?? [])
    : [];
  const details = conflicts
    ? conflicts.flatMap(({ path, reason, change }) => [
        `${style.bold(oneLine(path))} (${reason.replace("-", " ")})`,
        ...diffLines(change ? [change] : []).slice(1),
      ])
    : [...(diff && isRefused ? updateLines(diff, report) : []), ...findingLines(blocking)];
  // A lone failure's cause is printed as the command's error, which may not say whose it is.
  const isNamed = error.message.startsWith(`${name} `);
  if (!withCause) return details.length > 0 || !isNamed ? [heading, ...details] : [];
  return [heading, `  ${oneLine(error.message)}`, ...details];
}

function updateLines({ files, capabilities, forReview }: UpdateDiff, report?: VetReport): string[] {
  const changed = capabilityDiffLines(capabilities);
  const title = style.bold("Capabilities:");
  return [
    ...diffLines(files),
    ...(changed.length > 0 ? [title, ...changed] : [`${title} unchanged`]),
    ...(forReview === undefined || !report ? [] : basisLines(forReview, report)),
  ];
}

/** What a review has to rest on, where a diff from the installed version will not do. */
function basisLines(comparison: Comparison | null, report: VetReport): string[] {
  const opening = "That diff is from the installed version.";
  if (!comparison?.changed || !comparison.files) {
    const why = `${opening} There is none from approved bytes, so a review has to cover all of it:`;
    return [style.yellow(why), ...vetReportLines(report)];
  }
  const why = `${opening} A review starts from the nearest approved bytes:`;
  return [style.yellow(why), ...comparisonLines(comparison)];
}

/** Such as "Update 2 skills, add 1 and remove 1". */
export function summaryOf({ changes }: Pick<Plan, "changes">): string {
  const verbOf = ({ before, after }: Change): string =>
    !after ? "remove" : before ? "update" : "add";
  const counts = ["update", "add", "remove"]
    .map((verb) => [verb, changes.filter((change) => verbOf(change) === verb).length] as const)
    .filter(([, count]) => count > 0)
    .map(([verb, count], index) => `${verb} ${index === 0 ? plural(count, "skill") : count}`);
  const last = counts.length > 1 ? ` and ${counts.pop()}` : "";
  return (counts.join(", ") + last).replace(/^./, (first) => first.toUpperCase());
}

/** A skill's version, its tag, or both where they differ. */
export function versionLabel(version: string | null, tag: string | null = null): string | null {
  if (version === null || tag === null) return version ?? tag;
  return tag.endsWith(version) ? tag : `${version} (${tag})`;
}

function versionsOf({ before, after, placed }: Change): string {
  const labels = [placed ?? before, after].map(
    (it) => it && versionLabel(it.version, tagOf(it.source)),
  );
  const versions = new Set(labels.filter(Boolean));
  return versions.size === 0 ? "" : ` ${oneLine([...versions].join(" → "))}`;
}
