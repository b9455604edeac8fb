import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import {
  createFile,
  createTree,
  ENTRY_FILE,
  type SkillFile,
  validateTree,
} from "@skillberth/bundle";
import { listOwnSkills, OwnFolders } from "@skillberth/discover";
import {
  closestMatch,
  type Diagnostic,
  hintOf,
  isRecord,
  SKILL_TYPES,
  type SkillType,
  toSkillType,
  usage,
  writeHeader,
} from "@skillberth/schema";
import { authorOf, type Scope, scopeFor, scopesOf, type Workspace } from "@skillberth/workspace";
import { alreadyExists, badTemplate } from "./failures.js";
import { bodyOf, templateFields } from "./header.js";
import { type InputValue, resolveInputs } from "./inputs.js";
import { checkName } from "./names.js";
import { createFiles, type FilePlan, refuseExisting } from "./plan.js";
import { renderFiles, type View } from "./render.js";
import { loadTemplate, type Template } from "./template.js";

const MODULE_TYPES = ["tool", "handler", "hook"] as const;
type ModuleType = (typeof MODULE_TYPES)[number];
export type CreatableType = SkillType | ModuleType;

export interface CreateRequest {
  name: string;
  /** A header type, `tool`, `handler` or `hook`. Default `skill`. */
  type?: string;
  description?: string;
  author?: string;
  /** Write the header's facts as strings under `metadata`. */
  portable?: boolean;
  /** Default: the template named after the type. */
  template?: string;
  inputs?: Readonly<Record<string, InputValue>>;
  /** Markdown to use in place of the template's body. */
  body?: string;
  /** Default: the project, or the user where there is none. */
  scope?: Scope;
}

export interface CreatePlan extends FilePlan {
  name: string;
  type: CreatableType;
  /** The skill's folder; for a workflow, tool, handler or hook, its file. */
  path: string;
  /** The template's folders, the deciding one first. */
  templates: string[];
  /** What the `standard` profile says of the new skill. */
  diagnostics: Diagnostic[];
}

const FIRST_VERSION = "0.1.0";

export function createSkill(workspace: Workspace, request: CreateRequest): CreatePlan {
  const plan = planSkill(workspace, request);
  createFiles(plan);
  return plan;
}

/** Works out the files of a new skill, tool, handler or hook. It writes nothing. */
export function planSkill(workspace: Workspace, request: CreateRequest): CreatePlan {
  const { name, scope = scopeFor(workspace) } = request;
  const type = toCreatableType(request.type ?? "skill");
  checkName(name, type);
  const overriding = scope.kind === "user" ? [scope] : scopesOf(workspace);
  const template = loadTemplate(request.template ?? type, overriding);
  const view = {
    ...resolveInputs(template.inputs, request.inputs ?? {}),
    name,
    type,
    title: name.replace(/[-_]/g, " ").replace(/^./u, (first) => first.toUpperCase()),
    description: request.description?.trim() ?? "",
    author: request.author?.trim() || authorOf(workspace, scope),
    date: workspace.now().toISOString().slice(0, 10),
    version: FIRST_VERSION,
  };
  const known = { name, type, templates: template.folders };

  if (isModuleType(type)) {
    const folder =
      type === "tool"
        ? (new OwnFolders(scope).tools[0] as string)
        : join(scope.stateDir, `${type}s`);
    const description = view.description || `The ${name} ${type}.`;
    const { files } = createTree(renderFiles(template, { ...view, description }));
    const main = files.find(({ path }) => path.startsWith(`${name}.`));
    if (!main)
      throw badTemplate(template.name, `makes no file called ${name}.*, as a ${type} needs`);
    // It is asked for without its ending, so one in another language has the same name.
    const namesakes = (existsSync(folder) ? readdirSync(folder) : []).filter(
      (other) => parse(other).name === name && !other.endsWith(".md"),
    );
    const paths = new Set([...namesakes, ...files.map(({ path }) => path)]);
    refuseExisting([...paths].map((path) => join(folder, path)));
    return { ...known, path: join(folder, main.path), folder, files, diagnostics: [] };
  }

  const path = new OwnFolders(scope).placeFor(type, name);
  const namesake = listOwnSkills(scope).find((skill) => skill.name === name);
  if (namesake) {
    throw alreadyExists(
      `${name} already exists: ${namesake.path}.`,
      "Edit it, or choose another name.",
    );
  }
  refuseExisting([path]);
  const tree = createTree(renderSkill(template, view, request));
  const diagnostics = checked(validateTree(tree, name, "standard").diagnostics);
  if (type !== "workflow") return { ...known, path, folder: path, files: tree.files, diagnostics };

  if (tree.files.length > 1)
    throw badTemplate(template.name, "makes several files; a workflow is one");
  const files = tree.files.map(({ bytes }) => createFile(basename(path), bytes));
  return { ...known, path, folder: dirname(path), files, diagnostics };
}

function renderSkill(
  template: Template,
  view: View,
  { portable, body }: CreateRequest,
): SkillFile[] {
  const entry = template.files.get(ENTRY_FILE);
  if (!entry) throw badTemplate(template.name, `has no ${ENTRY_FILE}, so it cannot make a skill`);
  const { name: _name, ...given } = templateFields(entry, view);
  const description = view.description || given.description || `Use for ${view.name} tasks.`;
  const identity = { name: view.name, description, version: view.version, type: view.type };
  const fields = {
    ...identity,
    author: view.author,
    created: view.date,
    updated: view.date,
    anthropic_compatible: true,
    ...given,
    description,
    type: view.type,
    dependencies: {
      tools: [],
      services: [],
      workflows: [],
      ...(isRecord(given.dependencies) ? given.dependencies : {}),
    },
  };
  const header = writeHeader(fields, portable ? "portable" : "standard");
  return renderFiles(template, { ...view, description }, bodyOf).map((file) =>
    file.path === ENTRY_FILE ? createFile(ENTRY_FILE, `${header}${body ?? file.bytes}`) : file,
  );
}

/** Nothing is written that `validate --profile standard` would then refuse. */
function checked(diagnostics: Diagnostic[]): Diagnostic[] {
  const error = diagnostics.find(({ severity }) => severity === "error");
  if (error)
    throw usage(error.code, `The skill would not be valid. ${error.message}`, hintOf(error));
  return diagnostics;
}

function isModuleType(type: string): type is ModuleType {
  return (MODULE_TYPES as readonly string[]).includes(type);
}

function toCreatableType(text: string): CreatableType {
  const type = isModuleType(text) ? text : toSkillType(text);
  if (type) return type;
  const known = [...SKILL_TYPES, ...MODULE_TYPES];
  const meant = closestMatch(text, known);
  throw usage(
    "type-unknown",
    `There is no type called ${JSON.stringify(text)}.`,
    `${meant ? `Did you mean ${meant}? ` : ""}The types are ${known.join(", ")}.`,
  );
}
