// Takes a reviewer through the queue, one group at a time. Each decision is written as it is made.
import { groupWaiting, type Queue, type Waiting } from "@skillberth/review";
import { expected } from "@skillberth/schema";
import { describeShortfall, type ReviewRequest } from "@skillberth/trust";
import { askApprovalTerms } from "./approval-terms.js";
import type { Context } from "./command.js";
import { compactReportLines } from "./compact-report.js";
import { comparisonLines } from "./comparison.js";
import {
  askText,
  askYesOrNo,
  type Choice,
  chooseKey,
  chooseMany,
  unlessCancelled,
} from "./prompts.js";
import { introductionLines } from "./queue-lines.js";
import { page, show } from "./screen.js";
import { skillTextLines } from "./skill-text.js";
import { oneLine, plural, style } from "./terminal.js";
import { vetReportLines } from "./vet-report.js";

type Group = readonly Waiting[];
type Key = "a" | "b" | "r" | "w" | "p" | "o" | "s" | "q";
/** The groups that take the place of one: none once it is dealt with. Null keeps it on screen. */
type Sequel = Group[] | null;

export type Signing = Partial<Pick<ReviewRequest, "reason" | "expires" | "key" | "reviewer">>;

/** A diff or a skill up to this long is printed with its report, and needs no pager. */
const PRINTED_LINES = 40;

export class QueueWalk {
  readonly approved = new Set<string>();
  readonly blocked = new Set<string>();
  /** How many times the reviewer approved or blocked. */
  decisions = 0;
  readonly #pending: Group[];

  constructor(
    private readonly queue: Queue,
    private readonly context: Context,
    private readonly signing: Signing,
  ) {
    this.#pending = groupWaiting(queue.waiting);
  }

  async run(): Promise<void> {
    await unlessCancelled(this.#walk());
  }

  async #walk(): Promise<void> {
    for (let count = 1, next = this.#pending.shift(); next; next = this.#pending.shift()) {
      const group = await this.queue.stillWaiting(next, this.signing);
      if (group.length === 0) continue;
      await this.#present(group, `${count}/${count + this.#pending.length}`);
      let sequel: Sequel = null;
      while (!sequel) {
        const key = await chooseKey(`What about ${titleOf(group)}?`, choicesFor(group));
        if (key === "q") return;
        sequel = await this.#act(key, group);
      }
      this.#pending.unshift(...sequel);
      if (sequel.length === 0) count++;
    }
  }

  async #present(group: Group, position: string): Promise<void> {
    const [first] = group as [Waiting];
    const material = group.length === 1 ? await this.#materialOf(first) : null;
    const what = diffOf(first) ? "The diff from approved bytes" : "The whole skill";
    const long = `${what} is ${plural(material?.length ?? 0, "line")}.`;
    show([
      "",
      `${style.cyan(`[${position}]`)} ${style.bold(titleOf(group))}`,
      ...introductionLines(group, this.context),
      ...compactReportLines(group),
      ...(!material ? [] : material.length <= PRINTED_LINES ? material : [long]),
    ]);
  }

  async #act(key: Exclude<Key, "q">, group: Group): Promise<Sequel> {
    try {
      switch (key) {
        case "a":
          return await this.#approve(group);
        case "b":
          return await this.#block(group);
        case "r":
        case "w":
          return await this.#read(group, key === "w");
        case "p":
          return await pick(group);
        case "o":
          return group.map((item) => [item]);
        case "s":
          return [];
      }
    } catch (error) {
      show(faultLines(error));
      return null;
    }
  }

  async #read(group: Group, whole: boolean): Promise<null> {
    const parts: string[][] = [];
    for (const item of group) {
      const heading = `${style.cyan(`══ ${oneLine(item.name)}`)} ${style.dim(item.digest)}`;
      const material = await this.#materialOf(item, whole);
      parts.push([heading, ...vetReportLines(item.report), "", ...material, ""]);
    }
    page(parts.flat(), this.context.workspace.env);
    return null;
  }

  /** What has to be read: the diff from approved bytes, or else all of it. */
  async #materialOf(item: Waiting, whole = false): Promise<string[]> {
    const diff = whole ? null : diffOf(item);
    if (diff) return comparisonLines(diff);
    return this.queue
      .treeOf(item)
      .then((tree) => skillTextLines(tree, item.report.findings), faultLines);
  }

  async #approve(group: Group): Promise<Sequel> {
    const accept = [...new Set(group.flatMap((item) => item.accept))];
    const mustExpire = group.some(({ approvals }) =>
      approvals.reviews.some((it) => it.review.expires),
    );
    const terms = await askApprovalTerms(this.context, { ...this.signing, accept }, { mustExpire });
    if (!terms) return null;

    const approvals = await this.queue.approve(group, { ...this.signing, ...terms });
    const done = new Set(approvals.flatMap(({ review }) => review?.digest ?? []));
    for (const digest of done) this.approved.add(digest);
    if (done.size > 0) this.decisions++;
    const shortfalls = approvals.map((it) => (it.approvals ? describeShortfall(it.approvals) : ""));
    const isDrift = done.size > 0 && group.some(({ why }) => why === "edited");
    show([
      ...approvals.flatMap(({ error }) => (error ? faultLines(error) : [])),
      ...(done.size > 0
        ? [`${style.green("Approved")} ${titleOf(group.filter(({ digest }) => done.has(digest)))}.`]
        : []),
      ...[...new Set(shortfalls)].filter(Boolean).map((text) => style.yellow(`${oneLine(text)}.`)),
      ...(isDrift
        ? ["An edited copy still differs from the lock, which an audit reports as drift."]
        : []),
    ]);
    return [];
  }

  async #block(group: Group): Promise<Sequel> {
    const reason = await askText("Why is it blocked? (nothing goes back)");
    if (!reason) return null;
    const warnings = await this.queue.block(group, reason);
    for (const { digest } of group) this.blocked.add(digest);
    this.decisions++;
    for (const warning of warnings) this.context.warn(oneLine(warning));
    const plugins = group.filter(({ components, places }) => components && places.length > 0);
    show([
      `${style.red("Blocked")} ${titleOf(group)}, and any lightly edited copy.`,
      ...plugins.map(
        ({ name }) =>
          `Uninstall ${oneLine(name)} in its agent, or its hooks and servers go on running.`,
      ),
    ]);

    const copies = group.flatMap(({ components, places }) => (components ? [] : places));
    const folders = plural(copies.length, "folder");
    if (
      copies.length > 0 &&
      (await askYesOrNo(`Move ${folders} to quarantine, out of agents' reach?`))
    ) {
      const moved = await this.queue.quarantine(group, reason);
      show([
        `Moved ${plural(moved.length, "folder")}. \`skillberth audit --restore\` puts one back.`,
      ]);
    }
    return [];
  }
}

function choicesFor(group: Group): Choice<Key>[] {
  const [first] = group as [Waiting];
  const [isMany, hasDiff] = [group.length > 1, diffOf(first) !== null];
  const all = isMany ? ` all ${group.length}` : "";
  const choices: [Key, string | false][] = [
    ["r", hasDiff ? "Read the diff" : `Read${all || " all of it"}`],
    ["w", hasDiff && "Read the whole skill"],
    ["a", first.approvable && `Approve${all}`],
    ["b", `Block${all}`],
    ["p", isMany && "Pick some to decide apart"],
    ["o", isMany && "Take them one by one"],
    ["s", "Skip"],
    ["q", "Quit; what is decided is saved"],
  ];
  return choices.flatMap(([value, label]) => (label ? { value, label } : []));
}

async function pick(group: Group): Promise<Sequel> {
  const choices = group.map((item) => ({
    value: item,
    label: item.name,
    hint: item.description ?? "",
  }));
  const picked = await chooseMany("Which ones?", choices);
  const rest = group.filter((item) => !picked.includes(item));
  return picked.length > 0 && rest.length > 0 ? [picked, rest] : null;
}

function diffOf({ comparison }: Waiting): Waiting["comparison"] {
  return comparison?.changed && comparison.files ? comparison : null;
}

function titleOf(group: Group): string {
  const [{ name, version, components }] = group as [Waiting];
  if (group.length > 1) return plural(group.length, components ? "plugin" : "skill");
  return oneLine(version === null ? name : `${name} ${version}`, 60);
}

/** What goes wrong with one group ends no walk. Anything but an expected failure is thrown on. */
function faultLines(thrown: unknown): string[] {
  const { message, hint } = expected(thrown);
  return [`${style.red("error:")} ${oneLine(message)}`, `${style.cyan("hint:")} ${oneLine(hint)}`];
}
