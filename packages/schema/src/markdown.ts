// These were released from this package, and stay available here.
import { localPathOf, scanMarkdown } from "@skillberth/syntax";

export type { MarkdownParts, Span } from "@skillberth/syntax";
export { localPathOf, scanMarkdown };
