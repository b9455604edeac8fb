import { join, relative, sep } from "node:path";
import { omissionReason } from "@skillberth/bundle";
import { advise, next, wordHint } from "@skillberth/schema";
import type { Obstacle } from "../agents/agent.js";
import type { DiscoveredSkill } from "../discover.js";
import { isFolderNote, list, look } from "../walk.js";

/** Something in a skills folder that was probably meant as a skill, and is none. */
export interface Stray extends Obstacle {
  name: string;
  path: string;
}

/** `skills` are those that discovery found in `root`. */
export function straysIn(root: string, skills: readonly DiscoveredSkill[]): Stray[] {
  const used = new Set(skills.map(({ entry }) => relative(root, entry).split(sep)[0]));
  const entries = list(root);
  if (entries instanceof Error) return [];

  return entries.flatMap(({ name }): Stray[] => {
    if (used.has(name) || /^[._]/.test(name) || omissionReason(name)) return [];
    const path = join(root, name);
    const stem = name.replace(/\.(md|zip|skill)$/i, "");
    const stray = (reason: string, remedy: string): Stray[] => [
      { name: stem, path, status: "misplaced", reason, remedy },
    ];

    const stats = look(path);
    if (stats instanceof Error)
      return stray("It is a link that leads nowhere.", "Mend or remove the link.");
    if (stats.isDirectory()) {
      const inside = list(path);
      if (inside instanceof Error)
        return stray("The folder cannot be read.", "Check its permissions.");
      const names = inside.map((entry) => entry.name);
      // A second link to a skill that was found by its first.
      if (names.includes("SKILL.md")) return [];
      const near = names.find((it) => /^skill/i.test(it)) ?? names.find((it) => /\.md$/i.test(it));
      if (near === undefined)
        return stray("The folder has no SKILL.md.", "Add one, or remove the folder.");
      return stray(`The folder has ${near} but no SKILL.md.`, `Rename ${near} to SKILL.md.`);
    }
    if (stem === name || isFolderNote(name) || stem.toLowerCase() === "skill") return [];
    return /\.md$/i.test(name)
      ? stray("It is a single file, and agents read only folders.", `Move it to ${stem}/SKILL.md.`)
      : stray(
          "It is an archive, and agents read only folders.",
          wordHint(advise`${next("install", { subject: path })} unpacks it.`),
        );
  });
}
