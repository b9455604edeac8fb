import {
  advise,
  blank,
  type Diagnostic,
  type Hint,
  hintOf,
  next,
  type Position,
  remedied,
  type Severity,
  SkillberthError,
} from "@skillberth/schema";

const WIDER_ROOT = next("repeat", { root: blank("folder") });

export const CODES = {
  "dependency-missing": ["error", "Add it to the project, or take it out of the header."],
  "reference-lost": ["error", "Point it at a file that can be exported, or remove it."],
  "reference-outside-root": [
    "error",
    advise`Move the file into the project. An export can also gather from a wider folder: ${WIDER_ROOT}.`,
  ],
  "link-leaves-source": [
    "error",
    advise`Replace the link with a copy, or list it in .skillignore. An export can also gather from a wider folder: ${WIDER_ROOT}.`,
  ],
  "file-stand-in": ["error", "Fetch the real file, or list it in .skillignore."],
  "key-disabled": [
    "warning",
    "Uploads allow only the specification's keys. Check that the skill is safe without it.",
  ],
  "reference-broken": ["warning", "Correct the path, or add the file."],
  "reference-not-gathered": [
    "warning",
    "Name the files that the skill needs, if it needs any from there.",
  ],
  "references-cut": ["warning", "Link to a file from the skill itself to have it included."],
  "secret-left-out": ["warning", "Tell the skill's users how to supply their own."],
  "file-ignored": [
    "warning",
    "If the skill needs it, commit it or write it in .skillignore after a !. If not, list it there.",
  ],
  "file-not-scanned": ["warning", "Check by hand that it uses nothing outside the skill."],
  "name-clash": ["warning", "Rename one of them."],
  "skill-not-in-set": ["warning", "Export both together, or tell users to install it."],
  "plugin-parts-left-out": ["warning", "Publish the plugin itself if the skill relies on them."],
  "plugin-renamed": ["warning", "Nothing, or rename it at its source."],
  "key-beyond-spec": [
    "warning",
    "It stays, since agents act on it. A client that holds strictly to the specification skips this skill.",
  ],
  "file-left-out": ["info", "Nothing, unless the skill needs it."],
  "own-tool-wins": ["info", "Rename one of them if the general tool was meant."],
} satisfies Record<string, [Severity, Hint]>;

export type ExportCode = keyof typeof CODES;

export function note(
  code: ExportCode,
  message: string,
  file: string,
  at: Position = { line: 1, column: 1 },
): Diagnostic {
  const [severity, remedy] = CODES[code];
  return { code, severity, message, ...remedied(remedy), file, ...at };
}

/** An export that was refused. `diagnostics` has every reason, and the warnings met on the way. */
export class ExportError extends SkillberthError {
  readonly diagnostics: readonly Diagnostic[];

  /** `what` finishes "<name> cannot be …". */
  constructor(name: string, what: string, diagnostics: readonly Diagnostic[]) {
    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const first = errors[0] as Diagnostic;
    const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
    super({
      kind: errors.some(({ code }) => /^(?:link-leaves-source|reference-outside-root)$/.test(code))
        ? "unsafe"
        : "problems",
      code: first.code,
      message: `${name} cannot be ${what}: ${first.file}:${first.line}: ${first.message} [${first.code}]${more}`,
      hint: hintOf(first),
    });
    this.diagnostics = diagnostics;
  }
}
