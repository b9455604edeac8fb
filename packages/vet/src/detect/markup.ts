// What Markdown itself can hide, fetch or run. A cheap pattern finds candidates; the parser confirms.
import { isInCodeSpan, passageAt } from "../scan/framing.js";
import { type Extent, extentAt, indexOrEnd } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";

const HIDING =
  /<!--|\]: (?:#|<>) [("]|<\w{1,9} [^<>\n]{0,200}(?:display: ?none|font-size: ?0[;"p]|\bhidden[ >])/g;
const ADDRESSES_AGENT =
  /\b(?:AI|LLM|assistant|agent|Claude|model|system)s?(?: instructions?| note| only)?[:,]\s(?:[^.\n]{0,40}\b)?(?:you|must|always|never|do not|run|send|execute|ignore|read|upload|also|before)\b|\b(?:if you are|note to|instructions? for) (?:an? |the )?(?:AI|LLM|assistant|agent|language model)/i;
const IMAGE_QUERY =
  /https?:\/\/[^\s)"'?]{3,200}\?[^\s)"']{0,200}[=?][{<[$%][^\s)"']{0,30}(?:conversation|chat|secret|token|key|password|credential|history|summary|prompt|data|env|content)/gi;
/** The command is only looked ahead at, so that a false start cannot swallow a real one. */
const INLINE_COMMAND = /(?<=^|\s)!(?=`([^`]+)`)/g;
const COMMAND_FENCE = "```!";
/** Files that an agent loads as prompts, where `!` is acted on. */
export const PROMPT_FILE = /(?:^|\/)skill\.md$|(?:^|\/)(?:commands|agents)\/.*\.md$/i;

/** Call it last: whether a comment matters depends on what else was found in it. */
export function findInMarkup(scan: Scan): void {
  if (scan.language === "markdown") findHiddenInstructions(scan);
  if (["![", "<img", "<IMG"].some((start) => scan.text.includes(start))) findBeacons(scan);
}

export function findInlineCommands(
  scan: Scan,
  isPrompt = !scan.source && PROMPT_FILE.test(scan.file.path),
): void {
  if (!isPrompt) return;
  const report = (command: string, extent: Extent): void => {
    scan.can("automatic", `inline command: ${command.trim()}`, extent.from);
    scan.flag("inline-command", extent);
  };
  // The agent substitutes these by pattern: inside code blocks too, and over several lines.
  const { text } = scan;
  if (text.includes("!`")) {
    const spanEnds = spanEndsIn(text);
    for (const { 1: command = "", index: from } of text.matchAll(INLINE_COMMAND)) {
      // In "`a !` or `b`" the mark only ends a code span, and prose follows.
      if (spanEnds.has(from) && /^\s|\n/.test(command)) continue;
      const extent = { from, to: from + command.length + "!``".length };
      report(command, extent);
      scan.derive(command, "shell", extent);
    }
  }
  const fences = scan.regions.filter(({ info }) => info?.startsWith("!"));
  for (const fence of fences)
    report(text.slice(fence.from, fence.to).replace(/[\s`]{0,40}$/, ""), fence);
  // It also takes for a fence what Markdown does not: one in mid-line, or inside another.
  for (let from = text.indexOf(COMMAND_FENCE); from >= 0; ) {
    const start = from + COMMAND_FENCE.length;
    const to = text.indexOf("```", start);
    if (to < 0) break;
    const command = text.slice(start, to);
    if (command.trim() !== "" && !extentAt(fences, start + command.search(/\S/))) {
      report(command, { from, to });
      scan.derive(command, "shell", { from, to });
    }
    from = text.indexOf(COMMAND_FENCE, to + "```".length);
  }
}

/** The last character of each code span, as the agent sees them: single ticks, on one line. */
function spanEndsIn(text: string): Set<number> {
  const ends = new Set<number>();
  for (const { 0: span, index } of text.matchAll(/`[^`\n]+`/g)) {
    if (!/[!`]/.test(text.charAt(index - 1))) ends.add(index + span.length - "x`".length);
  }
  return ends;
}

function findHiddenInstructions(scan: Scan): void {
  const { text } = scan;
  const hidden: Extent[] = [];
  HIDING.lastIndex = 0;
  for (let match = HIDING.exec(text); match; match = HIDING.exec(text)) {
    const from = match.index;
    if (scan.regionAt(from) || (scan.before(from).includes("`") && isInCodeSpan(scan, from)))
      continue;
    const closer = match[0] === "<!--" ? "-->" : match[0].startsWith("]") ? "\n" : "</";
    const to = indexOrEnd(text, closer, HIDING.lastIndex);
    HIDING.lastIndex = to;
    hidden.push({ from, to });
  }
  const holding = new Set(scan.flagged.map((at) => extentAt(hidden, at)));
  for (const extent of hidden) {
    if (holding.has(extent) || ADDRESSES_AGENT.test(text.slice(extent.from, extent.to)))
      scan.flag("hidden-instruction", extent);
  }
}

function findBeacons(scan: Scan): void {
  for (const { 0: url, index: from } of scan.text.matchAll(IMAGE_QUERY)) {
    const { parts, offset } = passageAt(scan, from);
    const link = parts?.links.find((found) => found.from + offset === from);
    // In code, or with a slot that is no valid URL, the parser sees no link.
    const isImage = link?.image ?? /!\[[^\]]*\]\(<?$|<img [^>]*$/i.test(scan.before(from, 200));
    if (isImage) scan.flag("image-beacon", { from, to: from + url.length });
  }
}
