// An export in five steps, none of which writes or runs anything:
//
// 1. Collect the skill's own files, less the author's exclusions and any secrets.
// 2. Add the dependencies that its header declares.
// 3. Follow what the files refer to, gathering what lies outside.
// 4. Rewrite, in the copies, the references that would no longer arrive.
// 5. Prove the result by resolving every reference again among the copies alone.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, extname } from "node:path";
import {
  createManifest,
  createTree,
  enforceLimit,
  entryNameAmong,
  type Manifest,
  type SkillFile,
  type SkillTree,
  sha256,
  standInsAmong,
} from "@skillberth/bundle";
import {
  checkPortability,
  DEFAULT_LIMITS,
  type Diagnostic,
  type Header,
  hasErrors,
  type Limits,
  SkillberthError,
  type SkillType,
  validateSkill,
} from "@skillberth/schema";
import { contains, portableRelative, realPath } from "@skillberth/workspace";
import { ExportError, note } from "./codes.js";
import { Collection, type Entry } from "./gather/collection.js";
import { addDependencies, declaredIn } from "./gather/dependencies.js";
import { followReferences } from "./gather/follow.js";
import { LibraryFiles } from "./gather/library-files.js";
import { proveFile } from "./gather/prove.js";
import { describeGathered } from "./gather/provenance.js";
import { findRequirements } from "./gather/requirements.js";
import { rewriteFile, settleCutLinks } from "./gather/rewrite.js";
import { renderReadme, safeFolderName } from "./readme.js";
import { Scans } from "./scan/scan-file.js";

export interface ExportOptions {
  /** Nothing outside this folder is gathered. Its `tools/` and `skills/` hold the dependencies. */
  root: string;
  limits?: Limits;
  /** Makes an error of a reference that is already broken in the source. */
  strict?: boolean;
  /** Shares listings and parsed files among the exports of one run. */
  cache?: ExportCache;
}

/** A skill as it would be exported. */
export interface PreparedExport {
  name: string;
  header: Header;
  tree: SkillTree;
  manifest: Manifest;
  /** The files whose references were respelled. */
  rewritten: string[];
  /** Also names each file that was left out. */
  diagnostics: Diagnostic[];
}

/** It assumes that the files do not change, so make a new one for each run. */
export class ExportCache {
  readonly scans = new Scans();
  readonly #libraries = new Map<string, LibraryFiles>();

  libraryAt(root: string): LibraryFiles {
    const library = this.#libraries.get(root) ?? new LibraryFiles(root);
    this.#libraries.set(root, library);
    return library;
  }
}

/**
 * Gathers the skill folder or one-file workflow at `path` into a tree that stands alone. Throws an
 * `ExportError` when it would not.
 */
export async function prepareExport(path: string, options: ExportOptions): Promise<PreparedExport> {
  const prepared = await planExport(path, options);
  if (hasErrors(prepared.diagnostics))
    throw new ExportError(prepared.name, "exported", prepared.diagnostics);
  return prepared;
}

/** Like `prepareExport`, but leaves errors among the diagnostics. The tree may be incomplete. */
export async function planExport(path: string, options: ExportOptions): Promise<PreparedExport> {
  const { limits = DEFAULT_LIMITS, strict = false, cache = new ExportCache() } = options;
  const root = realPath(options.root);
  const skill = locateSkill(path, root);
  const collection = new Collection(cache.libraryAt(root), portableRelative(root, skill), limits);
  const folderName = collection.folder === null ? basename(skill, extname(skill)) : basename(skill);

  collection.addOwn(isEarlierExport);
  const entry = entryOf(collection, path);
  enforceLimit(limits, "entryBytes", entry.file.bytes.length, path);
  const { header, diagnostics: headerFaults } = validateSkill(
    { folderName, entry: entry.file, limits },
    "lenient",
  );
  if (declaredIn(header).length > 0) addDependencies(collection, entry);

  const followed = await followReferences(collection, cache.scans);
  const cutNote = settleCutLinks(collection, followed);
  const copies = followed.map((item) => rewriteFile(collection, item));
  const diagnostics = [...headerFaults.map(asWarningIfUsable), ...collection.diagnostics];
  for (const copy of copies)
    diagnostics.push(...(await proveFile(copy, collection.places, cache.scans)));

  const name = header.name?.trim() ?? folderName;
  const tree = createTree(
    [...copies.map(({ file }) => file), ...(cutNote ? [cutNote] : [])],
    collection.omitted,
  );
  for (const { path: file, what, remedy } of standInsAmong(tree.files)) {
    const message = `${file} is ${what}, not the file itself, which \`${remedy}\` fetches.`;
    diagnostics.push(note("file-stand-in", message, file));
  }
  diagnostics.push(...checkPortability(tree.files));
  // Rewriting can reach into the header, and the manifest has to agree with what is exported.
  const exported = copies.find((copy) => copy.followed.entry === entry)?.file ?? entry.file;
  const manifest: Manifest = {
    ...createManifest(
      name,
      { ...header, type: header.type ?? typeByPlace(collection, skill) },
      tree,
    ),
    gathered: describeGathered(collection),
    requirements: await findRequirements(followed, exported),
  };
  return {
    name,
    header,
    tree,
    manifest: { ...manifest, readmeSha256: sha256(renderReadme(manifest)) },
    rewritten: copies
      .filter((copy) => copy.file !== copy.followed.entry.file)
      .map(({ file }) => file.path),
    diagnostics: diagnostics.map((found) =>
      strict && found.code === "reference-broken" ? { ...found, severity: "error" } : found,
    ),
  };
}

/** What the skill's header declares and an export would not find. No reference is followed. */
export function missingDependencies(path: string, options: ExportOptions): Diagnostic[] {
  const { limits = DEFAULT_LIMITS, cache = new ExportCache() } = options;
  const root = realPath(options.root);
  const skill = portableRelative(root, locateSkill(path, root));
  const collection = new Collection(cache.libraryAt(root), skill, limits);
  collection.addOwn(isEarlierExport);
  addDependencies(collection, entryOf(collection, path));
  return collection.diagnostics.filter(({ code }) => code === "dependency-missing");
}

function typeByPlace({ library, folder }: Collection, skill: string): SkillType | null {
  const { type = "skill" } = library.own.holding(skill) ?? {};
  if (type !== "skill") return type;
  return folder === null ? "workflow" : null;
}

/** The skill's real folder or file. A SKILL.md stands for its folder. */
function locateSkill(path: string, root: string): string {
  const skill = realPath(basename(path).toLowerCase() === "skill.md" ? dirname(path) : path);
  const stats = existsSync(skill) ? statSync(skill) : undefined;
  if (!stats?.isDirectory() && !(stats?.isFile() && /\.md$/i.test(skill))) throw notASkill(path);
  if (contains(root, skill)) return skill;
  throw new SkillberthError({
    kind: "usage",
    code: "skill-outside-root",
    message: `${skill} is not inside ${root}, the folder to gather from.`,
    hint: "Name a root that holds the skill.",
  });
}

function entryOf(collection: Collection, path: string): Entry {
  const name = entryNameAmong(collection.entries.map(({ file }) => file.path));
  const entry = name === undefined ? undefined : collection.at(name);
  if (entry) return entry;
  if (hasErrors(collection.diagnostics))
    throw new ExportError(path, "exported", collection.diagnostics);
  throw notASkill(path);
}

function notASkill(path: string): SkillberthError {
  return new SkillberthError({
    kind: "usage",
    code: "skill-not-found",
    message: `${path} is not a skill.`,
    hint: "Name a folder that holds a SKILL.md, or a one-file workflow.",
  });
}

/** Exporting from within a skill's folder leaves a ZIP there, which must not go into the next. */
function isEarlierExport({ path, bytes }: SkillFile): boolean {
  if (!/^[^/]+\.(?:zip|skill)$/.test(path)) return false;
  const wrapper = /^[^/]+?(?=-claude-ai\.zip$)/.exec(path)?.[0];
  return wrapper
    ? bytes.includes(`${safeFolderName(wrapper)}/SKILL.md`)
    : bytes.includes("manifest.json") && bytes.includes("skill/SKILL.md");
}

/** Export moves bytes; only a header that no agent could read stops it. */
function asWarningIfUsable(fault: Diagnostic): Diagnostic {
  return fault.code === "name-missing" ? { ...fault, severity: "warning" } : fault;
}
