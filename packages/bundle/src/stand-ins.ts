// Small files that other tools leave where a large one belongs. None is ever taken for the file.
import { type SkillberthError, unsafe } from "@skillberth/schema";
import type { SkillFile } from "./tree.js";

export interface LfsPointer {
  /** The SHA-256 of the real file. */
  oid: string;
  size: number;
}

export interface StandIn {
  path: string;
  /** As in "it is …". */
  what: string;
  /** How to get the real file. */
  remedy: string;
}

/** No stand-in is as large. */
export const STAND_IN_BYTES = 1024;
/** The whole file, so that a text about pointers is none. */
const LFS_POINTER =
  /^version https?:\/\/\S*(?:git-lfs|hawser|git-media)\S*\n(?:[a-z\d.-]+ .*\n)*?oid sha256:([\da-f]{64})\n(?:[a-z\d.-]+ .*\n)*?size (\d+)(?:\n[a-z\d.-]+ .*)*$/;
/** An unlocked file, or a locked one's link that was checked out as text. */
const ANNEX_POINTER = /^(?:(?:\.\.\/)*\.git)?\/annex\/objects\/\S+--\S+$/;

export function lfsPointerIn(bytes: Buffer): LfsPointer | null {
  const [, oid, size] = LFS_POINTER.exec(shortText(bytes)) ?? [];
  return oid ? { oid, size: Number(size) } : null;
}

export function standInsAmong(files: readonly Pick<SkillFile, "path" | "bytes">[]): StandIn[] {
  return files.flatMap(({ path, bytes }) => {
    if (lfsPointerIn(bytes)) return { path, what: "a Git LFS pointer", remedy: "git lfs pull" };
    if (!ANNEX_POINTER.test(shortText(bytes))) return [];
    return { path, what: "a git-annex pointer", remedy: "git annex get" };
  });
}

export function refuseStandIns(
  files: readonly Pick<SkillFile, "path" | "bytes">[],
  label: string,
): void {
  const [first, ...others] = standInsAmong(files);
  if (first) throw standInError(label, first, others);
}

function standInError(label: string, first: StandIn, others: readonly StandIn[]): SkillberthError {
  const also = others.length > 0 ? ` So is ${others.map(({ path }) => path).join(", ")}.` : "";
  return unsafe(
    "file-stand-in",
    `${first.path} in ${label} is ${first.what}, not the file itself.${also}`,
    `Run \`${first.remedy}\` in a clone of its repository, and name that folder.`,
  );
}

/** Editors and checkouts change a pointer's line endings, as they do any text's. */
function shortText(bytes: Buffer): string {
  return bytes.length < STAND_IN_BYTES ? bytes.toString().replaceAll("\r\n", "\n").trim() : "";
}
