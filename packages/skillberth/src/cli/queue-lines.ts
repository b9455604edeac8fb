import { describeOmission } from "@skillberth/bundle";
import { groupWaiting, type Queue, type Waiting, type Why } from "@skillberth/review";
import { describeDoubt, describeShortfall } from "@skillberth/trust";
import type { Context } from "./command.js";
import { someOf } from "./compact-report.js";
import { componentRows } from "./plugin-lines.js";
import { shortSource, trustWord } from "./standing.js";
import { oneLine, plural, style, table } from "./terminal.js";
import { signatureText, verdictWord } from "./vet-report.js";

export const WHY_MEANINGS: Record<Why, string> = {
  unreviewed: "nobody has approved these bytes",
  edited: "changed since it was installed",
  blocked: "trusted, but for a blocking finding",
  changed: "an update would bring these bytes",
  requested: "an install was refused",
  "second-signature": "more approvers must sign",
  lapsed: "the review does not count",
  lapsing: "the review is about to expire",
  dependency: "approved only as a dependency",
};

const NAMES_SHOWN = 24;

/** The whole queue, for a reader who cannot be asked anything. */
export function queueLines({ waiting, unread }: Queue, context: Context): string[] {
  const rows = waiting.map((item) => [
    style.bold(oneLine(item.name, 40)),
    item.why,
    verdictWord(item.report.verdict),
    style.dim(item.digest.slice(0, 19)),
    oneLine(whereIs(item, context)),
  ]);
  const besides = unread.length > 0 ? `, besides ${unread.length} that could not be read` : "";
  const decisions = plural(groupWaiting(waiting).length, "group");
  const tally =
    waiting.length === 0
      ? `Nothing waits for a review${besides}.`
      : `${waiting.length} waiting, in ${decisions}${besides}. On a terminal, \`skillberth review\` walks through them.`;
  return [...table(rows), ...unreadLines(unread), tally];
}

export function unreadLines(unread: Queue["unread"]): string[] {
  return unread.flatMap(({ name, why, error }) => [
    `${style.bold(oneLine(name))} ${style.yellow(`${why ? `${why}, and ` : ""}not read:`)} ${oneLine(error.message)}`,
    `  ${style.dim(oneLine(error.hint))}`,
  ]);
}

/** What is already decided about a source's skills. */
export function decidedLines({ decided }: Queue): string[] {
  return table(
    decided.map(({ name, trust, reason }) => [
      style.bold(oneLine(name, 40)),
      trustWord(trust),
      oneLine(reason.replace(`${name} is ${trust}: `, "")),
    ]),
  );
}

/** What a group is, why it waits, and all that bears on it besides its report. */
export function introductionLines(group: readonly Waiting[], context: Context): string[] {
  const [{ why, report, description, digest, components }] = group as [Waiting];
  const names = group.map(({ name }) => name);
  const facts = [...new Set(group.flatMap((item) => factsOf(item, group.length > 1)))];
  return [
    `${verdictWord(report.verdict)}, ${why}: ${WHY_MEANINGS[why]}`,
    ...(group.length > 1
      ? [someOf(names, NAMES_SHOWN)]
      : [
          ...(description ? [oneLine(description, 220)] : []),
          style.dim(oneLine(whereIs(group[0] as Waiting, context))),
          style.dim(digest),
          ...table(componentRows(components ?? []), "  "),
        ]),
    ...facts,
  ];
}

function factsOf(item: Waiting, isOneOfMany: boolean): string[] {
  const { name, approvable, reason, approvals, signature, omitted } = item;
  const whose = isOneOfMany ? `${oneLine(name)}: ` : "";
  const reviews = approvals.reviews.map((counted) => {
    const { by, doubt, review } = counted;
    const until = review.expires ? `, until ${review.expires}` : "";
    const role = review.dependencyOf ? `, as a dependency of ${review.dependencyOf}` : "";
    return doubt ? describeDoubt(counted) : `approved by ${by}${until}${role}: "${review.reason}"`;
  });
  const isSignatureSound = ["verified", "unknown-signer"].includes(signature?.status ?? "");
  const unreviewable = omitted.map((it) => `${it.path} (${describeOmission(it.reason)})`);
  return [
    ...(approvable ? [] : [style.red(oneLine(reason))]),
    ...[...reviews, describeShortfall(approvals)].filter(Boolean).map((text) => oneLine(text)),
    ...(signature && !(isOneOfMany && isSignatureSound)
      ? [`${whose}signature ${signatureText(signature)}`]
      : []),
    ...(omitted.length > 0
      ? [style.yellow(`${whose}no review covers ${someOf(unreviewable, 3)}`)]
      : []),
  ];
}

function whereIs({ places, source }: Waiting, { display }: Context): string {
  const [first, ...others] = places;
  if (first === undefined) return shortSource(source);
  return (
    display(first) + (others.length > 0 ? ` and ${plural(others.length, "copy", "copies")}` : "")
  );
}
