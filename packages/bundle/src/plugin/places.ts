// Where agents look in a plugin. All their layouts are read together, as any may load it.
import { posix } from "node:path";
import { type Json, recordOf } from "./reading.js";

/** Stands in a plugin's tree for what its marketplace declares for it, so that the digest covers that. */
export const PLUGIN_ENTRY_FILE = ".marketplace-entry.json";

/** Other programs use this name too, so what it holds decides. */
export const BARE_MANIFEST = "plugin.json";

export const CLIENT_MANIFESTS = [
  ".claude-plugin/plugin.json",
  ".codex-plugin/plugin.json",
  ".cursor-plugin/plugin.json",
  ".github/plugin/plugin.json",
  ".plugin/plugin.json",
  "gemini-extension.json",
];

export const MANIFESTS = [...CLIENT_MANIFESTS, BARE_MANIFEST];

export const MARKETPLACES = [
  ".claude-plugin/marketplace.json",
  ".agents/plugins/marketplace.json",
  ".cursor-plugin/marketplace.json",
  ".github/plugin/marketplace.json",
  ".plugin/marketplace.json",
];

/** A manifest is optional. Of what else a plugin has, these give it away: a project has the rest too. */
export const TELLING = ["hooks/hooks.json", ".lsp.json", "monitors/monitors.json"];

/** Where one of these is, a plugin or a marketplace may be. */
export const PLUGIN_MARKS = [...MANIFESTS, ...MARKETPLACES, ...TELLING];

/** By kind: the manifest's key, then the files that count without being named. */
export const CONFIGS = {
  hook: ["hooks", "hooks/hooks.json", "hooks.json"],
  "mcp-server": ["mcpServers", ".mcp.json", "mcp.json", ".github/mcp.json"],
  "lsp-server": ["lspServers", ".lsp.json", "lsp.json", ".github/lsp.json"],
  monitor: ["monitors", "monitors/monitors.json"],
  setting: ["settings", "settings.json"],
  app: ["apps", ".app.json"],
} as const;

/** The same for the kinds of which each file is one. */
export const FOLDERS = {
  agent: ["agents", "agents"],
  command: ["commands", "commands"],
  program: ["bin", "bin"],
  workflow: ["workflows", "workflows"],
  "output-style": ["outputStyles", "output-styles"],
  rule: ["rules", "rules"],
  extension: ["extensions", "extensions"],
} as const;

export type ConfigKind = keyof typeof CONFIGS;
export type ComponentKind = ConfigKind | keyof typeof FOLDERS;

const SLOTS = [...Object.values(CONFIGS), ...Object.values(FOLDERS)];
export const COMPONENT_KEYS: string[] = SLOTS.map(([key]) => key);
export const USUAL_PATHS: string[] = SLOTS.flatMap(([, ...paths]) => paths);

/** A manifest, and the parts of it that hold the same keys: one for each client's extras. */
export function sectionsOf(manifest: Json): Json[] {
  const extras = Object.values(recordOf(manifest.extensions));
  return [manifest, manifest.experimental, ...extras].map(recordOf);
}

/** A declared path, from the folder that it is relative to. Null if it is a URL or leads out. */
export function declaredPath(text: string): string | null {
  const typed = text.replaceAll("\\", "/").replace(/^\$\{(?:\w*PLUGIN_ROOT|extensionPath)\}/, ".");
  const path = posix.normalize(typed).replace(/(?<=.)\/$/, "");
  if (/^(\/|[a-z][\w+]*:|\.\.(\/|$))/i.test(path)) return null;
  return path === "." ? "" : path.normalize("NFC");
}
