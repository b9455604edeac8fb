import type { CommandDefinition } from "../cli/command.js";

export const FORGE_COMMANDS: CommandDefinition[] = [];
