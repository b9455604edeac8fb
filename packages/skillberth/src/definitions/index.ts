import type { CommandDefinition } from "../cli/command.js";
import { BOARD_COMMANDS } from "./board.js";
import { EXPORT_COMMANDS } from "./export.js";
import { EXTEND_COMMANDS } from "./extend.js";
import { FORGE_COMMANDS } from "./forge.js";
import { GUARD_COMMANDS } from "./guard.js";
import { HEADER_COMMANDS } from "./header.js";
import { INSTALL_COMMANDS } from "./install.js";
import { LIBRARY_COMMANDS } from "./library.js";
import { PUBLISH_COMMANDS } from "./publish.js";
import { SCAFFOLD_COMMANDS } from "./scaffold.js";
import { SHELL_COMMANDS } from "./shell.js";
import { TRUST_COMMANDS } from "./trust.js";
import { VET_COMMANDS } from "./vet.js";

export { COMMON_OPTIONS } from "./options.js";

export const GROUPS: { title: string; commands: CommandDefinition[] }[] = [
  { title: "Write", commands: [...SCAFFOLD_COMMANDS, ...HEADER_COMMANDS, ...FORGE_COMMANDS] },
  { title: "Ship", commands: [...EXPORT_COMMANDS, ...PUBLISH_COMMANDS] },
  { title: "Review", commands: [...VET_COMMANDS, ...TRUST_COMMANDS, ...GUARD_COMMANDS] },
  { title: "Install", commands: INSTALL_COMMANDS },
  { title: "Use", commands: [...LIBRARY_COMMANDS, ...BOARD_COMMANDS] },
  { title: "Extend", commands: [...EXTEND_COMMANDS, ...SHELL_COMMANDS] },
];

/** The first screen of help: enough to take a skill from its author to an agent, and back. */
export const EVERYDAY: ReadonlySet<string> = new Set(
  (
    "init create validate export publish vet review approve audit guard " +
    "install update remove list doctor restore board"
  ).split(" "),
);

/** The words that no handler may take. */
export const BUILT_IN_NAMES: ReadonlySet<string> = new Set([
  "help",
  ...GROUPS.flatMap(({ commands }) => commands).flatMap(({ name, aliases = [] }) => [
    name,
    ...aliases,
  ]),
]);
