import type { SkillTree } from "@skillberth/bundle";
import type { Origin } from "@skillberth/workspace";
import type { Identity } from "./model.js";

/** What reviews, bans and messages call a plugin, since one of its skills often has its name. */
export function pluginLabel(name: string): string {
  return `plugin:${name}`;
}

export function isPlugin({ name }: Pick<Identity, "name">): boolean {
  return name.startsWith(pluginLabel(""));
}

/** A ban of the bare name holds too. `aliases` are other names that it goes by. */
export function pluginIdentity(
  plugin: { name: string; version: string | null; origin: Origin | null },
  tree: SkillTree,
  aliases: readonly string[] = [],
): Identity {
  const { name, version, origin } = plugin;
  const names = [name, ...aliases].flatMap((one) => [one, pluginLabel(one)]);
  return { name: pluginLabel(name), aliases: names, version, tree, origin, signer: null };
}
