// The files that a tool call would read or run, as far as its words tell. It is a reading, not a
// proof: a path that a command builds as it runs is beyond it.

import { existsSync, readdirSync } from "node:fs";
import { basename, join, parse as parsePath, resolve } from "node:path";
import type { Workspace } from "@skillberth/workspace";
import { expandHome } from "@skillberth/workspace";
import picomatch from "picomatch/posix.js";
import { type ParseEntry, parse } from "shell-quote";
import type { Input } from "../adapters/adapter.js";

type Place = Pick<Workspace, "cwd" | "home" | "env">;

/** The agents' tools name their files and their working folder by these keys. */
const PATH_KEYS = ["file_path", "filePath", "path", "paths", "include", "dir_path"];
const FOLDER_KEYS = ["workdir", "dir_path"];

/** This is how a refusal is looked into and settled. */
const OURS =
  /^(?:(?:npx|pnpm|yarn|bunx|p?npm exec|node)(?: -\S*)* )?(?:\S*\/)?skillberth(?:@\S+|\.c?js)?(?: |$)/;

/** They neither show nor run a file, unless their output is handed on as arguments. */
const HARMLESS = new RegExp(
  `^(?:${[
    "ls|tree|pwd|stat|du|wc|test|\\[|echo|printf|true|false|exit|find(?!.* -(?:exec|ok))",
    "rm|rmdir|mkdir|mv|touch|chmod",
    "git (?:status|add|rm|mv|commit|checkout|restore|clean|stash|ls-files|check-ignore)",
  ].join("|")})(?: |$)`,
  "s",
);

/** Absolute paths that exist. A working folder is among them, since `make` names no file. */
export function filesOf(tool: Input, place: Place): string[] {
  const textsAt = (keys: string[]): string[] =>
    keys.flatMap((key) => tool[key]).filter((value) => typeof value === "string");
  const command = textsAt(["command"]).join(" ");
  if (command === "") return textsAt(PATH_KEYS).flatMap((word) => expand(word, place));

  const here = { ...place, cwd: resolve(place.cwd, ...textsAt(FOLDER_KEYS)) };
  return [...new Set(filesIn(command, here))];
}

function filesIn(script: string, start: Place, depth = 0): string[] {
  const files: string[] = [];
  const variables = { ...start.env, HOME: start.home } as Record<string, string>;
  const handsOn = /\bxargs\b|\$\(|`|\|\s*(?:ba|z)?sh\b|\|\s*while\b/.test(script);
  // A subshell or a failure may undo a cd, so every folder so far stays possible.
  const folders = [start.cwd];

  for (const words of commandsIn(script)) {
    const cwd = folders.at(-1) as string;
    const filled = words.map((word) =>
      word.replace(/\$\{(\w+)\}/g, (_, name) => (name === "PWD" ? cwd : (variables[name] ?? "*"))),
    );
    while (/^(?:\w+=|(?:export|if|then|else|do|\{|!)$)/.test(filled[0] ?? "")) {
      const [, name, value] = /^(\w+)=(.*)/s.exec(filled.shift() as string) ?? [];
      if (name) variables[name] = value as string;
    }
    const line = filled.join(" ");
    if (/^(?:cd|pushd)\b/.test(line)) {
      const target = filled.slice(1).find((word) => !word.startsWith("-")) ?? "~";
      folders.push(...folders.flatMap((from) => expand(target, { ...start, cwd: from })));
      continue;
    }
    if (line === "" || OURS.test(line) || (!handsOn && HARMLESS.test(line))) continue;

    files.push(cwd);
    for (const from of new Set(folders)) {
      const place = { ...start, cwd: from };
      files.push(...filled.flatMap((word) => filesInWord(word, place, depth)));
    }
  }
  return files;
}

/** A word may be a path, hold some (`--file=x`, `open('x')`), or be a script for another shell. */
function filesInWord(word: string, place: Place, depth: number): string[] {
  const whole = expand(word, place);
  if (whole.length > 0) return whole;
  const parts = word.split(/[\s"'`=(),:@]+/).filter((part) => part !== word && part.includes("/"));
  const isScript = depth < 2 && /^\s*cd\s|\/.*\s|\s.*\//s.test(word);
  return [
    ...parts.flatMap((part) => expand(part, place)),
    ...(isScript ? filesIn(word, place, depth + 1) : []),
  ];
}

/** Each simple command's words. A variable is left as `${name}`, and what is written to is left out. */
function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  let isWrittenTo = false;
  for (const token of tokensOf(script)) {
    if (typeof token !== "string" && "comment" in token) {
      return [...commands, ...commandsIn(token.comment.replace(/^.*/, ""))];
    }
    const word = typeof token === "string" ? token : token.op === "glob" ? token.pattern : null;
    const operator = word === null ? (token as { op: string }).op : "";
    if (word !== null && !isWrittenTo) commands.at(-1)?.push(word);
    isWrittenTo = /^&?>[>|&]?$/.test(operator);
    if (word === null && !isWrittenTo) commands.push([]);
  }
  return commands;
}

function tokensOf(script: string): ParseEntry[] {
  // The parser takes a line break for a space.
  const separated = script.replaceAll("\\\n", "").replaceAll("\n", "\n;");
  try {
    return parse(separated, (name) => (name === "" ? "$" : `\${${name}}`));
  } catch {
    // It knows few of the shell's substitutions. Every word is then taken for a path.
    return ["sh", ...separated.split(/[\s"'`;|&()<>]+/)];
  }
}

/** The paths that exist and that a word stands for, after `~` and wildcards. */
function expand(word: string, { cwd, home }: Place): string[] {
  if (word === "" || word.length > 4096 || word.includes("\0")) return [];
  const typed = expandHome(word, home);
  const literal = resolve(cwd, typed);
  if (existsSync(literal)) return [literal];
  if (!/[*?[{]/.test(typed)) return [];

  const { root } = parsePath(typed);
  let paths = [root || cwd];
  for (const part of typed.slice(root.length).split("/").filter(Boolean)) {
    paths = paths.flatMap((folder) => childrenLike(part, folder));
  }
  return paths;
}

function childrenLike(pattern: string, folder: string): string[] {
  const literal = join(folder, pattern);
  if (existsSync(literal)) return [literal];
  if (!/[*?[{]/.test(pattern)) return [];
  try {
    const isMatch = picomatch(pattern);
    const children = readdirSync(folder).map((name) => join(folder, name));
    return children.filter((child) => isMatch(basename(child)));
  } catch {
    // It is a file, or closed to the command as well.
    return [];
  }
}
