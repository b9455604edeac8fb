export type { AnchoredPath } from "./anchored.js";
export { type Facts, factsOf } from "./collect.js";
export { Evaluator, type EvaluatorOptions } from "./evaluate/evaluator.js";
export { Scope } from "./evaluate/frame.js";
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
export type { Form, Node } from "./form.js";
export * from "./internal.js";
/** @internal */
export { isVastJson } from "./languages/json.js";
export {
  isLanguage,
  type Language,
  languageNamed,
  languageOfFile,
  languageOfShebang,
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
  HOLE,
  joined,
  literal,
  type Mark,
  marksOf,
  NOTHING,
  UNKNOWN,
  unknown,
  type Value,
} from "./values.js";
