import { findUpdates } from "@skillberth/install";
import { openQueue, type Queue } from "@skillberth/review";
import { checkReviewRequest } from "@skillberth/trust";
import { scopeFor } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import type { Progress } from "../cli/progress.js";
import { decidedLines, queueLines, unreadLines } from "../cli/queue-lines.js";
import type { Signing } from "../cli/queue-walk.js";
import type { SourceInput } from "../cli/review-source.js";
import { plural } from "../cli/terminal.js";

interface Input extends SourceInput, Signing {
  source?: string;
  list?: boolean;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const {
    source,
    skill: skills,
    registry,
    global,
    offline,
    reason,
    expires,
    key,
    reviewer,
  } = input;
  const { workspace, dryRun, interactive } = context;
  if (skills && source === undefined) {
    throw misuse("-s chooses among a source's skills.", "Name the source before -s.");
  }
  // A wrong date is better refused now than after the first skill has been read.
  checkReviewRequest({ reason: "-", expires }, workspace.now());

  const fetching = context.progress("Fetching");
  let vetting: Progress | undefined;
  const queue = await openQueue(workspace, {
    ...{ source, skills, registry, offline, dryRun, interactive },
    scopes: global ? [workspace.user] : undefined,
    updates: findUpdates,
    onFetch: (location, progress) => fetching.show(`${location}: ${progress}`),
    onProgress(name) {
      vetting ??= context.progress("Vetting");
      vetting.step(name);
    },
  });
  try {
    for (const warning of queue.warnings) context.warn(warning);
    const decided = source === undefined ? [] : decidedLines(queue);
    const isAsking = interactive && process.stdout.isTTY && !(input.list || context.yes || dryRun);
    if (isAsking) await queue.dropAnswered(scopeFor(workspace, global));
    if (isAsking && queue.waiting.length > 0) {
      context.note([...decided, ...unreadLines(queue.unread)].join("\n"));
      return { data: {}, text: await walk(queue, context, { reason, expires, key, reviewer }) };
    }
    const text = (): string[] => [...decided, ...queueLines(queue, context), ...bannedLines(queue)];
    return { data: dataOf(queue), text };
  } finally {
    await queue.close();
  }
}

async function walk(queue: Queue, context: Context, signing: Signing): Promise<string[]> {
  const { QueueWalk } = await import("../cli/queue-walk.js");
  const walked = new QueueWalk(queue, context, signing);
  await walked.run();
  const { approved, blocked, decisions } = walked;
  const undecided = queue.waiting.filter(
    ({ digest }) => !approved.has(digest) && !blocked.has(digest),
  );
  const left = await queue.stillWaiting(undecided, signing);
  return [
    `${plural(decisions, "decision")}: ${approved.size} approved, ${blocked.size} blocked.`,
    left.length > 0
      ? `${left.length} still waiting. \`skillberth review\` goes on from here.`
      : "Nothing else waits for you. `skillberth audit --strict` checks the result.",
    ...(decisions > 0 && context.workspace.project
      ? ["Commit .skillberth/ to pass the decisions on."]
      : []),
    ...bannedLines(queue),
  ];
}

/** They wait for no decision, and an empty queue must not pass for a clean machine. */
function bannedLines({ decided }: Queue): string[] {
  const count = decided.flatMap(({ trust, places }) =>
    trust === "blacklisted" ? places : [],
  ).length;
  if (count === 0) return [];
  return [`Agents can still reach ${plural(count, "banned folder")}: see \`skillberth audit\`.`];
}

/** What is known to wait is listed even if its bytes are out of reach. */
function dataOf({ waiting, unread, decided, warnings }: Queue): object {
  const read = waiting.map(({ report, comparison, ...item }) => ({
    ...item,
    verdict: report.verdict,
    findings: report.findings,
    capabilities: report.capabilities,
    baseline: comparison?.baseline ?? null,
  }));
  return { waiting: [...read, ...unread.filter(({ why }) => why)], decided, unread, warnings };
}
