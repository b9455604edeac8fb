export {
  type Diagnostic,
  hasErrors,
  type Position,
  positionsIn,
  type Severity,
} from "./diagnostic.js";
export { checkAgainstSchema, type SchemaProblem } from "./documents/check.js";
export { type DocumentFormat, formatDocument, parseDocument } from "./documents/document.js";
export {
  type Failure,
  type FailureKind,
  isMissing,
  messageOf,
  SkillberthError,
  systemCode,
} from "./errors.js";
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
export { diagnose, PROFILES, type Profile } from "./validate/codes.js";
