// The files that list a project's packages.
import { asText, isRecord, readHeader } from "@skillberth/schema";
import { parse, TomlError } from "smol-toml";
import type { Scan } from "../scan/scan.js";
import { recordPackage } from "../shell/packages.js";

const REQUIREMENTS = /(?:^|\/)(?:[\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.(?:txt|in)$/;
const REQUIREMENT = /^(?:-e )?(\w[^\s#]{0,300}(?: {1,20}== {0,20}\d[^\s#]{0,60})?)/gm;
const NPM_GROUPS = ["dependencies", "devDependencies", "optionalDependencies"];
const MAX_SEARCHED = 64 * 1024;

/** Returns whether the file is one, and could be read. */
export function readManifest(scan: Scan): boolean {
  const { path } = scan.file;
  if (/(?:^|\/)pyproject\.toml$/.test(path)) return readProject(scan, scan.text, 0);
  if (/(?:^|\/)environment\.ya?ml$/.test(path)) return readEnvironment(scan);
  if (!REQUIREMENTS.test(path)) return false;
  for (const { 1: specifier = "", index: from } of scan.text.matchAll(REQUIREMENT))
    recordPackage(scan, { from, to: from }, "pypi", specifier.replaceAll(" ", ""));
  return true;
}

/** `pyproject.toml`, or a script's inline metadata, which starts at `from`. */
export function readProject(scan: Scan, toml: string, from: number): boolean {
  let root: Record<string, unknown>;
  try {
    root = parse(toml);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    if (!scan.isDocument) scan.file.doubt ??= "its list of packages does not parse as TOML";
    return false;
  }
  const project = isRecord(root.project) ? root.project : root;
  const groups = [project["optional-dependencies"], root["dependency-groups"]].filter(isRecord);
  record(scan, "pypi", [project.dependencies, ...groups.flatMap(Object.values)].flat(), from);
  return true;
}

export function readNpmDependencies(scan: Scan, manifest: Record<string, unknown>): void {
  const searched = scan.text.slice(0, MAX_SEARCHED);
  const groups = NPM_GROUPS.map((key) => manifest[key]).filter(isRecord);
  for (const [name, wanted] of groups.flatMap(Object.entries)) {
    const range = asText(wanted);
    // An alias installs another package under this name.
    const specifier = range.startsWith("npm:") ? range.slice("npm:".length) : `${name}@${range}`;
    const from = Math.max(0, searched.indexOf(`"${name}"`));
    recordPackage(scan, { from, to: from }, "npm", specifier);
  }
}

/** A YAML file, read as leniently as a header is. Empty if it cannot be read. */
export function yamlIn({ text }: Scan): Record<string, unknown> {
  return readHeader(`---\n${text.replace(/^---\n/m, "")}\n---\n`).header.raw;
}

function readEnvironment(scan: Scan): boolean {
  const raw = yamlIn(scan);
  if (!Array.isArray(raw.dependencies)) {
    if (/^["']?dependencies\b/m.test(scan.text))
      scan.file.doubt ??= "its list of packages is over 64 KiB, or does not parse as YAML";
    return false;
  }
  record(scan, "conda", raw.dependencies, 0);
  record(
    scan,
    "pypi",
    raw.dependencies.filter(isRecord).flatMap(({ pip }) => pip),
    0,
  );
  return true;
}

function record(scan: Scan, ecosystem: string, specifiers: unknown[], start: number): void {
  const searched = scan.text.slice(start, start + MAX_SEARCHED);
  for (const specifier of specifiers) {
    if (typeof specifier !== "string") continue;
    const at = [`"${specifier}"`, `'${specifier}'`, specifier].map((one) => searched.indexOf(one));
    const from = start + (at.find((index) => index >= 0) ?? 0);
    recordPackage(scan, { from, to: from }, ecosystem, specifier);
  }
}
