import { SkillType, Diagnostic } from "./schema.js";
import { Scope, Workspace } from "./workspace.js";
import { SkillFile } from "./bundle.js";
type InputValue = string | number | boolean | string[];
interface FilePlan {
    folder: string;
    files: readonly SkillFile[];
}
declare function applyPlan({ folder, files }: FilePlan): void;
declare const MODULE_TYPES: readonly ["tool", "handler", "hook"];
type ModuleType = (typeof MODULE_TYPES)[number];
type CreatableType = SkillType | ModuleType;
interface CreateRequest {
    name: string;
    type?: string;
    description?: string;
    author?: string;
    portable?: boolean;
    template?: string;
    inputs?: Readonly<Record<string, InputValue>>;
    body?: string;
    scope?: Scope;
}
interface CreatePlan extends FilePlan {
    name: string;
    type: CreatableType;
    path: string;
    templates: string[];
    diagnostics: Diagnostic[];
}
declare function createSkill(workspace: Workspace, request: CreateRequest): CreatePlan;
declare function planSkill(workspace: Workspace, request: CreateRequest): CreatePlan;
declare function checkName(name: string, type: string): void;
declare function markdownText(text: string): string;
interface RepositoryRequest {
    folder: string;
    range: string;
    description?: string;
    author?: string;
    skill?: string;
    portable?: boolean;
    ci?: string;
    registry?: string;
}
declare function planRepository(workspace: Workspace, request: RepositoryRequest): FilePlan;
export { applyPlan, checkName, createSkill, markdownText, planRepository, planSkill };
export type { CreatableType, CreatePlan, CreateRequest, FilePlan, InputValue, RepositoryRequest };
