import {
  type Diagnostic,
  diagnose,
  isMarkdown,
  type Profile,
  readHeader,
  SkillberthError,
  type SkillToValidate,
  type Validation,
  validateSkill,
} from "@skillberth/schema";
import { below, checkPaths } from "./paths.js";
import { describeOmission } from "./selection.js";
import { readEntry } from "./skills.js";
import { resolvePath } from "./source/links.js";
import type { SkillLocation } from "./source/locate.js";
import { selectFiles, type TreeOptions } from "./source/read-tree.js";
import type { FileSource } from "./source/source.js";
import { STAND_IN_BYTES, type StandIn, standInsAmong } from "./stand-ins.js";
import { ENTRY_FILE, entryFileOf, type Omission, type SkillTree } from "./tree.js";

const SCRIPT = /\.(?:py|[cm]?[jt]sx?|sh|bash|ps1|rb|go|json|ya?ml|toml)$/i;
const MAX_SCRIPT_BYTES = 256 * 1024;

/** Validates a skill that is already in memory. */
export function validateTree(
  tree: SkillTree,
  folderName: string | null,
  profile: Profile = "lenient",
): Validation {
  const entry = entryFileOf(tree) ?? { path: ENTRY_FILE, bytes: Buffer.alloc(0) };
  const files = tree.files.map(({ path, bytes }) => ({ path, bytes, size: bytes.length }));
  return validateSkill({ folderName, entry, files }, profile);
}

export interface ValidateOptions extends Pick<TreeOptions, "limits"> {
  folderName: string | null;
  profile?: Profile;
  /** Stands in for the entry file's content, to judge an edit before it is saved. */
  entryBytes?: Buffer;
  mayLackHeader?: SkillToValidate["mayLackHeader"];
}

/**
 * Validates a skill where it lies, reading little but its Markdown. A location whose entry is not
 * SKILL.md is a one-file skill. Whatever goes wrong becomes a diagnostic.
 */
export function validateAt(
  source: FileSource,
  location: SkillLocation,
  options: ValidateOptions,
): Validation {
  const { folder, entry: path } = location;
  const { folderName, profile, limits, mayLackHeader } = options;
  const exists = (target: string): boolean => "kind" in resolvePath(source, below(folder, target));
  let skill: SkillToValidate | undefined;

  try {
    const bytes = options.entryBytes ?? readEntry(source, below(folder, path), { limits });
    skill = { folderName, entry: { path, bytes }, exists, limits, mayLackHeader };
    const selection =
      path.toLowerCase() === "skill.md"
        ? selectFiles(source, folder, { limits, outsideLinks: "omit" })
        : { files: [], omitted: [] };
    const files = selection.files.map((file) => ({
      path: file.path.normalize("NFC"),
      size: file.size,
      bytes: file.path !== path && isToBeRead(file) ? source.read(file.from, file.size) : undefined,
    }));
    checkPaths(files.map((file) => file.path));
    const { header, diagnostics } = validateSkill({ ...skill, files }, profile);
    const small = selection.files.filter(({ size }) => size < STAND_IN_BYTES);
    const standIns = standInsAmong(
      small.map((file) => ({ ...file, bytes: source.read(file.from, file.size) })),
    );
    const absent = [
      ...selection.omitted.map(omissionDiagnostic),
      ...standIns.map(standInDiagnostic),
    ];
    return { header, diagnostics: [...diagnostics, ...absent] };
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    const { header, diagnostics } = skill
      ? validateSkill(skill, profile)
      : { ...readHeader(""), diagnostics: [] };
    return { header, diagnostics: [...diagnostics, error.toDiagnostic(path)] };
  }
}

function isToBeRead({ path, size }: { path: string; size: number }): boolean {
  return isMarkdown(path) || (size <= MAX_SCRIPT_BYTES && SCRIPT.test(path));
}

function omissionDiagnostic({ path, reason }: Omission): Diagnostic {
  const code =
    reason === "outside-link"
      ? "link-outside"
      : reason.includes("link")
        ? "link-broken"
        : "file-omitted";
  const message = `This is ${describeOmission(reason)}, so it is not part of the skill.`;
  return diagnose(code, message, { file: path, line: 1, column: 1 });
}

function standInDiagnostic({ path, what }: StandIn): Diagnostic {
  const message = `This is ${what}, not the file itself.`;
  return diagnose("file-stand-in", message, { file: path, line: 1, column: 1 });
}
