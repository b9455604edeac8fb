import type { CommandDefinition } from "../cli/command.js";

export const INSTALL_COMMANDS: CommandDefinition[] = [];
