// The Review page: the packages' queue, with an address for each thing in it.
import type { AddedSkill, ChangedSet } from "@skillberth/install";
import {
  describeWait,
  findingsUnder,
  groupWaiting,
  type Queue as Opened,
  type Unread,
  type Waiting,
} from "@skillberth/review";
import { describeSource, type LockedSource } from "@skillberth/standing";
import { describeShortfall } from "@skillberth/trust";
import { contains, type Scope } from "@skillberth/workspace";
import type { Input } from "../../http/input.js";
import type { Locked } from "../../live/centrals.js";
import type { LiveLibrary } from "../../live/live.js";
import type { QueueView } from "../../live/queue.js";
import { displayPath, remarksOf } from "../../steps/paths.js";
import { STEPS } from "../../steps/questions.js";
import { remarkOn } from "../../steps/wording.js";
import type { Done, Group, Queue, Remark, Subject } from "../../wire.js";
import { reportOn, reviewRequestIn } from "./decide.js";
import { changedSinceShown } from "./subject.js";

export async function queueOf(live: LiveLibrary): Promise<Queue> {
  const { workspace, centrals, queue } = live;
  const { waiting, unread, warnings, isBehind } = await queue.with(
    await live.catalogue(),
    (view) => view,
  );
  const groups = groupWaiting([...waiting.keys()]).map((group) => groupOf(live, group));
  const awaited = new Set(
    groups.flatMap(({ skills }) => skills.map(({ subject }) => keyOf(subject))),
  );
  const digests = new Set([...waiting.keys(), ...unread].map(({ digest }) => digest));
  return {
    groups,
    ready: centrals.locked
      .filter(({ entry }) => !digests.has(entry.digest))
      .flatMap((locked) => readyIn(live, locked))
      .filter(({ subject }) => !awaited.has(keyOf(subject))),
    unread: unread.map((one) => unreadOf(live, one)),
    added: centrals.news.added().map(addedOf),
    warnings: remarksOf(workspace, [...warnings, ...centrals.news.sets().map(remarkOnSet)]),
    isBehind,
    checkedAt: centrals.checkedAt,
  };
}

export function approveGroup(live: LiveLibrary, input: Input): Promise<Done> {
  const request = reviewRequestIn(input);
  return onChosen(live, input, (queue, items) => queue.approve(items, request)).then(reportOn);
}

export async function blockGroup(live: LiveLibrary, input: Input): Promise<Done> {
  const reason = input.text("reason");
  const warnings = await onChosen(live, input, (queue, items) => queue.block(items, reason));
  const { length } = input.list("digests");
  return { message: `Blocked ${length === 1 ? "1 skill" : `${length} skills`}.`, warnings };
}

async function onChosen<T>(
  live: LiveLibrary,
  input: Input,
  decide: (queue: Opened, items: Waiting[]) => Promise<T[]>,
): Promise<T[]> {
  const digests = new Set(input.someOf("digests", "Tick at least one skill."));
  return live.queue.with(await live.catalogue(), async ({ waiting }: QueueView) => {
    const chosen = [...waiting.keys()].filter(({ digest }) => digests.has(digest));
    if (chosen.length < digests.size) throw changedSinceShown("The queue");
    const results: T[] = [];
    for (const queue of new Set(chosen.map((item) => waiting.get(item) as Opened))) {
      const items = chosen.filter((item) => waiting.get(item) === queue);
      results.push(...(await decide(queue, items)));
    }
    return results;
  });
}

function groupOf(live: LiveLibrary, items: Waiting[]): Group {
  const [{ why, report, approvable, accept }] = items as [Waiting];
  const reports = items.map((item) => item.report);
  const flagged = report.findings.filter(({ severity }) => severity !== "note");
  return {
    why,
    verdict: report.verdict,
    approvable,
    rules: [...new Set(flagged.map(({ rule }) => rule))],
    abilities: [
      ...new Set(reports.flatMap(({ capabilities }) => capabilities.map(({ kind }) => kind))),
    ],
    hasGaps: reports.some(({ coverage }) =>
      coverage.some(({ state }) => state === "partial" || state === "opaque"),
    ),
    toAccept: items.length > 1 ? findingsUnder(report, accept) : [],
    skills: items.map((item) => ({
      name: item.name,
      version: item.version,
      digest: item.digest,
      from: whence(live, item),
      shortfall: describeShortfall(item.approvals),
      subject: subjectOf(live, item),
    })),
  };
}

function whence({ workspace }: LiveLibrary, { places, source }: Waiting): string {
  if (places.length > 0) return places.map((place) => displayPath(workspace, place)).join(", ");
  return source ? describeSource(source as LockedSource) : "From the cache";
}

/** An address that still leads to the bytes once they wait no more, where there is one. */
function subjectOf({ workspace: { project }, centrals }: LiveLibrary, item: Waiting): Subject {
  const { why, digest, source, scopes, components } = item;
  const [place] = item.places;
  let [scope = "project"] = scopes;
  if (place !== undefined) {
    if (scopes.length > 1 && !(project && contains(project.root, place))) scope = "user";
    return { kind: components ? "plugin" : "folder", scope, name: place };
  }
  const isSource = ({ entry }: Locked): boolean =>
    entry.source.location === source?.location && entry.source.path === source.path;
  const here = centrals.locked.filter((one) => one.scope.kind === scope);
  const wanted = here.find(({ entry }) => entry.digest === digest);
  if (wanted) return { kind: "locked", scope, name: wanted.name };
  const behind = why === "changed" && here.find(isSource);
  return behind
    ? { kind: "update", scope, name: behind.name }
    : { kind: "waiting", scope, name: digest };
}

function readyIn({ centrals }: LiveLibrary, locked: Locked): Queue["ready"] {
  const { name, from, entry, copies } = locked;
  if (copies.some(({ trust }) => trust === "blacklisted")) return [];
  const listed = { name, from, version: entry.version };
  const subject = { scope: locked.scope.kind, name };
  if (entry.disabled) {
    const steps = [STEPS.enable(subject)];
    return [{ ...listed, why: "disabled", subject: { ...subject, kind: "locked" }, steps }];
  }
  const why = copies
    .map(({ state }) => state)
    .find((state) => state === "missing" || state === "stale");
  if (why) return [{ ...listed, why, subject: { ...subject, kind: "locked" } }];
  const { status, outOfRange } = centrals.ofLocked(locked) ?? {};
  const isBehind = (status === "behind" || status === "diverged") && !entry.pinned;
  if (!isBehind || (outOfRange && entry.set !== undefined)) return [];
  const update = { ...subject, kind: "update", latest: outOfRange ? "yes" : undefined } as const;
  return [{ ...listed, why: outOfRange ? "beyond" : "behind", subject: update }];
}

function unreadOf({ centrals }: LiveLibrary, { name, error }: Unread): Queue["unread"][number] {
  // One button above the list fetches all of these.
  if (error.code === "offline") return { name, text: "It is not on this machine yet.", steps: [] };
  const scope = centrals.locked.find((one) => one.name === name)?.scope.kind;
  return { name, ...remarkOn(error, scope && { review: { kind: "locked", scope, name } }) };
}

function addedOf(skill: AddedSkill & { scope: Scope }): Queue["added"][number] {
  const { name, version, source, outOfRange, waiting } = skill;
  const named = { name, scope: skill.scope.kind };
  return {
    ...{ name, version, from: describeSource(source) },
    subject: { ...named, kind: "added", latest: outOfRange ? "yes" : undefined },
    note: waiting ? describeWait(waiting) : null,
    steps: [STEPS.decline(named, outOfRange)],
  };
}

function remarkOnSet({ name, wanted, dropped, scope }: ChangedSet & { scope: Scope }): Remark {
  const facts = [
    wanted.length > 0 && `wants ${wanted.join(", ")}`,
    dropped.length > 0 && `has dropped ${dropped.join(", ")}`,
  ];
  const text = `The set ${name} ${facts.filter(Boolean).join(", and ")}.`;
  return { text, steps: [STEPS.followLock(scope.kind)] };
}

function keyOf({ kind, scope, name }: Subject): string {
  return `${kind} ${scope} ${name}`;
}
