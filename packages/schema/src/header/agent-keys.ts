// Keys beyond the specification that change what an agent does, and only where they stand.

export const CLAUDE_CODE_SWITCHES: readonly string[] = [
  "disable-model-invocation",
  "user-invocable",
  "background",
];
export const CLAUDE_CODE_KEYS: readonly string[] = [
  ...CLAUDE_CODE_SWITCHES,
  ...["when_to_use", "argument-hint", "arguments", "disallowed-tools", "model", "effort"],
  ...["context", "agent", "hooks", "paths", "shell"],
];
/** It also reads two of Claude Code's switches. `homepage` it only shows. */
const OPENCLAW_KEYS = ["command-dispatch", "command-tool", "command-arg-mode"];
const HERMES_KEYS = [
  ...["platforms", "environments", "required_environment_variables", "required_credential_files"],
  // Older ways to ask for a variable, which it still reads.
  ...["prerequisites", "setup"],
];
/**
 * As text these would no longer be read as the map or the switch that they are. OpenClaw read
 * `clawdbot` until July 2026.
 */
const METADATA_KEYS = ["openclaw", "clawdbot", "hermes", "internal"];

/** Those under `metadata` are spelled as `metadata.openclaw`. */
export const AGENT_KEYS: readonly string[] = [
  ...CLAUDE_CODE_KEYS,
  ...OPENCLAW_KEYS,
  ...HERMES_KEYS,
  ...METADATA_KEYS.map((key) => `metadata.${key}`),
];
