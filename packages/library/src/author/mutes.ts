import { isMutable } from "@skillberth/schema";
import { type Mute, muteFor, type Scope } from "@skillberth/workspace";
import type { ValidatedSkill } from "./validate.js";

/**
 * Moves what is muted out of each skill's diagnostics. Returns a warning for each mute that does
 * nothing; that it matches nothing shows only where the `whole` of its library was judged.
 */
export function applyMutes(
  skills: readonly ValidatedSkill[],
  mutes: readonly Mute[],
  whole: Scope | null,
): string[] {
  const used = new Set<Mute>();
  for (const skill of skills) {
    skill.diagnostics = skill.diagnostics.filter((diagnostic) => {
      const mute = muteFor(mutes, diagnostic, skill.folder);
      if (!mute) return true;
      used.add(mute);
      skill.muted ??= [];
      skill.muted.push({ ...diagnostic, reason: mute.reason });
      return false;
    });
  }
  return mutes.flatMap((mute) => {
    const { code, path, base } = mute;
    if (!isMutable(code)) return `validate.mute names ${code}, which is no code that can be muted.`;
    if (used.has(mute) || base !== whole?.libraryRoot) return [];
    return `The mute of ${code}${path ? ` for ${path}` : ""} matches nothing under this profile.`;
  });
}
