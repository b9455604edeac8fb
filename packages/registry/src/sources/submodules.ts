// A submodule's files are in no commit or archive of its parent, and not in a plain clone either.
import { posix } from "node:path";
import { below, type FileSource, isWithin, type LoadedSkill } from "@skillberth/bundle";
import { decodeText, remedied } from "@skillberth/schema";

const REMEDY = "Clone the repository with --recurse-submodules, and name that folder.";

/** The skill, with an error for each of its folders that is only a submodule's place. */
export function lacking(skill: LoadedSkill, submodules: readonly string[]): LoadedSkill {
  const errors = submodules.map((file) => ({
    code: "git-submodule",
    severity: "error" as const,
    message: `${file} is a git submodule, whose files are not in the source.`,
    ...remedied(REMEDY),
    file,
    line: 1,
    column: 1,
  }));
  return errors.length > 0 ? { ...skill, diagnostics: [...skill.diagnostics, ...errors] } : skill;
}

/** The submodules of a folder or an archive that lie empty in a skill, as paths within that skill. */
export function emptySubmodules(source: FileSource, skill: string): string[] {
  const declared = foldersDownTo(skill).flatMap((root) => {
    const file = below(root, ".gitmodules");
    const text = source.kindOf(file) === "file" ? decodeText(source.read(file)).text : "";
    return [...text.matchAll(/^\s*path\s*=\s*"?(.+?)"?\s*$/gm)].map(([, path = ""]) =>
      posix.join(root, path),
    );
  });
  const isEmpty = (path: string): boolean =>
    source.kindOf(path) === "folder" ? source.list(path).length === 0 : !source.kindOf(path);
  return declared
    .filter((path) => !/^(\.\.|\/)/.test(path) && isWithin(skill, path) && isEmpty(path))
    .map((path) => posix.relative(`/${skill}`, `/${path}`));
}

/** The source's root, and each folder from there to `folder`. */
function foldersDownTo(folder: string): string[] {
  const names = folder === "" ? [] : folder.split("/");
  return ["", ...names.map((_, index) => names.slice(0, index + 1).join("/"))];
}
