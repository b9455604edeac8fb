import { createFile, createTree, type SkillFile, type SkillTree, sha256 } from "@skillberth/bundle";
import { compareText, decodeText, encodeText, isBinary, SkillberthError } from "@skillberth/schema";
import { diff3Merge } from "node-diff3";
import { filesByPath, sameFileContent } from "./content.js";

export interface ThreeWay<T> {
  base: T;
  local: T;
  incoming: T;
}

export interface Conflict {
  path: string;
  /** `clash`: the two sides added paths that cannot both exist. */
  reason: "both-edited" | "both-added" | "binary" | "deleted-here" | "deleted-upstream" | "clash";
}

export interface MergeResult {
  /**
   * With conflicts this is a draft to resolve, never something to install: text holds conflict
   * markers, and elsewhere the side that has content stands, local first.
   */
  tree: SkillTree;
  conflicts: Conflict[];
  /** Paths where a local edit, addition or deletion was carried over. */
  kept: string[];
}

/** One place where a choice has to be made. */
export interface Dispute extends Conflict {
  /** It changes when either side does, so an answer cannot come to mean other lines. */
  id: string;
  /** Null when the choice is between whole files. `start` is a line of the local file. */
  lines: { start: number; local: string[]; incoming: string[] } | null;
}

/** `both` is the local lines and then the incoming ones. Of whole files it keeps the local one. */
export type Settlement = "local" | "incoming" | "both";

export interface MergeOptions {
  /** The side that wins each conflict. The conflicts are still listed, but the tree is no draft. */
  prefer?: "local" | "incoming";
  /** Asked about each dispute. One that it leaves open falls to `prefer`. */
  settle?(dispute: Dispute): Settlement | undefined;
}

type Lines = NonNullable<Dispute["lines"]>;

interface FileOutcome {
  file: SkillFile | undefined;
  conflict?: Conflict["reason"];
}

/** Carries local changes over to incoming content. No changed line of either side is lost. */
export function mergeTrees(trees: ThreeWay<SkillTree>, options: MergeOptions = {}): MergeResult {
  const [base, local, incoming] = [
    filesByPath(trees.base),
    filesByPath(trees.local),
    filesByPath(trees.incoming),
  ];
  const files: SkillFile[] = [];
  const conflicts: Conflict[] = [];
  const kept: string[] = [];

  for (const path of [...new Set([...base.keys(), ...local.keys(), ...incoming.keys()])].sort(
    compareText,
  )) {
    const sides = { base: base.get(path), local: local.get(path), incoming: incoming.get(path) };
    const { file, conflict } = mergeFile(path, sides, options);
    if (file) files.push({ ...file, executable: mergeMode(sides) });
    if (conflict) conflicts.push({ path, reason: conflict });
    else if (file?.sha256 !== sides.incoming?.sha256) kept.push(path);
  }

  const clashes = clashesAmong(files);
  const clash = { path: clashes.join(", "), reason: "clash", lines: null } as const;
  const winner = clashes.length > 0 && ask(options, clash) === "incoming" ? incoming : local;
  const clashing = clashes.filter((path) => !winner.has(path));
  for (const path of clashing) conflicts.push({ path, reason: "clash" });
  return {
    tree: createTree(files.filter(({ path }) => !clashing.includes(path))),
    conflicts,
    kept,
  };
}

/** Merges lines. The result has local's line endings, and markers where both changed one place. */
export function mergeText(
  texts: ThreeWay<string>,
  { prefer }: MergeOptions = {},
): { text: string; clean: boolean } {
  return mergeLines(texts, () => prefer);
}

function mergeLines(
  { base, local, incoming }: ThreeWay<string>,
  choose: (lines: Lines) => Settlement | undefined,
): { text: string; clean: boolean } {
  // Split without endings, so that a missing final newline or a CRLF is not a changed line.
  const lines = (text: string): string[] => text.split(/\r?\n/);
  const regions = diff3Merge(lines(local), lines(base), lines(incoming), {
    excludeFalseConflicts: true,
  });
  const merged = regions.flatMap(({ ok = [], conflict }) => {
    if (!conflict) return ok;
    const { a: ours, b: theirs, aIndex } = conflict;
    const side = choose({ start: aIndex + 1, local: ours, incoming: theirs });
    if (side) return { local: ours, incoming: theirs, both: [...ours, ...theirs] }[side];
    return ["<<<<<<< local", ...ours, "=======", ...theirs, ">>>>>>> incoming"];
  });
  const ending = local.includes("\r\n") ? "\r\n" : "\n";
  return { text: merged.join(ending), clean: regions.every(({ conflict }) => !conflict) };
}

function mergeFile(
  path: string,
  { base, local, incoming }: ThreeWay<SkillFile | undefined>,
  options: MergeOptions,
): FileOutcome {
  const whole = (reason: Conflict["reason"]): FileOutcome => {
    const side = ask(options, { path, reason, lines: null }, [local?.sha256, incoming?.sha256]);
    const file = side ? { local, incoming, both: local }[side] : (local ?? incoming);
    return { file, conflict: reason };
  };
  if (sameFileContent(local, base) || sameFileContent(local, incoming)) return { file: incoming };
  if (sameFileContent(incoming, base)) return { file: local };
  if (!local) return whole("deleted-here");
  if (!incoming) return whole("deleted-upstream");
  if ([base, local, incoming].some((file) => file && isBinary(file.bytes))) return whole("binary");

  const ours = decodeText(local.bytes);
  const reason = base ? "both-edited" : "both-added";
  const { text, clean } = mergeLines(
    {
      base: base ? decodeText(base.bytes).text : "",
      local: ours.text,
      incoming: decodeText(incoming.bytes).text,
    },
    (lines) => ask(options, { path, reason, lines }),
  );
  try {
    const file = createFile(path, encodeText({ ...ours, text }));
    return clean ? { file } : { file, conflict: reason };
  } catch (error) {
    // The local file's legacy encoding cannot hold the incoming text.
    if (error instanceof SkillberthError) return whole("both-edited");
    throw error;
  }
}

function ask(
  { settle, prefer }: MergeOptions,
  dispute: Omit<Dispute, "id">,
  hashes: (string | undefined)[] = [],
): Settlement | undefined {
  return settle?.({ ...dispute, id: sha256(JSON.stringify([dispute, hashes])) }) ?? prefer;
}

/** A bit that only went missing here was most likely lost by the file system, not taken away. */
function mergeMode({ base, local, incoming }: ThreeWay<SkillFile | undefined>): boolean {
  return (
    (incoming?.executable ?? false) || (local?.executable === true && base?.executable !== true)
  );
}

/** Paths that, letter case apart, are also another file or a folder. */
function clashesAmong(files: readonly SkillFile[]): string[] {
  const spellings = new Map<string, Set<string>>();
  const claims = (path: string): string[] => [
    ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1)),
    path,
  ];
  const keyOf = (claim: string): string => claim.replace(/\/$/, "").toLowerCase();
  for (const claim of files.flatMap(({ path }) => claims(path))) {
    spellings.set(keyOf(claim), (spellings.get(keyOf(claim)) ?? new Set<string>()).add(claim));
  }
  return files
    .map(({ path }) => path)
    .filter((path) => claims(path).some((claim) => (spellings.get(keyOf(claim))?.size ?? 0) > 1));
}
