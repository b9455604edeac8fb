// Parsing is the dearest step, so a long script is parsed only where it can bear on a flow.
import { piecesOf } from "../scan/pieces.js";
import type { Extent, Region } from "../scan/regions.js";

const WHOLE_BELOW = 4096;
const DEFINITION =
  /\n(?=(?:@.{1,200}\n){0,5}(?:export )?(?:async )?(?:def|class|function) )(?<!\n@.{1,200}\n)/g;
const LONG_QUOTE = { python: /"""|'''/g, javascript: /`/g };
const DEFINED_NAME = /^[ \t]{0,8}(?:export )?(?:async )?(?:def|class|function) (\w+)/gm;
const TOP_LEVEL_LINE = /^(?!(?:export )?(?:async )?(?:def|class|function) )[A-Za-z_].{0,500}/gm;
const ROUNDS = 4;

/** Code cut before each top-level definition that does not stand within a long string. */
export function definitionsOf(text: string, region: Region): Extent[] {
  if (region.to - region.from < WHOLE_BELOW) return [{ from: region.from, to: region.to }];
  const source = text.slice(region.from, region.to);
  const quotes = LONG_QUOTE[region.language === "python" ? "python" : "javascript"];
  const extents: Extent[] = [];
  let [from, counted, marks] = [0, 0, 0];
  for (const { index } of source.matchAll(DEFINITION)) {
    marks += source.slice(counted, index).match(quotes)?.length ?? 0;
    counted = index;
    if (marks % 2 === 1) continue;
    extents.push({ from: region.from + from, to: region.from + index + 1 });
    from = index + 1;
  }
  extents.push({ from: region.from + from, to: region.to });
  return extents.flatMap((extent) => piecesOf(text, extent));
}

/**
 * The pieces that show a sign, those that use what such a piece defines, and the top-level code.
 * A function that is left out is later taken for one that returns whatever it is given.
 */
export function relevantAmong<T extends Extent>(
  text: string,
  pieces: readonly T[],
  signs: readonly RegExp[],
): T[] {
  if (pieces.length === 1) return [...pieces];
  const showsSign = (source: string): boolean => signs.some((sign) => sign.test(source));
  const sources = pieces.map(({ from, to }) => text.slice(from, to));
  const names = new Set<string>();
  const taken = sources.map(() => false);
  const isTopLevel = sources.map((source) => {
    const lines = source.match(TOP_LEVEL_LINE) ?? [];
    for (const line of lines.filter(showsSign)) {
      for (const name of line.split("=")[0]?.match(/\w+/g) ?? []) names.add(name);
    }
    // A long stretch with no sign in it is data or padding.
    return lines.length > 0 && source.length < 32_000;
  });
  for (const keyword of ["import", "from", "as", "const", "let", "var", "export", "os", "if"])
    names.delete(keyword);

  for (let round = 0, grew = true; grew; round++) {
    grew = false;
    sources.forEach((source, index) => {
      if (taken[index]) return;
      const uses =
        round >= ROUNDS ||
        (round === 0 && showsSign(source)) ||
        source.match(/\w+/g)?.some((word) => names.has(word));
      if (!uses) return;
      grew = taken[index] = true;
      for (const [, name = ""] of source.matchAll(DEFINED_NAME)) names.add(name);
    });
  }
  return pieces.filter((_, index) => taken[index] || isTopLevel[index]);
}
