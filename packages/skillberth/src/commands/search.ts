import { type Deprecation, describeDeprecation } from "@skillberth/versions";
import { loadConfig } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { parseType, summaryOf, warnOfSkipped, withLibrary } from "../cli/library.js";
import { oneLine, plural, style, table } from "../cli/terminal.js";

interface Input {
  terms: string[];
  type?: string;
  any?: boolean;
  limit: number;
  registry?: string;
  offline?: boolean;
}

interface Found {
  name: string;
  version: string | null;
  description: string | null;
  deprecated?: Deprecation;
}

export async function run(input: Input, context: Context): Promise<Outcome> {
  const { any, registry, offline } = input;
  const query = input.terms.join(" ");
  const type = parseType(input.type);
  const limit = input.limit === 0 ? undefined : input.limit;

  if (registry !== undefined) {
    const { workspace, dryRun } = context;
    const { searchRegistry } = await import("@skillberth/registry");
    const found = await searchRegistry(query, {
      workspace,
      config: loadConfig(workspace),
      registry,
      any,
      offline,
      dryRun,
    });
    const all = found.skills.filter((skill) => !type || skill.type === type);
    const skills = all.slice(0, limit);
    return { data: { ...found, skills, total: all.length }, text: lines(skills, all.length, "") };
  }

  return withLibrary(context, async (library) => {
    const catalogue = await library.read();
    const { skipped } = catalogue;
    const matches = await catalogue.search(query, { any });
    warnOfSkipped(context, skipped);
    const all = matches.filter(({ skill }) => !type || skill.type === type);
    const best = all.slice(0, limit);
    const skills = best.map(({ skill, score }) => ({ ...summaryOf(skill), score }));
    const hint = !any && /\s/.test(query) ? " --any also finds those with some of the words." : "";
    return {
      data: { skills, total: all.length, skipped },
      text: lines(
        best.map(({ skill }) => skill),
        all.length,
        hint,
      ),
    };
  });
}

function lines(shown: readonly Found[], total: number, hint: string): string[] {
  if (total === 0) return [`No skill matches.${hint}`];
  const rows = shown.map(({ name, version, description, deprecated }) => [
    style.bold(oneLine(name, 48)),
    oneLine(version ?? "", 20),
    deprecated
      ? style.yellow(oneLine(describeDeprecation(deprecated), 90))
      : oneLine(description ?? "", 90),
  ]);
  const more = `${plural(total - shown.length, "more match", "more matches")}; --limit 0 shows all.`;
  return [...table(rows), ...(total > shown.length ? [style.dim(more)] : [])];
}
