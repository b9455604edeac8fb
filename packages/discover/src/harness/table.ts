// Folders are written as the harnesses' own documents write them. One that starts with ~, $ or /
// belongs to the user; any other lies in the project.

/** A program that loads skills, and the rules by which it finds them. */
export interface Harness {
  /** What `-a` takes. */
  readonly id: string;
  /** The project folders that it reads, strongest first. */
  readonly project: readonly string[];
  readonly user: readonly string[];
  /** Where a skill goes when it is installed for this harness alone. */
  readonly install: { readonly project: string; readonly user: string | null };
  /** Folders whose presence shows that it is in use. */
  readonly markers: readonly string[];
  /** How many levels below a skills folder it looks; 1 is direct children. */
  readonly depth: number;
  /** Which folders it enters on the way down. Where that is unknown, any. */
  readonly enters?: Reach;
  /** Who wins when the project and the user have a skill of one name. */
  readonly clash: "project" | "user" | "both-stay" | "unknown";
  /** Whether it also reads its project folders in each folder down to the working one. */
  readonly readsSubfolders: boolean;
  /** False when its rules are only what other installers believe. */
  readonly documented: boolean;
}

export interface Reach {
  readonly dotFolders: boolean;
  /** Whether it goes on looking below a SKILL.md. */
  readonly skills: boolean;
  /** Archives, dependencies, caches and a skill's support folders, which `list` passes over. */
  readonly clutter: boolean;
}

const SHARED_PROJECT_FOLDER = ".agents/skills";
const SHARED_USER_FOLDER = "~/.agents/skills";
const CLAUDE_USER_FOLDER = "$CLAUDE_CONFIG_DIR/skills";
const ANY_DEPTH = 32;

/** What each variable stands for when it is not set. Of several, the first that exists. */
export const VARIABLE_DEFAULTS: Readonly<Record<string, readonly string[]>> = {
  AUTOHAND_HOME: [".autohand"],
  CLAUDE_CONFIG_DIR: [".claude"],
  CODEX_HOME: [".codex"],
  GROK_HOME: [".grok"],
  HERMES_HOME: [".hermes"],
  OPENCLAW_STATE_DIR: [".openclaw", ".clawdbot", ".moltbot"],
  VIBE_HOME: [".vibe"],
  XDG_CONFIG_HOME: [".config"],
};

function documented(
  id: string,
  rules: Pick<Harness, "project" | "user" | "markers" | "clash"> & Partial<Harness>,
): Harness {
  const install = { project: rules.project[0] as string, user: rules.user[0] ?? null };
  return { id, install, depth: 1, readsSubfolders: false, documented: true, ...rules };
}

function plain(id: string, project: string, user: string | null, markers?: string[]): Harness {
  const ownFolder = project.startsWith(".") && project !== SHARED_PROJECT_FOLDER;
  const folders = [...(ownFolder ? [project] : []), ...(user ? [user] : [])];
  return documented(id, {
    project: [project],
    user: user ? [user] : [],
    markers: markers ?? folders.map((folder) => folder.replace(/\/skills$/, "")),
    clash: "unknown",
    documented: false,
  });
}

/** In the order in which discovery searches their folders. */
export const HARNESSES: readonly Harness[] = [
  plain("universal", SHARED_PROJECT_FOLDER, SHARED_USER_FOLDER, []),
  documented("claude-code", {
    project: [".claude/skills"],
    user: [CLAUDE_USER_FOLDER],
    markers: [".claude", "$CLAUDE_CONFIG_DIR"],
    clash: "user",
    readsSubfolders: true,
  }),
  documented("codex", {
    project: [SHARED_PROJECT_FOLDER, ".codex/skills"],
    user: [SHARED_USER_FOLDER, "$CODEX_HOME/skills", "/etc/codex/skills"],
    markers: [".codex", "$CODEX_HOME", "/etc/codex"],
    depth: 6,
    enters: { dotFolders: false, skills: true, clutter: true },
    clash: "both-stay",
    readsSubfolders: true,
  }),
  documented("cursor", {
    project: [SHARED_PROJECT_FOLDER, ".cursor/skills", ".claude/skills", ".codex/skills"],
    user: [SHARED_USER_FOLDER, "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills"],
    markers: [".cursor", "~/.cursor"],
    depth: ANY_DEPTH,
    clash: "unknown",
  }),
  documented("gemini-cli", {
    project: [SHARED_PROJECT_FOLDER, ".gemini/skills"],
    user: [SHARED_USER_FOLDER, "~/.gemini/skills"],
    markers: [".gemini", "~/.gemini"],
    enters: { dotFolders: false, skills: false, clutter: true },
    clash: "project",
  }),
  documented("github-copilot", {
    project: [".github/skills", ".claude/skills", SHARED_PROJECT_FOLDER],
    user: ["~/.copilot/skills", SHARED_USER_FOLDER],
    install: { project: SHARED_PROJECT_FOLDER, user: SHARED_USER_FOLDER },
    markers: ["~/.copilot"],
    depth: ANY_DEPTH,
    enters: { dotFolders: false, skills: false, clutter: true },
    clash: "project",
    readsSubfolders: true,
  }),
  documented("opencode", {
    project: [".opencode/skills", ".opencode/skill", ".claude/skills", SHARED_PROJECT_FOLDER],
    user: [
      ...["$XDG_CONFIG_HOME/opencode/skills", "$XDG_CONFIG_HOME/opencode/skill"],
      ...["~/.opencode/skills", "~/.opencode/skill", "~/.claude/skills", SHARED_USER_FOLDER],
    ],
    depth: ANY_DEPTH,
    enters: { dotFolders: true, skills: true, clutter: true },
    install: { project: SHARED_PROJECT_FOLDER, user: SHARED_USER_FOLDER },
    markers: [".opencode", "$XDG_CONFIG_HOME/opencode"],
    clash: "unknown",
    readsSubfolders: true,
  }),
  documented("windsurf", {
    project: [".windsurf/skills"],
    user: ["~/.codeium/windsurf/skills"],
    markers: [".windsurf", "~/.codeium/windsurf"],
    clash: "unknown",
  }),
  documented("hermes-agent", {
    project: [".hermes/skills", SHARED_PROJECT_FOLDER],
    user: ["$HERMES_HOME/skills"],
    markers: [".hermes", "$HERMES_HOME"],
    depth: ANY_DEPTH,
    enters: { dotFolders: true, skills: true, clutter: false },
    clash: "project",
  }),
  documented("openclaw", {
    project: ["skills", SHARED_PROJECT_FOLDER],
    user: [SHARED_USER_FOLDER, "$OPENCLAW_STATE_DIR/skills"],
    install: { project: "skills", user: "$OPENCLAW_STATE_DIR/skills" },
    markers: ["$OPENCLAW_STATE_DIR"],
    depth: 6,
    enters: { dotFolders: false, skills: true, clutter: false },
    clash: "project",
  }),
  plain("adal", ".adal/skills", "~/.adal/skills"),
  plain("aider-desk", ".aider-desk/skills", "~/.aider-desk/skills"),
  plain("amp", ".agents/skills", "$XDG_CONFIG_HOME/agents/skills", ["$XDG_CONFIG_HOME/amp"]),
  plain("antigravity", ".agents/skills", "~/.gemini/antigravity/skills"),
  plain("antigravity-cli", ".agents/skills", "~/.gemini/antigravity-cli/skills"),
  plain("astrbot", "data/skills", "~/.astrbot/data/skills"),
  plain("augment", ".augment/skills", "~/.augment/skills"),
  plain("autohand-code", ".autohand/skills", "$AUTOHAND_HOME/skills"),
  plain("bob", ".bob/skills", "~/.bob/skills"),
  plain("cline", ".agents/skills", "~/.agents/skills", ["~/.cline"]),
  plain("codearts-agent", ".codeartsdoer/skills", "~/.codeartsdoer/skills"),
  plain("codebuddy", ".codebuddy/skills", "~/.codebuddy/skills"),
  plain("codemaker", ".codemaker/skills", "~/.codemaker/skills"),
  plain("codestudio", ".codestudio/skills", "~/.codestudio/skills"),
  plain("command-code", ".commandcode/skills", "~/.commandcode/skills"),
  plain("continue", ".continue/skills", "~/.continue/skills"),
  plain("cortex", ".cortex/skills", "~/.snowflake/cortex/skills"),
  plain("crush", ".crush/skills", "~/.config/crush/skills"),
  plain("deepagents", ".agents/skills", "~/.deepagents/agent/skills"),
  plain("devin", ".devin/skills", "$XDG_CONFIG_HOME/devin/skills"),
  plain("dexto", ".agents/skills", "~/.agents/skills", ["~/.dexto"]),
  plain("droid", ".agents/skills", "~/.factory/skills"),
  plain("eve", "agent/skills", null),
  plain("firebender", ".agents/skills", "~/.firebender/skills"),
  plain("forgecode", ".forge/skills", "~/.forge/skills"),
  plain("fx", ".agents/skills", "~/.agents/skills", []),
  plain("goose", ".goose/skills", "$XDG_CONFIG_HOME/goose/skills"),
  plain("grok", ".grok/skills", "$GROK_HOME/skills"),
  plain("iflow-cli", ".iflow/skills", "~/.iflow/skills"),
  plain("inference-sh", ".inferencesh/skills", "~/.inferencesh/skills"),
  plain("jazz", ".jazz/skills", "~/.jazz/skills"),
  plain("junie", ".junie/skills", "~/.junie/skills"),
  plain("kilo", ".agents/skills", "~/.kilo/skills"),
  plain("kimchi", ".kimchi/skills", "~/.config/kimchi/harness/skills"),
  plain("kimi-code-cli", ".agents/skills", "~/.agents/skills", ["~/.kimi"]),
  plain("kiro-cli", ".kiro/skills", "~/.kiro/skills"),
  plain("kode", ".kode/skills", "~/.kode/skills"),
  plain("lingma", ".lingma/skills", "~/.lingma/skills"),
  plain("loaf", ".agents/skills", "~/.agents/skills", []),
  plain("mcpjam", ".mcpjam/skills", "~/.mcpjam/skills"),
  plain("minimax-code", ".minimax/skills", "~/.minimax/skills"),
  plain("mistral-vibe", ".vibe/skills", "$VIBE_HOME/skills"),
  plain("moxby", ".moxby/skills", "~/.moxby/skills"),
  plain("mux", ".mux/skills", "~/.mux/skills"),
  plain("neovate", ".neovate/skills", "~/.neovate/skills"),
  plain("ona", ".ona/skills", "~/.ona/skills"),
  plain("openhands", ".openhands/skills", "~/.openhands/skills"),
  plain("pi", ".agents/skills", "~/.agents/skills", ["~/.pi"]),
  plain("pochi", ".pochi/skills", "~/.pochi/skills"),
  plain("posit-assistant", ".posit/assistant/skills", "~/.posit/assistant/skills"),
  plain("promptscript", ".agents/skills", null),
  plain("qoder", ".qoder/skills", "~/.qoder/skills"),
  plain("qoder-cn", ".qoder/skills", "~/.qoder-cn/skills"),
  plain("qwen-code", ".qwen/skills", "~/.qwen/skills"),
  plain("reasonix", ".reasonix/skills", "~/.reasonix/skills"),
  plain("replit", ".agents/skills", "$XDG_CONFIG_HOME/agents/skills", []),
  plain("roo", ".roo/skills", "~/.roo/skills"),
  plain("rovodev", ".rovodev/skills", "~/.rovodev/skills"),
  plain("sarvam-code", ".agents/skills", "~/.agents/skills", []),
  plain("tabnine-cli", ".tabnine/agent/skills", "~/.tabnine/agent/skills"),
  plain("terramind", ".terramind/skills", "~/.terramind/skills"),
  plain("tinycloud", ".tinycloud/skills", "~/.tinycloud/skills"),
  plain("trae", ".trae/skills", "~/.trae/skills"),
  plain("trae-cn", ".trae/skills", "~/.trae-cn/skills"),
  plain("warp", ".agents/skills", "~/.agents/skills", ["~/.warp"]),
  plain("zcode", ".zcode/skills", "~/.zcode/skills"),
  plain("zed", ".agents/skills", "~/.agents/skills", ["$XDG_CONFIG_HOME/zed"]),
  plain("zencoder", ".zencoder/skills", "~/.zencoder/skills"),
  plain("zenflow", ".zencoder/skills", "~/.zencoder/skills", []),
];
