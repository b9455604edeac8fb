// Markdown becomes elements of the page's own choosing, never a string of HTML, so there is nothing
// for markup in a skill to slip through. Its HTML, comments included, is shown as the text it is.
import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { decode, skillPath } from "../core/router.js";
import { type Mark, Marks } from "./marks.js";
import { isPicture, Picture } from "./picture.js";
import { Plain } from "./text.js";

interface Props {
  text: string;
  /** The line of the file on which `text` starts. */
  firstLine: number;
  id: string;
  files: readonly { path: string }[];
  marks: readonly Mark[];
}

const parser = new MarkdownIt({ html: false });
const TAGS = new Set("p blockquote ul ol li table thead tbody tr th td em strong s".split(" "));
const PLACEHOLDER = "https://skill.invalid/root/";

export function Markdown(props: Props): VNode {
  const blocks = useMemo(() => blocksOf(parser.parse(props.text, {})), [props.text]);
  const lineOf = (tokens: Token[]): number => (tokens[0]?.map?.[0] ?? 0) + props.firstLine;
  return (
    <div class="prose">
      {blocks.map((tokens, index) => {
        const next = blocks[index + 1];
        const isHere = ({ line }: Mark): boolean =>
          (index === 0 || line >= lineOf(tokens)) && (!next || line < lineOf(next));
        const marks = props.marks.filter(isHere);
        return [elementsOf(tokens, props), marks.length > 0 && <Marks of={marks} />];
      })}
    </div>
  );
}

function blocksOf(tokens: Token[]): Token[][] {
  const blocks: Token[][] = [];
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) blocks.push([]);
    blocks.at(-1)?.push(token);
  }
  return blocks;
}

function elementsOf(tokens: Token[], props: Props): ComponentChild[] {
  const outer: { token: Token; siblings: ComponentChild[] }[] = [];
  let children: ComponentChild[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      outer.push({ token, siblings: children });
      children = [];
    } else if (token.nesting === 0) {
      children.push(leafOf(token, props));
    } else {
      const opened = outer.pop();
      opened?.siblings.push(parentOf(opened.token, children, props));
      children = opened?.siblings ?? children;
    }
  }
  return children;
}

function parentOf(token: Token, children: ComponentChild[], props: Props): ComponentChild {
  const { tag } = token;
  if (tag === "a") return linkOf(String(token.attrGet("href") ?? ""), children, props);
  // The page has its own h1.
  if (/^h\d$/.test(tag)) return h(`h${Math.min(6, Number(tag[1]) + 1)}`, null, children);
  if (token.hidden || !TAGS.has(tag)) return children;
  if (tag === "ol") return <ol start={Number(token.attrGet("start") ?? 1)}>{children}</ol>;
  return h(tag, null, children);
}

function leafOf(token: Token, props: Props): ComponentChild {
  const text = <Plain text={token.content} />;
  switch (token.type) {
    case "inline":
      return elementsOf(token.children ?? [], props);
    case "code_inline":
      return <code>{text}</code>;
    case "code_block":
    case "fence":
      return <pre>{text}</pre>;
    case "softbreak":
      return " ";
    case "hardbreak":
      return <br />;
    case "hr":
      return <hr />;
    case "image": {
      const source = String(token.attrGet("src") ?? "");
      const path = fileAt(source, props);
      if (path && isPicture(path))
        return <Picture source={skillPath(props.id, "bytes", { path })} alt={token.content} />;
      return (
        <span class="withheld">
          Image not loaded: {text} <Plain text={source.slice(0, 200)} />
        </span>
      );
    }
    default:
      return text;
  }
}

function linkOf(href: string, children: ComponentChild[], props: Props): VNode {
  if (/^(https?:\/\/|mailto:)/i.test(href)) {
    return (
      <a href={href} title={href} target="_blank" rel="noopener noreferrer">
        {children}
      </a>
    );
  }
  const file = fileAt(href, props);
  if (file) return <a href={skillPath(props.id, "files", { file })}>{children}</a>;
  return (
    <span class="dead-link" title={`Not a file of this skill: ${href}`}>
      {children}
    </span>
  );
}

/** The skill's own file that a relative reference means, if any. */
function fileAt(reference: string, { files }: Props): string | null {
  const url = URL.canParse(reference, PLACEHOLDER) ? new URL(reference, PLACEHOLDER) : null;
  if (!url?.href.startsWith(PLACEHOLDER)) return null;
  const path = decode(url.pathname.slice("/root/".length)).normalize("NFC");
  return files.some((file) => file.path === path) ? path : null;
}
