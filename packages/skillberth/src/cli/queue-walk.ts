// Takes a reviewer through the queue, one group at a time. Each decision is written as it is made.
import { groupWaiting, type Queue, type Waiting } from "@skillberth/review";
import { describeShortfall, type ReviewRequest } from "@skillberth/trust";
import { askApprovalTerms } from "./approval-terms.js";
import type { Context } from "./command.js";
import {
  faultLines,
  GroupReader,
  keysOf,
  pickApart,
  readingKeys,
  splittingKeys,
  titleOf,
} from "./group-reader.js";
import { askText, askYesOrNo, type Choice, chooseKey, unlessCancelled } from "./prompts.js";
import { show } from "./screen.js";
import { oneLine, plural, style } from "./terminal.js";

type Group = readonly Waiting[];
type Key = "a" | "b" | "r" | "w" | "p" | "o" | "s" | "q";
/** The groups that take the place of one: none once it is dealt with. Null keeps it on screen. */
type Sequel = Group[] | null;

export type Signing = Partial<Pick<ReviewRequest, "reason" | "expires" | "key" | "reviewer">>;

export class QueueWalk {
  readonly approved = new Set<string>();
  readonly blocked = new Set<string>();
  /** How many times the reviewer approved or blocked. */
  decisions = 0;
  readonly #pending: Group[];
  readonly #reader: GroupReader<Waiting>;

  constructor(
    private readonly queue: Queue,
    private readonly context: Context,
    private readonly signing: Signing,
  ) {
    this.#pending = groupWaiting(queue.waiting);
    this.#reader = new GroupReader(context, (item) => queue.treeOf(item));
  }

  async run(): Promise<void> {
    await unlessCancelled(this.#walk());
  }

  async #walk(): Promise<void> {
    for (let count = 1, next = this.#pending.shift(); next; next = this.#pending.shift()) {
      const group = await this.queue.stillWaiting(next, this.signing);
      if (group.length === 0) continue;
      await this.#reader.present(group, `${count}/${count + this.#pending.length}`);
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

  async #act(key: Exclude<Key, "q">, group: Group): Promise<Sequel> {
    try {
      switch (key) {
        case "a":
          return await this.#approve(group);
        case "b":
          return await this.#block(group);
        case "r":
        case "w":
          await this.#reader.read(group, key === "w");
          return null;
        case "p":
          return await pickApart(group);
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

  async #approve(group: Group): Promise<Sequel> {
    const terms = await askApprovalTerms(this.context, group, this.signing);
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
  const all = group.length > 1 ? ` all ${group.length}` : "";
  return keysOf<Key>([
    ...readingKeys(group),
    ["a", (group[0] as Waiting).approvable && `Approve${all}`],
    ["b", `Block${all}`],
    ...splittingKeys(group),
    ["s", "Skip"],
    ["q", "Quit; what is decided is saved"],
  ]);
}
