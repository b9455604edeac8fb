import { SkillberthError } from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { exportEach } from "./export-each.js";
import { exportSet, isSetTarget } from "./export-set.js";
import type { ExportRequest, ExportResult } from "./request.js";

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
  yield* isSetTarget(target)
    ? exportSet(workspace, { ...request, target })
    : exportEach(workspace, { ...request, target });
}
