import { posix } from "node:path";
import { readTree } from "@skillberth/bundle";
import type { SkillAtPath } from "@skillberth/discover";
import { type Diagnostic, type Limits, SkillberthError } from "@skillberth/schema";

/** Spelled again here, so that validating other skills does not load the trust package. */
const ORIGIN_FILE: typeof import("@skillberth/trust").REWRITE_FILES.origin = "rewrite-origin.json";

/** The diagnostics of those skills that `rewrite` started. */
export async function checkRewrites(
  skills: readonly SkillAtPath[],
  limits: Limits,
): Promise<Map<SkillAtPath, Diagnostic[]>> {
  const found = new Map<SkillAtPath, Diagnostic[]>();
  for (const skill of skills) {
    const { source, location } = skill;
    if (source.kindOf(posix.join(location.folder, ORIGIN_FILE)) !== "file") continue;
    const { checkRewrite } = await import("@skillberth/trust");
    try {
      const tree = readTree(source, location.folder, { limits, outsideLinks: "omit" });
      found.set(skill, checkRewrite(tree));
    } catch (error) {
      // Validation proper reports a skill that cannot be read.
      if (!(error instanceof SkillberthError)) throw error;
    }
  }
  return found;
}
