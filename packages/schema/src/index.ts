/** @internal */
export { isVastJson } from "@skillberth/syntax";
export {
  type Advice,
  advise,
  type Hint,
  type Hinted,
  hintOf,
  wordHint,
} from "./advice/advice.js";
export { commandLine, shellWord } from "./advice/shell.js";
export {
  blank,
  type NextAction,
  type NextStep,
  next,
  type StepOptions,
} from "./advice/vocabulary.js";
export {
  type Diagnostic,
  hasErrors,
  type Position,
  positionsIn,
  type Severity,
} from "./diagnostic.js";
export { checkAgainstSchema, type SchemaProblem } from "./documents/check.js";
export type { ConflictSides } from "./documents/conflict.js";
export { type DocumentFormat, formatDocument, parseDocument } from "./documents/document.js";
export { withSchema } from "./documents/for-editors.js";
export {
  type Failure,
  type FailureKind,
  isMissing,
  messageOf,
  SkillberthError,
  systemCode,
} from "./errors.js";
export { parseJsonCollection, toList } from "./header/lists.js";
export { type MigrationDefaults, migrateHeader } from "./header/migrate.js";
export {
  type Dependencies,
  type Header,
  isRecord,
  SKILL_TYPES,
  type SkillType,
  type Spelling,
  toSkillType,
} from "./header/model.js";
export { type HeaderReading, type ReadOptions, readHeader } from "./header/read.js";
export { toBoolean } from "./header/to-model.js";
export { editHeader, type HeaderChanges, type HeaderFields, writeHeader } from "./header/write.js";
export * from "./internal.js";
export { DEFAULT_LIMITS, formatBytes, type Limits } from "./limits.js";
export { localPathOf, type MarkdownParts, type Span, scanMarkdown } from "./markdown.js";
export { nameProblem, suggestName } from "./names.js";
export { closestMatch } from "./suggest.js";
export {
  compareText,
  countCharacters,
  type DecodedText,
  decodeText,
  encodeText,
  isBinary,
  type TextEncoding,
} from "./text.js";
export { isMarkdown } from "./validate/check-files.js";
export { diagnose, PROFILES, type Profile } from "./validate/codes.js";
export { fixHeader } from "./validate/fix.js";
export { type SkillToValidate, type Validation, validateSkill } from "./validate/validate.js";
