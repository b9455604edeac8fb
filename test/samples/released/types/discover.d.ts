import { FileSource, SkillLocation, SkippedPath } from "./bundle.js";
import { Limits, SkillType, Diagnostic, Header } from "./schema.js";
import { Scope, Environment, Workspace } from "./workspace.js";
interface SkillAtPath {
    path: string;
    file: string | null;
    folderName: string | null;
    source: FileSource;
    location: SkillLocation;
}
interface SkillsAtPath {
    skills: SkillAtPath[];
    skipped: SkippedPath[];
}
declare function skillsAtPath(path: string, limits: Limits): Promise<SkillsAtPath>;
interface Place {
    path: string;
    entry: string;
    flat: boolean;
    trail: string[];
    link: "folder" | "entry" | null;
    stamp: string | null;
    changed: number;
}
interface Skipped {
    path: string;
    reason: string;
}
interface Need {
    name: string;
    kind: "skill" | "agent" | "expert" | "service" | "workflow" | "tool";
    via: "dependencies" | "orchestrates";
}
interface Facts {
    name: string;
    description: string | null;
    version: string | null;
    type: SkillType;
    whenToUse: string | null;
    tags: string[];
    category: string | null;
    priority: number | null;
    triggerPhrases: string[];
    active: boolean;
    manualOnly: boolean;
    needs: Need[];
    diagnostics: Diagnostic[];
}
declare function readFacts(place: Place, maxBytes?: number): {
    facts: Facts;
    bytes: Buffer;
    body: string;
};
interface Harness {
    readonly id: string;
    readonly project: readonly string[];
    readonly user: readonly string[];
    readonly install: {
        readonly project: string;
        readonly user: string | null;
    };
    readonly markers: readonly string[];
    readonly depth: number;
    readonly clash: "project" | "user" | "both-stay" | "unknown";
    readonly readsSubfolders: boolean;
    readonly documented: boolean;
}
declare const HARNESSES: readonly Harness[];
interface Root {
    path: string;
    scope: Scope["kind"];
    kind: "library" | "harness" | "plugin" | "bundled" | "custom";
    plugin: string | null;
    disabled: string | null;
}
interface Folders {
    project?: string;
    home?: string;
    env?: Environment;
}
interface DiscoveredSkill extends Facts {
    dir: string;
    entry: string;
    flat: boolean;
    link: Place["link"];
    scope: Scope["kind"];
    root: string;
    plugin: string | null;
    size?: number | null;
    warnings: string[];
    broken: boolean;
    shadowed: boolean;
    shadowedBy: string | null;
    reason: string | null;
}
interface Discovery {
    skills: DiscoveredSkill[];
    roots: Root[];
    skipped: Skipped[];
}
interface DiscoverOptions {
    size?: boolean;
    everywhere?: boolean;
    factsFor?(places: readonly Place[], root: Root): Facts[];
}
declare function discoverSkills(where: Workspace | Folders, { size, everywhere, factsFor }?: DiscoverOptions): Discovery;
declare function sizeOf({ dir, entry, flat }: DiscoveredSkill): number | null;
declare function folderNameOf({ dir, entry, flat }: DiscoveredSkill): string;
declare function readRegularFile(path: string, maxBytes: number): Buffer;
declare function findHarness(id: string): Harness;
declare function detectHarnesses(workspace: Workspace, scope?: Scope): Harness[];
declare function installFolderOf(harness: Harness, workspace: Workspace, scope: Scope): string | null;
declare function foldersReadBy(harness: Harness, workspace: Workspace, scope: Scope): string[];
declare function expandFolder(folder: string, workspace: Workspace, scope?: Scope): string;
interface OwnSkill {
    name: string;
    type: SkillType;
    path: string;
    entry: string;
    flat: boolean;
    header: Header;
    diagnostics: Diagnostic[];
    scope: Scope;
}
declare function listOwnSkills(scope: Scope): OwnSkill[];
declare function listOwnPaths(scope: Scope): string[];
declare function findOwnSkill(workspace: Workspace, name: string, scopes?: readonly Scope[]): OwnSkill | null;
declare function requireOwnSkill(workspace: Workspace, name: string, scopes?: readonly Scope[]): OwnSkill;
interface Obstacle {
    status: "limited" | "degraded" | "shadowed" | "disabled" | "broken" | "misplaced";
    reason: string;
    remedy: string;
    listed?: "name" | "nothing";
}
interface Sighting {
    name: string;
    path: string;
    status: "seen" | Obstacle["status"];
    reason: string | null;
    remedy: string | null;
    tokens: number;
    skill: DiscoveredSkill | null;
}
interface HarnessView {
    agent: string;
    folders: {
        path: string;
        scope: Scope["kind"];
        plugin: string | null;
        exists: boolean;
    }[];
    sightings: Sighting[];
    notes: string[];
    skipped: Skipped[];
}
declare function viewOf(harness: Harness, workspace: Workspace, { skills, roots }: {
    skills: readonly DiscoveredSkill[];
    roots: readonly Root[];
}): Promise<HarnessView>;
declare function rootsReadBy(harness: Harness, workspace: Workspace, roots: readonly Root[]): Root[];
export { HARNESSES, detectHarnesses, discoverSkills, expandFolder, findHarness, findOwnSkill, folderNameOf, foldersReadBy, installFolderOf, listOwnPaths, listOwnSkills, readFacts, readRegularFile, requireOwnSkill, rootsReadBy, sizeOf, skillsAtPath, viewOf };
export type { DiscoverOptions, DiscoveredSkill, Discovery, Facts, Folders, Harness, HarnessView, Need, OwnSkill, Place, Root, Sighting, SkillAtPath, SkillsAtPath, Skipped };
