import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeZip } from "@skillberth/bundle";
import { type Diagnostic, suggestName } from "@skillberth/schema";
import { contains, loadConfig, realPath, scopeFor, type Workspace } from "@skillberth/workspace";
import { note } from "./codes.js";
import { writeArtifacts } from "./output.js";
import { failed, Renderer } from "./renderer.js";
import type { ExportRequest, ExportResult } from "./request.js";
import { gatheringRoot } from "./root.js";
import { agentPluginTarget } from "./targets/agent-plugin.js";
import { claudePluginTarget } from "./targets/claude-plugin.js";
import { marketplaceTarget } from "./targets/marketplace.js";
import { type Member, unmetIn } from "./targets/plugin.js";

const TARGETS = {
  "claude-plugin": claudePluginTarget,
  "agent-plugin": agentPluginTarget,
  marketplace: marketplaceTarget,
};

const MANIFESTS = [".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "plugin.json"];
const OTHER_PARTS = ["agents", "commands", "hooks", "bin", ".mcp.json", "mcp.json", ".lsp.json"];

/** Whether a target puts all the skills in one output. */
export function isSetTarget(target: string): target is keyof typeof TARGETS {
  return Object.hasOwn(TARGETS, target);
}

/** All or nothing, since a set that lacks a skill would look whole. A path in `.zip` gives an archive. */
export async function* exportSet(
  workspace: Workspace,
  request: ExportRequest & { target: keyof typeof TARGETS },
): AsyncGenerator<ExportResult> {
  const target = TARGETS[request.target];
  const renderer = new Renderer(workspace, request);
  const skills: Member[] = [];
  const results: ExportResult[] = [];
  const plugins = new Set<string>();
  for (const path of request.paths) {
    const { skill, result } = await renderer.prepare(path);
    try {
      if (skill) {
        const plugin = pluginAround(path, request.root ?? gatheringRoot(workspace, path));
        const diagnostics = [
          ...skill.diagnostics,
          ...(plugin && !plugins.has(plugin) ? partsLeftIn(plugin) : []),
        ];
        if (plugin) plugins.add(plugin);
        const member = { ...skill, diagnostics, plugin: plugin && basename(plugin) };
        skills.push(target.adapt?.(member) ?? member);
      }
      results.push(result);
    } catch (error) {
      results.push(failed(result, error));
    }
  }
  if (skills.length < results.length) return yield* results;

  const natural =
    skills.length === 1 ? (skills[0]?.name ?? "") : basename(scopeFor(workspace).root);
  const name = request.plugin?.name ?? suggestName(natural, { ascii: true }) ?? natural;
  const file =
    request.output ?? request.outputFolder ?? join(workspace.cwd, `${name}-${target.suffix}`);
  const files = target.render(skills, {
    ...request.plugin,
    name,
    author: loadConfig(workspace).author,
  });
  const content = /\.zip$/i.test(file) ? await writeZip(files) : files;
  const backups = await writeArtifacts([{ path: file, content }], {
    ...request,
    workspace,
    sources: request.paths.map(realPath),
    remember: true,
  });
  for (const [index, skill] of skills.entries()) {
    yield {
      ...(results[index] as ExportResult),
      file,
      digest: skill.tree.digest,
      diagnostics: [...skill.diagnostics, ...unmetIn(skills, skill)],
      backups: index === 0 ? backups : [],
    };
  }
}

/** The folder of the plugin that a skill lies in, within `root`. */
function pluginAround(skill: string, root: string): string | null {
  for (let at = dirname(realPath(skill)); contains(realPath(root), at); at = dirname(at)) {
    if (MANIFESTS.some((manifest) => existsSync(join(at, manifest)))) return at;
    if (at === dirname(at)) break;
  }
  return null;
}

function partsLeftIn(plugin: string): Diagnostic[] {
  const parts = OTHER_PARTS.filter((part) => existsSync(join(plugin, part)));
  const message = `Only skills are exported, so ${parts.join(", ")} of its plugin ${basename(plugin)} stay behind.`;
  return parts.length > 0 ? [note("plugin-parts-left-out", message, "SKILL.md")] : [];
}
