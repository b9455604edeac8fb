import type { Block, Cell, Page, Section } from "./page.js";

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --pass: #1a7f37; --review: #9a6700; --block: #cf222e }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 78rem; margin: 2rem auto; padding: 0 1rem }
details { border: 1px solid var(--line); border-radius: 6px; margin: 1rem 0; padding: .5rem 1rem; overflow-x: auto }
summary { cursor: pointer; font-size: 1.15rem; font-weight: 600 }
h2 { font-size: 1rem; margin: 1.2rem 0 .3rem }
p { margin: .4rem 0 }
table { border-collapse: collapse; width: 100% }
th, td { border-top: 1px solid var(--line); padding: .25rem .8rem .25rem 0; text-align: left; vertical-align: top }
bdi { overflow-wrap: break-word }
p bdi { overflow-wrap: anywhere }
td:last-child bdi, pre { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere; white-space: pre-wrap }
ins, del { text-decoration: none } ins { background: #2da44e33 } del { background: #cf222e33 }
.pass, .review, .block { border-radius: 4px; color: #fff; padding: 0 .4rem }
.pass { background: var(--pass) } .review { background: var(--review) } .block { background: var(--block) }
`;

const COLOURS = new Map(
  Object.entries({
    pass: "pass",
    passed: "pass",
    incomplete: "review",
    failed: "block",
    accepted: "pass",
    review: "review",
    notice: "review",
    block: "block",
    problem: "block",
  }),
);

/** One page with no script and no request. Its policy forbids both, should escaping ever fail. */
export function toHtml({ title, summary, caveat, sections }: Page): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${title}</h1>
<p>${summary} ${caveat}</p>
${sections.map(section).join("\n")}
</body>
</html>
`;
}

function section({ label, heading, blocks }: Section, index: number): string {
  const summary = `${label ? `${inline(label)} ` : ""}${inline(heading)}`;
  return `<details${index < 10 ? " open" : ""}>\n<summary>${summary}</summary>\n${blocks.map(render).join("\n")}\n</details>`;
}

function render(block: Block): string {
  if ("line" in block) return `<p>${block.line.map(inline).join("")}</p>`;
  const title = block.title ? `<h2>${block.title}</h2>` : "";
  if ("diff" in block) return `${title}<pre>${block.diff.map(diffLine).join("\n")}</pre>`;
  if ("text" in block) return `${title}<pre>${escaped(block.text)}</pre>`;
  const row = (tag: string, cells: readonly Cell[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${inline(cell)}</${tag}>`).join("")}</tr>`;
  return `${title}<table>\n${[row("th", block.columns), ...block.rows.map((cells) => row("td", cells))].join("\n")}\n</table>`;
}

function diffLine(line: string): string {
  const tag = line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span";
  return `<${tag}>${escaped(line)}</${tag}>`;
}

function inline(cell: Cell): string {
  if (typeof cell !== "string") return `<bdi>${escaped(cell.outside)}</bdi>`;
  const colour = COLOURS.get(cell);
  return colour ? `<span class="${colour}">${cell}</span>` : escaped(cell);
}

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
