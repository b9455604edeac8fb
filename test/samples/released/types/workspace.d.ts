import { Limits, DocumentFormat, SkillType } from "./schema.js";
type Environment = Readonly<Record<string, string | undefined>>;
interface Surroundings {
    cwd: string;
    home: string;
    env: Environment;
    now?(): Date;
}
interface Scope {
    kind: "project" | "user";
    root: string;
    stateDir: string;
    libraryRoot: string;
    skillsDir: string;
    toolsDir: string;
}
interface Workspace extends Required<Surroundings> {
    project: Scope | null;
    user: Scope;
}
declare const STATE_FOLDER = ".skillberth";
declare function openWorkspace({ env, now, ...given }: Surroundings): Workspace;
declare function projectAt(root: string): Scope;
declare function scopeFor({ project, user }: Workspace, global?: boolean): Scope;
declare function scopesOf({ project, user }: Workspace): Scope[];
declare function realPath(path: string): string;
declare function contains(folder: string, path: string): boolean;
declare function portableRelative(from: string, to: string): string;
interface Config {
    agents: string[];
    author: string | null;
    registry: {
        location: string;
        base: string;
    } | null;
    registries: Map<string, {
        location: string;
        base: string;
    }>;
    publish: {
        profile: string;
    };
    network: {
        timeoutSeconds: number;
        retries: number;
    };
    limits: Limits;
}
declare function loadConfig(workspace: Workspace, scope?: Scope): Config;
declare function readIfPresent(path: string): Buffer | null;
declare function writeAtomically(path: string, content: Uint8Array | string): void;
declare function readDocument<T>(format: DocumentFormat<T>, path: string): T | null;
declare function writeDocument<T>(format: DocumentFormat<T>, path: string, value: T): void;
declare const TYPE_FOLDERS: Readonly<Record<SkillType, string>>;
declare const TEMPLATES_FOLDER = "_templates";
declare const ARCHIVE_FOLDER = "_archive";
declare function placeOf(scope: Scope, type: SkillType, name: string): string;
interface MutexOptions {
    timeoutMs?: number;
    onWait?(): void;
}
declare function withMutex<T>(folder: string, work: () => T | Promise<T>, { timeoutMs, onWait }?: MutexOptions): Promise<T>;
type SourceKind = "folder" | "archive" | "git" | "url" | "well-known" | "registry" | "npm";
interface Origin {
    kind: SourceKind;
    id: string;
    location: string;
    path: string;
    ref?: string;
    resolved?: string;
    reachable?: boolean;
}
declare function personAt({ cwd, env }: Workspace): string | null;
declare function authorOf(workspace: Workspace, scope?: Scope): string;
declare class SecondThread<Job, Answer> {
    #private;
    constructor(script: URL, setup: unknown);
    get hasRoom(): boolean;
    run(job: Job, transfer?: ArrayBuffer[]): Promise<Answer | null>;
    close(): Promise<void>;
}
declare function answerJobs<Setup, Job>(start: (setup: Setup) => (job: Job) => Promise<unknown>): void;
declare function asBuffer({ buffer, byteOffset, byteLength }: Uint8Array): Buffer;
interface ParsedSource {
    kind: SourceKind;
    id: string;
    location: string;
    subpath: string;
    ref?: string;
    refMayContinue?: boolean;
    skill?: string;
    orGit?: ParsedSource;
    readonly authorised?: string;
}
declare function parseSource(typed: string, { cwd, home, env }: Surroundings): ParsedSource;
declare function withoutSecrets(address: URL | string): string;
export { ARCHIVE_FOLDER, STATE_FOLDER, SecondThread, TEMPLATES_FOLDER, TYPE_FOLDERS, answerJobs, asBuffer, authorOf, contains, loadConfig, openWorkspace, parseSource, personAt, placeOf, portableRelative, projectAt, readDocument, readIfPresent, realPath, scopeFor, scopesOf, withMutex, withoutSecrets, writeAtomically, writeDocument };
export type { Config, Environment, MutexOptions, Origin, ParsedSource, Scope, SourceKind, Surroundings, Workspace };
