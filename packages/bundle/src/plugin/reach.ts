// Which of the folders that a plugin's tree leaves out are named by what it runs unasked.
import { posix } from "node:path";
import { decodeText, isBinary } from "@skillberth/schema";
import type { SkillTree } from "../tree.js";
import type { PluginLayout } from "./layout.js";

const PROSE = /\.(?:mdc?|markdown)$/i;
/** A name, or something that stands for any: a wildcard, a variable, a template's slot. */
const NAME = /[*?]|\$\{?\w+\}?|\{\w*\}|%s|[\p{L}\p{N}_.@+-]+/gu;
const ANY_NAME = /^[*?${%]/;
/** Between the names of one path: a slash, or the commas and quotes of a call that joins them. */
const JOINS = /^(?:["'`]?[/\\]+["'`]?|["'`]\s*[,/]\s*f?["'`])$/;

/** It goes by text, and errs towards taking a folder in: that costs only a second reading. */
export function foldersRunBy(
  tree: SkillTree,
  { components, absent }: PluginLayout,
  folders: readonly string[],
): string[] {
  if (folders.length === 0) return [];
  const defined = components.flatMap(({ value }) => JSON.stringify(value) ?? []);
  const texts = [...defined, ...absent.map(({ name }) => name)];
  const words = new Set(components.flatMap(({ kind, name }) => (kind === "program" ? name : [])));
  const unread = new Set(tree.files.filter(({ path }) => !PROSE.test(path)));
  const paths: string[][] = [];

  do {
    for (const path of texts.splice(0).flatMap(pathsIn)) {
      paths.push(path);
      for (const name of path) words.add(name);
    }
    for (const file of unread) {
      const { base, name, ext } = posix.parse(file.path);
      const isImported = /^\.(?:py|[cm]?[jt]s|rb)$/.test(ext) && words.has(name);
      if (!words.has(base) && !isImported) continue;
      unread.delete(file);
      if (!isBinary(file.bytes)) texts.push(decodeText(file.bytes).text);
    }
  } while (texts.length > 0);

  return folders.filter((folder) => {
    const names = folder.split("/");
    return words.has(names[0] as string) && paths.some((path) => leadsThrough(path, names));
  });
}

/** Each run of names that could be a path. */
function pathsIn(text: string): string[][] {
  const paths: string[][] = [];
  let end = 0;
  for (const { 0: name, index } of text.matchAll(NAME)) {
    const last = paths.at(-1);
    if (last && JOINS.test(text.slice(end, index))) last.push(name);
    else paths.push([name]);
    end = index + name.length;
  }
  return paths;
}

function leadsThrough(path: readonly string[], [top, ...rest]: readonly string[]): boolean {
  const fits = (name: string, written = ""): boolean => written === name || ANY_NAME.test(written);
  return path.some(
    (first, start) => first === top && rest.every((name, at) => fits(name, path[start + 1 + at])),
  );
}
