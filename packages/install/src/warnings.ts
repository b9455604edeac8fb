import type { Applied } from "./apply/apply.js";
import type { Plan } from "./plan/model.js";

/** All that a plan, and applying it, have to tell. What concerns one skill names it. */
export function warningsOf({ changes, warnings }: Plan, applied: Applied | null): string[] {
  const ofSkills = changes.flatMap(({ name, action, content, warnings }) => {
    // What is wrong with a header was said when its bytes first arrived.
    const isNew = action === "install" || action === "update" || action === "import";
    const diagnostics = (isNew ? (content?.diagnostics ?? []) : [])
      .filter(({ severity }) => severity !== "info")
      .map(({ code, file, line, message }) =>
        code.startsWith("release-") ? message : `${file}:${line}: ${message}`,
      );
    const fallbacks = (applied?.skills.get(name)?.fallbacks ?? []).map(
      ({ path, used }) => `The system refused a symbolic link at ${path}, so it is a ${used}.`,
    );
    return [...warnings, ...diagnostics, ...fallbacks].map((warning) => `${name}: ${warning}`);
  });
  return [...warnings, ...ofSkills, ...(applied?.warnings ?? [])];
}
