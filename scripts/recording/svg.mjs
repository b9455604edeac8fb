// A terminal's screens as one SVG. CSS plays it, since a page that shows an image runs no script.
const CELL = { width: 8.4, height: 19 };
const MARGIN = 14;
const COLOURS = "#6e7681 #ff7b72 #3fb950 #d29922 #58a6ff #bc8cff #39c5cf #e6edf3".split(" ");

const asText = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const pixels = (number) => Number(number.toFixed(1));

function styleOf(cell) {
  return [
    cell.isFgPalette() ? ` fill="${COLOURS[cell.getFgColor() % 8]}"` : "",
    cell.isBold() ? ' font-weight="bold"' : "",
    cell.isDim() ? ' fill-opacity=".6"' : "",
  ].join("");
}

function markupOf(line) {
  const runs = [];
  for (let column = 0; column < line.translateToString(true).trimEnd().length; column++) {
    const cell = line.getCell(column);
    const style = styleOf(cell);
    if (runs.at(-1)?.style !== style) runs.push({ style, column, text: "" });
    runs.at(-1).text += cell.getChars() || " ";
  }
  return runs
    .map(({ style, column, text }) => {
      return `<tspan x="${pixels(column * CELL.width)}"${style}>${asText(text)}</tspan>`;
    })
    .join("");
}

/** What an xterm.js terminal shows now, as the markup of each row. */
export function linesOf({ buffer: { active }, rows }) {
  return Array.from({ length: rows }, (_, row) => markupOf(active.getLine(active.baseY + row)));
}

/** The frames lie one below the other, and the strip jumps upward. Each line is stored once. */
export function animate(frames, { cols, rows }) {
  const width = pixels(cols * CELL.width + 2 * MARGIN);
  const height = rows * CELL.height + 2 * MARGIN;
  const distinct = [...new Set(frames.flatMap(({ lines }) => lines))].filter(Boolean);
  const secondsOf = (some) => some.reduce((sum, { seconds }) => sum + seconds, 0);
  const shift = (index) => `transform:translateY(${-index * height}px)`;
  const steps = frames.map((_, index) => {
    const start = (100 * secondsOf(frames.slice(0, index))) / secondsOf(frames);
    return `${start.toFixed(2)}%{${shift(index)}}`;
  });
  const strip = frames.map(({ lines }, index) => {
    const top = index * height + MARGIN + 14;
    const place = (line, row) =>
      line &&
      `<use href="#l${distinct.indexOf(line)}" x="${MARGIN}" y="${top + row * CELL.height}"/>`;
    return lines.map(place).join("");
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<title>Skillberth in a terminal</title>
<style>
text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;white-space:pre}
g{${shift(frames.length - 1)};animation:play ${secondsOf(frames).toFixed(1)}s step-end infinite}
@keyframes play{${steps.join("")}}
@media (prefers-reduced-motion){g{animation:none}}
</style>
<defs>
${distinct.map((line, index) => `<text id="l${index}" xml:space="preserve">${line}</text>`).join("\n")}
</defs>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g fill="${COLOURS[7]}">
${strip.join("\n")}
</g>
</svg>
`;
}
