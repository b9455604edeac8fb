import type { CommandDefinition } from "../cli/command.js";

export const TRUST_COMMANDS: CommandDefinition[] = [];
