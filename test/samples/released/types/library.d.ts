import { DiscoveredSkill, Need, Facts, Root, Skipped, Discovery, HarnessView, Sighting, OwnSkill } from "./discover.js";
import { SkillType, HeaderReading, SkillberthError, Diagnostic } from "./schema.js";
import { Workspace, Scope } from "./workspace.js";
import { SkillTree } from "./bundle.js";
import { LockEntry } from "./install.js";
import { TrustClass, Decision } from "./trust.js";
import { VetReport } from "./vet.js";
type Distribution = "own" | "installed" | "plugin" | "bundled" | "unmanaged";
interface Skill extends DiscoveredSkill {
    hash: string;
    distribution: Distribution;
    firstSeen: string;
    loads: number;
    lastLoad: string | null;
}
interface GraphNode {
    id: string;
    name: string;
    type: SkillType | "tool";
    missing: boolean;
}
interface Graph {
    nodes: GraphNode[];
    edges: {
        from: string;
        to: string;
        via: Need["via"];
    }[];
}
interface HierarchyNode extends GraphNode {
    via: Need["via"] | null;
    cut: "cycle" | "repeated" | null;
    children: HierarchyNode[];
}
type Parameter = string | number | null;
declare class Database {
    #private;
    constructor(location: string);
    exec(sql: string): void;
    run(sql: string, ...parameters: Parameter[]): {
        changes: number;
        id: number;
    };
    value<T>(sql: string, ...parameters: Parameter[]): T;
    transaction<T>(work: () => T): T;
    close(): void;
}
declare class Store {
    #private;
    readonly file: string;
    problem: string | null;
    constructor(workspace: Workspace, dryRun: boolean, warn: (message: string) => void);
    get durable(): boolean;
    use<T>(work: (database: Database | null) => T): T;
    close(): void;
}
type Changes = Partial<Pick<Facts, "active" | "category" | "priority" | "tags" | "triggerPhrases">>;
interface IndexChanges {
    added: string[];
    updated: string[];
    removed: string[];
}
interface SearchOptions {
    any?: boolean;
}
interface Match {
    skill: Skill;
    score: number;
}
interface SearchIndex {
    store: Store;
    database: Database | null;
    winnersById(): ReadonlyMap<number, Skill>;
    reread(): Promise<{
        search(query: string, options: SearchOptions): Promise<Match[]>;
    }>;
}
interface Filter {
    scope?: Scope["kind"];
    type?: SkillType;
    agents?: readonly string[];
    category?: string;
    tag?: string;
    distribution?: Distribution;
    status?: "active" | "inactive" | "shadowed" | "broken" | "unused";
}
interface Stats {
    skills: number;
    loads: number;
    since: string | null;
    mostUsed: Skill[];
    neverUsed: Skill[];
    unreadable: Skill[];
    shadowed: Skill[];
}
interface Parts extends Discovery {
    skills: Skill[];
    changes: IndexChanges;
    workspace: Workspace;
    index: SearchIndex;
}
declare class Catalogue {
    #private;
    readonly skills: readonly Skill[];
    readonly roots: Root[];
    readonly skipped: Skipped[];
    readonly changes: IndexChanges;
    constructor({ skills, roots, skipped, changes, workspace, index }: Parts);
    list({ scope, type, agents, category, tag, distribution, status }?: Filter): Skill[];
    find(name: string): Skill | null;
    get(name: string): Skill;
    search(query: string, options?: SearchOptions): Promise<Match[]>;
    graph(): Graph;
    hierarchy(type?: SkillType): HierarchyNode[];
    stats(): Stats;
}
interface Explanation {
    name: string;
    agents: (HarnessView & {
        sees: boolean;
    })[];
    copies: {
        path: string;
        state: "present" | "archived" | "disabled";
        scope: Skill["scope"];
        own: boolean;
    }[];
    suggestion: string | null;
    skipped: Skipped[];
}
interface Checkup {
    agents: (Omit<HarnessView, "sightings"> & {
        seen: Sighting[];
        tokens: number;
        problems: Sighting[];
        hidden: Sighting[];
    })[];
    broken: Skill[];
    skipped: Skipped[];
    database: string | null;
}
type Standing = "own" | "installed" | "drifted" | "unmanaged";
interface Inspection {
    tree: SkillTree;
    reading: HeaderReading;
    standing: Standing;
    lock: LockEntry | null;
    refusal: SkillberthError | null;
    classify(): Promise<TrustClass>;
    assess(): Promise<{
        report: VetReport;
        decision: Decision;
    }>;
}
interface LoadOptions {
    by?: "person" | "model";
}
interface ServedSkill {
    name: string;
    dir: string;
    body: string;
    files: string[];
    digest: string;
    hash: string;
    standing: Standing;
    label: string | null;
    content: string;
    counted: boolean;
}
interface MenuOptions {
    budget?: number;
}
interface Menu {
    text: string;
    skills: {
        name: string;
        loads: number;
        when: string;
    }[];
    omitted: number;
}
declare function menuLine(skill: Skill): string;
interface DayOfUse {
    day: string;
    loads: number;
}
interface UsageImport {
    transcripts: number;
    imported: {
        name: string;
        loads: number;
    }[];
    alreadyCounted: number;
    unmatched: number;
    skipped: Skipped[];
}
interface WatchOptions {
    paused?(): boolean;
}
interface AnnotateResult {
    name: string;
    entry: string;
    status: "written" | "recorded" | "conflict" | "failed" | "dropped";
    changes: Changes;
    reason: string | null;
}
interface ScopeOption {
    global?: boolean;
}
interface Move {
    name: string;
    scope: Scope["kind"];
    from: string;
    to: string;
}
interface SaveRequest extends ScopeOption {
    name: string;
    content: string | Uint8Array;
    seen: string | null;
    file?: string;
}
type SaveResult = {
    status: "created" | "updated" | "unchanged";
    path: string;
    hash: string;
    diagnostics: Diagnostic[];
    created: Pick<OwnSkill, "name" | "type" | "path"> | null;
} | {
    status: "conflict";
    path: string;
    hash: string | null;
    content: string | null;
};
interface SyncOptions {
    restore?: readonly string[] | true;
    forget?: readonly string[];
    prefer?: "file" | "index";
}
interface DeletedSkill {
    name: string;
    entry: string;
    takenAt: string;
    status: "missing" | "restored" | "forgotten";
    error: SkillberthError | null;
}
interface SyncResult extends IndexChanges {
    skills: number;
    headers: AnnotateResult[];
    deleted: DeletedSkill[];
    snapshots: number;
}
interface LibraryOptions {
    dryRun?: boolean;
    onWarning?(message: string): void;
    onIndex?(): void;
}
declare function openLibrary(workspace: Workspace, options?: LibraryOptions): Library;
declare class Library {
    #private;
    readonly warnings: string[];
    constructor(workspace: Workspace, { dryRun, onWarning, onIndex }: LibraryOptions);
    read(): Promise<Catalogue>;
    watch(onChange: (catalogue: Catalogue) => void, options?: WatchOptions): () => void;
    usage(skill?: Skill): DayOfUse[];
    inspector(): Promise<(skill: Skill) => Inspection>;
    offered(skills?: readonly Skill[], limit?: number): Promise<Skill[]>;
    menu(options?: MenuOptions): Promise<Menu>;
    load(name: string, options?: LoadOptions): Promise<ServedSkill>;
    views(agents?: readonly string[]): Promise<HarnessView[]>;
    why(name: string, agents?: readonly string[]): Promise<Explanation>;
    doctor(agents?: readonly string[]): Promise<Checkup>;
    save(request: SaveRequest): Promise<SaveResult>;
    annotate(name: string, changes: Changes, seen?: string): Promise<AnnotateResult>;
    archive(name: string, options?: ScopeOption): Promise<Move>;
    archived(options?: ScopeOption): Promise<Move[]>;
    restore(name: string, options?: ScopeOption): Promise<Move>;
    sync(options?: SyncOptions): Promise<SyncResult>;
    importUsage(agents?: readonly string[]): Promise<UsageImport>;
    warn(message: string): void;
    close(): void;
}
interface SkillTool {
    readonly systemPrompt: string;
    readonly definition: {
        name: "Skill";
        description: string;
        input_schema: {
            type: "object";
            properties: Record<string, object>;
            required: string[];
        };
    } | null;
    handle(input: unknown): Promise<{
        content: string;
        isError: boolean;
    }>;
}
declare function createSkillTool(library: Library, options?: MenuOptions): Promise<SkillTool>;
export { Catalogue, Library, createSkillTool, menuLine, openLibrary };
export type { AnnotateResult, Changes, Checkup, DayOfUse, DeletedSkill, Distribution, Explanation, Filter, Graph, GraphNode, HierarchyNode, Inspection, LibraryOptions, LoadOptions, Match, Menu, MenuOptions, Move, SaveRequest, SaveResult, SearchOptions, ServedSkill, Skill, SkillTool, Standing, Stats, SyncOptions, SyncResult, UsageImport };
