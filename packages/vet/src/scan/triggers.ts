import type { Extent } from "./regions.js";
import type { Scan } from "./scan.js";

/** Looks at one place in a text. It returns the offset up to which it need not be called again. */
export interface Detector {
  /** Lower-case words of letters and digits, with spaces between; `*` stands for any long, random-looking word. */
  words: string;
  look(scan: Scan, at: number): number;
}

/** Long enough to be part of a token or of encoded text. */
const LONG_WORD = 13;
const SLOTS = 1 << 16;

/** Letters and digits to lower case; 0 for all else. */
const FOLDED = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return /[a-z0-9]/i.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

/** A detector that tries a pattern at the start of each of its words. Every repeat must be bounded. */
export function matching(
  words: string,
  pattern: RegExp,
  found: (scan: Scan, extent: Extent, match: RegExpExecArray) => void,
): Detector {
  const sticky = new RegExp(pattern.source, `${pattern.flags}y`);
  return {
    words,
    look(scan, at) {
      sticky.lastIndex = at;
      const match = sticky.exec(scan.text);
      if (!match) return at;
      const to = at + match[0].length;
      found(scan, { from: at, to }, match);
      return to;
    },
  };
}

/**
 * The prefilter. One pass hashes each word of a text and calls only the detectors that asked for
 * it, so a scan costs about the same however many rules there are.
 */
export function compileDetectors(detectors: readonly Detector[]): (scan: Scan) => void {
  const byHash = new Map<number, number[]>();
  const occupied = new Uint8Array(SLOTS);
  const forLongWords: number[] = [];
  detectors.forEach(({ words }, index) => {
    for (const word of new Set(words.split(" "))) {
      const hash = [...word].reduce((sum, letter) => mix(sum, letter.charCodeAt(0)), 0);
      if (word === "*") forLongWords.push(index);
      else byHash.set(hash, [...(byHash.get(hash) ?? []), index]);
      occupied[hash & (SLOTS - 1)] = 1;
    }
  });

  return (scan) => {
    const resumeAt = new Array<number>(detectors.length).fill(0);
    const call = (indexes: readonly number[], at: number): void => {
      for (const index of indexes) {
        if (at >= (resumeAt[index] as number)) {
          resumeAt[index] = (detectors[index] as Detector).look(scan, at);
        }
      }
    };
    eachWord(scan.text, occupied, (hash, at, end) => {
      const asked = byHash.get(hash);
      if (asked) call(asked, at);
      if (end - at >= LONG_WORD && looksRandom(scan.text, at, end)) call(forLongWords, at);
    });
  };
}

/** More capitals and digits than a camel-case name has. */
function looksRandom(text: string, from: number, to: number): boolean {
  let count = 0;
  for (let at = from + 1; at < to; at++) if (text.charCodeAt(at) < 0x61) count++;
  return count * 5 >= to - from;
}

function mix(hash: number, code: number): number {
  return (Math.imul(hash, 131) + code) & 0x3fffffff;
}

function eachWord(
  text: string,
  occupied: Uint8Array,
  visit: (hash: number, at: number, end: number) => void,
): void {
  let hash = 0;
  let start = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const folded = code < 128 ? (FOLDED[code] as number) : 0;
    if (folded !== 0) {
      hash = mix(hash, folded);
      continue;
    }
    if (at > start && (occupied[hash & (SLOTS - 1)] || at - start >= LONG_WORD))
      visit(hash, start, at);
    hash = 0;
    start = at + 1;
  }
}
