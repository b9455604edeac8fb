import { decodeText, readHeader, type Span, scanMarkdown } from "@skillberth/schema";

export const SECTIONS = [
  "Scope",
  "Assumptions",
  "Steps",
  "Tool requirements",
  "Failure modes",
  "Verification test",
] as const;
export type SectionName = (typeof SECTIONS)[number];

export interface Section {
  name: SectionName;
  /** Where its heading starts. */
  at: number;
  /** Its content. */
  from: number;
  to: number;
}

/** A SKILL.md cut into the forge's sections. All offsets are into `text`. */
export interface Outline {
  /** The whole file, with LF line endings. */
  text: string;
  /** `text` with the header, code and comments blanked out. */
  prose: string;
  blocks: (Span & { info: string })[];
  sections: Section[];
}

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)$|^(\S.*)\n {0,3}(-{3,}|={3,})[ \t]*$/gm;

export function outlineOf(bytes: Uint8Array): Outline {
  const text = decodeText(bytes).text.replace(/\r\n?/g, "\n");
  const { body } = readHeader(text);
  const markdown = body.padStart(text.length, "\n");
  const { codeBlocks: blocks, codeSpans, html } = scanMarkdown(markdown);

  const units = markdown.split("");
  const comments = html.filter((span) => span.text.startsWith("<!--"));
  for (const { from, to } of [...blocks, ...codeSpans, ...comments]) units.fill(" ", from, to);
  const prose = units.join("");

  const headings = [...prose.matchAll(HEADING)].map((match) => ({
    level: match[1]?.length ?? (match[4]?.startsWith("=") ? 1 : 2),
    title: (match[2] ?? match[3] ?? "").replace(/^[\s\d.)*_]+/, "").toLowerCase(),
    at: match.index,
    from: match.index + match[0].length,
  }));
  const sections = SECTIONS.flatMap((name) => {
    // The shallowest wins, so that a step called "Scope the work" is not taken for a section.
    const [heading] = headings
      .filter(({ title }) => new RegExp(`^${name.toLowerCase()}[\\s:*_#]*(\\(.*\\))?$`).test(title))
      .sort((left, right) => left.level - right.level);
    if (!heading) return [];
    const next = headings.find(({ at, level }) => at > heading.at && level <= heading.level);
    return { name, at: heading.at, from: heading.from, to: next?.at ?? text.length };
  });
  return { text, prose, blocks, sections };
}

export function sectionOf({ sections }: Outline, name: SectionName): Section | undefined {
  return sections.find((section) => section.name === name);
}

/** The steps, which are the subheadings of their section or else its numbered items. */
export function stepsOf(outline: Outline): Span[] {
  const section = sectionOf(outline, "Steps");
  if (!section) return [];
  const content = outline.prose.slice(section.from, section.to);
  const marker = /^#{2,6} /m.test(content) ? /^#{2,6} /gm : /^ ?\d{1,3}[.)]\s/gm;
  const starts = [...content.matchAll(marker)].map(({ index }) => section.from + index);
  return starts.map((from, index) => {
    const to = starts[index + 1] ?? section.to;
    return { from, to, text: outline.text.slice(from, to) };
  });
}
