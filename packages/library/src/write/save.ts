import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ENTRY_FILE, omissionReason, pathProblem, sha256 } from "@skillberth/bundle";
import { listOwnSkills, OwnFolders, type OwnSkill } from "@skillberth/discover";
import {
  type Diagnostic,
  decodeText,
  hintOf,
  readHeader,
  type SkillberthError,
  usage,
  validateSkill,
} from "@skillberth/schema";
import {
  contains,
  loadConfig,
  readIfPresent,
  realPath,
  scopeFor,
  TYPE_FOLDERS,
  transactOrPreview,
  type Workspace,
} from "@skillberth/workspace";
import type { Shelf } from "../shelf.js";
import { checkNewName, findWritable, type ScopeOption, scopeOfName } from "./shared.js";
import { subjectOf, takeSnapshots } from "./snapshots.js";

export interface SaveRequest extends ScopeOption {
  name: string;
  /** Text is written as UTF-8. */
  content: string | Uint8Array;
  /** The SHA-256 of the file as it was last seen; null if it did not exist. */
  seen: string | null;
  /** Another file of an existing skill, relative to its folder. By default its entry file. */
  file?: string;
}

export type SaveResult =
  | {
      status: "created" | "updated" | "unchanged";
      path: string;
      hash: string;
      diagnostics: Diagnostic[];
      /** The skill that this brought into being, if it did. */
      created: Pick<OwnSkill, "name" | "type" | "path"> | null;
    }
  /** Nothing was written. `hash` and `content` are the file's as it is now, or null if it is gone. */
  | { status: "conflict"; path: string; hash: string | null; content: string | null };

type Target = Pick<OwnSkill, "name" | "type" | "path" | "entry" | "flat" | "scope">;

/** Writes one file of an own skill where it lies, or makes a new skill in its type's place. */
export async function saveSkill(shelf: Shelf, request: SaveRequest): Promise<SaveResult> {
  const { workspace } = shelf;
  const scope = scopeOfName(workspace, request.name, request);
  const { skill, result } = await transactOrPreview(shelf, scope, async (transaction) => {
    const existing = await findWritable(shelf, request.name, request);
    const skill = existing ?? newTarget(workspace, request);
    const bytes = Buffer.from(request.content);
    const result = judgeSave(workspace, skill, { ...request, bytes, isNew: !existing });
    if (isChange(result)) transaction?.writeFile(result.path, bytes);
    return { skill, result };
  });
  if (isChange(result) && !shelf.dryRun) await takeSnapshots(shelf, [subjectOf(skill)]);
  return result;
}

function judgeSave(
  workspace: Workspace,
  skill: Target,
  { file, seen, bytes, isNew }: SaveRequest & { bytes: Buffer; isNew: boolean },
): SaveResult {
  const path = fileIn(skill, file ?? basename(skill.entry));
  const hash = sha256(bytes);
  const current = readIfPresent(path);
  const currentHash = current && sha256(current);
  if (currentHash !== seen && currentHash !== hash) {
    const content = current && decodeText(current).text;
    return { status: "conflict", path, hash: currentHash, content };
  }
  const diagnostics = path === skill.entry ? checkEntry(workspace, skill, bytes) : [];
  if (currentHash === hash) return { status: "unchanged", path, hash, diagnostics, created: null };
  const created = isNew ? { name: skill.name, type: skill.type, path: skill.path } : null;
  return { status: current ? "updated" : "created", path, hash, diagnostics, created };
}

function isChange({ status }: SaveResult): boolean {
  return status === "created" || status === "updated";
}

function newTarget(
  workspace: Workspace,
  { name, content, file = ENTRY_FILE, global }: SaveRequest,
): Target {
  checkNewName(name);
  if (file !== ENTRY_FILE) {
    throw usage(
      "skill-not-found",
      `There is no own skill called "${name}".`,
      `Save its ${ENTRY_FILE} first.`,
    );
  }
  const scope = scopeFor(workspace, global);
  const type = readHeader(content).header.type ?? "skill";
  const library = new OwnFolders(scope);
  const path = library.placeFor(type, name);
  const isCategory = listOwnSkills(scope).some(
    (other) => other.path !== path && contains(path, other.path),
  );
  if (isCategory || name === TYPE_FOLDERS.partner) {
    throw usage("name-taken", `${path} is a folder for other skills.`, "Choose another name.");
  }
  const flat = type === "workflow";
  const entry = flat ? path : join(path, ENTRY_FILE);
  if (!library.holding(realPath(entry))) {
    throw usage(
      "name-taken",
      `${path} is a link out of the library.`,
      "Remove it, or choose another name.",
    );
  }
  return { name, type, path, entry, flat, scope };
}

/** Where a file of the skill lies or would lie, spelled as the disk spells it. */
function fileIn({ name, entry, flat }: Target, file: string): string {
  if (file === basename(entry) || file.toLowerCase() === ENTRY_FILE.toLowerCase()) return entry;
  const invalid = (problem: string): SkillberthError =>
    usage(
      "path-invalid",
      `${JSON.stringify(file)} ${problem}.`,
      "Name a file within the skill's folder.",
    );
  const parts = file.normalize("NFC").split("/");
  if (flat) throw invalid(`cannot be added: ${name} is a single file`);
  const problem = pathProblem(file) ?? (parts.some(omissionReason) && "is not part of a skill");
  if (problem) throw invalid(problem);

  const folder = dirname(entry);
  let path = folder;
  for (const [index, part] of parts.entries()) {
    const alike = readdirSync(path).filter(
      (one) => one.normalize("NFC").toLowerCase() === part.toLowerCase(),
    );
    if (alike.length === 0) return join(path, ...parts.slice(index));
    const spelling = alike.find((one) => one.normalize("NFC") === part);
    // Two such names would make the whole skill unreadable.
    if (!spelling) throw invalid(`differs from ${JSON.stringify(alike[0])} only in letter case`);
    path = join(path, spelling);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw invalid("leads through a link to nothing");
    if (!contains(realPath(folder), realPath(path))) throw invalid("leads out of the skill");
    if (index === parts.length - 1 && !stats.isFile()) throw invalid("is not a regular file");
    if (index < parts.length - 1 && !stats.isDirectory()) throw invalid("lies below a file");
  }
  return path;
}

/** Throws on what would leave the skill unusable, or turn it into another. */
function checkEntry(
  workspace: Workspace,
  { name, entry, flat }: Target,
  bytes: Buffer,
): Diagnostic[] {
  const folderName = flat ? basename(entry, ".md") : basename(dirname(entry));
  const { limits } = loadConfig(workspace);
  const { header, diagnostics } = validateSkill({
    folderName,
    entry: { path: basename(entry), bytes },
    limits,
  });
  const fault = diagnostics.find(({ severity }) => severity === "error");
  if (fault)
    throw usage(
      fault.code,
      `${name} was not saved. Line ${fault.line}: ${fault.message}`,
      hintOf(fault),
    );
  const declared = header.name?.trim().normalize("NFC");
  if (declared !== name && declared !== folderName) {
    throw usage(
      "name-mismatch",
      `${name} was not saved: its header names it "${declared}".`,
      `Write name: ${name}.`,
    );
  }
  return diagnostics;
}
