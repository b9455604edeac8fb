// Lays hunks out as rows of two sides.
import type { Hunk } from "../../src/wire.js";

export interface Side {
  number: number;
  text: string;
}

export interface Pair {
  old?: Side;
  now?: Side;
  changed: boolean;
  /** Lines before it are left out. */
  startsHunk?: boolean;
  /** For a line that no hunk has: the number at which its run of such lines starts. */
  run?: number;
}

/**
 * With `lines`, the whole of the new text, every line has a row, and the new side's words are
 * taken from there.
 */
export function pairsOf(hunks: readonly Hunk[], lines?: readonly string[]): Pair[] {
  const pairs: Pair[] = [];
  let [old, now] = [1, 1];
  const same = (text: string, run?: number): Pair => ({
    old: { number: old++, text },
    now: { number: now++, text },
    changed: false,
    run,
  });
  const fillTo = (end: number): void => {
    for (const run = now; lines && now < end; ) pairs.push(same(lines[now - 1] ?? "", run));
  };

  for (const hunk of hunks) {
    fillTo(hunk.newStart);
    [old, now] = [hunk.oldStart, hunk.newStart];
    const first = pairs.length;
    // Each run of removed lines is set beside the added lines that follow it.
    let unpaired = first;
    for (const line of hunk.lines) {
      const text = lines?.[now - 1] ?? line.slice(1);
      if (line[0] === " ") unpaired = pairs.push(same(text));
      if (line[0] === "-")
        pairs.push({ old: { number: old++, text: line.slice(1) }, changed: true });
      if (line[0] === "+") {
        pairs[unpaired] = { ...pairs[unpaired], now: { number: now++, text }, changed: true };
        unpaired++;
      }
    }
    if (!lines && pairs[first] && hunk.newStart > 1) pairs[first].startsHunk = true;
  }
  fillTo((lines?.length ?? 0) + 1);
  return pairs;
}

/** The words that start both lines, those that differ, and those that end both. */
export function splitAround(text: string, other: string): [string, string, string] {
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
