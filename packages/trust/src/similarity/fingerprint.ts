// A fingerprint samples a skill's runs of four words: it keeps those with the lowest hashes. The
// share of the sample that occurs in another skill estimates how much of the first is in it, and
// padding does not lower that share. SKILL.md and the other files are sampled apart, because
// unrelated skills often share a library or a folder of schemas.
import { posix } from "node:path";
import { entryFileOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { decodeText, isBinary } from "@skillberth/schema";
import { hasRun, runsOf } from "./runs.js";

/** Each figure runs from 0 to 1. */
export interface Similarity {
  /** How much of the original's SKILL.md is somewhere in the other skill. */
  instructions: number;
  /** The same for the original's other files; null when it has too little in them to tell. */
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

interface Fingerprint {
  page: Sketch;
  rest: Sketch;
  /** How many runs of SKILL.md were left out of `page`. */
  boilerplate: number;
  /** Its own, among all that this process has met. */
  bit: bigint;
}

const SAMPLE_SIZE = 192;
const NOISE = 0.03;
/** With fewer runs than this, a text can occur inside another by chance. */
const DISTINCTIVE = 30;
/** Sibling skills that one vendor wrote from one template share up to two thirds. */
const COPIED = 0.75;
/** One changed word spoils four runs, so a light edit may cost this many however short the text. */
const EDITED_RUNS = 28;
/** A shorter page can be mostly its collection's standard header and footer. */
const SHORT = 300;
const LEGAL_FILE = /^(licen[cs]e|copying|notice|copyright|third[-_]party)/i;

// Each ban is tried on each skill, so neither side's work is done twice.
const parsed = new Map<string, Fingerprint>();
/** For each tree, the bits of the fingerprints that it is no copy of. */
const unlike = new Map<string, bigint>();
const runsByTree = new WeakMap<SkillTree, { entry: Uint32Array; all: Uint32Array }>();

/** Licence files are left out, and so are runs that occur in `boilerplate`, such as a template. */
export function fingerprintOf(tree: SkillTree, boilerplate: readonly string[] = []): string {
  const entry = entryFileOf(tree);
  const others = tree.files.filter(
    (file) => file !== entry && !LEGAL_FILE.test(posix.basename(file.path)),
  );
  const common = runsOf(boilerplate);
  const own = (runs: Uint32Array): Uint32Array => runs.filter((hash) => !hasRun(common, hash));
  const whole = runsOf(textsOf(entry ? [entry] : []));
  const page = own(whole);
  const rest = own(runsOf(textsOf(others)));
  return `sim1:${spell(page)}:${spell(rest)}:${whole.length - page.length}`;
}

/** Null unless it is a copy. A long-lived process asks of the same bytes again and again. */
export function asCopyOf(fingerprint: string, tree: SkillTree): Similarity | null {
  const { bit } = parse(fingerprint);
  // A tree that was stripped of its linked files keeps its digest.
  const key = `${tree.digest} ${tree.files.length}`;
  const known = unlike.get(key) ?? 0n;
  if (known & bit) return null;
  const similarity = similarityTo(fingerprint, tree);
  if (similarity.isCopy) return similarity;
  unlike.set(key, known | bit);
  return null;
}

export function similarityTo(fingerprint: string, tree: SkillTree): Similarity {
  const { page, rest, boilerplate } = parse(fingerprint);
  const { entry, all } = runsIn(tree);
  const instructions = shareOf(page, all);
  const files = rest.size >= DISTINCTIVE ? shareOf(rest, all) : null;
  const inEntry = shareOf(page, entry);
  // A few chance hits in the sample of a long original must not count as many runs.
  const shared = inEntry < NOISE ? 0 : inEntry * page.size;
  const borrowed = shared / Math.max(entry.length - boilerplate, shared, 1);

  const distinctive = page.size >= DISTINCTIVE;
  const lightlyEdited = Math.min(COPIED, Math.max(0.5, 1 - EDITED_RUNS / page.size));
  const isPage = instructions >= lightlyEdited && borrowed >= 0.5;
  const holdsPage = distinctive && instructions >= (page.size < SHORT ? 0.9 : COPIED);
  const holdsFiles = (files ?? 0) >= 0.95 && (instructions >= 2 / 3 || !distinctive);
  return { instructions, files, borrowed, isCopy: isPage || holdsPage || holdsFiles };
}

function spell(runs: Uint32Array): string {
  const sample = Buffer.alloc(Math.min(runs.length, SAMPLE_SIZE) * 4);
  for (let at = 0; at < sample.length; at += 4) sample.writeUInt32BE(runs[at / 4] as number, at);
  return `${runs.length}:${sample.toString("base64url")}`;
}

function parse(text: string): Fingerprint {
  const known = parsed.get(text);
  if (known) return known;
  const fields = text.split(":");
  const sketchAt = (index: number): Sketch => {
    const bytes = Buffer.from(fields[index + 1] ?? "", "base64url");
    const length = bytes.length >> 2;
    const sample = Uint32Array.from({ length }, (_, at) => bytes.readUInt32BE(at * 4));
    return { size: Number(fields[index]), sample };
  };
  const fingerprint = {
    page: sketchAt(1),
    rest: sketchAt(3),
    boilerplate: Number(fields[5]),
    bit: 1n << BigInt(parsed.size),
  };
  parsed.set(text, fingerprint);
  return fingerprint;
}

function shareOf({ sample }: Sketch, runs: Uint32Array): number {
  let found = 0;
  for (const hash of sample) if (hasRun(runs, hash)) found++;
  return found / Math.max(sample.length, 1);
}

function runsIn(tree: SkillTree): { entry: Uint32Array; all: Uint32Array } {
  const known = runsByTree.get(tree);
  if (known) return known;
  const file = entryFileOf(tree);
  const entry = runsOf(textsOf(file ? [file] : []));
  const runs = {
    entry,
    all: file && tree.files.length === 1 ? entry : runsOf(textsOf(tree.files)),
  };
  runsByTree.set(tree, runs);
  return runs;
}

function* textsOf(files: readonly SkillFile[]): Generator<string> {
  for (const { bytes } of files) if (!isBinary(bytes)) yield decodeText(bytes).text;
}
