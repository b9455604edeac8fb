/** A Markdown file cut at its fences. Joining the four parts gives the text back. */
export interface Frontmatter {
  /** Any blank lines, then the opening fence with its line ending. */
  opening: string;
  yaml: string;
  /** The closing fence with its line ending. */
  closing: string;
  body: string;
}

const OPENING = /^\s*---[ \t\u00a0]*(?:\r\n?|\n)/;
const CLOSING = /(?<=^|[\r\n])(?:---|\.\.\.)[ \t\u00a0]*(?:\r\n?|\n|$)/;

export function splitFrontmatter(text: string): Frontmatter | "missing" | "unclosed" {
  const opening = OPENING.exec(text)?.[0];
  if (opening === undefined) return "missing";
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return "unclosed";
  return {
    opening,
    yaml: rest.slice(0, closing.index),
    closing: closing[0],
    body: rest.slice(closing.index + closing[0].length),
  };
}

export function joinFrontmatter({ opening, yaml, closing, body }: Frontmatter): string {
  return opening + yaml + closing + body;
}

export function toLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

export function countLineBreaks(text: string): number {
  return text.match(/\r\n?|\n/g)?.length ?? 0;
}
