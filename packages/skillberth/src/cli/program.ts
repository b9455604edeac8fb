import { Command, Help, InvalidArgumentError, Option } from "commander";
import { version } from "../../package.json";
import { COMMON_OPTIONS, EVERYDAY, GROUPS } from "../definitions/index.js";
import type { CommandDefinition, OptionDefinition } from "./command.js";

export type Dispatch = (
  definition: CommandDefinition,
  input: Record<string, unknown>,
) => Promise<void>;

const MORE_HELP = `
More:
  help <command>          Show a command's flags and examples
  help --all              List every command`;

const WAYS_BACK = `
Which command brings a skill back? \`restore <name>\` can tell you.
  install                   The lock wants it, and its folder is missing
  rollback <name>           It was installed, updated or removed by mistake
  enable <name>             It was disabled
  restore <name>            An own skill was archived, retired or deleted
  sync --restore            Every own skill that was deleted
  audit --restore <name>    It was moved to quarantine`;

interface Extras {
  /** The handler that the command line names. */
  handler?: CommandDefinition | null;
  /** Help lists every command, not only the everyday ones. */
  listsAll?: boolean;
  /** The command line's first word. Where that is a command, no other is needed. */
  first?: string;
}

/** Turns the definitions into a parser. It throws a CommanderError where commander would exit. */
export function buildProgram(
  dispatch: Dispatch,
  { handler, listsAll = false, first = "" }: Extras = {},
): Command {
  const program = new Command("skillberth")
    .description(
      "Carry Agent Skills from author to agent: the bytes reviewed are the bytes that run.",
    )
    .version(version)
    .enablePositionalOptions()
    .configureHelp({ subcommandTerm, ...(!listsAll && { formatHelp: formatFirstScreen }) })
    .addHelpText("after", listsAll ? WAYS_BACK : MORE_HELP)
    .exitOverride()
    .configureOutput({ outputError: () => {} });
  // Before the command's name they are accepted too, as `git` users expect.
  for (const option of COMMON_OPTIONS) program.addOption(toOption(option));

  const named = GROUPS.flatMap(({ commands }) => commands).find(({ name, aliases = [] }) =>
    [name, ...aliases].includes(first),
  );
  if (named) {
    addCommand(program, named, dispatch);
    return program;
  }

  for (const { title, commands } of GROUPS) {
    program.commandsGroup(`${title}:`);
    for (const definition of commands) addCommand(program, definition, dispatch);
  }
  program.helpCommand("help [command]", "Show a command's flags and examples");
  if (handler) addCommand(program, handler, dispatch);
  return program;
}

/** The others are not hidden from the parser, which has to suggest them after a typing slip. */
function formatFirstScreen(command: Command, helper: Help): string {
  if (!command.parent) {
    helper.visibleCommands = ({ commands }) => commands.filter((one) => EVERYDAY.has(one.name()));
  }
  return Help.prototype.formatHelp.call(helper, command, helper);
}

/** Every command takes options, so the list of commands does not say so. */
function subcommandTerm(command: Command): string {
  const rest = command.usage().replace(/^\[options\] ?/, "");
  return `${[command.name(), ...command.aliases()].join("|")} ${rest}`.trim();
}

function addCommand(parent: Command, definition: CommandDefinition, dispatch: Dispatch): void {
  const { name, aliases = [], summary, details, options = [], examples = [] } = definition;
  const command = parent
    .command(name)
    .aliases(aliases)
    .summary(summary)
    .description(details ? `${summary}.\n\n${details}` : `${summary}.`);
  for (const { syntax, description } of definition.arguments ?? [])
    command.argument(syntax, description);
  for (const option of [...options, ...COMMON_OPTIONS]) command.addOption(toOption(option));
  if (examples.length > 0) {
    command.addHelpText(
      "after",
      `\nExamples:\n${examples.map((line) => `  skillberth ${line}`).join("\n")}`,
    );
  }
  for (const subcommand of definition.subcommands ?? []) addCommand(command, subcommand, dispatch);
  if (!definition.load) return;

  command.action(() => {
    const named = command.registeredArguments.map((argument, index) => [
      camelCase(argument.name()),
      command.processedArgs[index],
    ]);
    return dispatch(definition, { ...command.optsWithGlobals(), ...Object.fromEntries(named) });
  });
}

/** The key under which a command's input holds an argument or option. */
export function camelCase(name: string): string {
  return name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
}

function toOption({
  flags,
  description,
  choices,
  default: fallback,
  integer,
  list,
}: OptionDefinition): Option {
  const option = new Option(flags, description);
  if (choices) option.choices(choices);
  if (integer) option.argParser(toInteger);
  if (list) option.argParser((word, earlier: string[] = []) => [...earlier, ...word.split(",")]);
  if (fallback !== undefined) option.default(integer ? toInteger(fallback) : fallback);
  return option;
}

function toInteger(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}
