import type { CommandDefinition } from "../cli/command.js";

export const SCAFFOLD_COMMANDS: CommandDefinition[] = [];
