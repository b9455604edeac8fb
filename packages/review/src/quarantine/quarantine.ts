// quarantine/<id>/ in the user's state folder holds record.json and `content`: the folder, link or
// file exactly as it was found. The record is written first, so nothing is ever there unexplained.
import { randomBytes } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SkillTree, writeFiles } from "@skillberth/bundle";
import {
  compareText,
  type DocumentFormat,
  suggestName,
  systemCode,
  unsafe,
  usage,
} from "@skillberth/schema";
import {
  contains,
  discard,
  isPresent,
  readDocument,
  type Scope,
  type Workspace,
  writeDocument,
} from "@skillberth/workspace";

interface QuarantineRecord {
  formatVersion: 1;
  name: string;
  digest: string | null;
  scope: Scope["kind"];
  /** Where it was moved from. Null for a copy of a source that was left in place. */
  from: string | null;
  reason: string;
  date: string;
}

export interface Quarantined extends Omit<QuarantineRecord, "formatVersion"> {
  id: string;
  /** Where it lies now. */
  path: string;
}

type Facts = Pick<QuarantineRecord, "name" | "digest" | "scope" | "reason">;

const FORMAT: DocumentFormat<QuarantineRecord> = { name: "quarantine", version: 1 };

/** Newest first. */
export function listQuarantine(workspace: Workspace): Quarantined[] {
  const folder = quarantineFolder(workspace);
  const found = (existsSync(folder) ? readdirSync(folder) : []).flatMap((id) => {
    const path = join(folder, id, "content");
    const record = isPresent(path) && readDocument(FORMAT, join(folder, id, "record.json"));
    if (!record) return [];
    const { formatVersion: _, ...facts } = record;
    return { id, path, ...facts };
  });
  return found.sort((left, right) => compareText(right.date, left.date));
}

/** Moves a folder, link or file to where no harness looks. */
export function moveToQuarantine(
  workspace: Workspace,
  from: string,
  facts: Facts,
  dryRun = false,
): Quarantined {
  return admit(workspace, { ...facts, from }, dryRun, (path) => move(from, path));
}

/** Keeps a copy of a tree, with no file executable. */
export function copyToQuarantine(
  workspace: Workspace,
  tree: SkillTree,
  facts: Facts,
  dryRun = false,
): Quarantined {
  const files = tree.files.map((file) => ({ ...file, executable: false }));
  return admit(workspace, { ...facts, from: null }, dryRun, (path) => writeFiles(files, path));
}

/** By its id. By a name, the newest item for each place that it left, other projects' aside. */
export function findQuarantined(workspace: Workspace, idOrName: string): Quarantined[] {
  const { project } = workspace;
  const isNear = ({ scope, from }: Quarantined): boolean =>
    scope === "user" || from === null || (project !== null && contains(project.root, from));
  const named = listQuarantine(workspace).filter(
    (item) => item.id === idOrName || (item.name === idOrName && isNear(item)),
  );
  const moved = named.filter(({ from }) => from !== null);
  if (moved.length > 0) {
    return moved.filter((item) => item === moved.find(({ from }) => from === item.from));
  }
  if (named[0]) {
    const message = `${idOrName} is a copy that \`rewrite\` kept. Nothing was moved, so nothing can go back.`;
    throw usage("not-restorable", message, `Read it at ${named[0].path}.`);
  }
  const hint = "`skillberth audit --quarantined` lists what is there.";
  throw usage("not-quarantined", `Nothing in quarantine is called ${idOrName}.`, hint);
}

export function refuseOccupied({ from, name }: Quarantined): void {
  if (from === null || !isPresent(from)) return;
  const hint = "Remove or move what is there, then restore again. Nothing was changed.";
  throw unsafe("place-taken", `${name} cannot go back: ${from} exists again.`, hint);
}

export function moveBack(item: Quarantined): void {
  if (item.from === null) return;
  refuseOccupied(item);
  mkdirSync(dirname(item.from), { recursive: true });
  move(item.path, item.from);
  discard(dirname(item.path));
}

function quarantineFolder({ user }: Workspace): string {
  return join(user.stateDir, "quarantine");
}

function admit(
  workspace: Workspace,
  { name, digest, scope, from, reason }: Facts & Pick<QuarantineRecord, "from">,
  dryRun: boolean,
  fill: (path: string) => void,
): Quarantined {
  const readable = suggestName(name, { ascii: true })?.slice(0, 32) ?? "skill";
  const id = `${readable}-${randomBytes(4).toString("hex")}`;
  const folder = join(quarantineFolder(workspace), id);
  const record = { name, digest, scope, from, reason, date: workspace.now().toISOString() };
  const item = { id, path: join(folder, "content"), ...record };
  if (dryRun) return item;

  writeDocument(FORMAT, join(folder, "record.json"), { formatVersion: 1, ...record });
  try {
    fill(item.path);
  } catch (error) {
    // If the content did arrive, it may be the only whole copy.
    if (from === null || !isPresent(item.path)) discard(folder);
    throw error;
  }
  return item;
}

/** A rename; across file systems a copy, which is complete before the original is deleted. */
function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (systemCode(error) !== "EXDEV") throw error;
    const staged = join(dirname(to), `.skillberth-${randomBytes(6).toString("hex")}`);
    try {
      cpSync(from, staged, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
      renameSync(staged, to);
    } finally {
      discard(staged);
    }
    rmSync(from, { recursive: true });
  }
}
