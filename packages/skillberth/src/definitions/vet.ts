import type { CommandDefinition } from "../cli/command.js";

export const VET_COMMANDS: CommandDefinition[] = [];
