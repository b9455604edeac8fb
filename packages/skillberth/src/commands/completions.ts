import type { CommandDefinition, OptionDefinition, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { COMMON_OPTIONS, GROUPS } from "../definitions/index.js";

/** A point in a command line, and what may come next there. */
interface Stop {
  /** The command words that lead here, joined by spaces. */
  path: string;
  commands: CommandDefinition[];
  options: OptionDefinition[];
}

const SHELLS: Record<string, (stops: readonly Stop[]) => string[]> = { bash, zsh, fish };

export function run({ shell }: { shell: string }): Outcome {
  if (!Object.hasOwn(SHELLS, shell)) {
    throw misuse(
      `There are no completions for ${shell}.`,
      `Choose one of ${Object.keys(SHELLS).join(", ")}.`,
    );
  }
  const top = { name: "", summary: "", subcommands: GROUPS.flatMap(({ commands }) => commands) };
  const script = `${SHELLS[shell]?.(stopsOf(top, "")).join("\n")}\n`;
  return { data: { shell, script }, text: script, verbatim: true };
}

function stopsOf({ subcommands = [], options = [] }: CommandDefinition, path: string): Stop[] {
  const below = subcommands.flatMap((command) =>
    [command.name, ...(command.aliases ?? [])].flatMap((name) =>
      stopsOf(command, `${path} ${name}`.trim()),
    ),
  );
  return [{ path, commands: subcommands, options: [...options, ...COMMON_OPTIONS] }, ...below];
}

function flagsOf({ flags }: OptionDefinition): string[] {
  return flags.split(/[ ,]+/).filter((word) => word.startsWith("-"));
}

function bash(stops: readonly Stop[]): string[] {
  const known = stops.slice(1).map(({ path }) => `' ${path}'`);
  const cases = stops.flatMap(({ path, commands, options }) => {
    const here = path === "" ? "" : ` ${path}`;
    const names = commands.map(({ name }) => name).join(" ");
    return [
      ...options.flatMap((option) => {
        const patterns = flagsOf(option).map((flag) => `'${here}/${flag}'`);
        return option.choices
          ? `    ${patterns.join("|")}) names='${option.choices.join(" ")}' ;;`
          : [];
      }),
      `    '${here}/'*) names='${names}' flags='${options.flatMap(flagsOf).join(" ")} --help' ;;`,
    ];
  });
  return [
    "_skillberth() {",
    `  local at='' names='' flags='' word current=\${COMP_WORDS[COMP_CWORD]}`,
    `  for word in "\${COMP_WORDS[@]:1:$((COMP_CWORD - 1))}"; do`,
    `    case "$at $word" in ${known.join("|")}) at="$at $word" ;; esac`,
    "  done",
    `  case "$at/\${COMP_WORDS[COMP_CWORD-1]}" in`,
    ...cases,
    "  esac",
    '  case "$current" in -*) names=$flags ;; esac',
    '  COMPREPLY=($(compgen -W "$names" -- "$current"))',
    "}",
    "complete -o default -F _skillberth skillberth",
  ];
}

function zsh(stops: readonly Stop[]): string[] {
  return [
    "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }",
    "autoload -Uz bashcompinit && bashcompinit",
    ...bash(stops),
  ];
}

function fish(stops: readonly Stop[]): string[] {
  const quote = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const completions = stops.flatMap(({ path, commands, options }) => {
    const start = `complete -c skillberth -n ${quote(`__skillberth_at "${path}"`)}`;
    return [
      ...commands.map(({ name, summary }) => `${start} -f -a ${name} -d ${quote(summary)}`),
      ...options.map((option) => {
        const names = flagsOf(option).map((flag) =>
          flag.replace(/^--/, "-l ").replace(/^-(\w)$/, "-s $1"),
        );
        const value = option.choices
          ? ` -x -a ${quote(option.choices.join(" "))}`
          : option.flags.includes("<")
            ? " -r"
            : "";
        return `${start} ${names.join(" ")}${value} -d ${quote(option.description)}`;
      }),
    ];
  });
  return [
    "function __skillberth_at",
    "  set -l at ''",
    "  for word in (commandline -opc)[2..-1]",
    '    set -l next (string trim -- "$at $word")',
    `    contains -- "$next" ${stops
      .slice(1)
      .map(({ path }) => quote(path))
      .join(" ")}; and set at "$next"`,
    "  end",
    '  test "$at" = "$argv[1]"',
    "end",
    ...completions,
  ];
}
