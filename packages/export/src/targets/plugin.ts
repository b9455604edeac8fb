// What the targets that hold several skills share: a plugin's `skills/` and the facts of its manifest.
import { type ArchiveFile, digestOf } from "@skillberth/bundle";
import { type Diagnostic, nameProblem, SkillberthError, suggestName } from "@skillberth/schema";
import { note } from "../codes.js";
import type { PreparedExport } from "../prepare.js";
import { safeFolderName } from "../readme.js";

/** A skill of a set. */
export interface Member extends PreparedExport {
  /** The name of the plugin that it lies in at its source. */
  plugin: string | null;
}

export interface SetFacts {
  name: string;
  version?: string;
  author: string | null;
}

/** A form that several skills are exported in together. */
export interface SetTarget {
  /** Ends the name of the output when nobody gives one. */
  suffix: string;
  /** The skill as this target holds it, with what there is to say of it. Throws if it cannot. */
  adapt?(skill: Member): Member;
  render(skills: readonly Member[], facts: SetFacts): ArchiveFile[];
}

/** The keys that Claude Code's manifest and that of Agent Plugins have in common. */
export interface PluginManifest {
  name: string;
  version: string;
  description: string;
  author: { name: string };
  license?: string;
}

export function pluginOf(
  skills: readonly Member[],
  facts: SetFacts,
): { manifest: PluginManifest; files: ArchiveFile[] } {
  const { name } = facts;
  checkNames(name, skills);
  const files = skills.flatMap(({ name, tree }) =>
    tree.files.map((file) => ({ ...file, path: `skills/${safeFolderName(name)}/${file.path}` })),
  );
  const only = skills.length === 1 ? skills[0]?.header : undefined;
  const shared = (key: "author" | "license"): string | undefined => {
    const [value, ...others] = new Set(skills.map(({ header }) => header[key]));
    return others.length === 0 ? (value ?? undefined) : undefined;
  };
  const manifest = {
    name,
    // Clients update a plugin only when its version changes, so the default follows the content.
    version: facts.version ?? only?.version ?? `0.0.0-g${digestOf(files).slice(7, 19)}`,
    description: only?.description ?? `Skills: ${skills.map((skill) => skill.name).join(", ")}`,
    author: { name: shared("author") ?? facts.author ?? name },
    license: shared("license"),
  };
  return { manifest, files };
}

/** No client installs what a skill needs beside it, so the set has to hold that. */
export function unmetIn(all: readonly Member[], { header }: Member): Diagnostic[] {
  return Object.keys(header.dependencies.skills)
    .filter((needed) => !all.some(({ name }) => name === needed))
    .map((needed) =>
      note(
        "skill-not-in-set",
        `It needs the skill ${needed}, which is not exported with it.`,
        "SKILL.md",
      ),
    );
}

export function checkSetName(plugin: string): void {
  const problem = nameProblem(plugin, { ascii: true });
  if (problem) {
    throw new SkillberthError({
      kind: "usage",
      code: "name-invalid",
      message: `The plugin's name "${plugin}" ${problem}.`,
      hint: `Give another with --plugin-name, such as ${suggestName(plugin, { ascii: true }) ?? "team-skills"}.`,
    });
  }
}

function checkNames(plugin: string, skills: readonly Member[]): void {
  checkSetName(plugin);
  const folders = skills.map(({ name }) => safeFolderName(name).toLowerCase());
  const twice = folders.find((folder, index) => folders.indexOf(folder) !== index);
  if (twice === undefined) return;
  throw new SkillberthError({
    kind: "problems",
    code: "name-clash",
    message: `Two of the skills are called ${twice}, and a plugin can hold only one.`,
    hint: "Rename one, or name the skills to export.",
  });
}
