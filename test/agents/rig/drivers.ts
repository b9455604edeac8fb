// How each real agent is started for one prompt, against a model at `url`.
import { claudeListing, codexListing, type Listed, taggedListing } from "./listings.js";
import {
  anthropicMessages,
  chatCompletions,
  geminiContent,
  openAiResponses,
  type Protocol,
  type ToolCall,
} from "./protocols.js";

export interface Driver {
  /** The harness's id. */
  id: string;
  package: string;
  program: string;
  protocol: Protocol;
  /** The skills that a request names. */
  listing(request: string): Listed[];
  launch(url: string, prompt: string): { args: string[]; env: Record<string, string> };
  /** Settings that it needs, by path below the home folder. They are merged into what is there. */
  settings?: Record<string, object>;
  /** The call by which a model asks for a skill. `entry` is the path of its SKILL.md. */
  useSkill(skill: { name: string; entry: string }): ToolCall;
  shell(command: string): ToolCall;
}

const claudeCode: Driver = {
  id: "claude-code",
  package: "@anthropic-ai/claude-code",
  program: "claude",
  protocol: anthropicMessages,
  listing: claudeListing,
  launch: (url, prompt) => ({
    args: ["-p", prompt, "--allowedTools", "Skill,Bash,Read"],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  useSkill: ({ name }) => ({ tool: "Skill", input: { skill: name } }),
  shell: (command) => ({ tool: "Bash", input: { command } }),
};

const codex: Driver = {
  id: "codex",
  package: "@openai/codex",
  program: "codex",
  protocol: openAiResponses,
  listing: codexListing,
  launch(url, prompt) {
    const settings = [
      "model_provider=mock",
      `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
      "analytics.enabled=false",
      "check_for_update_on_startup=false",
    ];
    const args = ["exec", "-m", "mock", ...settings.flatMap((one) => ["-c", one]), prompt];
    return { args, env: {} };
  },
  // It has no skill tool: the model reads the file.
  useSkill: ({ entry }) => codex.shell(`cat '${entry}'`),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
};

const geminiCli: Driver = {
  id: "gemini-cli",
  package: "@google/gemini-cli",
  program: "gemini",
  protocol: geminiContent,
  listing: taggedListing,
  launch: (url, prompt) => ({
    args: [
      ...["-m", "gemini-2.5-pro", "--allowed-tools", "activate_skill,run_shell_command"],
      ...["-p", prompt],
    ],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "dummy",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
  }),
  settings: {
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      // The tree would name folders that it has not loaded.
      context: { includeDirectoryTree: false },
    },
  },
  useSkill: ({ name }) => ({ tool: "activate_skill", input: { name } }),
  shell: (command) => ({ tool: "run_shell_command", input: { command } }),
};

const openCode: Driver = {
  id: "opencode",
  package: "opencode-ai",
  program: "opencode",
  protocol: chatCompletions,
  listing: taggedListing,
  launch(url, prompt) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const mock = { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } };
    return {
      args: ["run", "-m", "mock/mock", "--title", "t", prompt],
      env: {
        OPENCODE_DISABLE_AUTOUPDATE: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock } }),
        npm_config_offline: "true",
      },
    };
  },
  useSkill: ({ name }) => ({ tool: "skill", input: { name } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "A command" } }),
};

const copilotCli: Driver = {
  id: "github-copilot",
  package: "@github/copilot",
  program: "copilot",
  protocol: chatCompletions,
  listing: taggedListing,
  launch: (url, prompt) => ({
    args: ["-p", prompt, "--allow-all-tools", "--no-auto-update"],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
      COPILOT_ALLOW_ALL: "true",
    },
  }),
  useSkill: ({ name }) => ({ tool: "skill", input: { skill: name } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "A command" } }),
};

export const DRIVERS: readonly Driver[] = [claudeCode, codex, geminiCli, openCode, copilotCli];
