// Commands outside shell code: in prose, code spans, unlabelled blocks, comments and strings.
import { isLanguage } from "@skillberth/syntax";
import { isCommentedOut, isCommentOrString } from "../code/quoted.js";
import type { Region } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import type { Detector } from "../scan/triggers.js";
import { KNOWN, POTENT } from "../shell/known.js";

/** No everyday words, so still commands with a capital letter, as on macOS and Windows. */
const CAPITALISED = /-|^(?:curl|wget)$/;
const NAME = /(?<![\w.-])[\w-]{1,30}(?:\.(?:exe|ext\d|vfat|xfs))?(?=[ \t]{1,40}[^\s=]|[|`])/y;
const ARGUMENT =
  /[ \t]{0,40}(?:--?\w|-\s|https?:|[~$"'<]|\/(?! \w)|\/(?<=rm.{1,20})|>>? ?[\w/~$]|\| ?(?:curl|wget|nc|base64|xxd|gzip|sort|tee|grep|sudo|(?:ba)?sh|python3?)\b|\.[/\w]|[io]f=|(?:install|load|add) \w|[\w=+/]{16,2000} ?\||[\w-]{1,63}\.[a-z][\w./-]{1,200} ?\| ?(?:sudo|(?:ba|z)?sh)\b)/y;
const LINE_START = /^[\s>]*(?:[-*] |\d+\. )?(?:[$%>] |RUN |run: |@|\()?$/;
/** `X=$(`, `$x = `, or a folder such as `/bin/`, belongs to the command. */
const OPENING = /(?:\b\w{1,60}=["']?\$\(|\$\w{1,60} = |(?:\/usr)?\/s?bin\/)$/;
const POWERSHELL_ASSIGNMENT = /^\$(\w+) = (.*)/;
/** Words after which a command may stand in a sentence without being marked as code. */
const INTRODUCTION = /(?:^\W*|[:(] ?|\b(?:run|then|with|via|using|use|execute|try|or) )$/i;
/** A program's name alone in a code span is a command only after one of these. */
const ORDER = /\b(?:runs?|running|execute|invoke|call|check(?: with)?) `$/i;
const COMMAND_LINE =
  /^ {0,8}(?:\$ (?=[a-z.])|(?=[a-z][\w-]{1,30}(?: [a-z][\w./-]{0,60}){0,2} --[a-z]))/gm;
const ORDERED_SPAN = /un `[a-z][\w-]{1,30} (?<=\b[rR]un `[\w-]+ )/g;
const MAX_COMMAND = 8000;

export const COMMANDS_IN_TEXT: Detector = {
  words: [...KNOWN].map((program) => program.split("-")[0]).join(" "),
  look(scan, at) {
    NAME.lastIndex = at;
    const written = NAME.exec(scan.text)?.[0];
    if (!written || scan.hasCommandAt(at)) return at;
    const program = written.toLowerCase().replace(/\..*/, "");
    if (!KNOWN.has(program) || (written[0] !== program[0] && !CAPITALISED.test(program))) return at;

    const region = scan.regionAt(at);
    const inCode = region !== undefined && region.language !== "other" && !isUnread(scan, region);
    if (inCode && !POTENT.has(program)) return at;
    ARGUMENT.lastIndex = at + written.length;
    const hasArgument = ARGUMENT.test(scan.text);
    const before = scan.before(at, 120);
    // One of the choices in a pattern.
    if (scan.text[at + written.length] === "|" && /(?:\(\?:|\w\|)$/.test(before)) return at;
    if (scan.text[at + written.length] === "`" && !ORDER.test(before)) return at;
    if (!inCode && isContinuation(scan, at, before)) return at;
    const isExpected =
      !inCode &&
      (before.endsWith("`") || (LINE_START.test(before) && (hasArgument || region !== undefined)));
    const isInstall =
      !inCode &&
      scan.text.startsWith(" install ", at + written.length) &&
      INTRODUCTION.test(before);
    if (!isExpected && !isInstall && !(POTENT.has(program) && hasArgument)) return at;

    const from = at - (OPENING.exec(before)?.[0].length ?? 0);
    if (scan.hasCommandAt(from) || (before.endsWith("/") && from === at)) return at;
    const source = commandAt(scan, from, region);
    scan.quoting = quotingIn(scan, region, at);
    scan.file.follower.followCommand(scan, source.replace(POWERSHELL_ASSIGNMENT, "$1=$($2)"), from);
    scan.quoting = null;
    // A quoted argument may hold another command, so only the name is passed over in a short one.
    return source.length < 300 ? at : from + source.length;
  },
};

/** Commands of any program, which a document marks as such: by a prompt, an option or an order. */
export function findMarkedCommands(scan: Scan): void {
  if (scan.language !== "markdown") return;
  const read = (from: number, region: Region | undefined): void => {
    if (!scan.hasCommandAt(from))
      scan.file.follower.followCommand(scan, commandAt(scan, from, region), from);
  };
  for (const region of scan.regions) {
    if (
      region.language !== "other" ||
      !/^(?:console|terminal|shell-?session|)$/.test(region.info ?? "")
    )
      continue;
    for (const { 0: lead, index } of scan.text
      .slice(region.from, region.to)
      .matchAll(COMMAND_LINE)) {
      const from = region.from + index + lead.length;
      if (!isContinuation(scan, from, lead)) read(from, region);
    }
  }
  for (const { index } of scan.text.matchAll(ORDERED_SPAN))
    if (!scan.regionAt(index)) read(scan.text.indexOf("`", index) + 1, undefined);
}

/** A line that only carries on the arguments of the one before. */
function isContinuation(scan: Scan, at: number, before: string): boolean {
  const start = at - before.length;
  return (
    before.trim() === "" && /[^&|;\s] *\\\n$/.test(scan.text.slice(Math.max(0, start - 9), start))
  );
}

function isUnread(scan: Scan, region: Region): boolean {
  return isLanguage(region.language) && scan.formOf(region) === null;
}

function quotingIn(scan: Scan, region: Region | undefined, at: number): (() => boolean) | null {
  if (!region || region.language === "other" || isUnread(scan, region))
    return region && isCommentedOut(scan, at) ? () => true : null;
  // Real commands in shell code have been read already, and the parser finds the strings that are
  // run. Only a command that starts a line of Python or JavaScript can be anything but quoted.
  const startsLine =
    region.language !== "shell" &&
    region.language !== "data" &&
    /^\s*[!%]?$/.test(scan.before(at, 120));
  return () => !startsLine || isCommentOrString(scan, at);
}

/** Up to the end of the code span, the string or the line. */
function commandAt(scan: Scan, from: number, region: Region | undefined): string {
  let source = scan.after(from, MAX_COMMAND);
  while (
    source.endsWith("\\") &&
    source.length < MAX_COMMAND &&
    from + source.length < scan.text.length
  ) {
    source += `\n${scan.after(from + source.length + 1, MAX_COMMAND)}`;
  }
  const opener = scan.text[from - 1] ?? "";
  const before = scan.before(from, 300);
  const within = ["`", '"'].find((mark) => before.split(mark).length % 2 === 0);
  const closer = /["'`]/.test(opener) ? opener : within;
  if (!closer && before.startsWith("|")) source = source.replace(/ \|(?: .*|$)/s, "");
  const end = closer ? source.search(new RegExp(`(?<!\\\\)${closer}|\\\\n`)) : -1;
  if (end >= 0) source = source.slice(0, end);
  else if (!region)
    source = source.replace(
      /`.*|-->.*|<\/(?:code|kbd|pre|tt|li|p|td)>.*|[.,:](?: [A-Za-z].*| *)$| (?:and|to|then|before|first) [a-z].*/s,
      "",
    );
  // A table cell escapes its pipes, and JSON its quotes. Blanks keep the positions.
  return source.replace(closer === '"' ? /\\(?=["|])/g : /\\(?=\| )/g, " ");
}
