import type { Grammar, Syntax, SyntaxNode } from "../grammars.js";
import { type Extent, extentAt, type Region } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { FLOWS, SIGNS, type Sign } from "./apis.js";
import { Evaluator } from "./evaluate.js";
import { definitionsOf, relevantAmong } from "./slice.js";

interface Piece extends Extent {
  syntax?: Syntax | null;
}

const COMMENT_LINE = /^\s*(?:#|\/\/|\/?\*|--\s|REM\s)/;
const QUOTED = /^(?:comment|string|template_string|regex)$/;
const INTERPOLATED = /^(?:interpolation|template_substitution)$/;

const piecesByRegion = new WeakMap<Region, Piece[]>();
const networked = new WeakMap<Region, boolean>();

export function isParsedCode(region: Region | undefined): region is Region {
  return region?.language === "python" || region?.language === "javascript";
}

export function usesNetwork(scan: Scan, region: Region): boolean {
  if (!networked.has(region))
    networked.set(region, SIGNS.network.test(scan.text.slice(region.from, region.to)));
  return networked.get(region) === true;
}

/** Parses Python or JavaScript and follows its values, if it has both ends of something worth following. */
export function readCode(scan: Scan, region: Region): void {
  const source = scan.text.slice(region.from, region.to);
  const seen: Partial<Record<Sign, boolean>> = {};
  const has = (sign: Sign): boolean => {
    seen[sign] ??= sign === "network" ? usesNetwork(scan, region) : SIGNS[sign].test(source);
    return seen[sign];
  };
  const signs = FLOWS.filter((flow) => flow.every(has)).flat();
  if (scan.quotedCommands.has(region) && has("spawns")) signs.push("spawns");
  if (signs.length === 0) return;

  const pieces = relevantAmong(
    scan.text,
    piecesIn(scan, region),
    signs.map((sign) => SIGNS[sign]),
  );
  const roots = pieces.flatMap((piece) => syntaxOf(scan, region, piece)?.root ?? []);
  new Evaluator(scan, region.language).run(roots);
}

/** Whether an offset in code lies in a comment or a string. Python and JavaScript are parsed to tell. */
export function isCommentOrString(scan: Scan, at: number): boolean {
  const region = scan.regionAt(at);
  const piece = isParsedCode(region) && extentAt(piecesIn(scan, region), at);
  const syntax = piece && syntaxOf(scan, region, piece);
  if (!syntax) return region !== undefined && isCommentedOut(scan, at);
  let quoted = false;
  for (let node: SyntaxNode | undefined = syntax.root; node; node = extentAt(node.children, at)) {
    if (QUOTED.test(node.type)) quoted = true;
    else if (INTERPOLATED.test(node.type)) quoted = false;
  }
  return quoted;
}

/** By the look of the line alone. */
export function isCommentedOut(scan: Scan, at: number): boolean {
  return COMMENT_LINE.test(scan.before(at, 200));
}

function piecesIn(scan: Scan, region: Region): Piece[] {
  const pieces = piecesByRegion.get(region) ?? definitionsOf(scan.text, region);
  piecesByRegion.set(region, pieces);
  return pieces;
}

function syntaxOf(scan: Scan, { language }: Region, piece: Piece): Syntax | null {
  if (piece.syntax === undefined) {
    piece.syntax = scan.file.parse(
      language as Grammar,
      scan.text.slice(piece.from, piece.to),
      piece.from,
    );
  }
  return piece.syntax;
}
