import { skillMd } from "./sandbox.js";

const fixable = (name: string) => `\n${skillMd(name, { header: "version: 1.0.0" })}`;

/** An own skill, a clone and a link in one library. Each has a header that `--fix` would repair. */
export const MIXED_LIBRARY = {
  "skills/mine/SKILL.md": fixable("mine"),
  "skills/cloned/SKILL.md": fixable("cloned"),
  "skills/cloned/.git/HEAD": "ref: refs/heads/main\n",
  "vendor/linked/SKILL.md": fixable("linked"),
  "skills/linked": { link: "../vendor/linked" },
};

/** The paths whose content differs between two snapshots. */
export function differing(before: Record<string, unknown>, after: Record<string, unknown>) {
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return paths.filter((path) => JSON.stringify(before[path]) !== JSON.stringify(after[path]));
}
