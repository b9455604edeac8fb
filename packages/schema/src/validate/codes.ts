import { advise, type Hint, remedied } from "../advice/advice.js";
import { next } from "../advice/vocabulary.js";
import type { Diagnostic, Position, Severity } from "../diagnostic.js";

export const PROFILES = ["lenient", "spec", "standard", "claude-code", "claude-ai"] as const;
export type Profile = (typeof PROFILES)[number];

type Level = Severity | "off";

interface CodeEntry {
  /** One level for each of `PROFILES`, in that order. */
  levels: readonly [Level, Level, Level, Level, Level];
  remedy: Hint;
}

const E = "error";
const W = "warning";
const I = "info";
const _ = "off";
const FIX = next("validate", { fix: true });

function entry(levels: CodeEntry["levels"], remedy: Hint): CodeEntry {
  return { levels, remedy };
}

// biome-ignore format: one row a code reads as the table that it is
export const CODES = {
  "encoding-bom": entry([W, E, E, W, E], advise`Save it as UTF-8 without a BOM; ${FIX} does.`),
  "encoding-utf16": entry([W, E, E, E, E], advise`Save it as UTF-8; ${FIX} does.`),
  "encoding-not-utf8": entry([W, E, E, W, E], "Save it as UTF-8 from the editor that wrote it."),
  "line-endings-cr": entry([W, E, E, E, E], advise`End lines with LF or CRLF; ${FIX} does.`),
  "file-name-case": entry([W, W, E, E, E], advise`Rename it to SKILL.md; ${FIX} does.`),
  "skill-unreadable": entry([E, E, E, E, E], "Repair or remove the file that the message names."),
  "header-missing": entry([E, E, E, E, E], "Start the file with ---, a name, a description and --- again."),
  "header-implied": entry([W, E, E, E, E], advise`Give it a header whose description says when to use it; ${next("migrate")} starts one.`),
  "header-unclosed": entry([E, E, E, E, E], "Add a line of three hyphens below the last key."),
  "header-ends-in-dots": entry([W, E, E, E, E], "Put --- in their place."),
  "header-too-large": entry([E, E, E, E, E], "Move long text into the body, or raise limits.headerBytes."),
  "header-not-first": entry([W, E, E, E, E], advise`Make --- the very first line; ${FIX} does.`),
  "header-inner-fence": entry([W, E, W, E, W], "Reword it without three hyphens in a row."),
  "header-loose-fence": entry([W, W, W, W, W], "Make the first line, and the one below the last key, exactly ---."),
  "header-ambiguous": entry([W, _, W, _, _], "Write plain keys and values: text in double quotes, and switches as true or false."),
  "yaml-invalid": entry([E, E, E, E, E], "Quote the value, and indent each line that continues it."),
  "yaml-needs-quotes": entry([W, E, E, E, E], advise`Put the value in double quotes; ${FIX} does.`),
  "yaml-spacing": entry([W, E, E, E, E], advise`Use plain spaces; ${FIX} does.`),
  "yaml-control-character": entry([W, E, E, E, E], advise`Delete it; it usually comes from pasted terminal output. ${FIX} does where it is in a key.`),
  "yaml-duplicate-key": entry([W, E, E, E, E], "Keep one of the two."),
  "yaml-unsupported": entry([_, E, _, _, _], "Write it in block style, without anchors or tags."),
  "key-case": entry([W, E, E, E, E], advise`Write the key in lower case; ${FIX} does.`),
  "key-unknown": entry([_, E, _, I, E], advise`Move it under metadata; ${next("migrate", { to: "spec" })} does.`),
  "key-misspelled": entry([W, _, W, W, _], "Correct the spelling if that key was meant."),
  "value-cut-at-hash": entry([W, W, W, W, W], "Put the whole value in double quotes."),
  "field-not-text": entry([W, E, E, E, E], advise`Put the value in double quotes; ${FIX} does for one in brackets.`),
  "field-invalid": entry([W, E, E, E, E], "Give the key a value of the form that the message names."),
  "field-missing": entry([_, _, E, _, _], advise`Add it; ${next("migrate", { to: "standard" })} fills in what it can.`),
  "field-conflict": entry([W, W, E, W, W], "Keep the value in one place."),
  "name-missing": entry([E, E, E, W, E], advise`Add \`name:\` with the folder's name; ${FIX} does.`),
  "name-invalid": entry([W, E, E, W, E], "Use lower-case letters, digits and single hyphens."),
  "name-mismatch": entry([W, E, E, W, E], "Rename the folder or the skill so that they agree."),
  "name-reserved": entry([_, _, _, E, E], "Choose another name."),
  "description-missing": entry([E, E, E, W, E], "Add `description:` saying what it does and when to use it."),
  "description-too-long": entry([W, E, E, W, E], "Shorten it, and move the detail into the body."),
  "description-cut": entry([_, _, _, W, _], "Put what matters first, or shorten it."),
  "description-markup": entry([_, _, _, _, E], "Reword it without < and >."),
  "metadata-not-text": entry([W, W, W, I, W], "Make the value a quoted string."),
  "version-unquoted": entry([W, W, W, W, W], advise`Put it in double quotes; ${FIX} does.`),
  "version-not-semver": entry([I, _, E, _, _], "Use three numbers, such as 1.2.0."),
  "list-as-text": entry([_, _, W, _, _], advise`Write it as a YAML list; ${FIX} does.`),
  "body-long": entry([_, I, I, I, I], "Move detail into files that SKILL.md links to."),
  "link-broken": entry([W, W, E, W, W], "Correct the path, or add the file."),
  "link-outside": entry([W, W, I, W, W], advise`${next("export")} copies the target in; a plain copy of the folder loses it.`),
  "file-missing": entry([W, W, W, W, W], "Add the file, or correct the path. If it is one of the user's, mute this for the skill."),
  "merge-conflict": entry([E, E, E, E, E], "Keep the lines that are meant, and delete the markers."),
  "dependency-missing": entry([W, _, E, W, W], "Add it to the project, or take it out of the header."),
  "dependency-elsewhere": entry([W, _, W, W, W], "Correct the name. If it comes from a registry, install it here, or mute this."),
  "dependency-mismatch": entry([W, _, E, W, W], "Correct the range, or bump the skill that is needed."),
  "description-overlap": entry([W, _, W, W, _], "Say in each description what sets it apart, and when the other applies."),
  "over-budget": entry([E, E, E, E, E], "Shorten it, move detail into files that SKILL.md links to, or raise the budget."),
  "path-not-portable": entry([W, W, W, W, W], "Rename it, so that the skill also installs on Windows and macOS."),
  "file-stand-in": entry([W, W, E, W, E], "Fetch the real file, as with `git lfs pull`."),
  "file-omitted": entry([I, I, I, I, I], "Nothing, unless the skill needs it."),
  "nested-skill": entry([I, I, I, I, E], "Rename the inner file, or move that skill out."),
  "upload-too-many-files": entry([_, _, _, _, E], "Remove or merge files, or list them in .skillignore."),
  "upload-too-large": entry([_, _, _, _, E], "Remove large files, or list them in .skillignore."),
} satisfies Record<string, CodeEntry>;

export type HeaderCode = keyof typeof CODES;

/** A diagnostic at the severity of the `lenient` profile; `gradeFor` moves it to another. */
export function diagnose(
  code: HeaderCode,
  message: string,
  { file, line, column }: Position & { file: string },
): Diagnostic {
  const { levels, remedy } = CODES[code];
  const severity = levels[0] === "off" ? "info" : levels[0];
  return { code, severity, message, ...remedied(remedy), file, line, column };
}

/** @internal Nothing hides that a skill cannot be read or used. */
export function isMutable(code: string): boolean {
  const isJudgement = code === "merge-conflict" || code === "over-budget";
  return Object.hasOwn(CODES, code) && (isJudgement || CODES[code as HeaderCode].levels[0] !== E);
}

/** Gives each diagnostic the profile's severity, and drops those that the profile ignores. */
export function gradeFor(profile: Profile, diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const column = PROFILES.indexOf(profile);
  return diagnostics.flatMap((diagnostic) => {
    const level = CODES[diagnostic.code as HeaderCode]?.levels[column] ?? diagnostic.severity;
    return level === "off" ? [] : [{ ...diagnostic, severity: level }];
  });
}
