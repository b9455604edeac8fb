import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ENTRY_FILE, readFolder, type SkillFile } from "@skillberth/bundle";
import {
  closestMatch,
  compareText,
  type DocumentFormat,
  parseDocument,
  usage,
} from "@skillberth/schema";
import { type Scope, TEMPLATES_FOLDER } from "@skillberth/workspace";
import { badTemplate } from "./failures.js";
import type { InputDeclaration, InputValue } from "./inputs.js";

export interface FileRule {
  path?: string;
  folder?: "tools" | "workflows" | "data";
  each?: string;
  when?: Record<string, InputValue>;
}

interface TemplateDocument {
  extends?: string;
  inputs?: Record<string, InputDeclaration>;
  files?: Record<string, FileRule>;
}

export interface TemplateFile extends SkillFile {
  /** For messages: where it lies on disk. */
  origin: string;
  /** False for a file that is copied byte for byte. */
  rendered: boolean;
}

/** A template with everything that it overrides or extends folded in. */
export interface Template {
  name: string;
  /** The folders that it was read from, the deciding one first. */
  folders: string[];
  inputs: Record<string, InputDeclaration>;
  rules: Record<string, FileRule>;
  /** By name, without the `.mustache` ending. */
  files: Map<string, TemplateFile>;
}

const BUILT_IN = fileURLToPath(new URL("../assets/templates/", import.meta.url));
const DOCUMENT = "template.json";
const FORMAT: DocumentFormat<TemplateDocument> = { name: "template", version: 1 };
const RENDERED = /\.mustache$/;

/** A scope's folder of the same name overrides a built-in template, file by file. */
export function loadTemplate(name: string, scopes: readonly Scope[] = []): Template {
  const shelves = [...scopes.map(({ skillsDir }) => join(skillsDir, TEMPLATES_FOLDER)), BUILT_IN];
  const template: Template = { name, folders: [], inputs: {}, rules: {}, files: new Map() };

  const fold = (current: string, children: readonly string[]): void => {
    if (children.includes(current)) throw badTemplate(current, "extends itself");
    let parent: string | undefined;
    for (const folder of foldersOf(current, shelves)) {
      const document = foldIn(template, folder);
      parent ??= document.extends;
    }
    if (parent !== undefined) fold(parent, [...children, current]);
  };
  fold(name, []);

  const stray = Object.keys(template.rules).find((file) => !template.files.has(file));
  if (stray !== undefined) throw badTemplate(name, `has a rule for ${stray}, but no such file`);
  return template;
}

/** Adds what a folder has and the template still lacks. */
function foldIn(template: Template, folder: string): TemplateDocument {
  let document: TemplateDocument = {};
  for (const file of readFolder(folder).files) {
    const origin = join(folder, file.path);
    const path = file.path.replace(RENDERED, "");
    if (file.path === DOCUMENT) {
      document = parseDocument(FORMAT, file.bytes, origin);
    } else if (!template.files.has(path)) {
      const rendered = path !== file.path || path === ENTRY_FILE;
      template.files.set(path, { ...file, path, origin, rendered });
    }
  }
  template.folders.push(folder);
  template.inputs = { ...document.inputs, ...template.inputs };
  template.rules = { ...document.files, ...template.rules };
  return document;
}

function foldersOf(name: string, shelves: readonly string[]): string[] {
  const folders = shelves.filter((shelf) => namesOn(shelf).includes(name));
  if (folders.length > 0) return folders.map((shelf) => join(shelf, name));

  const known = [...new Set(shelves.flatMap(namesOn))].sort(compareText);
  const meant = closestMatch(name, known);
  throw usage(
    "template-unknown",
    `There is no template called ${JSON.stringify(name)}.`,
    meant ? `Did you mean ${meant}?` : `Choose one of ${known.join(", ")}.`,
  );
}

function namesOn(shelf: string): string[] {
  if (!existsSync(shelf)) return [];
  return readdirSync(shelf, { withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? [] : entry.name,
  );
}
