import { OwnSkill } from "./discover.js";
import { GeneralTool, SigningKey, PreparedExport } from "./export.js";
import { Header, Diagnostic, SkillberthError, Profile } from "./schema.js";
import { Revision as Revision$1, VersionStatus } from "./versions.js";
import { LoadedSkill, SkippedPath } from "./bundle.js";
import { Workspace, Config, Scope, Origin, Environment } from "./workspace.js";
import { Subject } from "./trust.js";
import { Finding } from "./vet.js";
interface Release {
    formatVersion: 1;
    version: string;
    digest: string;
    description: string;
    type: string;
    tags: string[];
    requires: Record<string, string>;
    tools: (Revision$1 & {
        name: string;
    })[];
    executables: string[];
    signer: string | null;
    published: string;
    changes?: string;
    yanked?: string;
}
interface CatalogEntry extends Pick<Release, "version" | "description" | "type" | "tags"> {
    name: string;
    tools: string[];
}
interface SourceOptions {
    workspace: Workspace;
    config: Config;
    scope?: Scope;
    registry?: string;
    offline?: boolean;
    dryRun?: boolean;
    interactive?: boolean;
    onFetch?(location: string, progress: string): void;
}
interface SourceSkill {
    name: string;
    header: Header;
    diagnostics: Diagnostic[];
    origin: Origin;
    yanked?: string;
    load(): Promise<LoadedSkill>;
}
interface Listing {
    skills: SourceSkill[];
    skipped: SkippedPath[];
    warnings: string[];
    prefetch?(skills: readonly SourceSkill[]): Promise<void>;
}
interface Comparison {
    status: VersionStatus;
    local: Revision$1;
    central: Revision$1 | null;
    registry: string | null;
    release: string | null;
    newer: Pick<Release, "version" | "changes">[];
    yanked: string | null;
    error: SkillberthError | null;
}
declare function compareSkill(skill: OwnSkill, options: SourceOptions): Promise<Comparison>;
declare function compareTool(tool: GeneralTool, options: SourceOptions): Promise<Comparison>;
interface Route {
    env: Environment;
    network: Config["network"];
    tls?: {
        ca?: string | string[];
        cert?: string;
        key?: string;
        rejectUnauthorized?: boolean;
    };
}
interface HttpOptions extends Route {
    authorization?: string | null;
    maxBytes?: number;
    onBytes?(size: number): void;
}
declare function fetchBytes(url: string, options: HttpOptions): Promise<Buffer>;
interface BumpOptions {
    release: string;
    dryRun?: boolean;
}
interface Bump {
    name: string;
    from: string | null;
    to: string;
    file: string;
    changelog: string | null;
}
declare function bumpSkill(skill: OwnSkill, { release, dryRun, notes, now }: BumpOptions & {
    notes?: readonly string[];
    now: Date;
}): Bump;
declare function bumpTool({ name, path, version, tree }: GeneralTool, options: BumpOptions): Bump;
interface PublishOptions extends SourceOptions {
    profile?: Profile;
    key?: SigningKey;
    accept?: readonly string[];
    ownershipOf?(path: string): Subject["own"];
    check?(prepared: PreparedExport): Promise<void>;
    onProgress?(publication: Publication): void;
}
interface Publication {
    name: string;
    path: string;
    version: string | null;
    digest: string | null;
    status: "published" | "unchanged" | "failed";
    diagnostics: Diagnostic[];
    findings: Finding[];
    warnings: string[];
    error: SkillberthError | null;
}
interface PublishReport {
    registry: string;
    skills: Publication[];
    indexError: SkillberthError | null;
}
declare function publishSkills(skills: readonly OwnSkill[], options: PublishOptions): Promise<PublishReport>;
interface Yank {
    registry: string;
    name: string;
    version: string;
    yanked: string | null;
    changed: boolean;
    latest: string | null;
}
declare function yankRelease({ name, version, reason }: {
    name: string;
    version: string;
    reason: string | null;
}, options: SourceOptions): Promise<Yank>;
interface ResolvedSource extends Required<Listing> {
    preselected: string[];
}
type Revision = "pinned" | "latest";
interface Resolver {
    resolveSource(text: string): Promise<ResolvedSource>;
    resolveOrigin(origin: Origin, revision: Revision): Promise<SourceSkill>;
    historyOf(origin: Origin): AsyncIterable<SourceSkill>;
    close(): Promise<void>;
}
declare function createResolver(options: SourceOptions): Resolver;
declare function resolveSource(text: string, options: SourceOptions): Promise<ResolvedSource & Pick<Resolver, "close">>;
declare function searchRegistry(term: string, options: SourceOptions & {
    any?: boolean;
}): Promise<{
    registry: string;
    skills: CatalogEntry[];
}>;
export { bumpSkill, bumpTool, compareSkill, compareTool, createResolver, fetchBytes, publishSkills, resolveSource, searchRegistry, yankRelease };
export type { Bump, BumpOptions, CatalogEntry, Comparison, HttpOptions, Publication, PublishOptions, PublishReport, Release, ResolvedSource, Resolver, Revision, SourceOptions, SourceSkill, Yank };
