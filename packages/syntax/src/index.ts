export type { AnchoredPath } from "./anchored.js";
export { type Facts, factsOf } from "./collect.js";
export { Evaluator, type EvaluatorOptions } from "./evaluate/evaluator.js";
export { Scope } from "./evaluate/frame.js";
export { temporaryPath } from "./evaluate/paths.js";
export { byName } from "./evaluate/text.js";
export type {
  Call,
  Command,
  Fact,
  Found,
  Import,
  Listener,
  Redirection,
  Unit,
  Variable,
} from "./facts.js";
export { type Extent, extentAt, type Form, type Node } from "./form.js";
export { resolveEscapes } from "./languages/escapes.js";
export {
  isLanguage,
  type Language,
  languageNamed,
  languageOfFile,
  languageOfShebang,
  spokenIn,
  titleOf,
} from "./languages/names.js";
export { type Fence, fencesIn } from "./markdown/fences.js";
export {
  linksAt,
  localPathOf,
  type MarkdownParts,
  type Span,
  scanMarkdown,
} from "./markdown/parts.js";
export { loadReader, type Reader, type ReadOptions, withReader } from "./reader.js";
export {
  absorb,
  HOLE,
  isOpaque,
  joined,
  literal,
  type Mark,
  marksOf,
  NOTHING,
  narrowed,
  UNKNOWN,
  unknown,
  type Value,
  withMarks,
} from "./values.js";
