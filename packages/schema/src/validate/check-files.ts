import { posix } from "node:path";
import { type Diagnostic, positionsIn } from "../diagnostic.js";
import { splitFrontmatter } from "../header/frontmatter.js";
import type { Dependencies } from "../header/model.js";
import { DEPENDENCY_LISTS } from "../header/portable.js";
import { formatBytes } from "../limits.js";
import { localPathOf, scanMarkdown } from "../markdown.js";
import { decodeText } from "../text.js";
import { diagnose, type HeaderCode } from "./codes.js";

export interface ListedPath {
  path: string;
  size: number;
  /** Given for Markdown files, whose links are then checked. */
  bytes?: Uint8Array;
}

const UPLOAD = { files: 200, bytes: 30_000_000 };
/** Leaves room for the folders above a skill within Windows' 260 characters. */
const MAX_PORTABLE_PATH = 200;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

export function isMarkdown(path: string): boolean {
  return /\.(md|markdown)$/i.test(path);
}

export function checkFiles(files: readonly ListedPath[], entry: string): Diagnostic[] {
  const found: Diagnostic[] = [];
  const report = (code: HeaderCode, message: string, file = entry): void => {
    found.push(diagnose(code, message, { file, line: 1, column: 1 }));
  };

  for (const { path } of files) {
    const problem = portabilityProblem(path);
    if (problem)
      report("path-not-portable", `The path ${problem}, which Windows cannot store.`, path);
    if (path.toLowerCase().endsWith("/skill.md")) {
      report(
        "nested-skill",
        "A second SKILL.md lies inside this skill; it travels as one of its files.",
        path,
      );
    }
  }
  if (files.length > UPLOAD.files) {
    const message = `The skill has ${files.length} files; uploads take ${UPLOAD.files}. Fullest: ${fullestFolders(files)}.`;
    report("upload-too-many-files", message);
  }
  const size = files.reduce((total, file) => total + file.size, 0);
  if (size >= UPLOAD.bytes) {
    report(
      "upload-too-large",
      `The skill holds ${formatBytes(size)}; uploads must stay under 30 MB.`,
    );
  }
  return found;
}

export interface LinkContext {
  files: readonly ListedPath[];
  dependencies: Dependencies;
  exists?(path: string): boolean;
}

/** A link may be relative to its file or, as agents also read it, to the skill's folder. */
export function checkLinks({ files, dependencies, exists }: LinkContext): Diagnostic[] {
  const inside = new Set(["."]);
  for (const file of files) {
    for (let path = file.path; !inside.has(path); path = posix.dirname(path)) inside.add(path);
  }
  // Export copies a declared dependency to such a path, so the link works where it matters.
  const isDeclared = (path: string): boolean =>
    DEPENDENCY_LISTS.some((kind) =>
      dependencies[kind].some((name) => path.startsWith(`${kind}/${name}`)),
    );

  return files.flatMap(({ path: file, bytes }) => {
    const text = bytes && isMarkdown(file) ? decodeText(bytes).text : "";
    if (!/\]\(|\]:|(?:href|src)=/i.test(text)) return [];
    const positionAt = positionsIn(text);
    // A header is YAML, in which nothing is a link.
    const parts = splitFrontmatter(text);
    const markdown = typeof parts === "string" ? text : parts.body.padStart(text.length, "\n");
    return scanMarkdown(markdown).links.flatMap((link) => {
      const target = localPathOf(link.text);
      if (target === null) return [];
      const tried = [posix.dirname(file), "."].map((base) =>
        posix.join(base, target).replace(/\/$/, ""),
      );
      if (tried.some((path) => inside.has(path) || isDeclared(path))) return [];

      const at = { file, ...positionAt(link.from) };
      const outside = exists ? tried.some(exists) : tried[0]?.startsWith("..");
      return outside
        ? diagnose(
            "link-outside",
            `The link to ${link.text} leads outside the skill's own files.`,
            at,
          )
        : diagnose("link-broken", `The link to ${link.text} is broken: there is no such file.`, at);
    });
  });
}

function portabilityProblem(path: string): string | null {
  const character = /[<>:"|?*]/.exec(path)?.[0];
  if (character) return `holds ${character}`;
  if (path.length > MAX_PORTABLE_PATH) return `has ${path.length} characters`;
  const names = path.split("/");
  if (names.some((name) => WINDOWS_DEVICE.test(name))) return "uses a device's name";
  return names.some((name) => /[. ]$/.test(name))
    ? "has a name that ends in a dot or a space"
    : null;
}

function fullestFolders(files: readonly ListedPath[]): string {
  const counts = new Map<string, number>();
  for (const { path } of files)
    counts.set(posix.dirname(path), (counts.get(posix.dirname(path)) ?? 0) + 1);
  return [...counts]
    .sort(([, left], [, right]) => right - left)
    .slice(0, 3)
    .map(([folder, count]) => `${folder}/ (${count})`)
    .join(", ");
}
