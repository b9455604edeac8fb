import { parser, Table } from "@lezer/markdown";

/** A stretch of the document: `text` equals `markdown.slice(from, to)`. */
export interface Span {
  from: number;
  to: number;
  text: string;
}

export interface MarkdownParts {
  /** Destinations of links, images, definitions, and HTML `href` and `src`, without `<>`. */
  links: (Span & { image: boolean })[];
  /** The inside of each code span. */
  codeSpans: Span[];
  /** The inside of each fenced or indented block; `info` is what follows the opening fence. */
  codeBlocks: (Span & { info: string })[];
  /** Raw HTML, comments included. */
  html: Span[];
}

// Emphasis bears on none of the parts, and can nest until the stack is full.
const markdownParser = parser.configure([Table, { remove: ["Emphasis"] }]);
const HTML_TARGET = /<(a|img|source|video|audio)\b[^<>]{0,500}?\s(?:href|src)=(["'])([^"'<>]+)\2/gi;

/** At least the links at these ascending offsets. */
export function linksAt(markdown: string, offsets: readonly number[]): Span[] {
  let next = 0;
  return scanMarkdown(markdown, (text, start) => {
    // A table's first row is read twice, so the position can move back.
    while (next > 0 && (offsets[next - 1] as number) >= start) next--;
    while ((offsets[next] ?? Infinity) < start) next++;
    return (offsets[next] ?? Infinity) <= start + text.length;
  }).links;
}

/**
 * Finds the parts of a Markdown document that can name files, hosts or commands. It is faster with
 * `isWanted`, which picks the paragraphs, headings and cells to look into.
 */
export function scanMarkdown(
  markdown: string,
  isWanted?: (text: string, start: number) => boolean,
): MarkdownParts {
  let reader = markdownParser;
  if (isWanted) {
    reader = Object.create(markdownParser);
    reader.parseInline = (text, start) =>
      isWanted(text, start) ? markdownParser.parseInline(text, start) : [];
  }
  const parts: MarkdownParts = { links: [], codeSpans: [], codeBlocks: [], html: [] };
  const span = (from: number, to: number): Span => ({ from, to, text: markdown.slice(from, to) });
  // The parser splits only at LF. Swapping each CR for one character keeps every offset.
  const source = markdown.replaceAll("\r\n", " \n").replaceAll("\r", "\n");

  treeOf(reader, source).iterate({
    enter(cursor): boolean {
      const { name, from, to } = cursor;
      if (name === "URL") {
        const trim = markdown[from] === "<" ? 1 : 0;
        const holder = cursor.node.parent?.name;
        // <ann@example.com> is an address, though it looks like a relative path.
        if (holder === "Autolink" && !markdown.slice(from, to).includes(":")) return false;
        const image = holder === "Image";
        parts.links.push({ ...span(from + trim, to - trim), image });
      } else if (name === "InlineCode") {
        const { firstChild, lastChild } = cursor.node;
        parts.codeSpans.push(span(firstChild?.to ?? from, lastChild?.from ?? to));
      } else if (name === "FencedCode" || name === "CodeBlock") {
        const lines = cursor.node.getChildren("CodeText");
        const info = cursor.node.getChild("CodeInfo");
        parts.codeBlocks.push({
          ...span(lines[0]?.from ?? to, lines.at(-1)?.to ?? to),
          info: info ? markdown.slice(info.from, info.to) : "",
        });
      } else if (/^(HTMLBlock|HTMLTag|Comment|CommentBlock)$/.test(name)) {
        parts.html.push(span(from, to));
        if (name.startsWith("Comment")) return false;
        for (const match of markdown.slice(from, to).matchAll(HTML_TARGET)) {
          const end = from + match.index + match[0].length - 1;
          const image = match[1]?.toLowerCase() !== "a";
          parts.links.push({ ...span(end - (match[3] as string).length, end), image });
        }
      } else {
        return true;
      }
      return false;
    },
  });
  return parts;
}

function treeOf(reader: typeof parser, source: string): ReturnType<typeof parser.parse> {
  try {
    return reader.parse(source);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    // Images are nested too deeply. Read as links, they cannot nest.
    return reader.parse(source.replaceAll("![", " ["));
  }
}

/**
 * The relative file path that a link destination names, decoded and without its fragment or
 * query. Null for URLs, anchors, absolute paths and placeholders such as `{url}`.
 */
export function localPathOf(destination: string): string | null {
  if (/^(?:[a-z][a-z0-9+.-]*:|[/#~?]|www\.)/i.test(destination)) return null;
  if (/[{}<>$*|]|^\.{3}$|^…$|^\[.*\]$/.test(destination)) return null;
  const path = destination.replace(/[#?].*$/s, "").replace(/\\([^\w./])/g, "$1");
  try {
    return decodeURIComponent(path).normalize("NFC") || null;
  } catch {
    return path.normalize("NFC");
  }
}
