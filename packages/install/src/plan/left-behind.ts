// What an install of a skill out of a plugin does not take, and whether the skill needs it.
import { posix } from "node:path";
import type { PluginComponent, PluginOutline, SkillTree } from "@skillberth/bundle";
import type { Offer } from "@skillberth/review";
import { decodeText, expected, isBinary, positionsIn } from "@skillberth/schema";

export interface LeftPart extends Omit<PluginComponent, "kind"> {
  /** `file` is any other file of the plugin. Those are listed only if the skill refers to them. */
  kind: PluginComponent["kind"] | "file";
  /** The first place where the skill does. */
  referredToAt: { file: string; line: number } | null;
}

export interface LeftBehind {
  plugin: string;
  parts: LeftPart[];
  /** Where the skill speaks of MCP servers or connectors, if the plugin has some and it names none. */
  serversMentionedAt: LeftPart["referredToAt"];
}

type Plugin = Awaited<ReturnType<NonNullable<Offer["plugins"]>>>[number];
type Sighted = Map<string, LeftPart["referredToAt"]>;

/** A path from the plugin's root, or one that climbs out of the skill. */
const OUTWARD = /(?:PLUGIN_ROOT\}?["']?|\.\.)((?:\/[\w.@+-]*[\w@+-]|\/\.\.)+)/g;

/** How prose and code name a part of each kind. `@` is its name. Hooks and the like have none. */
const MENTIONS: Partial<Record<LeftPart["kind"], string>> = {
  "mcp-server":
    "mcp__(?:\\w+_)?@__|\\b@[`*\"']*(?:'s)? (?:MCP|connector|server)|\\b(?:MCP|connector)s?\\b[^.\\n]{0,40}\\b@(?![\\w-])",
  agent:
    "(?:subagent_type|agent)[`\"']?\\s*[:=]?\\s*[`*\"']+(?:[\\w-]+:)?@(?![\\w-])|(?<![\\w-])@[`*\"']* (?:sub-?)?agent|\\x40(?:agent-)?(?:[\\w-]+:)?@(?![\\w-])",
  command: "(?<![\\w./-])/(?:[\\w-]+:)?@(?![\\w/-])",
  workflow: "(?<![\\w./-])/(?:[\\w-]+:)?@(?![\\w/-])|(?<![\\w-])@[`*\"']+ workflow",
  program: "(?:^\\s*(?:\\$ )?|[`\"'(|;&] ?|\\b(?:run|call|use) )@(?![\\w-])",
};

const ANY_SERVER = /\bMCP\b|\b[Cc]onnectors?\b/;

/** Reads each plugin's outline once, however many of its skills are taken. */
export class Leftovers {
  readonly #outlines = new Map<Plugin, Promise<PluginOutline>>();

  constructor(private readonly warnings: string[]) {}

  async of(offer: Offer, tree: SkillTree): Promise<LeftBehind[]> {
    const left: LeftBehind[] = [];
    for (const plugin of (await offer.plugins?.()) ?? []) {
      // A skill that is its own plugin arrives whole.
      if (plugin.place === "skill") continue;
      const found = leftOf(plugin.name, await this.#outline(plugin), tree);
      const { parts } = found;
      const isRepeat = left.some((other) => JSON.stringify(other.parts) === JSON.stringify(parts));
      if (parts.length > 0 && !isRepeat) left.push(found);
    }
    return left;
  }

  #outline(plugin: Plugin): Promise<PluginOutline> {
    const unread = (error: unknown): PluginOutline => {
      const { message } = expected(error);
      this.warnings.push(
        `What is left behind of the plugin ${plugin.name} is not known: ${message}`,
      );
      return { components: [], files: [] };
    };
    const outline = this.#outlines.get(plugin) ?? plugin.outline().catch(unread);
    this.#outlines.set(plugin, outline);
    return outline;
  }
}

function leftOf(plugin: string, { components, files }: PluginOutline, tree: SkillTree): LeftBehind {
  const texts = tree.files
    .filter(
      ({ bytes }) => components.length > 0 || bytes.includes("../") || bytes.includes("_ROOT"),
    )
    .filter(({ bytes }) => !isBinary(bytes))
    .map(({ path, bytes }) => ({ file: path, text: decodeText(bytes).text }));
  const byPath = filesNamedIn(texts, files);
  const parts = components.map((component): LeftPart => {
    const mention = mentionOf(component, plugin);
    const byName = mention && firstPlace(texts, mention);
    return { ...component, referredToAt: byName ?? byPath.get(component.file) ?? null };
  });
  for (const [file, referredToAt] of byPath) {
    if (components.some((one) => one.file === file)) continue;
    parts.push({ kind: "file", name: file, file, referredToAt });
  }
  const servers = parts.filter(({ kind }) => kind === "mcp-server");
  const namesNone = servers.length > 0 && servers.every(({ referredToAt }) => !referredToAt);
  return { plugin, parts, serversMentionedAt: namesNone ? firstPlace(texts, ANY_SERVER) : null };
}

function mentionOf({ kind, name }: PluginComponent, plugin: string): RegExp | null {
  const pattern = MENTIONS[kind];
  if (!pattern) return null;
  const spelled = (text: string): string =>
    text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[-_ ]/g, "[-_ ]");
  const qualified = `(?<![\\w/-])${spelled(plugin)}:${spelled(name)}(?![\\w-])`;
  return new RegExp(`${pattern.replaceAll("@", () => spelled(name))}|${qualified}`, "im");
}

type Texts = readonly { file: string; text: string }[];

function firstPlace(texts: Texts, mention: RegExp): LeftPart["referredToAt"] {
  for (const { file, text } of texts) {
    const at = text.search(mention);
    if (at >= 0) return { file, line: positionsIn(text)(at).line };
  }
  return null;
}

/** The plugin's files and folders that the skill spells a way to. */
function filesNamedIn(texts: Texts, files: readonly string[]): Sighted {
  const named: Sighted = new Map();
  for (const { file, text } of texts) {
    for (const { 0: whole, 1: rest = "", index } of text.matchAll(OUTWARD)) {
      const staysInside = whole.startsWith("..") && !posix.join(file, "..", whole).startsWith("..");
      const path = posix.normalize(rest).slice(1);
      if (staysInside || named.has(path)) continue;
      if (files.some((own) => `${own}/`.startsWith(`${path}/`))) {
        named.set(path, { file, line: positionsIn(text)(index).line });
      }
    }
  }
  return named;
}
