// Consent is kept in the user's own folder, with a copy of the bytes that it was given to. Code
// runs from that copy, so it can import nothing of the project's that was not listed.

import { statSync } from "node:fs";
import { join } from "node:path";
import { createFile, digestOf, type SkillTree, sha256, writeFiles } from "@skillberth/bundle";
import { advise, type DocumentFormat, next, refused, unsafe } from "@skillberth/schema";
import {
  contains,
  isPresent,
  namesIn,
  readDocument,
  readIfPresent,
  type Scope,
  type Transaction,
  type Workspace,
} from "@skillberth/workspace";
import type { Entry, ScannedEntry } from "./scan.js";

export interface Operation {
  name: string;
  description: string;
  options: { name: string; type: "string" | "boolean"; description: string }[];
}

/** A handler or hook, with what it said of itself when it was loaded. */
export interface Extension extends ScannedEntry {
  description: string;
  operations: Operation[];
  events: string[];
  /** Why it cannot run, if it is broken. */
  problem: string | null;
}

export interface Consent {
  formatVersion: 1;
  folder: string;
  digest: string;
  time: string;
  reason?: string;
  extensions: Extension[];
}

const FORMAT: DocumentFormat<Consent> = { name: "consent", version: 1 };
const FILE = "consent.json";

export function consentFolder({ user, home }: Workspace, scope: Scope): string {
  // A repository could bring its own consent along.
  if (
    scope.kind === "project" &&
    contains(scope.root, user.stateDir) &&
    !contains(scope.root, home)
  ) {
    throw refused(
      "consent-inside-project",
      `SKILLBERTH_HOME lies inside ${scope.root}, so it cannot hold consent to that project's code.`,
      "Point SKILLBERTH_HOME at a folder outside the project.",
    );
  }
  // By path, unlike all else: a checkout's marker travels with a copy of its folder, and consent must not.
  return join(user.stateDir, "consent", sha256(scope.stateDir).slice(0, 24));
}

export function readConsent(workspace: Workspace, scope: Scope): Consent | null {
  return readDocument(FORMAT, join(consentFolder(workspace, scope), FILE));
}

export function copyFolder(workspace: Workspace, scope: Scope, digest: string): string {
  return join(consentFolder(workspace, scope), digest.slice(-16));
}

/** Puts the copy in place, unless it is there and whole. */
export function stageCopy(transaction: Transaction, folder: string, tree: SkillTree): void {
  const paths = tree.files.map(({ path }) => path);
  if (isPresent(join(folder, "package.json")) && holds(folder, paths, tree.digest)) return;
  if (isPresent(folder)) transaction.takeAway(folder);
  const files = [...tree.files, createFile("package.json", '{ "type": "module" }\n')];
  transaction.addFolder(folder, (staged) => writeFiles(files, staged));
}

/** Records consent, or with null withdraws it, and drops the copies that it no longer covers. */
export function stageConsent(
  transaction: Transaction,
  workspace: Workspace,
  scope: Scope,
  consent: Consent | null,
): void {
  const folder = consentFolder(workspace, scope);
  const file = join(folder, FILE);
  if (consent) transaction.writeDocument(FORMAT, file, consent);
  const kept = consent ? [file, copyFolder(workspace, scope, consent.digest)] : [];
  for (const path of namesIn(folder).map((name) => join(folder, name))) {
    if (!kept.includes(path)) transaction.takeAway(path);
  }
}

/** An extension whose files are as they were consented to, and the copy of it to run. */
export interface Cleared {
  scope: Scope;
  extension: Extension;
  module: string;
}

/** Throws unless `entry` may run. */
export function clear(
  workspace: Workspace,
  scope: Scope,
  consent: Consent | null,
  entry: Entry,
): Cleared {
  const label = `The ${entry.kind} ${entry.name}`;
  const hint = advise`Read ${join(scope.stateDir, entry.file)}, then use ${next("reload")}.`;
  const extension = consent?.extensions.find(({ file }) => file === entry.file);
  if (!consent || !extension) {
    const message = `${label} has not been given consent on this machine.`;
    throw refused("consent-needed", message, hint);
  }
  const copy = copyFolder(workspace, scope, consent.digest);
  if (![scope.stateDir, copy].every((folder) => holds(folder, extension.reach, extension.digest))) {
    const message = `${label}, or a file that it can import, has changed since consent was given.`;
    throw refused("consent-lapsed", message, hint);
  }
  if (extension.problem !== null) {
    throw unsafe(
      `${entry.kind}-broken`,
      `${label} is broken: ${extension.problem}`,
      advise`Mend ${join(scope.stateDir, entry.file)}, then use ${next("reload")}.`,
    );
  }
  return { scope, extension, module: join(copy, entry.file) };
}

function holds(folder: string, paths: readonly string[], digest: string): boolean {
  const files = paths.map((path) => {
    const place = join(folder, path);
    // It may have become a pipe or a device since.
    const bytes = statSync(place, { throwIfNoEntry: false })?.isFile() && readIfPresent(place);
    return { path, sha256: bytes ? sha256(bytes) : "" };
  });
  return digestOf(files) === digest;
}
