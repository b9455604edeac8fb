import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeOmission, ENTRY_FILE, entryFileOf, type SkillTree } from "@skillberth/bundle";
import type { OwnSkill } from "@skillberth/discover";
import { OwnFolders } from "@skillberth/discover";
import {
  advise,
  type Diagnostic,
  decodeText,
  type Header,
  hasErrors,
  next,
  type Profile,
  readHeader,
  type SkillberthError,
  type SkillType,
  unsafe,
  validateSkill,
} from "@skillberth/schema";
import { requireOwned } from "@skillberth/standing";
import {
  bumpVersion,
  compareVersions,
  diffTrees,
  type FileChange,
  type Release,
} from "@skillberth/versions";
import { loadConfig, type Workspace } from "@skillberth/workspace";
import { lackOfPass } from "../evals/pass.js";
import { evidenceDrift } from "../evidence/evidence.js";
import { notMet } from "../failures.js";
import { type LedgerEntry, lifeOf, readLedger, runsAmong } from "../ledger.js";
import { checkForged } from "../profile/check.js";
import { noveltyGate, refusalAt } from "./gates.js";
import { entryBytes, readLiving, withHeader } from "./living.js";
import { type Draft, readDraft, summarizeDraft } from "./parking.js";

/** A draft as it would be committed, with all that its author should see first. */
export interface Review {
  draft: Draft;
  /** Committing writes exactly these bytes. */
  tree: SkillTree;
  type: SkillType;
  version: string | null;
  /** Where it will be written. */
  target: string;
  diagnostics: Diagnostic[];
  warnings: string[];
  /** Why it cannot be committed yet. */
  obstacle: SkillberthError | null;
  revision: Revision | null;
}

export interface Revision {
  skill: OwnSkill;
  base: SkillTree;
  changes: FileChange[];
  rewrite: boolean;
  /** The last three recorded runs, to check the change against. */
  runs: LedgerEntry[];
}

const RUNS_TO_CHECK = 3;
/** A change to more than this share of the lines of the files that it touches is a rewrite. */
const REWRITE_SHARE = 1 / 3;
const SMALL_CHANGE_LINES = 3;

/** `requireEvals` asks for a pass also where the configuration does not. */
export function reviewDraft(
  workspace: Workspace,
  draft: Draft,
  { requireEvals = false } = {},
): Review {
  const review = reviewTree(workspace, draft, readDraft(workspace, draft));
  const { name, scope } = draft;
  if (requireEvals || loadConfig(workspace, scope).requireEvals?.includes("forge")) {
    review.obstacle ??= lackOfPass(scope, { name, digest: review.tree.digest, draft: true });
  }
  return review;
}

export function reviewTree(workspace: Workspace, draft: Draft, tree: SkillTree): Review {
  const { revision, evidence } = draft.grounds;
  const review = revision
    ? reviewRevision(workspace, draft, tree, revision)
    : reviewNew(workspace, draft, tree);
  review.warnings.push(
    ...evidence.flatMap((file) => evidenceDrift(workspace, draft.scope, file) ?? []),
  );
  return review;
}

/** A review as plain data, for a program or an agent. */
export function summarizeReview({
  draft,
  tree,
  version,
  target,
  diagnostics,
  warnings,
  obstacle,
  revision,
}: Review): Record<string, unknown> {
  const { grounds } = draft;
  return {
    ...summarizeDraft(draft),
    target,
    version,
    digest: tree.digest,
    evidence: grounds.evidence,
    files: tree.files.map((file) => file.path),
    content: decodeText(entryBytes(tree)).text,
    ...(revision && {
      step: grounds.revision?.step,
      changes: revision.changes,
      rewrite: revision.rewrite,
      runs: revision.runs,
    }),
    diagnostics,
    warnings,
    ready: obstacle === null,
    obstacle,
  };
}

function reviewNew(workspace: Workspace, draft: Draft, tree: SkillTree): Review {
  const { name, scope, grounds } = draft;
  const { description, triggerPhrases, type: declared, version } = headerOf(tree);
  const type = declared === null || declared === "workflow" ? "skill" : declared;
  const target = new OwnFolders(scope).placeFor(type, name);
  const diagnostics = [...validateFor(tree, name, target, "standard"), ...checkForged(tree)];
  // The description may have been written only now, and the library may have grown.
  const about = [description, ...triggerPhrases].join(" ");
  const obstacle =
    faultIn(draft, tree, diagnostics) ??
    refusalAt([noveltyGate(workspace, { name, about, distinctFrom: grounds.distinctFrom })]);
  return {
    draft,
    tree,
    type,
    version,
    target,
    diagnostics,
    warnings: [],
    obstacle,
    revision: null,
  };
}

function reviewRevision(
  workspace: Workspace,
  draft: Draft,
  edited: SkillTree,
  { base: baseDigest, bump }: { base: string; bump: Release },
): Review {
  const skill = requireOwned(workspace, draft.name, [draft.scope]);
  const base = readLiving(workspace, skill);
  const ledger = readLedger(draft.scope);
  const life = lifeOf(ledger, skill.name);
  const version = nextVersion(skill, headerOf(edited).version, bump);
  const updated =
    skill.header.updated === null ? {} : { updated: workspace.now().toISOString().slice(0, 10) };
  const readable = !hasErrors(readHeader(entryBytes(edited)).diagnostics);
  const stamp = (tree: SkillTree): SkillTree =>
    readable ? withHeader(tree, { version, ...updated }) : tree;
  const tree = stamp(edited);

  // A skill that met the forge's rules must go on meeting them; another is not held to them.
  const forged = !hasErrors(checkForged(base));
  const diagnostics = [
    ...validateFor(tree, skill.name, skill.path, "lenient"),
    ...(forged ? checkForged(tree) : []),
  ];
  const edits = diffTrees(stamp(base), tree);
  const { changed, total } = sizeOfChange(base, edits);
  const rewrite = changed > Math.max(SMALL_CHANGE_LINES, total * REWRITE_SHARE);
  const runs = runsAmong(life).slice(-RUNS_TO_CHECK);

  const warnings = [...ledger.warnings];
  if (rewrite) {
    warnings.push(
      `This is a rewrite, not a minimal change: ${changed} lines against ${total}. Keep old behaviour unless it was the failure.`,
    );
  }
  if (runs.length < RUNS_TO_CHECK) {
    warnings.push(
      `Only ${runs.length} of the ${RUNS_TO_CHECK} runs to check against ${runs.length === 1 ? "is" : "are"} recorded; with fewer, a regression is easily missed.`,
    );
  }

  const obstacle = ((): SkillberthError | null => {
    if (base.digest !== baseDigest) {
      const hint = advise`Carry those changes into ${draft.path}, then use ${next("forge-revise", { subject: skill.name })} again; the draft's edits are kept.`;
      return unsafe(
        "base-changed",
        `${skill.name} has changed since this revision was started.`,
        hint,
      );
    }
    if (edits.length === 0) {
      return notMet(
        "revision-empty",
        "The revision changes nothing but the version.",
        `Mend the step at fault in ${draft.path}.`,
      );
    }
    if (headerOf(tree).name !== skill.header.name && readable) {
      return notMet(
        "revision-renames",
        "A revision cannot rename a skill.",
        "Put the name back, or forge a successor and retire this one.",
      );
    }
    if (skill.flat && tree.files.length > 1) {
      return notMet(
        "revision-not-flat",
        `${skill.name} is one file, but the draft has several.`,
        `Keep only ${ENTRY_FILE} in ${draft.path}.`,
      );
    }
    return faultIn(draft, tree, diagnostics);
  })();
  const revision = { skill, base, changes: diffTrees(base, tree), rewrite, runs };
  return {
    draft,
    tree,
    type: skill.type,
    version,
    target: skill.path,
    diagnostics,
    warnings,
    obstacle,
    revision,
  };
}

/** The bump that was asked for, unless the author has written a higher version. */
function nextVersion({ name, header }: OwnSkill, written: string | null, bump: Release): string {
  const next = bumpVersion(header.version, bump);
  if (next === null) {
    throw notMet(
      "version-not-semver",
      `${name} has the version ${header.version}, which cannot be bumped.`,
      "Give it three numbers, such as 1.2.0.",
    );
  }
  return written !== null && compareVersions(written, next) === 1 ? written : next;
}

function sizeOfChange(
  base: SkillTree,
  edits: readonly FileChange[],
): { changed: number; total: number } {
  const lines = edits.flatMap(({ hunks }) => hunks).flatMap((hunk) => hunk.lines);
  const count = (sign: string): number =>
    lines.filter((line) => line[0] === sign && line.slice(1).trim() !== "").length;
  const touched = base.files.filter(
    (file) =>
      file === entryFileOf(base) || edits.some(({ path, binary }) => path === file.path && !binary),
  );
  const total = touched
    .flatMap(({ bytes }) => readHeader(bytes).body.split("\n"))
    .filter((line) => line.trim() !== "").length;
  return { changed: Math.max(count("+"), count("-")), total };
}

/** Links are judged from where the skill will lie, not from where it is parked. */
function validateFor(
  tree: SkillTree,
  name: string,
  target: string,
  profile: Profile,
): Diagnostic[] {
  const entry = entryFileOf(tree) ?? { path: ENTRY_FILE, bytes: Buffer.alloc(0) };
  const files = tree.files.map(({ path, bytes }) => ({ path, bytes, size: bytes.length }));
  const folder = target.endsWith(".md") ? join(target, "..") : target;
  const exists = (path: string): boolean =>
    path.startsWith("../") && existsSync(join(folder, path));
  return validateSkill({ folderName: name, entry, files, exists }, profile).diagnostics;
}

function faultIn(
  { name, path, grounds }: Draft,
  tree: SkillTree,
  diagnostics: readonly Diagnostic[],
): SkillberthError | null {
  // Committing removes the draft, and would lose what is not part of its tree.
  const lost = tree.omitted.find(({ reason }) => reason !== "os-litter" && reason !== "cache");
  if (lost && existsSync(join(path, lost.path))) {
    const message = `${lost.path} in the draft is ${describeOmission(lost.reason)}, so it cannot be committed.`;
    return unsafe("draft-incomplete", message, "Move it out of the draft.");
  }
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  if (errors === 0) return null;
  const what = grounds.revision ? "revision" : "draft";
  return notMet(
    "draft-invalid",
    `The ${what} of ${name} has ${errors} ${errors === 1 ? "error" : "errors"}.`,
    `Mend them in ${path}. It stays parked.`,
  );
}

function headerOf(tree: SkillTree): Header {
  return readHeader(entryBytes(tree)).header;
}
