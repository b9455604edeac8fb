import { createFile, digestOf, writeZip } from "@skillberth/bundle";
import { formatDocument, nameProblem, SkillberthError, suggestName } from "@skillberth/schema";
import type { PreparedExport } from "../prepare.js";
import { safeFolderName } from "../readme.js";
import type { Artifact } from "./target.js";

export interface PluginFacts {
  name: string;
  version?: string;
  author: string | null;
}

/** Some of these fail `claude plugin validate`, and the rest its `--strict`. */
const RESERVED_WORDS = /\b(?:claude|anthropics?)\b|^cc-plugin(?=-)/;

/** A Claude Code plugin that is also its own one-entry marketplace. A path in `.zip` gives an archive. */
export async function renderPlugin(
  skills: readonly PreparedExport[],
  path: string,
  facts: PluginFacts,
): Promise<Artifact> {
  const { name } = facts;
  checkNames(name, skills);
  const files = skills.flatMap(({ name, tree }) =>
    tree.files.map((file) => ({ ...file, path: `skills/${safeFolderName(name)}/${file.path}` })),
  );
  const only = skills.length === 1 ? skills[0]?.header : undefined;
  const authors = new Set(skills.map(({ header }) => header.author));
  const author = { name: (authors.size === 1 ? [...authors][0] : null) ?? facts.author ?? name };
  const description =
    only?.description ?? `Skills: ${skills.map((skill) => skill.name).join(", ")}`;
  // Claude Code updates a plugin only when its version changes, so the default follows the content.
  const version = facts.version ?? only?.version ?? `0.0.0-g${digestOf(files).slice(7, 19)}`;

  const plugin = { name, version, description, author, license: only?.license ?? undefined };
  const marketplace = {
    name: `${name}-marketplace`,
    description,
    owner: author,
    plugins: [{ name, source: "./", description }],
  };
  const all = [
    createFile(".claude-plugin/plugin.json", formatDocument(plugin)),
    createFile(".claude-plugin/marketplace.json", formatDocument(marketplace)),
    ...files,
  ];
  return { path, content: /\.zip$/i.test(path) ? await writeZip(all) : all };
}

function checkNames(plugin: string, skills: readonly PreparedExport[]): void {
  const problem = nameProblem(plugin, { ascii: true });
  if (problem) {
    throw new SkillberthError({
      kind: "usage",
      code: "name-invalid",
      message: `The plugin's name "${plugin}" ${problem}.`,
      hint: `Give another with --plugin-name, such as ${suggestName(plugin, { ascii: true }) ?? "team-skills"}.`,
    });
  }
  const reserved = RESERVED_WORDS.exec(plugin)?.[0];
  if (reserved) {
    const rest = plugin.split(RESERVED_WORDS).join("-");
    throw new SkillberthError({
      kind: "usage",
      code: "name-reserved",
      message: `Claude Code keeps plugin names with "${reserved}" for Anthropic's own, so "${plugin}" would fail its validation.`,
      hint: `Give another with --plugin-name, such as ${suggestName(rest, { ascii: true }) ?? "team-skills"}.`,
    });
  }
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
