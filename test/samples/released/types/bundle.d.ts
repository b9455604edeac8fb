import { Limits, Dependencies, Header, Diagnostic, Profile, Validation } from "./schema.js";
type EntryKind = "file" | "folder" | "link" | "special";
interface FolderEntry {
    name: string;
    kind: EntryKind;
}
interface FileFacts {
    size: number;
    executable: boolean;
}
interface FileSource {
    readonly label: string;
    readonly name: string;
    list(folder: string): readonly FolderEntry[];
    kindOf(path: string): EntryKind | null;
    facts(file: string): FileFacts;
    read(file: string): Buffer;
    readLink(link: string): string;
}
interface OpenedArchive extends FileSource {
    readonly warnings: readonly string[];
}
declare function archiveKind(bytes: Buffer): "zip" | "tar" | null;
declare function openArchive(bytes: Buffer, label: string, { limits }?: {
    limits?: Limits;
}): Promise<OpenedArchive>;
type OmissionReason = "version-control" | "dependencies" | "cache" | "os-litter" | "broken-link" | "outside-link" | "link-loop" | "special-file";
declare function omissionReason(name: string): OmissionReason | null;
declare function describeOmission(reason: OmissionReason): string;
interface SkillFile {
    readonly path: string;
    readonly bytes: Buffer;
    readonly sha256: string;
    readonly executable: boolean;
}
interface Omission {
    readonly path: string;
    readonly reason: OmissionReason;
}
interface SkillTree {
    readonly files: readonly SkillFile[];
    readonly omitted: readonly Omission[];
    readonly digest: string;
}
declare const ENTRY_FILE = "SKILL.md";
declare function sha256(content: Uint8Array | string): string;
declare function createFile(path: string, content: Buffer | string, executable?: boolean): SkillFile;
declare function createTree(files: Iterable<SkillFile>, omitted?: readonly Omission[]): SkillTree;
declare function digestOf(files: Iterable<Pick<SkillFile, "path" | "sha256">>): string;
declare function entryNameAmong(names: readonly string[]): string | undefined;
declare function entryFileOf({ files }: SkillTree): SkillFile | undefined;
declare function sizeOf({ files }: SkillTree): number;
type ArchiveFile = Pick<SkillFile, "path" | "bytes" | "executable">;
declare function writeZip(files: readonly ArchiveFile[]): Promise<Buffer>;
declare function enforceLimit(limits: Limits, key: keyof Limits, found: number, subject: string): void;
interface ManifestFile {
    path: string;
    sha256: string;
    size: number;
    executable: boolean;
}
interface GatheredFile {
    path: string;
    source: string;
    kind: "tool" | "service" | "workflow" | "link" | "path" | "import" | "symlink";
    version: string | null;
    neededBy: string[];
}
interface Requirements {
    npm: string[];
    pypi: string[];
    programs: string[];
}
interface Manifest {
    formatVersion: 1;
    name: string;
    version: string | null;
    type: string;
    description: string | null;
    digest: string;
    dependencies: Dependencies;
    files: ManifestFile[];
    gathered?: GatheredFile[];
    requirements?: Requirements;
    readmeSha256?: string;
}
declare function createManifest(name: string, header: Header, tree: SkillTree): Manifest;
declare function manifestMismatch(label: string, differences: readonly string[]): Error;
declare const MANIFEST_FILE = "manifest.json";
declare const SIGNATURE_FILE = "signature.json";
declare const README_FILE = "README.md";
declare const SKILL_FOLDER = "skill";
interface BundleContent {
    manifest: Manifest;
    readme: string;
    tree: SkillTree;
    privateKey?: string;
}
declare function bundleFiles({ manifest, readme, tree, privateKey }: BundleContent): ArchiveFile[];
type Packaging = "plain" | "bundle" | "bach";
declare function openPath(path: string, { limits }?: {
    limits?: Limits;
}): Promise<OpenedArchive & {
    kind: "folder" | "archive";
}>;
declare function pathProblem(path: string): string | null;
declare function below(folder: string, name: string): string;
declare function isWithin(folder: string, path: string): boolean;
interface Seal {
    manifest: Buffer;
    signature: Buffer;
}
declare function generateSigningKey(): {
    privateKey: string;
    publicKey: string;
};
declare function publicKeyOf(privateKey: string): string;
interface SkillLocation {
    folder: string;
    entry: string;
}
interface SkippedPath {
    path: string;
    reason: string;
}
interface LocateOptions {
    limits?: Limits;
    within?: string;
    nested?: boolean;
}
declare const SUPPORT_FOLDERS: ReadonlySet<string>;
declare function locateSkills(source: FileSource, { limits, within, nested }?: LocateOptions): {
    locations: SkillLocation[];
    skipped: SkippedPath[];
};
interface TreeOptions {
    limits?: Limits;
    outsideLinks?: "refuse" | "omit";
    exclude?(path: string, isFolder: boolean): boolean;
}
interface SelectedFile extends FileFacts {
    path: string;
    from: string;
}
interface Selection {
    files: SelectedFile[];
    omitted: Omission[];
}
declare function selectFiles(source: FileSource, folder: string, options?: TreeOptions): Selection;
declare function readTree(source: FileSource, folder?: string, options?: TreeOptions): SkillTree;
declare function readFolder(folder: string, options?: TreeOptions): SkillTree;
interface LoadedSkill {
    name: string;
    header: Header;
    diagnostics: Diagnostic[];
    tree: SkillTree;
    manifest: Manifest | null;
    signer: string | null;
    seal: Seal | null;
}
interface FoundSkill {
    name: string;
    folder: string;
    packaging: Packaging;
    header: Header;
    diagnostics: Diagnostic[];
    load(): LoadedSkill;
}
type FindOptions = LocateOptions & TreeOptions;
declare function findSkills(source: FileSource, options?: FindOptions): {
    skills: FoundSkill[];
    skipped: SkippedPath[];
};
declare function loadedFrom(tree: SkillTree, fallbackName: string): LoadedSkill;
declare function readEntry(source: FileSource, path: string, options?: TreeOptions): Buffer;
declare function folderSource(folder: string): FileSource;
type Resolution = {
    path: string;
    kind: Exclude<EntryKind, "link">;
} | {
    problem: "broken-link" | "outside-link" | "link-loop";
};
declare function resolvePath(source: FileSource, path: string): Resolution;
interface ListedFile {
    path: string;
    kind: Exclude<EntryKind, "folder">;
    size: number;
    executable: boolean;
    read(): Buffer;
}
declare function listedSource({ label, name }: Pick<FileSource, "label" | "name">, listing: Iterable<ListedFile>): FileSource;
declare function validateTree(tree: SkillTree, folderName: string | null, profile?: Profile): Validation;
interface ValidateOptions extends Pick<TreeOptions, "limits"> {
    folderName: string | null;
    profile?: Profile;
    entryBytes?: Buffer;
}
declare function validateAt(source: FileSource, location: SkillLocation, options: ValidateOptions): Validation;
declare function writeFiles(files: readonly ArchiveFile[], folder: string): void;
export { ENTRY_FILE, MANIFEST_FILE, README_FILE, SIGNATURE_FILE, SKILL_FOLDER, SUPPORT_FOLDERS, archiveKind, below, bundleFiles, createFile, createManifest, createTree, describeOmission, digestOf, enforceLimit, entryFileOf, entryNameAmong, findSkills, folderSource, generateSigningKey, isWithin, listedSource, loadedFrom, locateSkills, manifestMismatch, omissionReason, openArchive, openPath, pathProblem, publicKeyOf, readEntry, readFolder, readTree, resolvePath, selectFiles, sha256, sizeOf, validateAt, validateTree, writeFiles, writeZip };
export type { ArchiveFile, BundleContent, FileSource, FindOptions, FoundSkill, GatheredFile, ListedFile, LoadedSkill, Manifest, ManifestFile, Omission, OmissionReason, OpenedArchive, Packaging, Requirements, Resolution, Seal, SkillFile, SkillLocation, SkillTree, SkippedPath, TreeOptions, ValidateOptions };
