import type { SkillberthError } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import type { Progress } from "./progress.js";

/** A command as plain data: help, the manual and completions are all made from it. */
export interface CommandDefinition {
  name: string;
  aliases?: string[];
  /** One line, starting with a verb. */
  summary: string;
  /** Further sentences for `--help` and the manual. */
  details?: string;
  /** `syntax` is `<name>`, `[name]` or `<names...>`; the input has each under its camel-cased name. */
  arguments?: { syntax: string; description: string }[];
  options?: OptionDefinition[];
  /** Whole command lines, without the leading `skillberth`. */
  examples?: string[];
  /** It always runs as with `--dry-run`. */
  writesNothing?: boolean;
  subcommands?: CommandDefinition[];
  /** Imports the command's code, which nothing else may do at start-up. */
  load?(): Promise<{ run(input: never, context: Context): Outcome | Promise<Outcome> }>;
}

export interface OptionDefinition {
  flags: string;
  description: string;
  choices?: readonly string[];
  default?: string;
  /** Takes a whole number, zero or more. */
  integer?: boolean;
  /** Takes several words, which commas may join too. */
  list?: boolean;
}

export interface Context {
  workspace: Workspace;
  json: boolean;
  /** `-y`. It answers questions; it never grants trust or discards edits. */
  yes: boolean;
  /** Nothing may be written, anywhere. */
  dryRun: boolean;
  /** Whether a person is there to answer a prompt. */
  interactive: boolean;
  /** A path as the user typed it, made absolute. */
  resolve(path: string): string;
  /** A path as people like to read it: relative to the working folder, or under `~`. */
  display(path: string): string;
  /** To stderr, at once and on one line. With `--json`, put the same fact in the data too. */
  warn(message: string): void;
  note(message: string): void;
  /** A counter on stderr, shown only on a terminal. */
  progress(label: string, total?: number): Progress;
}

export interface Outcome {
  /** What `--json` prints. */
  data: object;
  /** What people read. Control characters in it are made visible before it is printed. */
  text: string | string[] | (() => string | string[]);
  /** Print `text` untouched when stdout is not a terminal: for a body, a patch or a page. */
  verbatim?: boolean;
  /** A check found problems: exit status 1. */
  problems?: boolean;
  /** Part of the work failed. The rest is still reported, and this decides the exit status. */
  error?: SkillberthError;
  /** What happened, for the project's hooks. */
  events?: { name: string; payload: object }[];
  /** For a server: the process ends when this settles. */
  running?: Promise<void>;
}
