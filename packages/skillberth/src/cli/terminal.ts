// Skills' text reaches the terminal, so every control character is made visible on the way out.
// Our own colours survive that as markers which no outside text can guess.
const MARKER = `\0${Math.random().toString(36).slice(2)}`;
const MARKED_STYLE = new RegExp(`${MARKER}(\\d+)m`, "g");
const INVISIBLE =
  /[^\P{Cc}\n\t]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

function styled(on: number, off: number): (text: string) => string {
  return (text) => `${MARKER}${on}m${text}${MARKER}${off}m`;
}

export const style = {
  bold: styled(1, 22),
  dim: styled(2, 22),
  red: styled(31, 39),
  green: styled(32, 39),
  yellow: styled(33, 39),
  cyan: styled(36, 39),
};

/** For outside text within a line, where a line break could forge a line of our own. */
export function oneLine(text: string, maxLength = Number.POSITIVE_INFINITY): string {
  const flat = text.replace(/\s+/g, " ").trim();
  if (flat.length <= maxLength) return flat;
  // Splitting into characters is slow, and needed only where some take two units.
  const start = flat.slice(0, maxLength - 1);
  if (!/[\uD800-\uDFFF]/.test(start)) return `${start}…`;
  return `${[...flat.slice(0, 2 * maxLength)].slice(0, maxLength - 1).join("")}…`;
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** Lines up cells in columns. */
export function table(rows: readonly (readonly string[])[], indent = ""): string[] {
  const width = (cell: string): number =>
    cell.replace(MARKED_STYLE, "").replace(/[\uDC00-\uDFFF]/g, "").length;
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, width(cell));
    });
  }
  return rows.map((row) => {
    const cells = row.map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - width(cell)));
    return (indent + cells.join("  ")).trimEnd();
  });
}

/** Text that is safe to hand to a terminal. */
export function forTerminal(text: string, stream: NodeJS.WriteStream): string {
  const colour = stream.isTTY && stream.hasColors() && !process.env.NO_COLOR;
  return text
    .split(MARKED_STYLE)
    .map((part, index) => {
      if (index % 2 === 1) return colour ? `\x1b[${part}m` : "";
      return part.replaceAll("\r\n", "\n").replace(INVISIBLE, escaped);
    })
    .join("");
}

export function printLines(stream: NodeJS.WriteStream, text: string | readonly string[]): void {
  const joined = typeof text === "string" ? text : text.join("\n");
  if (joined !== "") stream.write(forTerminal(joined.replace(/\n?$/, "\n"), stream));
}

/** JSON.stringify leaves C1 controls and direction marks as they are. */
export function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, null, 2).replace(INVISIBLE, escaped)}\n`);
}

function escaped(character: string): string {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  return units.map((hex) => `\\u${hex}`).join("");
}
