// A draft is a skill folder in `.skillberth/drafts/`, where no agent looks. What it rests on lies
// beside it, so that the folder holds exactly what will be committed.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  ENTRY_FILE,
  pathProblem,
  readFolder,
  type SkillFile,
  type SkillTree,
} from "@skillberth/bundle";
import { markdownText, stageFiles } from "@skillberth/scaffold";
import {
  advise,
  blank,
  closestMatch,
  compareText,
  type DocumentFormat,
  next,
  usage,
  wordHint,
} from "@skillberth/schema";
import type { Release } from "@skillberth/versions";
import {
  contains,
  loadConfig,
  readDocument,
  realPath,
  type Scope,
  scopesOf,
  type Transaction,
  type Workspace,
  writeAtomically,
} from "@skillberth/workspace";
import type { Evidence } from "../evidence/evidence.js";
import { readLines, refuseLink } from "../lines.js";

export interface Grounds {
  formatVersion: 1;
  /** What prompted it; for a revision, the failure. */
  trigger: string;
  evidence: Evidence[];
  recurs?: number;
  distinctFrom?: string[];
  revision?: { base: string; step: string; bump: Release };
}

export interface Draft {
  name: string;
  /** Its folder. */
  path: string;
  scope: Scope;
  grounds: Grounds;
}

const FORMAT: DocumentFormat<Grounds> = { name: "draft", version: 1 };
const HEADING = [
  "# Dangling drafts",
  "",
  wordHint(
    advise`Not yet confirmed. ${next("forge-resume", { subject: blank("name") })} takes one up again.`,
  ),
  "",
];

export function draftPath({ stateDir }: Scope, name: string): string {
  if (pathProblem(name) !== null || name.includes("/")) {
    throw usage(
      "name-invalid",
      `${JSON.stringify(name)} cannot name a draft.`,
      "Use lower-case letters, digits and single hyphens.",
    );
  }
  const path = join(stateDir, "drafts", name);
  for (const place of [dirname(path), path, `${path}.json`]) refuseLink(place);
  return path;
}

/** A draft whose folder was deleted has been given up. */
export function findDraft(scope: Scope, name: string): Draft | null {
  const path = draftPath(scope, name);
  const grounds = existsSync(path) ? readDocument(FORMAT, `${path}.json`) : null;
  return grounds && { name, path, scope, grounds };
}

export function listDrafts(workspace: Workspace): Draft[] {
  return scopesOf(workspace).flatMap((scope) =>
    namesIn(scope).flatMap((name) => findDraft(scope, name) ?? []),
  );
}

export function summarizeDraft({
  name,
  path,
  grounds,
}: Draft): Record<"name" | "kind" | "path" | "trigger", string> {
  return { name, kind: grounds.revision ? "revision" : "new", path, trigger: grounds.trigger };
}

/** The draft of that name; without a name, the only one. */
export function requireDraft(workspace: Workspace, name?: string): Draft {
  const names = scopesOf(workspace).flatMap(namesIn);
  const wanted = name ?? (names.length === 1 ? names[0] : undefined);
  for (const scope of scopesOf(workspace)) {
    const draft = wanted !== undefined && findDraft(scope, wanted);
    if (draft) return draft;
  }
  const meant = name && closestMatch(name, names);
  throw usage(
    "draft-not-found",
    name === undefined
      ? `There are ${names.length} drafts.`
      : `There is no draft called ${JSON.stringify(name)}.`,
    names.length > 0
      ? `Name ${meant || `one of ${names.join(", ")}`}.`
      : advise`Start one with ${next("forge-draft")} or ${next("forge-revise")}.`,
  );
}

export function readDraft(workspace: Workspace, { path, scope }: Draft): SkillTree {
  return readFolder(path, { limits: loadConfig(workspace, scope).limits, outsideLinks: "omit" });
}

/** Saves the draft's grounds and lists it. Without `files`, its folder is left as it is. */
export function park(transaction: Transaction, draft: Draft, files?: readonly SkillFile[]): void {
  if (files) stageFiles(transaction, { folder: draft.path, files });
  transaction.writeDocument(FORMAT, `${draft.path}.json`, draft.grounds);
  listDangling(transaction, draft, true);
}

export function unpark(transaction: Transaction, draft: Draft): void {
  transaction.takeAway(draft.path);
  transaction.takeAway(`${draft.path}.json`);
  listDangling(transaction, draft, false);
}

/** Writes one file of a draft, for an author who has no other way to reach it. */
export function editDraft(
  draft: Draft,
  content: string | Uint8Array,
  file: string = ENTRY_FILE,
): void {
  writeAtomically(fileOfDraft(draft, file), content);
}

export function fileOfDraft(draft: Draft, file: string): string {
  const path = join(draft.path, file);
  const problem =
    pathProblem(file) ??
    (contains(realPath(draft.path), realPath(path)) ? null : "leaves the draft");
  if (problem)
    throw usage(
      "path-unsafe",
      `The path ${JSON.stringify(file)} ${problem}.`,
      "Name a file within the draft.",
    );
  return path;
}

function namesIn({ stateDir }: Scope): string[] {
  const folder = join(stateDir, "drafts");
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => names.includes(`${name}.json`)).sort(compareText);
}

/** Lines that people added are kept. */
function listDangling(
  transaction: Transaction,
  { name, scope, grounds }: Draft,
  parked: boolean,
): void {
  const path = join(scope.stateDir, "dangling.md");
  const others = new Set(
    namesIn(scope)
      .filter((other) => other !== name)
      .map(encodeURIComponent),
  );
  const kept = readLines(path).filter((line) => {
    const listed = /^- \[.*?\]\(drafts\/([^/]+)\/SKILL\.md\)/.exec(line)?.[1];
    return listed === undefined || others.has(listed);
  });
  if (kept.at(-1) === "") kept.pop();
  const link = `[${markdownText(name)}](drafts/${encodeURIComponent(name)}/${ENTRY_FILE})`;
  const line = `- ${link}, ${grounds.revision ? "a revision" : "a new skill"}: ${markdownText(grounds.trigger)}`;
  transaction.writeFile(
    path,
    [...(kept.length > 0 ? kept : HEADING), ...(parked ? [line] : []), ""].join("\n"),
  );
}
