import type { CommandDefinition } from "../cli/command.js";

export const PUBLISH_COMMANDS: CommandDefinition[] = [];
