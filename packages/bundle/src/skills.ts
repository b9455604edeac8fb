import { posix } from "node:path";
import {
  DEFAULT_LIMITS,
  type Diagnostic,
  type Header,
  readHeader,
  SkillberthError,
  unsafe,
} from "@skillberth/schema";
import { HELD_BYTES } from "./archive/paged.js";
import { enforceLimit } from "./failures.js";
import {
  MANIFEST_FILE,
  type Packaging,
  packagingAt,
  SIGNATURE_FILE,
  SKILL_FOLDER,
} from "./layout.js";
import {
  checkAgainstManifest,
  differencesFrom,
  type Manifest,
  manifestMismatch,
  parseManifest,
} from "./manifest.js";
import { below, parentOf } from "./paths.js";
import { omissionReason } from "./selection.js";
import { type Seal, verifySeal } from "./signature.js";
import { resolvePath } from "./source/links.js";
import {
  type LocateOptions,
  locateSkills,
  type SkillLocation,
  type SkippedPath,
} from "./source/locate.js";
import { linkLeaves, readTree, selectFiles, type TreeOptions } from "./source/read-tree.js";
import type { FileSource } from "./source/source.js";
import { refuseStandIns } from "./stand-ins.js";
import {
  createTree,
  ENTRY_FILE,
  entryFileOf,
  type SkillFile,
  type SkillTree,
  sha256,
} from "./tree.js";

/** A skill whose bytes are in memory, and have passed every check that its packaging allows. */
export interface LoadedSkill {
  /** As the header declares it, else from the folder. Not yet known to be a valid name. */
  name: string;
  header: Header;
  /** Faults met while reading the header. */
  diagnostics: Diagnostic[];
  tree: SkillTree;
  manifest: Manifest | null;
  /** The public key whose signature of the manifest was verified. */
  signer: string | null;
  seal: Seal | null;
}

/** A skill seen in a source. Only its header has been read. */
export interface FoundSkill {
  name: string;
  /** Its folder within the source; "" is the root. */
  folder: string;
  packaging: Packaging;
  header: Header;
  diagnostics: Diagnostic[];
  /** Reads and checks every file. Throws when the skill is damaged or unsafe. */
  load(): LoadedSkill;
}

export type FindOptions = LocateOptions & TreeOptions;

/** Finds the skills in a source, whatever their packaging. One bad skill hides no other. */
export function findSkills(
  source: FileSource,
  options: FindOptions = {},
): { skills: FoundSkill[]; skipped: SkippedPath[] } {
  const { locations, skipped } = locateSkills(source, options);
  const lone = locations.length === 0 ? locateOneFileBundle(source, options.within ?? "") : [];
  const skills = [...locations, ...lone].map((location) => describe(source, location, options));
  return { skills, skipped };
}

/** Wraps a tree that is already in memory. */
export function loadedFrom(tree: SkillTree, fallbackName: string): LoadedSkill {
  const entry = entryFileOf(tree);
  const { header, diagnostics } = entry ? headerIn(entry) : readHeader("");
  const name = header.name?.trim() ?? fallbackName;
  return { name, header, diagnostics, tree, manifest: null, signer: null, seal: null };
}

const headers = new WeakMap<SkillFile, Pick<LoadedSkill, "header" | "diagnostics">>();

/** An audit asks several times of each tree, and parsing YAML is a quarter of its work. */
function headerIn(entry: SkillFile): Pick<LoadedSkill, "header" | "diagnostics"> {
  const { header, diagnostics } =
    headers.get(entry) ?? readHeader(entry.bytes, { file: entry.path });
  headers.set(entry, { header, diagnostics });
  return { header, diagnostics: [...diagnostics] };
}

function describe(source: FileSource, location: SkillLocation, options: FindOptions): FoundSkill {
  const { folder, entry } = location;
  const limits = options.limits ?? DEFAULT_LIMITS;
  const parent = parentOf(folder);
  const wrapped = posix.basename(folder) === SKILL_FOLDER;
  const folderName = posix.basename(wrapped ? parent : folder) || source.name;
  const fallbackName = entry.toLowerCase() === "skill.md" ? folderName : posix.parse(entry).name;
  const read = (
    bytes: Uint8Array | string,
  ): Pick<LoadedSkill, "name" | "header" | "diagnostics"> => {
    const { header, diagnostics } = readHeader(bytes, {
      file: entry,
      maxHeaderBytes: limits.headerBytes,
    });
    return { name: header.name?.trim() ?? fallbackName, header, diagnostics };
  };

  try {
    const packaging = wrapped ? packagingAt(source, parent) : "plain";
    const seenBytes = readEntry(source, below(folder, entry), options);
    // A header's values are views of the whole file's text, which a copy lets go of.
    const seen = structuredClone(read(seenBytes));
    const seenHash = sha256(seenBytes);
    const load = (): LoadedSkill => {
      if (packaging === "bundle") refuseLargeMismatch(source, parent, options);
      const tree = withEntryFile(readTree(source, folder, options), entry);
      refuseStandIns(tree.files, folder === "" ? source.label : `${folder} of ${source.label}`);
      // The file may have changed since it was listed; the header must be that of the tree.
      const file = entryFileOf(tree);
      const skill = { ...(file?.sha256 === seenHash ? seen : read(file?.bytes ?? "")), tree };
      refuseUnreadHeader(skill.diagnostics, `${below(folder, entry)} in ${source.label}`);
      if (packaging === "bundle") return checkBundle(source, parent, skill);
      return { ...skill, manifest: null, signer: null, seal: null };
    };
    return { ...seen, folder, packaging, load };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    const load = (): never => {
      throw error;
    };
    return {
      ...read(""),
      diagnostics: [error.toDiagnostic(entry)],
      folder,
      packaging: "plain",
      load,
    };
  }
}

/** An agent would still act on such a header, though its name and grants went unchecked. */
function refuseUnreadHeader(diagnostics: readonly Diagnostic[], subject: string): void {
  const fault = diagnostics.find(({ code }) => code === "header-too-large");
  if (!fault) return;
  const hint = "If it is meant to be so large, raise limits.headerBytes in config.json.";
  throw unsafe("limit-exceeded", `${subject}: ${fault.message}`, hint);
}

/** Reads a SKILL.md, which may itself be a link. */
export function readEntry(source: FileSource, path: string, options: TreeOptions = {}): Buffer {
  const found = resolvePath(source, path);
  if ("problem" in found && found.problem === "outside-link") throw linkLeaves(source, path);
  if ("problem" in found || found.kind !== "file") {
    const message = `${path} in ${source.label} is a broken link, or not a regular file.`;
    throw unsafe("source-unreadable", message, "Replace it with a real file.");
  }
  const { size } = source.facts(found.path);
  enforceLimit(options.limits ?? DEFAULT_LIMITS, "entryBytes", size, `${path} in ${source.label}`);
  return source.read(found.path, size);
}

/** BACH exports a one-file skill as `skill/<name>.md`, with no SKILL.md at all. */
function locateOneFileBundle(source: FileSource, root: string): SkillLocation[] {
  const folder = below(root, SKILL_FOLDER);
  if (source.kindOf(folder) !== "folder") return [];
  const packaging = packagingAt(source, root);
  if (packaging === "bundle") throw manifestMismatch(source.label, [`${ENTRY_FILE} is missing`]);
  const [only, ...others] = source
    .list(folder)
    .filter(({ name, kind }) => kind === "file" && name.endsWith(".md") && !omissionReason(name));
  return packaging === "bach" && only && others.length === 0 ? [{ folder, entry: only.name }] : [];
}

function withEntryFile(tree: SkillTree, entry: string): SkillTree {
  if (entryFileOf(tree)) return tree;
  const files = tree.files.map((file) =>
    file.path === entry ? { ...file, path: ENTRY_FILE } : file,
  );
  return { ...tree, ...createTree(files, tree.omitted) };
}

/** A large bundle is first compared one file at a time, so that refusing it costs little memory. */
function refuseLargeMismatch(source: FileSource, root: string, options: TreeOptions): void {
  const { files } = selectFiles(source, below(root, SKILL_FOLDER), options);
  if (files.reduce((total, { size }) => total + size, 0) <= HELD_BYTES) return;
  const label = labelOf(source, root);
  const manifest = parseManifest(
    source.read(below(root, MANIFEST_FILE)),
    `The manifest of ${label}`,
  );
  const found = files.map(({ path, from, size }) => ({
    path: path.normalize("NFC"),
    sha256: source.sha256?.(from) ?? sha256(source.read(from)),
    size,
  }));
  const differences = differencesFrom(manifest, found);
  if (differences.length > 0) throw manifestMismatch(label, differences);
}

function labelOf(source: FileSource, root: string): string {
  return root === "" ? source.label : `${root} in ${source.label}`;
}

function checkBundle(
  source: FileSource,
  root: string,
  skill: Omit<LoadedSkill, "manifest" | "signer" | "seal">,
): LoadedSkill {
  const label = labelOf(source, root);
  const manifestBytes = source.read(below(root, MANIFEST_FILE));
  const manifest = parseManifest(manifestBytes, `The manifest of ${label}`);
  const signaturePath = below(root, SIGNATURE_FILE);
  const signed = source.kindOf(signaturePath) === "file";
  const seal = signed ? { manifest: manifestBytes, signature: source.read(signaturePath) } : null;
  const signer = seal && verifySeal(seal, label);
  const tree = checkAgainstManifest(skill.tree, manifest, label);

  // Policy is applied to what the header says, so the manifest must not tell another story.
  const { name, version } = skill.header;
  const claims = [
    ...(name !== null && name.trim() !== manifest.name
      ? [`SKILL.md is named ${name}, not ${manifest.name}`]
      : []),
    ...(version !== manifest.version
      ? [`SKILL.md has version ${version}, not ${manifest.version}`]
      : []),
  ];
  if (claims.length > 0) throw manifestMismatch(label, claims);
  return { ...skill, name: manifest.name, tree, manifest, signer, seal };
}
