import { dirname, sep } from "node:path";
import type { Skipped } from "@skillberth/discover";
import { type Library, openLibrary, type Skill } from "@skillberth/library";
import { SKILL_TYPES, type SkillType, toSkillType, usage } from "@skillberth/schema";
import type { Context, Outcome } from "./command.js";
import { oneLine } from "./terminal.js";

/** Runs a command on the library. What the library worked around goes to stderr and into the data. */
export async function withLibrary(
  context: Context,
  work: (library: Library) => Promise<Outcome>,
): Promise<Outcome> {
  const progress = context.progress("Indexing");
  const library = openLibrary(context.workspace, {
    dryRun: context.dryRun,
    onWarning: (message) => context.warn(message),
    onIndex: () => progress.step(),
  });
  try {
    const outcome = await work(library);
    return { ...outcome, data: { warnings: library.warnings, ...outcome.data } };
  } finally {
    progress.done();
    library.close();
  }
}

/** A skill as lists give it with `--json`. `show` has the rest. */
export function summaryOf(skill: Skill): object {
  const { name, description, version, type, dir, entry, scope, root, plugin, distribution } = skill;
  const { active, category, tags, broken, shadowed, shadowedBy, reason, warnings } = skill;
  const {
    diagnostics,
    loads,
    lastLoad,
    size,
    state,
    digest,
    trust,
    source,
    copyOf,
    buildOf,
    behind,
  } = skill;
  // biome-ignore format: one line a key would make a page of it
  return {
    name, description, version, type, dir, entry, scope, root, plugin, distribution, active,
    category, tags, broken, shadowed, shadowedBy, reason, warnings, diagnostics, loads, lastLoad,
    size, state, digest, trust, source, copyOf, buildOf, behind,
  };
}

export function warnOfSkipped(context: Context, skipped: readonly Skipped[]): void {
  for (const { path, reason } of skipped) {
    context.warn(`Skipped ${context.display(path)}: ${reason}.`);
  }
}

/** Takes a plural too, as in `hierarchy agents`. */
export function parseType(text: string | undefined): SkillType | undefined {
  if (text === undefined) return undefined;
  const type = toSkillType(text) ?? toSkillType(text.replace(/s$/i, ""));
  if (type) return type;
  throw usage(
    "type-unknown",
    `There is no type called "${text}".`,
    `The types are: ${SKILL_TYPES.join(", ")}.`,
  );
}

/** A library's sentence on one line, with the paths in it as people like to read them. */
export function withShortPaths({ workspace }: Context, sentence: string | null): string {
  const { cwd, home } = workspace;
  const within = (folder: string): string => (dirname(folder) === folder ? "\0" : folder + sep);
  const local = cwd === home ? (sentence ?? "") : (sentence ?? "").replaceAll(within(cwd), "");
  return oneLine(local.replaceAll(within(home), `~${sep}`));
}
