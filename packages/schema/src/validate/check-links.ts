import { posix } from "node:path";
import { linksAt, localPathOf, type Span } from "@skillberth/syntax";
import { type Diagnostic, positionsIn } from "../diagnostic.js";
import { splitFrontmatter } from "../header/frontmatter.js";
import type { Dependencies } from "../header/model.js";
import { DEPENDENCY_LISTS } from "../header/portable.js";
import { decodeText } from "../text.js";
import { isMarkdown, type ListedPath } from "./check-files.js";
import { diagnose } from "./codes.js";

export interface LinkContext {
  files: readonly ListedPath[];
  dependencies: Dependencies;
  exists?(path: string): boolean;
}

/**
 * Where a destination can start, in a link, a definition or HTML; these also match within code.
 * `plain` matches one that no parser could read as longer or shorter.
 */
const FORMS = [
  { opening: /\]\(/g, plain: /[^\s()<>\\]{1,500}(?=[) ])/y },
  {
    opening: /\]:(?<=^[ \t>*+\d.)-]{0,200}\[(?:[^[\]]|\\[[\]]){0,1000}\]:)[ \t]*/gm,
    plain: /[^\s()<>\\]{1,500}(?=[ \r\n]|$)/y,
  },
  { opening: /=["'](?<=(?:href|src)..)/gi, plain: /[^"'<>]{1,500}(?=["'])/y },
];
const REMOTE = /[a-z][a-z0-9+.-]{0,40}:|#/iy;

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
  let lowered: Map<string, string> | undefined;
  const byLowerCase = (): Map<string, string> => {
    lowered ??= new Map([...inside].map((path) => [path.toLowerCase(), path]));
    return lowered;
  };
  const isThere = exists && once(exists);

  return files.flatMap(({ path: file, bytes }) => {
    if (!bytes || !isMarkdown(file)) return [];
    const { text } = decodeText(bytes);
    const placesOf = once((destination): string[] => {
      const target = localPathOf(destination);
      if (target === null) return [];
      return [posix.dirname(file), "."].map((base) => posix.join(base, target).replace(/\/$/, ""));
    });
    const isStray = (destination: string): boolean => {
      const places = placesOf(destination);
      return places.length > 0 && !places.some((path) => inside.has(path) || isDeclared(path));
    };
    const strays = strayLinks(text, isStray);
    if (strays.length === 0) return [];

    const positionAt = positionsIn(text);
    return strays.map(({ text: link, from }) => {
      const at = { file, ...positionAt(from) };
      const places = placesOf(link);
      // Asking the disk would hide this on macOS and Windows.
      const twin = places.map((path) => byLowerCase().get(path.toLowerCase())).find(Boolean);
      if (twin) {
        const message = `The link to ${link} is broken where letter case counts: the file is ${twin}.`;
        return diagnose("link-broken", message, at);
      }
      return (isThere ? places.some(isThere) : places[0]?.startsWith(".."))
        ? diagnose("link-outside", `The link to ${link} leads outside the skill's own files.`, at)
        : diagnose("link-broken", `The link to ${link} is broken: there is no such file.`, at);
    });
  });
}

/**
 * Parsing Markdown costs more than all the rest of validation, and most links are whole. So a quick
 * search clears those first, and the parser looks only at the ones in doubt.
 */
function strayLinks(text: string, isStray: (destination: string) => boolean): Span[] {
  // A header is YAML, in which nothing is a link.
  const parts = splitFrontmatter(text);
  const body = typeof parts === "string" ? text : parts.body;
  const doubts: number[] = [];
  for (const { opening, plain } of FORMS) {
    for (const { index, 0: opener } of body.matchAll(opening)) {
      const start = index + opener.length;
      if (matchAt(REMOTE, body, start)) continue;
      const destination = matchAt(plain, body, start);
      if (!destination || isStray(destination)) doubts.push(index);
    }
  }
  if (doubts.length === 0) return [];
  doubts.sort((left, right) => left - right);

  // Nothing below a blank line changes how the text above it is read.
  const blank = /\n\r?\n/g;
  blank.lastIndex = doubts.at(-1) as number;
  const above = text.length - body.length;
  return linksAt(body.slice(0, blank.exec(body)?.index), doubts)
    .filter((link) => isStray(link.text))
    .map((link) => ({ ...link, from: link.from + above, to: link.to + above }));
}

function matchAt(sticky: RegExp, text: string, offset: number): string | undefined {
  sticky.lastIndex = offset;
  return sticky.exec(text)?.[0];
}

function once<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}
