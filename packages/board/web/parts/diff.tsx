import { ChevronRight } from "lucide";
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { FileChange, Hunk } from "../../src/wire.js";
import { count, type Tone } from "../core/words.js";
import { Badge } from "./badges.js";
import { Icon } from "./icon.js";
import { byLine, type Mark, type Marked, Marks, marksIn } from "./marks.js";
import { Plain } from "./text.js";

interface Side {
  number: number;
  text: string;
}

interface Pair {
  old?: Side;
  now?: Side;
  changed: boolean;
  startsHunk?: boolean;
}

const PAIRS_AT_ONCE = 600;
const FILES_OPEN = 12;
const CHANGES: Record<FileChange["change"], [string, Tone]> = {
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
  const [label, tone] = CHANGES[change];
  return (
    <details class="file-diff" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon of={ChevronRight} />
        <code class="path">
          <Plain text={path} />
        </code>
        <Badge tone={tone}>{label}</Badge>
        {executable !== null && (
          <Badge tone="warn">{executable ? "Executable" : "No longer executable"}</Badge>
        )}
        <span class="tally">
          <span class="good">+{total("+")}</span> <span class="bad">−{total("-")}</span>
        </span>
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

export function Diff(props: {
  hunks: Hunk[];
  marks?: Mark[];
  sides: [string, string];
  single?: boolean;
}): VNode {
  const pairs = useMemo(() => props.hunks.flatMap(pairsOf), [props.hunks]);
  const [limit, setLimit] = useState(PAIRS_AT_ONCE);
  const marksAt = byLine(props.marks ?? []);
  return (
    <div class={props.single ? "diff single" : "diff"}>
      <div class="pair sides">
        {props.sides.map((side) => (
          <span key={side}>
            <Plain text={side} />
          </span>
        ))}
      </div>
      {pairs.slice(0, limit).map((pair) => {
        const { old, now, changed, startsHunk } = pair;
        const marks = now && marksAt.get(now.number);
        return (
          <div key={pair} class={`pair ${changed ? "changed" : "same"} ${startsHunk ? "gap" : ""}`}>
            <Line side={old} other={now} kind="old" changed={changed} />
            <Line side={now} other={old} kind="now" changed={changed} marks={marks} />
          </div>
        );
      })}
      {pairs.length > limit && (
        <button type="button" class="more" onClick={() => setLimit(limit * 3)}>
          Show more: {count(pairs.length - limit, "line")} not shown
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

/** Sets each run of removed lines beside the added lines that follow it. */
function pairsOf({ oldStart, newStart, lines }: Hunk): Pair[] {
  const pairs: Pair[] = [];
  let [old, now, unpaired] = [oldStart, newStart, 0];
  for (const line of lines) {
    const text = line.slice(1);
    if (line[0] === " ") {
      unpaired = pairs.push({
        old: { number: old++, text },
        now: { number: now++, text },
        changed: false,
      });
    } else if (line[0] === "-") {
      pairs.push({ old: { number: old++, text }, changed: true });
    } else if (line[0] === "+") {
      pairs[unpaired] = { ...pairs[unpaired], now: { number: now++, text }, changed: true };
      unpaired++;
    }
  }
  if (pairs[0] && newStart > 1) pairs[0].startsHunk = true;
  return pairs;
}

/** The words that start both lines, those that differ, and those that end both. */
function splitAround(text: string, other: string): [string, string, string] {
  const wordsOf = (line: string): string[] => line.match(/[\p{L}\p{N}\p{M}]+|./gsu) ?? [];
  const [words, others] = [wordsOf(text), wordsOf(other)];
  const shortest = Math.min(words.length, others.length);
  let [start, end] = [0, 0];
  while (start < shortest && words[start] === others[start]) start++;
  while (start + end < shortest && words.at(-1 - end) === others.at(-1 - end)) end++;
  if (start + end === 0) return [text, "", ""];
  const stop = words.length - end;
  return [
    words.slice(0, start).join(""),
    words.slice(start, stop).join(""),
    words.slice(stop).join(""),
  ];
}
