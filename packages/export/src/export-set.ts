import { basename, join } from "node:path";
import { writeZip } from "@skillberth/bundle";
import { suggestName } from "@skillberth/schema";
import { loadConfig, realPath, scopeFor, type Workspace } from "@skillberth/workspace";
import { writeArtifacts } from "./output.js";
import { partsLeftIn, pluginAround } from "./plugin-around.js";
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
  const { author, limits } = loadConfig(workspace);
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
          ...(plugin && !plugins.has(plugin) ? partsLeftIn(plugin, limits) : []),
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
    author,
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
