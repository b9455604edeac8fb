// A fingerprint samples a skill's runs of four words: it keeps those with the lowest hashes. The
// share of the sample that occurs in another skill estimates how much of the first is in it, and
// padding does not lower that share. SKILL.md and the other files are sampled apart, because
// unrelated skills often share a library or a folder of schemas.
//
// Fingerprints are stored, so the words and hashes of `sim1` must never change.
import { posix } from "node:path";
import { entryFileOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { decodeText, isBinary } from "@skillberth/schema";

/** Each figure runs from 0 to 1. */
export interface Similarity {
  /** How much of the original's SKILL.md is somewhere in the other skill. */
  instructions: number;
  /** The same for the original's other files; null when it has none worth comparing. */
  files: number | null;
  /** How much of the other skill's SKILL.md is in the original's. */
  borrowed: number;
  /** Whether that makes it a renamed or lightly edited copy. */
  isCopy: boolean;
}

interface Sketch {
  /** How many different runs the text has. */
  size: number;
  sample: Uint32Array;
}

const RUN_LENGTH = 4;
const SAMPLE_SIZE = 128;
/** With fewer runs than this, a text can occur inside another by chance. */
const DISTINCTIVE = 100;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]){1,64}`, "gu");
const ASCII_WORD = /[a-z0-9]{1,64}/g;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|copyright|third[-_]party)/i;

const runsByTree = new WeakMap<SkillTree, { entry: Uint32Array; all: Uint32Array }>();

/** Runs that also occur in `boilerplate`, such as a template's text, are left out. */
export function fingerprintOf(tree: SkillTree, boilerplate: readonly string[] = []): string {
  const entry = entryFileOf(tree);
  const others = tree.files.filter(
    (file) => file !== entry && !LEGAL_FILE.test(posix.basename(file.path)),
  );
  const common = runsOf(boilerplate);
  const parts = [entry ? [entry] : [], others].map((files) => {
    const runs = runsOf(textsOf(files)).filter((hash) => !includes(common, hash));
    const sample = Buffer.alloc(Math.min(runs.length, SAMPLE_SIZE) * 4);
    for (let at = 0; at < sample.length; at += 4) sample.writeUInt32BE(runs[at / 4] as number, at);
    return `${runs.length}:${sample.toString("base64url")}`;
  });
  return `sim1:${parts.join(":")}`;
}

export function similarityTo(fingerprint: string, tree: SkillTree): Similarity {
  const [original, originalFiles] = parse(fingerprint);
  const { entry, all } = runsIn(tree);
  const instructions = shareOf(original, all);
  const files = originalFiles.size >= DISTINCTIVE ? shareOf(originalFiles, all) : null;
  const shared = shareOf(original, entry) * original.size;
  const borrowed = Math.min(1, shared / Math.max(entry.length, 1));

  const isCopy =
    // Each is mostly the other.
    (instructions >= 0.6 && borrowed >= 0.5) ||
    // The original, all but whole, inside something larger.
    (instructions >= 0.85 && original.size >= DISTINCTIVE) ||
    // The same scripts under a reworded page.
    (instructions >= 0.4 && (files ?? 0) >= 0.8);
  return { instructions, files, borrowed, isCopy };
}

function parse(fingerprint: string): [Sketch, Sketch] {
  const fields = fingerprint.split(":");
  const sketchAt = (index: number): Sketch => {
    const bytes = Buffer.from(fields[index + 1] ?? "", "base64url");
    const length = bytes.length >> 2;
    const sample = Uint32Array.from({ length }, (_, at) => bytes.readUInt32BE(at * 4));
    return { size: Number(fields[index]), sample };
  };
  return [sketchAt(1), sketchAt(3)];
}

function shareOf({ sample }: Sketch, runs: Uint32Array): number {
  return sample.filter((hash) => includes(runs, hash)).length / Math.max(sample.length, 1);
}

/** Kept for as long as the tree lives, since each ban asks again. */
function runsIn(tree: SkillTree): { entry: Uint32Array; all: Uint32Array } {
  const entry = entryFileOf(tree);
  const runs = runsByTree.get(tree) ?? {
    entry: runsOf(textsOf(entry ? [entry] : [])),
    all: runsOf(textsOf(tree.files)),
  };
  runsByTree.set(tree, runs);
  return runs;
}

function* textsOf(files: readonly SkillFile[]): Generator<string> {
  for (const { bytes } of files) if (!isBinary(bytes)) yield decodeText(bytes).text;
}

/** The sorted, distinct hashes of every run of words. */
function runsOf(texts: Iterable<string>): Uint32Array {
  let hashes = new Uint32Array(1024);
  let count = 0;
  for (const text of texts) {
    const window = new Array<number>(RUN_LENGTH).fill(0);
    let seen = 0;
    for (const [word] of wordsOf(text)) {
      window.shift();
      window.push(hashWord(word));
      if (++seen < RUN_LENGTH) continue;
      if (count === hashes.length) {
        const larger = new Uint32Array(count * 2);
        larger.set(hashes);
        hashes = larger;
      }
      hashes[count++] = window.reduce(mix, 0);
    }
  }
  const sorted = hashes.subarray(0, count).sort();
  return sorted.filter((hash, index) => hash !== sorted[index - 1]);
}

/** Case, spacing, punctuation and invisible characters play no part; nor does the header's name. */
function wordsOf(text: string): Iterable<RegExpExecArray> {
  const nameless = text.replace(/^name:.*/m, "");
  if (!/[^\0-\x7f]/.test(nameless)) return nameless.toLowerCase().matchAll(ASCII_WORD);
  const visible = nameless.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.toLowerCase().matchAll(WORD);
}

/** FNV-1a. */
function hashWord(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}

function mix(hash: number, word: number): number {
  const stirred = Math.imul(hash ^ word, 0x85ebca6b);
  return Math.imul(stirred ^ (stirred >>> 15), 0xc2b2ae35) ^ (stirred >>> 13);
}

function includes(sorted: Uint32Array, hash: number): boolean {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return sorted[low] === hash;
}
