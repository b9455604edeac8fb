import type { SkillTree } from "@skillberth/bundle";
import { decodeText } from "@skillberth/schema";
import { diffTrees, type FileChange } from "@skillberth/versions";
import { maskSecrets } from "@skillberth/vet";

/**
 * The diff of the real texts, shown with the lines of the masked ones: a changed secret still
 * counts as a change, and a hunk from the middle of a private key is known for what it is.
 */
export function maskedDiff(before: SkillTree, after: SkillTree): FileChange[] {
  return diffTrees(before, after).map((change) => {
    if (change.hunks.length === 0) return change;
    const [old, current] = [maskedLines(before, change.path), maskedLines(after, change.path)];
    const hunks = change.hunks.map((hunk) => {
      let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
      const lines = hunk.lines.map((line) => {
        if (line.startsWith("\\")) return line;
        if (line.startsWith("-")) return `-${old[oldAt++]}`;
        if (line.startsWith(" ")) oldAt++;
        return `${line[0]}${current[newAt++]}`;
      });
      return { ...hunk, lines };
    });
    return { ...change, hunks };
  });
}

function maskedLines({ files }: SkillTree, path: string): string[] {
  const file = files.find((one) => one.path === path);
  return file ? maskSecrets(decodeText(file.bytes).text).split(/\r?\n/) : [];
}
