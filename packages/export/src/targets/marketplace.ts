import { createFile } from "@skillberth/bundle";
import { compareText, formatDocument } from "@skillberth/schema";
import { note } from "../codes.js";
import { refuseReserved, unreserved } from "./claude-plugin.js";
import { checkSetName, type Member, pluginOf, type SetTarget } from "./plugin.js";

/** A marketplace in Claude Code's format, which Codex and Copilot CLI read too. */
export const marketplaceTarget: SetTarget = {
  suffix: "marketplace",

  adapt(skill) {
    const [meant, name] = [skill.plugin ?? skill.name, pluginNameOf(skill)];
    if (name === meant) return skill;
    const renamed = note(
      "plugin-renamed",
      `A plugin cannot be called ${meant}, so this skill is in ${name}.`,
      "SKILL.md",
    );
    return { ...skill, diagnostics: [...skill.diagnostics, renamed] };
  },

  render(skills, facts) {
    checkSetName(facts.name);
    refuseReserved(facts.name);
    const names = [...new Set(skills.map(pluginNameOf))].sort(compareText);
    const plugins = names.map((name) => {
      const own = skills.filter((skill) => pluginNameOf(skill) === name);
      return pluginOf(withNeeded(own, skills), { ...facts, name });
    });
    const marketplace = {
      name: facts.name,
      description: `Skills of ${facts.name}`,
      owner: { name: facts.author ?? facts.name },
      plugins: plugins.map(({ manifest: { name, description } }) => ({
        name,
        source: `./plugins/${name}`,
        description,
      })),
    };
    return [
      createFile(".claude-plugin/marketplace.json", formatDocument(marketplace)),
      ...plugins.flatMap(({ manifest, files }) =>
        [createFile(".claude-plugin/plugin.json", formatDocument(manifest)), ...files].map(
          (file) => ({
            ...file,
            path: `plugins/${manifest.name}/${file.path}`,
          }),
        ),
      ),
    ];
  },
};

/** Skills that share a plugin at their source stay together. Any other is a plugin of its own. */
function pluginNameOf({ plugin, name }: Member): string {
  return unreserved(plugin ?? name) ?? "skills";
}

/** A plugin is installed alone, so it also holds the skills that its own need. */
function withNeeded(own: readonly Member[], all: readonly Member[]): Member[] {
  const held = [...own];
  for (const { header } of held) {
    for (const needed of Object.keys(header.dependencies.skills)) {
      const skill = [...held, ...all].find(({ name }) => name === needed);
      if (skill && !held.includes(skill)) held.push(skill);
    }
  }
  return held;
}
