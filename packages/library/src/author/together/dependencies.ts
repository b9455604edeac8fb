import { closestMatch, diagnose, expected } from "@skillberth/schema";
import { scopesOf, type Workspace } from "@skillberth/workspace";
import type { Card, Member } from "./member.js";

/** Tools, services and workflows are looked for as an export would look for them. */
export async function checkGathered(
  workspace: Workspace,
  members: readonly Member[],
): Promise<void> {
  // What an archive holds has been gathered already.
  const gathering = members.filter(({ gathers, skill }) => gathers && skill.file !== null);
  if (gathering.length === 0) return;
  const { ExportCache, exportOptionsFor, missingDependencies } = await import("@skillberth/export");
  const cache = new ExportCache();
  for (const { path, skill, found } of gathering) {
    const file = skill.location.entry;
    const top = { file, line: 1, column: 1 };
    try {
      for (const fault of missingDependencies(path, {
        ...exportOptionsFor(workspace, path),
        cache,
      })) {
        // An agent may direct experts that are installed beside it, which export only warns of.
        const code = fault.severity === "error" ? "dependency-missing" : "dependency-elsewhere";
        found.push(
          fault.file.toLowerCase() === "skill.md"
            ? diagnose(code, fault.message, { ...fault, file })
            : diagnose(code, `In ${fault.file}, which it needs: ${fault.message}`, top),
        );
      }
    } catch (error) {
      const message = `Its dependencies could not be looked for. ${expected(error).message}`;
      found.push(diagnose("dependency-missing", message, top));
    }
  }
}

/** Skills are looked for among `known` and the installed ones. No registry is asked. */
export async function checkRequired(
  workspace: Workspace,
  members: readonly Member[],
  known: readonly Card[],
): Promise<void> {
  const needy = members.filter(({ requires }) => Object.keys(requires).length > 0);
  if (needy.length === 0) return;
  const { isRange, satisfiesRange } = await import("@skillberth/versions");
  const { readLock } = await import("@skillberth/standing");
  const installed = scopesOf(workspace).flatMap((scope) =>
    [...readLock(scope)].map(([folder, { name = folder, version }]) => ({ name, version })),
  );
  const versions = new Map<string, (string | null)[]>();
  for (const { name, version } of [...known, ...installed]) {
    versions.set(name, [...(versions.get(name) ?? []), version]);
  }

  for (const { requires, report } of needy) {
    for (const [name, range] of Object.entries(requires)) {
      const at = ["dependencies", "skills"];
      const here = versions.get(name);
      if (!isRange(range)) {
        report(
          "dependency-mismatch",
          `It needs ${name} at "${range}", which is no version range.`,
          ...at,
        );
      } else if (!here) {
        const near = closestMatch(name, [...versions.keys()]);
        const message = `It needs the skill ${name}, which is neither in this project nor installed.`;
        report("dependency-elsewhere", near ? `${message} Did you mean ${near}?` : message, ...at);
      } else if (
        !here.some((version) => satisfiesRange(version, range, { includePrerelease: true }))
      ) {
        const has = here[0] === null ? "has no version" : `is ${here[0]}`;
        report("dependency-mismatch", `It needs ${name}@${range}, and the one here ${has}.`, ...at);
      }
    }
  }
}
