// Shows a reviewer skills that one decision can settle: in the queue, an install or an update.
import type { SkillTree } from "@skillberth/bundle";
import type { Waiting } from "@skillberth/review";
import { expected } from "@skillberth/schema";
import type { Context } from "./command.js";
import { compactReportLines } from "./compact-report.js";
import { comparisonLines } from "./comparison.js";
import { type Choice, chooseMany } from "./prompts.js";
import { introductionLines } from "./queue-lines.js";
import { page, show } from "./screen.js";
import { skillTextLines } from "./skill-text.js";
import { oneLine, plural, style } from "./terminal.js";
import { vetReportLines } from "./vet-report.js";

type Group = readonly Waiting[];
/** A key and what it does; false where it does nothing. */
type Binding<Key> = [Key, string | false];

/** A diff or a skill up to this long is printed with its report, and needs no pager. */
const PRINTED_LINES = 40;

export class GroupReader<Item extends Waiting> {
  constructor(
    private readonly context: Context,
    private readonly treeOf: (item: Item) => Promise<SkillTree>,
  ) {}

  async present(group: readonly Item[], position: string, remarks: string[] = []): Promise<void> {
    const [first] = group as [Item];
    const material = group.length === 1 ? await this.#materialOf(first) : null;
    const what = diffOf(first) ? "The diff from approved bytes" : "The whole skill";
    const long = `${what} is ${plural(material?.length ?? 0, "line")}.`;
    show([
      "",
      `${style.cyan(`[${position}]`)} ${style.bold(titleOf(group))}`,
      ...remarks,
      ...introductionLines(group, this.context),
      ...compactReportLines(group),
      ...(!material ? [] : material.length <= PRINTED_LINES ? material : [long]),
    ]);
  }

  async read(group: readonly Item[], whole: boolean): Promise<void> {
    const parts: string[][] = [];
    for (const item of group) {
      const heading = `${style.cyan(`══ ${oneLine(item.name)}`)} ${style.dim(item.digest)}`;
      const material = await this.#materialOf(item, whole);
      parts.push([heading, ...vetReportLines(item.report), "", ...material, ""]);
    }
    page(parts.flat(), this.context.workspace.env);
  }

  /** What has to be read: the diff from approved bytes, or else all of it. */
  async #materialOf(item: Item, whole = false): Promise<string[]> {
    const diff = whole ? null : diffOf(item);
    if (diff) return comparisonLines(diff);
    return this.treeOf(item).then((tree) => skillTextLines(tree, item.report.findings), faultLines);
  }
}

export function readingKeys(group: Group): Binding<"r" | "w">[] {
  const hasDiff = diffOf(group[0] as Waiting) !== null;
  return [
    ["r", hasDiff ? "Read the diff" : `Read all ${group.length > 1 ? group.length : "of it"}`],
    ["w", hasDiff && "Read the whole skill"],
  ];
}

export function splittingKeys({ length }: Group): Binding<"p" | "o">[] {
  return [
    ["p", length > 1 && "Pick some to decide apart"],
    ["o", length > 1 && "Take them one by one"],
  ];
}

export function keysOf<Key>(bindings: readonly Binding<Key>[]): Choice<Key>[] {
  return bindings.flatMap(([value, label]) => (label ? { value, label } : []));
}

/** Null if all were picked, which splits nothing. */
export async function pickApart<Item extends Waiting>(
  group: readonly Item[],
): Promise<Item[][] | null> {
  const items = group.map((value) => ({ value, label: value.name, hint: value.description ?? "" }));
  const picked = await chooseMany("Which ones?", items);
  const rest = group.filter((item) => !picked.includes(item));
  return rest.length > 0 ? [picked, rest] : null;
}

function diffOf({ comparison }: Waiting): Waiting["comparison"] {
  return comparison?.changed && comparison.files ? comparison : null;
}

export function titleOf(group: Group): string {
  const [{ name, version, components }] = group as [Waiting];
  if (group.length > 1) return plural(group.length, components ? "plugin" : "skill");
  return oneLine(version === null ? name : `${name} ${version}`, 60);
}

/** What goes wrong with one group ends no walk. Anything but an expected failure is thrown on. */
export function faultLines(thrown: unknown): string[] {
  const { message, hint } = expected(thrown);
  return [`${style.red("error:")} ${oneLine(message)}`, `${style.cyan("hint:")} ${oneLine(hint)}`];
}
