import { stripVTControlCharacters } from "node:util";

/** The ways in which a log marks a command. In each, group 1 is the command. */
const MARKED: readonly RegExp[] = [
  // A prompt: `$`, `me@host:~$`, `[me@host dir]#`, `me@host dir %`, `(venv) ~/dir $`, `bash-5.2$`.
  /^\s{0,4}(?:\([\w. -]{1,40}\) )?(?:[$❯]|\[?[\w.-]{1,64}@[\w.-]{1,64}(?:[:\] ][^$#%>]{0,200})?(?:[$#>]| %)|[~/][^$]{0,200}\$|\w{0,4}sh-[\d.]{1,8}[$#]) (.*)$/,
  // PowerShell and cmd.exe.
  /^(?:PS [^>]{0,260}|PS|[A-Za-z]:\\[^>]{0,260})> ?(.*)$/,
  // The history files of zsh and fish.
  /^(?:: \d{9,}:\d+;|- cmd: )(.*)$/,
  /^% (.*)$/,
];
/** What `set -x` prints, unless the lines are those of a diff. */
const TRACED = /^\+{1,4} (.*)$/;
const IN_DIFF = /^(?:- |@@ |\+\+\+ b\/)/;
const NUMBERED = /^\s*\d+\*? {2}(?:\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)? +)?(\S.*)$/;
const BARE = /^(?!#)\s*(\S.*)$/;
const LIST_OF_COMMANDS = /history(\.txt)?$|\.(ba|z)?sh$/i;
const CONTINUES = /(?:\\|\||&&)$/;
const HERE_DOCUMENT = /(?<!<)<<-? ?["']?([A-Za-z_]\w*)["']?/;
const MAX_CONTINUED_LINES = 200;

/** The commands in a terminal log, a trace or a history file, in order. */
export function commandsInShellLog(text: string, fileName: string): string[] {
  const lines = asShown(text);
  const form = formOf(lines, fileName);
  const commands: string[] = [];
  for (let index = 0; form && index < lines.length; index++) {
    const first = form.exec(lines[index] ?? "")?.[1]?.trim();
    if (!first || first.startsWith("#")) continue;
    const more = continuationOf(first, lines.slice(index + 1, index + 1 + MAX_CONTINUED_LINES));
    commands.push([first, ...more].join("\n"));
    index += more.length;
  }
  return commands;
}

/** One form holds for a whole file, so that output which looks like another form stays output. */
function formOf(lines: readonly string[], fileName: string): RegExp | undefined {
  const filled = lines.filter((line) => line !== "");
  if (filled.every((line) => NUMBERED.test(line))) return NUMBERED;
  const has = (form: RegExp): boolean => filled.some((line) => form.test(line));
  const [opening = ""] = filled;
  const isTrace = has(TRACED) && (TRACED.test(opening) || !has(IN_DIFF));
  const isList = LIST_OF_COMMANDS.test(fileName) || /^#\d{9,}$/.test(opening);
  return MARKED.find(has) ?? (isTrace ? TRACED : isList ? BARE : undefined);
}

function continuationOf(first: string, following: readonly string[]): string[] {
  const taken: string[] = [];
  let last = first;
  // The shell shows `> ` before each line that continues a command.
  const rest = following.map((line) => line.replace(/^(?:heredoc|pipe|cmdand)?>(?: |$)/, ""));
  while (CONTINUES.test(last) && rest.length > 0) {
    last = rest.shift() ?? "";
    taken.push(last);
  }
  const delimiter = HERE_DOCUMENT.exec([first, ...taken].join("\n"))?.[1];
  return [...taken, ...rest.slice(0, rest.findIndex((line) => line.trim() === delimiter) + 1)];
}

/** The lines as a terminal showed them: no colours, and corrections applied. */
function asShown(text: string): string[] {
  // A window title is an escape sequence with spaces in it, which Node leaves.
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what is being removed
  const untitled = text.replace(/\x1b\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)/g, "");
  const ending = text.includes("\n") ? /\r*\n/ : /\r/;
  return stripVTControlCharacters(untitled)
    .replace(/[\u00a0\u202f]/g, " ")
    .split(ending)
    .map((line) => {
      const typed = line.slice(line.lastIndexOf("\r") + 1);
      return (typed.includes("\b") ? withoutErased(typed) : typed)
        .replace(/[^\P{Cc}\t]/gu, "")
        .trimEnd();
    });
}

function withoutErased(line: string): string {
  const kept: string[] = [];
  for (const character of line) {
    if (character === "\b") kept.pop();
    else kept.push(character);
  }
  return kept.join("");
}
