import type { CommandDefinition } from "../cli/command.js";

export const HEADER_COMMANDS: CommandDefinition[] = [];
