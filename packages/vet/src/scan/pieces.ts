import type { Extent } from "./regions.js";

const PIECE = 128 * 1024;

/**
 * Cuts long code into pieces, between top-level statements where it can. Memory then stays flat,
 * and padding cannot use up the parser's allowance, since a piece with nothing in it is skipped.
 */
export function piecesOf(text: string, extent: Extent): Extent[] {
  const pieces: Extent[] = [];
  let { from } = extent;
  while (extent.to - from > PIECE) {
    const half = from + PIECE / 2;
    const window = text.slice(half, from + PIECE);
    const cut = /\n\n(?=\w)/.exec(window) ?? /\n(?=[^\s)}\]])/.exec(window) ?? /[\n;]/.exec(window);
    const to = cut ? half + cut.index + cut[0].length : from + PIECE;
    pieces.push({ from, to });
    from = to;
  }
  return [...pieces, { from, to: extent.to }];
}
