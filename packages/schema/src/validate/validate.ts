import type { Diagnostic } from "../diagnostic.js";
import type { Header } from "../header/model.js";
import { readHeader } from "../header/read.js";
import { DEFAULT_LIMITS, type Limits } from "../limits.js";
import { compareText, decodeText } from "../text.js";
import { checkConflicts } from "./check-conflicts.js";
import { checkFiles, type ListedPath } from "./check-files.js";
import { checkHeader } from "./check-header.js";
import { checkLinks } from "./check-links.js";
import { checkMentions } from "./check-mentions.js";
import { diagnose, gradeFor, type Profile } from "./codes.js";

export interface SkillToValidate {
  /** What the name has to equal; null where the skill has no folder of its own. */
  folderName: string | null;
  entry: { path: string; bytes: Uint8Array };
  /** The skill's files. Without them, only the header is judged. */
  files?: readonly ListedPath[];
  /** Whether a path relative to the skill, which is not among `files`, exists around it. */
  exists?(path: string): boolean;
  limits?: Limits;
  /** It is a one-file workflow, whose name and title may stand for a header. */
  mayLackHeader?: boolean | undefined;
}

export interface Validation {
  header: Header;
  /** The entry file's first, then by file and position. */
  diagnostics: Diagnostic[];
}

export function validateSkill(skill: SkillToValidate, profile: Profile = "lenient"): Validation {
  const { folderName, entry, exists, limits = DEFAULT_LIMITS } = skill;
  const file = entry.path;
  const impliedName = (skill.mayLackHeader && folderName) || undefined;
  const reading = readHeader(entry.bytes, {
    file,
    maxHeaderBytes: limits.headerBytes,
    impliedName,
  });
  const found = [...reading.diagnostics];

  if (file !== "SKILL.md" && file.toLowerCase() === "skill.md") {
    const message = `The file is called ${file}; most agents look only for SKILL.md.`;
    found.push(diagnose("file-name-case", message, { file, line: 1, column: 1 }));
  }
  checkHeader({
    reading,
    text: decodeText(entry.bytes).text,
    folderName,
    profile,
    report: (code, message, at) => found.push(diagnose(code, message, { file, ...at })),
  });
  if (skill.files) {
    const others = skill.files.filter(({ path }) => path !== file);
    const files = [{ ...entry, size: entry.bytes.length }, ...others];
    const { dependencies } = reading.header;
    for (const diagnostic of [
      ...checkFiles(files, file),
      ...checkLinks({ files, dependencies, exists }),
      ...checkMentions(reading, file, { files, dependencies, exists }),
      ...checkConflicts(files),
    ]) {
      found.push(diagnostic);
    }
  }

  const diagnostics = gradeFor(profile, found).sort(
    (a, b) =>
      Number(b.file === file) - Number(a.file === file) ||
      compareText(a.file, b.file) ||
      a.line - b.line ||
      a.column - b.column,
  );
  return { header: reading.header, diagnostics };
}
