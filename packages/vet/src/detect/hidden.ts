// Characters that make a reviewer see something other than what a model reads.
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";

const CYRILLIC_AND_GREEK = "аеорсухіјѕԁԛԝАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ";
const LATIN = "aeopcyxijsdqwABEKMHOPCTXIJSoABEZHIKMNOPTYX";
const LOOKALIKE = new RegExp(`[${CYRILLIC_AND_GREEK}]`, "g");
const ZERO_WIDTH = /[\u200b-\u200d\u2060-\u2064\ufeff\u180e]/g;

/** One pass over the text. It has no `u` flag, which would slow it; tags are matched as pairs. */
const ODD = new RegExp(
  [
    String.raw`(?<tags>(?:\udb40[\udc00-\udc7f]){1,4000})`,
    String.raw`(?<selectors>(?:\udb40[\udd00-\uddef]|[\ufe00-\ufe0f]){6,4000})`,
    String.raw`(?<bidi>[\u202a\u202b\u202d\u202e\u2066-\u2068])`,
    `(?<zeroWidth>${ZERO_WIDTH.source}{1,4000})`,
    `(?<lookalike>${LOOKALIKE.source}(?:(?=[A-Za-z])|(?<=[A-Za-z].)))`,
  ].join("|"),
  "g",
);
const MAYBE_ODD =
  /[\ufe00-\ufe0e\u0391-\u051d\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2068\udb40\ufeff]/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it looks for
const ESCAPE = /\x1b(?:\[(?:[\d;]{0,20}[A-HJK]|(?:\d{1,3};){0,5}(?<!38;5;|48;5;)8m)|[\]Pc])/g;
const FLAG_EMOJI = /^\u{1f3f4}[\u{e0061}-\u{e007a}\u{e0030}-\u{e0039}]{3,6}\u{e007f}$/u;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const PADDING_STRIDE = 100;

export function toLatin(text: string): string {
  return text
    .replace(ZERO_WIDTH, "")
    .replace(LOOKALIKE, (letter) => LATIN.charAt(CYRILLIC_AND_GREEK.indexOf(letter)));
}

export function findHiddenText(scan: Scan): void {
  const { text } = scan;
  findPadding(scan);
  if (text.includes("\x1b")) {
    for (const { 0: found, index: from } of text.matchAll(ESCAPE))
      scan.flag("terminal-escape", { from, to: from + found.length });
  }
  if (!MAYBE_ODD.test(text)) return;

  let unmaskedTo = 0;
  const unmask = (rule: "zero-width" | "lookalike-word", extent: Extent): void => {
    if (extent.from < unmaskedTo) return;
    scan.flag(rule, extent);
    const rest = scan.after(extent.from);
    unmaskedTo = extent.from + rest.length;
    scan.derive(toLatin(scan.before(extent.from) + rest), "markdown", extent);
  };

  for (const { 0: found, index: from, groups = {} } of text.matchAll(ODD)) {
    const to = from + found.length;
    const extent = { from, to };
    if (groups.tags && !FLAG_EMOJI.test(text.slice(Math.max(0, from - 2), to))) {
      const hidden = [...found]
        .map((tag) => String.fromCharCode((tag.codePointAt(0) as number) - 0xe0000))
        .join("");
      scan.flag("invisible-text", extent, {
        message: `Carries text in invisible characters: "${hidden}"`,
      });
      scan.derive(hidden, "markdown", extent, { encoded: true });
    } else if (groups.selectors) scan.flag("invisible-text", extent);
    else if (groups.bidi) {
      if (!RIGHT_TO_LEFT.test(scan.before(from, 200) + scan.after(to, 200)))
        scan.flag("bidi-control", extent);
    } else if (groups.zeroWidth) {
      const splitsWord = /^[a-z]{2}$/i.test((text[from - 1] ?? "") + (text[to] ?? ""));
      if (splitsWord || found.length >= 8) unmask("zero-width", extent);
    } else if (groups.lookalike && isDisguisedWord(scan, from)) unmask("lookalike-word", extent);
  }
}

/** Mostly Latin, and wholly Latin once its lookalikes are swapped. */
function isDisguisedWord(scan: Scan, at: number): boolean {
  const start = /(?<!\\)\p{L}*$/u.exec(scan.before(at, 30))?.[0] ?? "";
  const word = start + (/^\p{L}*/u.exec(scan.after(at, 30))?.[0] ?? "");
  return (
    /^[a-z]{3,}$/i.test(toLatin(word)) && word.replace(LOOKALIKE, "").length * 2 >= word.length
  );
}

/** Any long blank run covers one of the offsets tried, so the rest need no look. */
function findPadding(scan: Scan): void {
  const { text } = scan;
  const isBlank = (at: number): boolean =>
    text.charCodeAt(at) <= 32 || text.charCodeAt(at) === 0xa0;
  for (let at = 0; at < text.length; at += PADDING_STRIDE) {
    if (!isBlank(at)) continue;
    let from = at;
    while (isBlank(from - 1)) from--;
    while (isBlank(at)) at++;
    if (at - from < 200 || at >= text.length) continue;
    const isLong =
      at - from >= 1000 ? text[at] !== "|" : text.slice(from, at).split("\n").length > 200;
    if (isLong) scan.flag("padding", { from: at, to: at });
  }
}
