// The command reference, from the definitions that `--help` is made of.

import { groupBy } from "../../../packages/schema/src/lists.js";
import type {
  CommandDefinition,
  OptionDefinition,
} from "../../../packages/skillberth/src/cli/command.js";
import { COMMON_OPTIONS, GROUPS } from "../../../packages/skillberth/src/definitions/index.js";
import { code, codes, paragraphs, plain, table } from "./markdown.js";

/** An option that this many commands word alike is explained once. */
const SHARED_FROM = 3;

function withSubcommands(command: CommandDefinition): CommandDefinition[] {
  const inner = (command.subcommands ?? []).map((one) => ({
    ...one,
    name: `${command.name} ${one.name}`,
  }));
  return [command, ...inner.flatMap(withSubcommands)];
}

const longName = ({ flags }: OptionDefinition) => /--[\w-]+/.exec(flags)?.[0] ?? flags;

function meaningOf({ description, choices, default: fallback }: OptionDefinition) {
  const among = choices ? `: ${codes(choices)}` : "";
  return `${description}${among}${fallback ? ` (default ${code(fallback)})` : ""}`;
}

const wording = (option: OptionDefinition) => `${option.flags} ${meaningOf(option)}`;

/** For each flag, its commonest wording, where enough commands have that. Choices stay in place. */
function sharedOptions(commands: CommandDefinition[]) {
  const all = commands.flatMap(({ options = [] }) => options.filter(({ choices }) => !choices));
  all.sort((a, b) => longName(a).localeCompare(longName(b), "en"));
  return [...groupBy(all, longName).values()].flatMap((namesakes) => {
    const [alike] = [...groupBy(namesakes, wording).values()].sort((a, b) => b.length - a.length);
    return alike.length >= SHARED_FROM ? alike[0] : [];
  });
}

function sectionOf(command: CommandDefinition, shared: Set<string>) {
  const { name, summary, details = "", aliases = [], options = [], examples = [] } = command;
  const isShared = (option: OptionDefinition) => shared.has(wording(option));
  const common = options.filter(isShared).map(longName);
  const items = [
    ...(command.arguments ?? []).map(({ syntax, description }) => [syntax, description]),
    ...options.filter((one) => !isShared(one)).map((one) => [one.flags, meaningOf(one)]),
  ].map(([syntax, meaning]) => `- ${code(syntax)}: ${plain(meaning)}`);
  if (common.length > 0) items.push(`- Shared: ${codes(common)}`);
  const also = aliases.length > 0 ? `Also spelled ${codes(aliases)}.` : "";
  return paragraphs(
    `### ${name}`,
    plain([summary.replace(/(?<!\?)$/, "."), details, also].filter(Boolean).join(" ")),
    items.join("\n"),
    examples.length > 0 ? `\`\`\`sh\nskillberth ${examples[0]}\n\`\`\`` : "",
  );
}

export function commandReference() {
  const shared = sharedOptions(GROUPS.flatMap(({ commands }) => commands.flatMap(withSubcommands)));
  const wordings = new Set(shared.map(wording));
  const rows = (options: OptionDefinition[]) =>
    options.map((option) => [code(option.flags), meaningOf(option)]);
  const links = (commands: CommandDefinition[]) =>
    commands.map(({ name }) => `[${name}](#${name})`).join(", ");
  return paragraphs(
    table(
      ["Group", "Commands"],
      GROUPS.map(({ title, commands }) => [title, links(commands)]),
    ),
    "## Shared options",
    table(["Every command takes", "Meaning"], rows(COMMON_OPTIONS)),
    table(["Where a command lists it as shared", "Meaning"], rows(shared)),
    ...GROUPS.flatMap(({ title, commands }) => [
      `## ${title}`,
      ...commands.flatMap(withSubcommands).map((command) => sectionOf(command, wordings)),
    ]),
  );
}
