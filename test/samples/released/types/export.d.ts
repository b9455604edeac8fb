import { SkillberthError, Diagnostic, Header, Limits } from "./schema.js";
import { Workspace } from "./workspace.js";
import { GatheredFile, Requirements, SkillTree, FileSource, SkillFile, Manifest, LoadedSkill } from "./bundle.js";
declare class ExportError extends SkillberthError {
    readonly diagnostics: readonly Diagnostic[];
    constructor(name: string, what: string, diagnostics: readonly Diagnostic[]);
}
interface SigningKey {
    privateKey: string;
    publicKey: string;
}
declare function defaultKeyFile({ user }: Workspace): string;
declare function loadSigningKey(workspace: Workspace, file?: string): SigningKey;
declare function createSigningKey(file: string, { dryRun }?: {
    dryRun?: boolean | undefined;
}): SigningKey;
interface ExportRequest {
    paths: readonly string[];
    target?: "bundle" | "dir" | "claude-ai" | "agent" | "claude-plugin";
    output?: string;
    outputFolder?: string;
    root?: string;
    strict?: boolean;
    key?: SigningKey;
    plugin?: {
        name?: string;
        version?: string;
    };
    overwrite?: boolean;
    dryRun?: boolean;
}
interface ExportedFile extends Partial<Omit<GatheredFile, "path" | "kind">> {
    path: string;
    size: number;
    reason: GatheredFile["kind"] | "own" | "note";
    rewritten: boolean;
}
interface ExportResult {
    path: string;
    name: string | null;
    version: string | null;
    file: string | null;
    digest: string | null;
    files: ExportedFile[];
    requirements: Requirements | null;
    diagnostics: readonly Diagnostic[];
    backups: string[];
    error: SkillberthError | null;
}
declare function exportSkills(workspace: Workspace, request: ExportRequest): AsyncGenerator<ExportResult>;
declare function needsGathering(tree: SkillTree, { most }?: {
    most?: number | undefined;
}): Promise<string[]>;
type ReferenceKind = "link" | "image" | "import" | "module" | "mention" | "path" | "waypoint" | "search";
type Anchor = "file" | "skill" | "plugin" | "any";
interface Way {
    fromFile: string;
    fromSkill: string;
    asWritten: string;
    candidate: string;
}
interface Reference {
    kind: ReferenceKind;
    anchor: Anchor;
    from: number;
    to: number;
    path: string;
    candidates?: string[];
    optional?: boolean;
    spell(way: Way): string | null;
}
interface Scan {
    references: Reference[];
    uses?: Partial<Requirements>;
    isUnread?: boolean;
}
interface Located {
    path: string;
    kind: "file" | "folder";
}
declare class Library {
    #private;
    readonly source: FileSource;
    constructor(root: string);
    readonly locate: (path: string) => Located | null;
    liesBeyond(path: string): boolean;
    read(path: string): SkillFile;
    headerOf(file: string): Header;
    entryOf(folder: string): string | null;
    skillOf(file: string): string | undefined;
    declaredPluginOf(file: string): string | undefined;
    pluginOf(file: string): string | undefined;
    exclusionOf(path: string, isFolder: boolean): string | null;
}
type ScannedFile = Pick<SkillFile, "path" | "bytes" | "sha256">;
declare class Scans {
    #private;
    confirm(file: ScannedFile, holds: (scan: Scan) => boolean): Promise<void>;
    of(file: ScannedFile, thorough: boolean, suffices: (skimmed: Scan) => boolean): Promise<Scan>;
}
interface ExportOptions {
    root: string;
    limits?: Limits;
    strict?: boolean;
    cache?: ExportCache;
}
interface PreparedExport {
    name: string;
    header: Header;
    tree: SkillTree;
    manifest: Manifest;
    rewritten: string[];
    diagnostics: Diagnostic[];
}
declare class ExportCache {
    #private;
    readonly scans: Scans;
    libraryAt(root: string): Library;
}
declare function prepareExport(path: string, options: ExportOptions): Promise<PreparedExport>;
declare function planExport(path: string, options: ExportOptions): Promise<PreparedExport>;
declare function exportOptionsFor(workspace: Workspace, path: string): {
    root: string;
    limits: Limits;
};
declare function packBundle({ manifest, tree }: Pick<PreparedExport, "manifest" | "tree">, { privateKey }?: {
    privateKey?: string;
}): Promise<Buffer>;
declare function bundleFileName({ name, version, }: {
    name: string;
    version: string | null;
}): string;
interface GeneralTool {
    name: string;
    path: string;
    version: string | null;
    tree: SkillTree;
}
declare function toolVersion(bytes: Uint8Array): string | null;
declare function listTools(toolsDir: string): GeneralTool[];
declare function readTool(toolsDir: string, name: string): GeneralTool | null;
interface VerifiedBundle extends LoadedSkill {
    manifest: Manifest;
    ignored: string[];
}
declare function verifyBundle(path: string, { limits }?: {
    limits?: Limits;
}): Promise<VerifiedBundle>;
export { ExportCache, ExportError, bundleFileName, createSigningKey, defaultKeyFile, exportOptionsFor, exportSkills, listTools, loadSigningKey, needsGathering, packBundle, planExport, prepareExport, readTool, toolVersion, verifyBundle };
export type { ExportOptions, ExportRequest, ExportResult, ExportedFile, GeneralTool, PreparedExport, SigningKey, VerifiedBundle };
