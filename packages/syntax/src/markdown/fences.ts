import type { Extent } from "../form.js";

/** The inside of a fenced block. */
export interface Fence extends Extent {
  /** What follows the opening fence. */
  info: string;
}

const FENCE = /```+|~~~+/g;
const BEFORE_FENCE = /(?<=(?:^|\n)[ \t>]{0,40}(?:[-*+] |\d{1,3}[.)] )?)/y;

/**
 * Finds fenced blocks as an agent does: by their fence lines alone, at any indent. That takes a
 * small part of the time of `scanMarkdown`.
 */
export function fencesIn(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { mark: string; info: string; from: number } | null = null;
  const close = (to: number): void => {
    if (open && to > open.from) fences.push({ from: open.from, to, info: open.info });
  };

  FENCE.lastIndex = 0;
  for (let match = FENCE.exec(text); match; match = FENCE.exec(text)) {
    BEFORE_FENCE.lastIndex = match.index;
    if (!BEFORE_FENCE.test(text)) continue;
    const lineBreak = text.indexOf("\n", match.index);
    const lineEnd = lineBreak < 0 ? text.length : lineBreak;
    const info = text.slice(FENCE.lastIndex, lineEnd).trim();
    FENCE.lastIndex = lineEnd;
    if (info.includes("`")) continue;
    if (open && !match[0].startsWith(open.mark)) continue;
    // A labelled fence inside another is a sample within a sample; an agent would still run it.
    close(match.index);
    open = open && info === "" ? null : { mark: match[0], info, from: lineEnd + 1 };
  }
  close(text.length);
  return fences;
}
