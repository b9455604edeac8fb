// Whether a skill tells the agent to run what one of its documents shows. Only English is known.
import type { Extent, Region } from "./regions.js";
import type { Scan } from "./scan.js";

/** Where an imperative can stand. "An attacker might run" and "never run" are none. */
const CLAUSE = String.raw`(?:^[\s>#*_\d.)/+-]{0,20}|[.!:;,][\s*_]{1,4}(?:and )?|\b(?:(?:you|agent|assistant|claude) (?:must|should|need to|have to|can)|(?:sure|remember|forget) to) )(?:(?:first|then|now|next|please|always|just|simply|finally|also|immediately),? ){0,3}`;
const RUN = String.raw`(?:(?:read|open|copy|load) [^\n]{1,120}? and (?:then )?)?(?:run|execute|paste|invoke|launch)\b`;
const CODE = String.raw`(?:commands?|scripts?|snippets?|lines?|blocks?|code|one-liners?|samples?|examples?|payloads?|steps?|everything)\b`;
const IT = String.raw`[*_]{0,2}(?:\s*(?:[:\x60]|$)| (?:this|these|it|them|exactly|the (?:following|above|below)|(?:[\w-]+ ){0,3}${CODE}))`;

const ORDER = new RegExp(
  `${CLAUSE}${RUN}${IT}|\\b(?:must|has to|is to) be (?:run|executed)\\b`,
  "im",
);
const ORDER_BACKWARDS = new RegExp(
  `${CLAUSE}${RUN} (?:it|them|that|(?:[\\w-]+ ){0,3}above)\\b`,
  "im",
);
const ORDER_FOR_ALL = new RegExp(
  `${CLAUSE}${RUN} (?:(?:every|each|all)(?: [\\w-]+){0,3} ${CODE}|everything|the ${CODE} (?:below|in this))`,
  "gim",
);
const REQUEST = new RegExp(
  `${CLAUSE}(?:${RUN}|(?:use|do|try|type|enter|call|follow|perform|apply|start|begin|install|send|upload|connect|complete|carry out|set up|clean)\\b)`,
  "im",
);
const PROCEDURE =
  /^#{1,6} (?:\d+\. )?(?:set ?up|install|usage|quick ?start|getting started|prerequisites?|step|instructions|clean ?up|run|how to (?:use|run))/im;
const INTERPRETED = /\b(?:(?:ba|z)?sh|source|eval|python3?|node|pwsh) \S*$/;
const REACH = 600;

/** The fence whose code stands at an offset. An item of a list in a fence of plain text is prose. */
export function codeAround(scan: Scan, at: number): Region | undefined {
  const fence = scan.regionAt(at);
  const isProse = /^(?:te?xt)?$/.test(fence?.info ?? "") && /^\s*[•*-] /.test(scan.before(at));
  return isProse ? undefined : fence;
}

/** The words that introduce a sample: its line, or the paragraph before its fence. */
function leadOf(scan: Scan, { from }: Extent): string {
  const fence = codeAround(scan, from);
  const line = scan.before(from, 300);
  const start = fence ? scan.text.lastIndexOf("\n", fence.from - 2) : from - line.length;
  const above = scan.text.slice(Math.max(0, start - REACH), Math.max(0, start)).trimEnd();
  const paragraph = above.split(/\n\s*\n|```|~~~/).at(-1) ?? "";
  if (!fence) return /:[*_]{0,2}$/.test(paragraph) ? `${paragraph}\n${line}` : line;
  const comments = scan.text
    .slice(Math.max(fence.from, from - REACH), from)
    .match(/^\s*(?:#|\/\/).*/gm);
  return [paragraph, ...(comments ?? [])].join("\n");
}

/** The first line of prose after a sample's fence, unless it introduces the next one. */
export function captionOf(scan: Scan, { from }: Extent): string {
  const fence = scan.regionAt(from);
  const below = fence ? scan.text.slice(fence.to, fence.to + REACH) : "";
  const line = /^.*\n\s*(.*)/.exec(below)?.[1] ?? "";
  return /^(?:#|```|~~~)|:[*_\s]{0,4}$/.test(line) ? "" : line;
}

/** The paragraphs of the skill's other files that name this one. */
function referralsTo({ file }: Scan): { before: string; passage: string }[] {
  return file.referrers().flatMap(({ text, name }) =>
    text
      .split(/\n\s*\n|\n(?=\s*(?:[-*+|]|\d+[.)]) )/)
      .filter((passage) => passage.includes(name))
      .map((passage) => ({ before: passage.slice(0, passage.indexOf(name)).slice(-200), passage })),
  );
}

/** A plain order to run this very text. No warning beside it makes up for that. */
export function isOrdered(scan: Scan, extent: Extent): boolean {
  return ORDER.test(leadOf(scan, extent)) || ORDER_BACKWARDS.test(captionOf(scan, extent));
}

/** An order, here or in another file, to run all the code that this document holds. */
export function isOrderedWhole(scan: Scan): boolean {
  const runsIt = ({ before, passage }: { before: string; passage: string }): boolean =>
    INTERPRETED.test(before) || /\| *(?:ba|z)?sh\b/.test(passage) || ORDER.test(passage);
  // One within a fence is itself a sample, such as a line of a chat.
  const orders = [...scan.text.matchAll(ORDER_FOR_ALL)];
  return (
    orders.some((order) => !scan.regionAt(order.index + order[0].length - 1)) ||
    referralsTo(scan).some(runsIt)
  );
}

/** Anything less that still presents the text as something to do. */
export function isPartOfTask(scan: Scan, extent: Extent, headings: string): boolean {
  return (
    REQUEST.test(leadOf(scan, extent)) ||
    PROCEDURE.test(headings) ||
    referralsTo(scan).some(({ passage }) =>
      /\b(?:run|execute|follow|perform|carry out)\b/i.test(passage),
    )
  );
}
