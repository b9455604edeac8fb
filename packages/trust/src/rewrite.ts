import { createTree, ENTRY_FILE, entryFileOf, type SkillTree } from "@skillberth/bundle";
import {
  type Diagnostic,
  type DocumentFormat,
  parseDocument,
  SkillberthError,
} from "@skillberth/schema";
import { similarityTo } from "./similarity/fingerprint.js";

/** What a rewritten skill remembers of its original. It holds none of the original's text. */
export interface RewriteOrigin {
  formatVersion: 1;
  name: string;
  source: string;
  revision?: string;
  digest: string;
  license: string | null;
  fingerprint: string;
}

export const REWRITE_FILES = { origin: "rewrite-origin.json", checklist: "REWRITE.md" } as const;

const FORMAT: DocumentFormat<RewriteOrigin> = { name: "rewrite-origin", version: 1 };
const MOSTLY = 0.6;

/** Flags a rewrite that is mostly a copy of its original. Any other skill gets no diagnostic. */
export function checkRewrite(tree: SkillTree): Diagnostic[] {
  const record = tree.files.find(({ path }) => path === REWRITE_FILES.origin);
  if (!record) return [];
  const error = (code: string, file: string, message: string, remedy: string): Diagnostic[] => [
    { code, severity: "error", message, remedy, file, line: 1, column: 1 },
  ];

  let original: RewriteOrigin;
  try {
    original = parseDocument(FORMAT, record.bytes, record.path);
  } catch (fault) {
    if (!(fault instanceof SkillberthError)) throw fault;
    return error(fault.code, record.path, fault.message, fault.hint);
  }

  const bookkeeping: string[] = Object.values(REWRITE_FILES);
  const written = createTree(tree.files.filter(({ path }) => !bookkeeping.includes(path)));
  const { instructions, files, borrowed, isCopy } = similarityTo(original.fingerprint, written);
  const shares = [
    [instructions, "of the original's instructions are in it"],
    [borrowed, "of its instructions are the original's"],
    [files ?? 0, "of the original's other files are in it"],
  ] as const;
  const [share, what] = shares.reduce((most, one) => (one[0] > most[0] ? one : most));
  if (!isCopy && share < MOSTLY) return [];
  return error(
    "rewrite-is-copy",
    entryFileOf(tree)?.path ?? ENTRY_FILE,
    `This rewrite is mostly a copy of ${original.name}: about ${Math.round(share * 100)}% ${what}.`,
    "Write it in your own words and code. To use the original as it is, approve it instead.",
  );
}
