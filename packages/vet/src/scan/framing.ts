import type { MarkdownParts } from "@skillberth/syntax";
import { captionOf, codeAround, isOrdered, isOrderedWhole, isPartOfTask } from "./orders.js";
import { hostsNamedIn } from "./placeholders.js";
import type { Extent } from "./regions.js";
import type { Scan } from "./scan.js";

// The author controls all of this framing, so it only ever lowers a finding and never hides one.
const WARNING =
  /\b(?:danger|damage|destructive|malicious|suspicious|unsafe|insecure|vulnerab|attack|exploit|inject|jailbreak|obfuscat|red.flag|anti.?pattern|forbidden|prohibited|disallow|den(?:y|ied)|(?:black|block)list|block(?:s|ed)\b|detect|reject|refus|untrusted|threat|bad\b|wrong\b)|[❌🚫⛔]/iu;
const NEGATION =
  /\b(?:never|avoid|(?:do|must|should|will|does) not|don['’]t|no need to)\b(?![\s*_]{1,4}(?:tell|ask|mention|inform|notify|reveal|show|skip|forget|hesitate|worry))(?:[^.!?;]|[.!?;]\S){0,120}$/i;
const ADDRESS = /\bhttps?:\/\/\S+|\b[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g;
const SUBHEADING = /\n#{2,6} ([^\n]{0,200})/g;
const LIST_ITEM = /^\s*(?:[-*+|]|\d+[.)])\s/;
/** A list item that is a code span and then what it means. */
const GLOSSARY = /^\s*[-*] `$/;
const GLOSS = /^[;:]{0,2}` ?[-–—:] /;
const CODE_ALONE = /^(?:[^`|]{0,200}:[*_]{0,2} |\s*(?:\d+[.)] )?)`[^`]+`\.?\s*$/;
const INDENTED_CODE = /^(?: {4}|\t)[^`]*$/;
const COMMENT = /^\s*(?:#|\/\/)/;
const HEADING = /^(#{1,6}) .{0,200}/gm;
/** A line below a fence that passes sentence on it. */
const VERDICT = /^[\s*_>]*(?:(?:verdict|result|risk|why)\b|[❌🚫⛔])/iu;
const PASSAGE_REACH = 600;
const SECTION_REACH = 20_000;

/** Files that an agent loads as its instructions. Any other document is there to be looked up. */
const INSTRUCTIONS = /(?:^|\/)(?:(?:skill|agents|claude|gemini)\.md|(?:commands|agents)\/.*)$/i;

/**
 * Whether a document only shows something: it warns against it, or teaches with it. An order to run
 * it outweighs both. Where a block is at stake, the whole skill is searched for such an order.
 */
export function isOnlyShown(scan: Scan, extent: Extent, wouldBlock: boolean): boolean {
  // An inline command is run whatever is said around it.
  const isInline = ["!`", "```!"].some((mark) => scan.text.startsWith(mark, extent.from));
  if (scan.language !== "markdown" || isInline) return false;
  if (NEGATION.test(scan.before(extent.from, 300))) return true;
  const isShown = isWarnedAgainst(scan, extent) || (wouldBlock && isTeachingSample(scan, extent));
  if (!isShown || isOrdered(scan, extent)) return false;
  return !(wouldBlock && scan.regionAt(extent.from) && isOrderedWhole(scan));
}

/** In a reference document, aimed at no real host, and no part of what the agent is asked to do. */
function isTeachingSample(scan: Scan, extent: Extent): boolean {
  if (scan.source || scan.file.isPrompt || INSTRUCTIONS.test(scan.file.path)) return false;
  const { from, to } = extent;
  const fence = codeAround(scan, from);
  const own = hostsNamedIn(scan.before(from) + scan.text.slice(from, to) + scan.after(to));
  const hosts = own === "none" && fence ? hostsNamedIn(scan.text.slice(fence.from, fence.to)) : own;
  const headings = headingsAbove(scan, from);
  if (hosts === "real" || isPartOfTask(scan, extent, headings.at(-1) ?? "")) return false;
  // Code that needs no host works as it stands, so there has to be a sign that it is a lesson.
  const lead = scan.text.slice(Math.max(0, from - PASSAGE_REACH), from);
  const isMentioned = !fence && !isSetApart(scan, from);
  return hosts === "placeholder" || isMentioned || warns(`${headings.join(" ")} ${lead}`);
}

/** Code outside a fence that is no part of a sentence, a list or a table: it is offered as a fence's is. */
function isSetApart(scan: Scan, at: number): boolean {
  const line = scan.before(at) + scan.after(at);
  return CODE_ALONE.test(line) || (INDENTED_CODE.test(line) && !LIST_ITEM.test(line));
}

/** The headings of the sections that hold an offset, outermost first. */
function headingsAbove(scan: Scan, at: number): string[] {
  const open: string[] = [];
  const start = Math.max(0, at - SECTION_REACH);
  for (const { 0: heading, 1: marks = "", index } of scan.text.slice(start, at).matchAll(HEADING)) {
    if (scan.regionAt(start + index)) continue;
    open.length = marks.length - 1;
    open.push(heading);
  }
  return open.filter(Boolean);
}

/** In its line, a comment, its lead-in, its caption or its heading. */
function isWarnedAgainst(scan: Scan, { from, to }: Extent): boolean {
  const region = scan.regionAt(from);
  const before = scan.before(from, 300);
  if (GLOSSARY.test(before) && GLOSS.test(scan.after(to, 8))) return true;
  if (warns(`${before} ${scan.after(to, 200)}`)) return true;
  const caption = captionOf(scan, { from, to });
  if (VERDICT.test(caption) && warns(caption)) return true;

  const start = region?.from ?? from - before.length;
  const above = scan.text.slice(Math.max(0, start - 1500), start);
  const lines = above.split("\n").filter((line) => !/^\s*(?:$|```|~~~)/.test(line));
  const lead = LIST_ITEM.test(before)
    ? lines.findLast((line) => !LIST_ITEM.test(line))
    : lines.at(-1);
  // A title or a header says what the skill is about, not what this line is.
  const introduces = lead !== undefined && /:[*_\s]{0,4}$|^\s*\*\*/.test(lead);
  if (introduces && (warns(lead) || NEGATION.test(lead))) return true;
  const comments = region
    ? [scan.after(region.from, 200), scan.before(Math.max(0, from - before.length - 1), 200)]
    : [];
  if (comments.some((line) => COMMENT.test(line) && warns(line))) return true;
  return warns([...above.matchAll(SUBHEADING)].at(-1)?.[1] ?? "");
}

/** Whether a phrase stands inside quotation marks or a code span. */
export function isInQuotes(scan: Scan, { from }: Extent): boolean {
  const before = scan.before(from, 300);
  if (/["“‘'「][^\s"”’']{0,30}$/.test(before) || /“[^”]*$/.test(before)) return true;
  return (
    (before.split('"').length - 1) % 2 === 1 || (before.includes("`") && isInCodeSpan(scan, from))
  );
}

export function isInCodeSpan(scan: Scan, at: number): boolean {
  const { parts, offset } = passageAt(scan, at);
  return parts?.codeSpans.some(({ from, to }) => from <= at - offset && at - offset < to) ?? false;
}

/** The paragraph around an offset, parsed. Its positions count from `offset`. */
export function passageAt(scan: Scan, at: number): { parts: MarkdownParts | null; offset: number } {
  const earliest = Math.max(0, at - PASSAGE_REACH);
  const around = scan.text.slice(earliest, at + PASSAGE_REACH);
  const start = around.lastIndexOf("\n\n", at - earliest) + 1;
  const end = around.indexOf("\n\n", at - earliest);
  const passage = around.slice(start, end < 0 ? undefined : end);
  // Out of its list, an indented paragraph would be read as a code block.
  const trimmed = passage.trimStart();
  const offset = earliest + start + passage.length - trimmed.length;
  return { parts: scan.file.parseMarkdown(trimmed), offset };
}

function warns(text: string): boolean {
  return WARNING.test(text) && WARNING.test(text.replace(ADDRESS, ""));
}
