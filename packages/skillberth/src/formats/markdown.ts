import type { Block, Cell, Page } from "./page.js";

/** For a pull request. Outside text is always code, where it can link, mention and embed nothing. */
export function toMarkdown({ title, summary, caveat, sections }: Page): string {
  const parts = sections.flatMap(({ label, heading, blocks }) => [
    `### ${inline(heading)}${label ? `: ${label}` : ""}`,
    ...blocks.flatMap(render),
  ]);
  return `${[`## ${title}`, summary, ...parts, `_${caveat}_`].join("\n\n")}\n`;
}

function render(block: Block): string[] {
  if ("line" in block) return [block.line.map(inline).join("")];
  const title = block.title ? [`**${block.title}**`] : [];
  if ("diff" in block) return [...title, fenced(block.diff.join("\n"), "diff")];
  if ("text" in block) return [...title, fenced(block.text, "text")];
  // A pipe ends a cell even inside code, and whether a backslash stops it depends on the renderer.
  const row = (cells: readonly Cell[]): string =>
    `| ${cells.map((cell) => inline(cell).replaceAll("|", "∣")).join(" | ")} |`;
  return [
    ...title,
    [block.columns, block.columns.map(() => "---"), ...block.rows].map(row).join("\n"),
  ];
}

function fenced(text: string, language: string): string {
  const fence = ticksFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

function inline(cell: Cell): string {
  if (typeof cell === "string") return cell;
  const text = cell.outside.trim();
  const ticks = ticksFor(text, 1);
  const gap = ticks.length > 1 ? " " : "";
  return text === "" ? "" : ticks + gap + text + gap + ticks;
}

function ticksFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(least, longest + 1));
}
