import type { CommandDefinition } from "../cli/command.js";

export const LIBRARY_COMMANDS: CommandDefinition[] = [];
