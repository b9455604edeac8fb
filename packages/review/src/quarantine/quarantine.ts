// quarantine/<id>/ in the user's state folder holds record.json and `content`: the folder, link or
// file exactly as it was found. Both arrive in one rename, so nothing is ever there unexplained.
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type SkillTree, writeFiles } from "@skillberth/bundle";
import {
  advise,
  compareText,
  type DocumentFormat,
  formatDocument,
  next,
  suggestName,
  unsafe,
  usage,
} from "@skillberth/schema";
import {
  checkoutOf,
  contains,
  isPresent,
  namesIn,
  readDocument,
  type Scope,
  type Transaction,
  transact,
  type Workspace,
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
const RECORD = "record.json";
const CONTENT = "content";

/** Newest first. */
export function listQuarantine(workspace: Workspace): Quarantined[] {
  const folder = quarantineFolder(workspace);
  const checkout = workspace.project && checkoutOf(workspace, workspace.project);
  const found = namesIn(folder).flatMap((id) => {
    const path = join(folder, id, CONTENT);
    const record = isPresent(path) && readDocument(FORMAT, join(folder, id, RECORD));
    if (!record) return [];
    const { formatVersion: _, ...facts } = record;
    const follows = checkout && facts.scope === "project";
    const from = follows && facts.from ? checkout.rebaseShared(facts.from) : facts.from;
    return { id, path, ...facts, from };
  });
  return found.sort((left, right) => compareText(right.date, left.date));
}

/** Moves a folder, link or file to where no agent looks. */
export async function moveToQuarantine(
  workspace: Workspace,
  scope: Scope,
  from: string,
  facts: Omit<Facts, "scope">,
  dryRun = false,
): Promise<Quarantined> {
  const item = planQuarantine(workspace, from, { ...facts, scope: scope.kind });
  if (!dryRun) await transact(workspace, scope, (transaction) => stageMove(transaction, item));
  return item;
}

/** Chooses an item's place, and writes nothing. `from` is null for a copy. */
export function planQuarantine(
  workspace: Workspace,
  from: string | null,
  { name, digest, scope, reason }: Facts,
): Quarantined {
  const readable = suggestName(name, { ascii: true })?.slice(0, 32) ?? "skill";
  const id = `${readable}-${randomBytes(4).toString("hex")}`;
  const path = join(quarantineFolder(workspace), id, CONTENT);
  return { id, path, name, digest, scope, from, reason, date: workspace.now().toISOString() };
}

export function stageMove(transaction: Transaction, item: Quarantined): void {
  const { from } = item;
  if (from !== null) stageItem(transaction, item, (content) => transaction.takeAway(from, content));
}

/** Keeps a copy of a tree, with no file executable. */
export function stageCopy(transaction: Transaction, item: Quarantined, tree: SkillTree): void {
  const files = tree.files.map((file) => ({ ...file, executable: false }));
  stageItem(transaction, item, (content) => writeFiles(files, content));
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
    const message = `${idOrName} is a copy that was kept for a rewrite. Nothing was moved, so nothing can go back.`;
    throw usage("not-restorable", message, `Read it at ${named[0].path}.`);
  }
  const hint = advise`${next("list-quarantine")} lists what is there.`;
  throw usage("not-quarantined", `Nothing in quarantine is called ${idOrName}.`, hint);
}

export function refuseOccupied({ from, name }: Quarantined): void {
  if (from === null || !isPresent(from)) return;
  const hint = "Remove or move what is there, then restore again. Nothing was changed.";
  throw unsafe("place-taken", `${name} cannot go back: ${from} exists again.`, hint);
}

export function stageReturn(transaction: Transaction, item: Quarantined): void {
  if (item.from === null) return;
  refuseOccupied(item);
  transaction.move(item.path, item.from);
  transaction.takeAway(dirname(item.path));
}

function quarantineFolder({ user }: Workspace): string {
  return join(user.stateDir, "quarantine");
}

function stageItem(
  transaction: Transaction,
  { id: _, path, ...record }: Quarantined,
  fill: (content: string) => void,
): void {
  transaction.addFolder(dirname(path), (staged) => {
    writeFileSync(join(staged, RECORD), formatDocument({ formatVersion: 1, ...record }));
    fill(join(staged, CONTENT));
  });
}
