import type { CommandDefinition } from "../cli/command.js";

export const EXPORT_COMMANDS: CommandDefinition[] = [];
