// How each real agent is pointed at a model at `url`. How it is started is for `eval` to say.
import type { HeadlessAgent } from "../../../packages/forge/src/evals/agents/agent.js";
import { AGENTS } from "../../../packages/forge/src/evals/agents/index.js";
import { claudeListing, codexListing, type Listed, taggedListing } from "./listings.js";
import {
  anthropicMessages,
  chatCompletions,
  geminiContent,
  openAiResponses,
  type Protocol,
  type ToolCall,
} from "./protocols.js";

export interface Driver extends HeadlessAgent {
  package: string;
  protocol: Protocol;
  /** The skills that a request names. */
  listing(request: string): Listed[];
  connect(url: string): { model?: string; args: string[]; env: Record<string, string> };
  /** Settings that it needs, by path below the home folder. They are merged into what is there. */
  settings?: Record<string, object>;
  /** The call by which a model asks for a skill. `entry` is the path of its SKILL.md. */
  useSkill(skill: { name: string; entry: string }): ToolCall;
  shell(command: string): ToolCall;
}

const headless = (id: string) => AGENTS.find((agent) => agent.id === id) as HeadlessAgent;

const claudeCode: Driver = {
  ...headless("claude-code"),
  // Most sessions keep a transcript, which an eval does not.
  args: (usageFile) =>
    headless("claude-code")
      .args(usageFile)
      .filter((arg) => arg !== "--no-session-persistence"),
  package: "@anthropic-ai/claude-code",
  protocol: anthropicMessages,
  listing: claudeListing,
  connect: (url) => ({
    args: [],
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
  ...headless("codex"),
  package: "@openai/codex",
  protocol: openAiResponses,
  listing: codexListing,
  connect(url) {
    const settings = [
      "model_provider=mock",
      `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses"}`,
      "analytics.enabled=false",
      "check_for_update_on_startup=false",
    ];
    const args = settings.flatMap((one) => ["-c", one]);
    return { model: "mock", args, env: {} };
  },
  // It has no skill tool: the model reads the file.
  useSkill: ({ entry }) => codex.shell(`cat '${entry}'`),
  shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
};

const geminiCli: Driver = {
  ...headless("gemini-cli"),
  package: "@google/gemini-cli",
  protocol: geminiContent,
  listing: taggedListing,
  connect: (url) => ({
    model: "gemini-2.5-pro",
    args: [],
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
  ...headless("opencode"),
  package: "opencode-ai",
  protocol: chatCompletions,
  listing: taggedListing,
  connect(url) {
    const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
    const mock = { npm: "@ai-sdk/openai-compatible", options, models: { mock: {} } };
    return {
      model: "mock/mock",
      args: [],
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
  ...headless("github-copilot"),
  package: "@github/copilot",
  protocol: chatCompletions,
  listing: taggedListing,
  connect: (url) => ({
    model: "mock",
    args: [],
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_ALLOW_ALL: "true",
    },
  }),
  useSkill: ({ name }) => ({ tool: "skill", input: { skill: name } }),
  shell: (command) => ({ tool: "bash", input: { command, description: "A command" } }),
};

export const DRIVERS: readonly Driver[] = [claudeCode, codex, geminiCli, openCode, copilotCli];
