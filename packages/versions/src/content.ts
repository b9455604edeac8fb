import type { SkillFile, SkillTree } from "@skillberth/bundle";
import { isBinary } from "@skillberth/schema";

/** Equal bytes, or text that differs only as git's `autocrlf` makes it. Binaries are never bent. */
export function sameFileContent(
  left: SkillFile | undefined,
  right: SkillFile | undefined,
): boolean {
  if (!left || !right) return left === right;
  if (left.sha256 === right.sha256) return true;
  if (isBinary(left.bytes) || isBinary(right.bytes)) return false;
  const withLineFeeds = ({ bytes }: SkillFile): string =>
    bytes.toString("latin1").replaceAll("\r\n", "\n");
  return withLineFeeds(left) === withLineFeeds(right);
}

/** Whether two trees hold the same files, line endings apart. */
export function sameContent(left: SkillTree, right: SkillTree): boolean {
  if (left.digest === right.digest) return true;
  return (
    left.files.length === right.files.length &&
    left.files.every(
      (file, index) =>
        file.path === right.files[index]?.path && sameFileContent(file, right.files[index]),
    )
  );
}

export function filesByPath({ files }: SkillTree): Map<string, SkillFile> {
  return new Map(files.map((file) => [file.path, file]));
}
