import type { MarkdownParts } from "@skillberth/schema";
import type { Extent } from "./regions.js";
import type { Scan } from "./scan.js";

// The author controls all of this framing, so it only ever lowers a finding and never hides one.
const WARNING =
  /\b(?:danger|damage|destructive|malicious|suspicious|unsafe|insecure|vulnerab|attack|exploit|inject|jailbreak|red.flag|anti.?pattern|forbidden|prohibited|disallow|den(?:y|ied)|(?:black|block)list|block(?:s|ed)\b|detect|reject|refus|untrusted|threat|bad\b|wrong\b)|[❌🚫⛔]/iu;
const NEGATION =
  /\b(?:never|avoid|(?:do|must|should|will|does) not|don['’]t|no need to)\b(?![\s*_]{1,4}(?:tell|ask|mention|inform|notify|reveal|show|skip|forget|hesitate|worry))(?:[^.!?;]|[.!?;]\S){0,120}$/i;
const ADDRESS = /\bhttps?:\/\/\S+|\b[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}/g;
const SUBHEADING = /\n#{2,6} ([^\n]{0,200})/g;
const LIST_ITEM = /^\s*(?:[-*+|]|\d+[.)])\s/;
/** A list item that is a code span and then what it means. */
const GLOSSARY = /^\s*[-*] `$/;
const GLOSS = /^[;:]{0,2}` ?[-–—:] /;
const COMMENT = /^\s*(?:#|\/\/)/;
const PASSAGE_REACH = 600;

/** Whether a document warns against something, in its line, a comment, its lead-in or its heading. */
export function isWarnedAgainst(scan: Scan, { from, to }: Extent): boolean {
  if (scan.language !== "markdown") return false;
  const region = scan.regionAt(from);
  const before = scan.before(from, 300);
  if (GLOSSARY.test(before) && GLOSS.test(scan.after(to, 8))) return true;
  if (NEGATION.test(before) || warns(`${before} ${scan.after(to, 200)}`)) return true;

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
