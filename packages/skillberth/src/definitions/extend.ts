import type { CommandDefinition } from "../cli/command.js";

export const EXTEND_COMMANDS: CommandDefinition[] = [];
