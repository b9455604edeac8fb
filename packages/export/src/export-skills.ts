import { basename, join } from "node:path";
import { SkillberthError, suggestName } from "@skillberth/schema";
import { loadConfig, realPath, scopeFor, type Workspace } from "@skillberth/workspace";
import { exportEach } from "./export-each.js";
import { writeArtifacts } from "./output.js";
import type { PreparedExport } from "./prepare.js";
import { Renderer } from "./renderer.js";
import type { ExportRequest, ExportResult } from "./request.js";
import { renderPlugin } from "./targets/claude-plugin.js";

/** Yields in order, holding only a few skills at a time. A failure stops only its own skill. */
export async function* exportSkills(
  workspace: Workspace,
  request: ExportRequest,
): AsyncGenerator<ExportResult> {
  const { target = "bundle", key } = request;
  if (key && target !== "bundle") {
    const message = `Only a bundle can be signed: the ${target} target has no manifest.`;
    throw new SkillberthError({
      kind: "usage",
      code: "cannot-sign",
      message,
      hint: "Leave out --sign, or --target.",
    });
  }
  yield* target === "claude-plugin"
    ? exportPlugin(workspace, request)
    : exportEach(workspace, { ...request, target });
}

/** All or nothing, since a plugin that lacks a skill would look whole. */
async function* exportPlugin(
  workspace: Workspace,
  request: ExportRequest,
): AsyncGenerator<ExportResult> {
  const renderer = new Renderer(workspace, request);
  const skills: PreparedExport[] = [];
  const results: ExportResult[] = [];
  for (const path of request.paths) {
    const { skill, result } = await renderer.prepare(path);
    if (skill) skills.push(skill);
    results.push(result);
  }
  if (skills.length < results.length) return yield* results;

  const natural =
    skills.length === 1 ? (skills[0]?.name ?? "") : basename(scopeFor(workspace).root);
  const name = request.plugin?.name ?? suggestName(natural, { ascii: true }) ?? natural;
  const file = request.output ?? request.outputFolder ?? join(workspace.cwd, `${name}-plugin`);
  const artifact = await renderPlugin(skills, file, {
    ...request.plugin,
    name,
    author: loadConfig(workspace).author,
  });
  const backups = await writeArtifacts([artifact], {
    ...request,
    workspace,
    sources: request.paths.map(realPath),
    remember: true,
  });
  for (const [index, result] of results.entries()) {
    yield {
      ...result,
      file,
      digest: skills[index]?.tree.digest ?? null,
      backups: index === 0 ? backups : [],
    };
  }
}
