export { archiveKind, type OpenedArchive, openArchive } from "./archive/open.js";
export { type ArchiveFile, writeZip } from "./archive/write-zip.js";
export { enforceLimit } from "./failures.js";
export * from "./internal.js";
export {
  type BundleContent,
  bundleFiles,
  MANIFEST_FILE,
  type Packaging,
  README_FILE,
  SIGNATURE_FILE,
  SKILL_FOLDER,
} from "./layout.js";
export {
  createManifest,
  type GatheredFile,
  type Manifest,
  type ManifestFile,
  manifestMismatch,
  type Requirements,
} from "./manifest.js";
export { openPath } from "./open-path.js";
export { below, isWithin, pathProblem } from "./paths.js";
export type { PluginComponent } from "./plugin/layout.js";
export { describeOmission, type OmissionReason, omissionReason } from "./selection.js";
export { generateSigningKey, publicKeyOf, type Seal } from "./signature.js";
export {
  type FindOptions,
  type FoundSkill,
  findSkills,
  type LoadedSkill,
  loadedFrom,
  readEntry,
} from "./skills.js";
export { folderSource } from "./source/folder.js";
export { type Resolution, resolvePath } from "./source/links.js";
export { type ListedFile, listedSource } from "./source/listed.js";
export {
  locateSkills,
  type SkillLocation,
  type SkippedPath,
  SUPPORT_FOLDERS,
} from "./source/locate.js";
export { readFolder, readTree, selectFiles, type TreeOptions } from "./source/read-tree.js";
export type { FileSource } from "./source/source.js";
export {
  createFile,
  createTree,
  digestOf,
  ENTRY_FILE,
  entryFileOf,
  entryNameAmong,
  type Omission,
  type SkillFile,
  type SkillTree,
  sha256,
  sizeOf,
} from "./tree.js";
export { type ValidateOptions, validateAt, validateTree } from "./validate.js";
export { writeFiles } from "./write-folder.js";
