import { ChevronRight } from "lucide";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FileChange, Hunk } from "../../src/wire.js";
import { count, type Tone } from "../core/words.js";
import { Badge } from "./badges.js";
import { Icon } from "./icon.js";
import { byLine, type Mark, type Marked, Marks, marksIn } from "./marks.js";
import { type Pair, pairsOf, type Side, splitAround } from "./pairs.js";
import { Plain } from "./text.js";

const PAIRS_AT_ONCE = 600;
const FILES_OPEN = 12;
const CHANGES: Record<FileChange["change"] | "same", [string, Tone]> = {
  same: ["Unchanged", "quiet"],
  added: ["Added", "good"],
  removed: ["Removed", "bad"],
  modified: ["Modified", "info"],
  encoding: ["Line endings or encoding", "quiet"],
  mode: ["Mode", "quiet"],
};

export function FileDiffs(props: {
  files: FileChange[];
  marked?: Marked;
  sides: [string, string];
}): VNode {
  // What an agent reads first is what a reviewer should.
  const isEntry = ({ path }: FileChange): number => Number(path.toLowerCase() === "skill.md");
  const files = props.files.toSorted((left, right) => isEntry(right) - isEntry(left));
  return (
    <>
      {files.map((file, index) => {
        const marks = marksIn(file.path, props.marked);
        const startsOpen = index < FILES_OPEN || marks.some(({ tone }) => tone === "bad");
        return <FileDiff key={file.path} {...{ file, marks, startsOpen }} sides={props.sides} />;
      })}
    </>
  );
}

function FileDiff(props: {
  file: FileChange;
  marks: Mark[];
  startsOpen: boolean;
  sides: [string, string];
}): VNode {
  const { path, change, binary, executable, hunks } = props.file;
  const [open, setOpen] = useState(props.startsOpen);
  const total = (sign: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return (
    <details class="file-diff" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon of={ChevronRight} />
        <code class="path">
          <Plain text={path} />
        </code>
        <ChangeBadge of={change} />
        {executable !== null && (
          <Badge tone="warn">{executable ? "Executable" : "No longer executable"}</Badge>
        )}
        <Tally added={total("+")} removed={total("-")} />
      </summary>
      {open && hunks.length > 0 && (
        <Diff hunks={hunks} marks={props.marks} sides={props.sides} single={change === "added"} />
      )}
      {open && hunks.length === 0 && (
        <p class="padded faint">
          {binary ? "This file is not text, so it cannot be shown." : "No line differs."}
        </p>
      )}
    </details>
  );
}

export function ChangeBadge({ of }: { of: keyof typeof CHANGES }): VNode {
  const [label, tone] = CHANGES[of];
  return <Badge tone={tone}>{label}</Badge>;
}

export function Tally({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="tally">
      <span class="good">+{added}</span> <span class="bad">−{removed}</span>
    </span>
  );
}

interface Props {
  /** Without them it shows `lines` as they are. */
  hunks?: Hunk[];
  /** The whole new text. What no hunk has of it is folded. */
  lines?: readonly string[];
  /** The line of the new text to bring into view. */
  line?: number;
  marks?: Mark[];
  sides?: [string, string];
  single?: boolean;
}

export function Diff({ hunks, lines, line, marks = [], sides, single }: Props): VNode {
  const pairs = useMemo(() => pairsOf(hunks ?? [], lines), [hunks, lines]);
  const target = line === undefined ? undefined : pairs.find(({ now }) => now?.number === line);
  const [unfolded, setUnfolded] = useState([target?.run]);
  const isFolded = ({ run }: Pair): boolean =>
    hunks !== undefined && run !== undefined && !unfolded.includes(run);
  // A folded run keeps one row, for its button.
  const rows = pairs.filter((pair) => !isFolded(pair) || pair.now?.number === pair.run);
  const around = Math.max(0, rows.indexOf(target as Pair) - PAIRS_AT_ONCE / 2);
  const [[start, end], setRange] = useState<[number, number]>([around, around + PAIRS_AT_ONCE]);

  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (line === undefined) return;
    const row = holder.current?.querySelector<HTMLElement>(".target");
    (row ?? holder.current)?.scrollIntoView({ block: "center" });
    row?.focus({ preventScroll: true });
  }, [line]);

  const marksAt = byLine(marks);
  const rowFor = (pair: Pair): VNode => {
    const { old, now, changed, startsHunk, run } = pair;
    const key = `${old?.number} ${now?.number}`;
    if (isFolded(pair)) {
      const hidden = pairs.filter((one) => one.run === run);
      const marked = hidden.filter((one) => marksAt.has(one.now?.number ?? 0)).length;
      return (
        <button
          key={key}
          type="button"
          class="more fold"
          onClick={() => setUnfolded([...unfolded, run])}
        >
          {count(hidden.length, "unchanged line")}
          {marked > 0 && `, ${marked} of them marked`}
        </button>
      );
    }
    const looks = [
      "pair",
      changed ? "changed" : "same",
      startsHunk && "gap",
      pair === target && "target",
    ];
    return (
      <div
        key={key}
        class={looks.filter(Boolean).join(" ")}
        tabIndex={pair === target ? -1 : undefined}
      >
        {!single && <Line side={old} other={now} kind="old" changed={changed} />}
        <Line
          side={now}
          other={old}
          kind="now"
          changed={changed}
          marks={now && marksAt.get(now.number)}
        />
      </div>
    );
  };
  return (
    <div class={single ? "diff single" : "diff"} ref={holder}>
      {sides && !single && (
        <div class="pair sides">
          <span>
            <Plain text={sides[0]} />
          </span>
          <span>
            <Plain text={sides[1]} />
          </span>
        </div>
      )}
      {start > 0 && (
        <button
          type="button"
          class="more"
          onClick={() => setRange([Math.max(0, start - PAIRS_AT_ONCE), end])}
        >
          Show earlier: {count(start, "line")} not shown
        </button>
      )}
      {rows.slice(start, end).map(rowFor)}
      {rows.length > end && (
        <button
          type="button"
          class="more"
          onClick={() => setRange([start, end + 2 * (end - start)])}
        >
          Show more: {count(rows.length - end, "line")} not shown
        </button>
      )}
    </div>
  );
}

function Line(props: {
  side?: Side;
  other?: Side;
  kind: "old" | "now";
  changed: boolean;
  marks?: Mark[];
}): VNode {
  const { side, other, kind, changed, marks } = props;
  if (!side) return <div class={`line ${kind} blank`} />;
  const Tag = !changed ? "span" : kind === "old" ? "del" : "ins";
  const [start, middle, end] =
    changed && other ? splitAround(side.text, other.text) : [side.text, "", ""];
  return (
    <div class={`line ${kind}`} data-number={side.number}>
      <div class="code">
        <Tag>
          <Plain text={start} />
          {middle && (
            <mark>
              <Plain text={middle} />
            </mark>
          )}
          <Plain text={end} />
        </Tag>
        {marks && <Marks of={marks} />}
      </div>
    </div>
  );
}
