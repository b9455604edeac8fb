import { SkillTree } from "./bundle.js";
declare function sameContent(left: SkillTree, right: SkillTree): boolean;
interface Hunk {
    oldStart: number;
    oldLines: number;
    newStart: number;
    newLines: number;
    lines: string[];
}
interface FileChange {
    path: string;
    change: "added" | "removed" | "modified" | "encoding" | "mode";
    binary: boolean;
    executable: boolean | null;
    hunks: Hunk[];
}
declare function diffTrees(before: SkillTree, after: SkillTree): FileChange[];
declare function diffText(before: string, after: string): Hunk[];
interface ThreeWay<T> {
    base: T;
    local: T;
    incoming: T;
}
interface Conflict {
    path: string;
    reason: "both-edited" | "both-added" | "binary" | "deleted-here" | "deleted-upstream" | "clash";
}
interface MergeResult {
    tree: SkillTree;
    conflicts: Conflict[];
    kept: string[];
}
interface MergeOptions {
    prefer?: "local" | "incoming";
}
declare function mergeTrees(trees: ThreeWay<SkillTree>, options?: MergeOptions): MergeResult;
declare function mergeText({ base, local, incoming }: ThreeWay<string>, { prefer }?: MergeOptions): {
    text: string;
    clean: boolean;
};
type Release = "major" | "minor" | "patch";
declare function isSemver(text: string | null): text is string;
declare function isRange(text: string): boolean;
declare function compareVersions(left: string | null, right: string | null): -1 | 0 | 1 | null;
declare function satisfiesRange(version: string | null, range: string, { includePrerelease }?: {
    includePrerelease?: boolean | undefined;
}): boolean;
declare function bumpVersion(version: string | null, release: Release): string | null;
interface Revision {
    version: string | null;
    digest: string;
}
type VersionStatus = "current" | "behind" | "ahead" | "edited" | "diverged" | "unpublished" | "unknown";
interface Sides {
    local: Revision;
    central: Revision | null;
    baseline?: Revision | null;
}
declare function versionStatus({ local, central, baseline, }: Sides): Exclude<VersionStatus, "unknown">;
export { bumpVersion, compareVersions, diffText, diffTrees, isRange, isSemver, mergeText, mergeTrees, sameContent, satisfiesRange, versionStatus };
export type { Conflict, FileChange, Hunk, MergeOptions, MergeResult, Release, Revision, Sides, ThreeWay, VersionStatus };
