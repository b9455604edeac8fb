import { localPathOf, type Span, scanMarkdown } from "@skillberth/syntax";
import {
  type Anchor,
  PLUGIN_VARIABLE,
  type Reference,
  type Scan,
  type Scanner,
} from "./reference.js";

// Ranges, as Unicode properties make these patterns several times slower. CJK punctuation is out.
const LETTERS = String.raw`\w\u00c0-\u1fff\u3040-\ud7ff`;
const NAME = `[${LETTERS}.@+-]`;
const TAIL = `[${LETTERS}.@+/-]`;
const STARTS_WORD = String.raw`(?<![${LETTERS}.+/\\}$~:%-])`;
const ANY_PATH = new RegExp(`${STARTS_WORD}(?!@\\.)${NAME}{1,255}/${TAIL}{0,1000}`, "g");
const UPWARD_PATH = new RegExp(`\\.\\./${TAIL}{0,1000}`, "g");
const UPWARD_SPAN = /`(\.\.\/[^`\n ]{0,500} [^`\n]{1,500})`/g;
const VARIABLE_PATH = new RegExp(
  String.raw`(\$\{?(?:${PLUGIN_VARIABLE}|CLAUDE_SKILL_DIR)\}?|\{baseDir\})("?)/(${TAIL}{1,1000})`,
  "g",
);
const DESTINATION =
  /\](?:\(|(?<=^[ \t>]*\[[^[\]]{1,999}\]):)\s{0,99}(?:<([^<>\n]{0,1000})>|([^\s()\]]{1,1000}))/gm;
const ATTRIBUTE = /=(?<=\s(?:href|src)=)["']([^"'<>]+)/gi;
const HEADER = /^\s*---[ \t\r]*\n(?=\s*(?:#|[\w-]+:))[\s\S]*?\n---/;
const SKILL_VARIABLE = `\${CLAUDE_SKILL_DIR}`;

export const markdownScanner = {
  skim(text: string, thorough: boolean): Scan {
    const destinations = [...text.matchAll(DESTINATION), ...text.matchAll(ATTRIBUTE)].map(
      (match) => ({
        text: match[1] ?? match[2] ?? "",
        from: match.index,
        to: match.index,
        image: false,
      }),
    );
    const whole = { text, from: 0, to: text.length };
    const mentions = mentionsIn(whole, thorough ? ANY_PATH : UPWARD_PATH);
    for (const { 1: path = "", index } of text.matchAll(UPWARD_SPAN))
      mentions.push(toMention(path, index + 1));
    return { references: [...destinations.flatMap(toLink), ...mentions, ...variablePaths(text)] };
  },

  parse(text: string): Scan {
    const { links, codeSpans, codeBlocks } = scanMarkdown(asRead(text), mayName);
    const spaced = codeSpans.filter((span) =>
      /^[\w.-]+\/(?!.* \.\.\/)(?=.* ).*\.\w+$/.test(span.text),
    );
    return {
      references: [
        ...links.flatMap(toLink),
        ...spaced.map((span) => toMention(span.text, span.from)),
        ...[...codeSpans, ...codeBlocks].flatMap((span) => mentionsIn(span, ANY_PATH)),
        ...variablePaths(text, links),
      ],
    };
  },
};

/** For JSON, YAML and the like, where only a variable marks text as a path of the skill's. */
export const settingsScanner: Scanner = {
  skim: () => null,
  parse: (text) => ({ references: variablePaths(text) }),
};

/** Whether a paragraph could hold a link, or a code span with a path. */
function mayName(paragraph: string): boolean {
  return /\]\(|</.test(paragraph) || (paragraph.includes("`") && paragraph.includes("/"));
}

/**
 * The header is not Markdown. Nor are tables read as tables, where a stray `|` would hide a link
 * that an agent, which reads the text, still follows. Every offset stays.
 */
function asRead(text: string): string {
  return text.replace(HEADER, (header) => header.replace(/[^\r\n]/g, " ")).replaceAll("|", "{");
}

function toLink({ text, from, to, image }: Span & { image: boolean }): Reference[] {
  // Windows editors write backslashes, which elsewhere in a destination are escapes.
  const path = localPathOf(text.startsWith("..\\") ? text.replaceAll("\\", "/") : text);
  if (path === null || path.length > 1000) return [];
  const fragment = /[#?].*$/s.exec(text)?.[0] ?? "";
  const spell: Reference["spell"] = ({ fromFile }) => asDestination(fromFile) + fragment;
  return [{ kind: image ? "image" : "link", anchor: "any", from, to, path, spell }];
}

export function asDestination(path: string): string {
  return path.replace(
    /[ -,:-?[-^`{-}]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

function mentionsIn(span: Span, pattern: RegExp): Reference[] {
  return [...span.text.matchAll(pattern)].map((match) =>
    toMention(withoutFullStop(match[0]), span.from + match.index),
  );
}

/** A relative path as a command or a sentence has it. */
export function toMention(path: string, from: number): Reference {
  const spell: Reference["spell"] = ({ asWritten }) => asPath(asWritten, path);
  return { kind: "mention", anchor: "any", from, to: from + path.length, path, spell };
}

/** Claude Code substitutes these variables anywhere in the text, so no parser is needed. */
function variablePaths(text: string, links: readonly Span[] = []): Reference[] {
  if (!/CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR)|\{baseDir\}/.test(text)) return [];
  const headerEnd = HEADER.exec(text)?.[0].length ?? 0;
  return [...text.matchAll(VARIABLE_PATH)].map((match) => {
    const [, variable = "", quote = "", tail = ""] = match;
    const from = match.index;
    const path = withoutFullStop(tail);
    const anchor: Anchor = variable.includes(PLUGIN_VARIABLE) ? "plugin" : "skill";
    const spell: Reference["spell"] = ({ fromSkill, fromFile, unanchored }) => {
      const end = path.endsWith("/") ? "/" : "";
      if (anchor === "skill") return `${variable}${quote}/${fromSkill}${end}`;
      if (links.some((link) => link.from === from)) return asDestination(fromFile);
      // Hooks and !`commands` run in the user's folder, with no agent to work the path out.
      const runs =
        from < headerEnd ||
        /!`[^`\n]*$|```![^`]*$/.test(text.slice(Math.max(from - 2000, 0), from));
      return runs || quote
        ? `${SKILL_VARIABLE}${quote}/${fromSkill}${end}`
        : asPath(unanchored, path);
    };
    const to = from + match[0].length - (tail.length - path.length);
    return { kind: "mention", anchor, from, to, path, spell };
  });
}

/** With a slash somewhere, so that it still reads as a path. */
function asPath(way: string, former: string): string {
  if (former.endsWith("/")) return `${way}/`;
  return way.includes("/") ? way : `./${way}`;
}

function withoutFullStop(path: string): string {
  return path.endsWith(".") ? path.replace(/(?<=[^./])\.{1,3}$/, "") : path;
}
