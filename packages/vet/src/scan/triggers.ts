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

const HASH = { factor: 131, mask: 0x3fffffff };

/** Letters and digits to lower case; 0 for all else. */
const FOLDED = new Uint8Array(1 << 16);
for (const letter of "abcdefghijklmnopqrstuvwxyz0123456789") {
  FOLDED[letter.charCodeAt(0)] = FOLDED[letter.toUpperCase().charCodeAt(0)] = letter.charCodeAt(0);
}
const UNITS = new Uint16Array(1 << 14);
const UNIT_BYTES = Buffer.from(UNITS.buffer);
const HITS = new Int32Array(UNITS.length * 2);
/** The hash and length of a word that runs on into the next stretch of text. */
const WORD = new Int32Array(2);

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
  const occupied = new Uint8Array(0x10000);
  const forLongWords: number[] = [];
  detectors.forEach(({ words }, index) => {
    for (const word of new Set(words.split(" "))) {
      const hash = hashOf(word);
      if (word === "*") forLongWords.push(index);
      else byHash.set(hash, [...(byHash.get(hash) ?? []), index]);
      occupied[hash & 0xffff] = 1;
    }
  });

  const resumeAt = new Int32Array(detectors.length);
  return (scan) => {
    const { text } = scan;
    resumeAt.fill(0);
    const call = (indexes: readonly number[], at: number): void => {
      for (const index of indexes) {
        if (at >= (resumeAt[index] as number))
          resumeAt[index] = (detectors[index] as Detector).look(scan, at);
      }
    };
    WORD.fill(0);
    // The last round has room for a blank, which ends the last word.
    for (let start = 0; start <= text.length; start += UNITS.length) {
      let count = UNIT_BYTES.write(text.slice(start, start + UNITS.length), "utf16le") / 2;
      if (count < UNITS.length) UNITS[count++] = 0;
      const found = findWords(count, occupied);
      for (let hit = 0; hit < found; hit += 3) {
        const end = start + (HITS[hit] as number);
        const length = HITS[hit + 1] as number;
        const asked = byHash.get(HITS[hit + 2] as number);
        if (asked) call(asked, end - length);
        if (length >= LONG_WORD && looksRandom(text, end - length, end))
          call(forLongWords, end - length);
      }
    }
  };
}

/** More capitals and digits than a camel-case name has. */
function looksRandom(text: string, from: number, to: number): boolean {
  let count = 0;
  for (let at = from + 1; at < to; at++) if (text.charCodeAt(at) < 0x61) count++;
  return count * 5 >= to - from;
}

function hashOf(word: string): number {
  let hash = 0;
  for (const letter of word)
    hash = (Math.imul(hash, HASH.factor) + letter.charCodeAt(0)) & HASH.mask;
  return hash;
}

/**
 * The hot loop: lists the words in UNITS that may be wanted, as end, length and hash in HITS.
 * It touches only typed arrays, calls nothing, and masks in place of branching at the end of every word.
 */
function findWords(count: number, occupied: Uint8Array): number {
  const units = UNITS;
  const folding = FOLDED;
  const hits = HITS;
  const { factor, mask } = HASH;
  let hash = WORD[0] as number;
  let length = WORD[1] as number;
  let found = 0;
  for (let index = 0; index < count; index++) {
    const folded = folding[units[index] as number] as number;
    const inWord = (0 - folded) >> 31;
    const wanted = (occupied[hash & 0xffff] as number) | ((LONG_WORD - 1 - length) >>> 31);
    if ((wanted & ~inWord) !== 0) {
      hits[found++] = index;
      hits[found++] = length;
      hits[found++] = hash;
    }
    hash = (Math.imul(hash, factor) + folded) & mask & inWord;
    length = (length + 1) & inWord;
  }
  WORD[0] = hash;
  WORD[1] = length;
  return found;
}
