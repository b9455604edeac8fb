// Jupyter notebooks: each code cell in its kernel's language, with IPython's escapes to the shell.
import type { Extent, Form } from "../form.js";
import type { Parse } from "../grammar.js";
import { combined, Excerpt, unreadForm } from "./excerpt.js";
import { fieldAt, type Json, lowerJson, stringsOf, type Written } from "./json.js";
import type { Lower } from "./lowering.js";
import { type Language, languageNamed } from "./names.js";
import { lowerPython } from "./python/statements.js";
import { lowerShell } from "./shell.js";

const CELL_MAGIC = /^\s*%%(?:script\s+(?:\S*\/)?)?(\S+)/;
/** These run the rest of the cell as it is. */
const WRAPS_CELL = /^(?:time|timeit|capture|prun|debug)$/;
const HOLDS_NO_CODE = /^(?:markdown|latex|svg|html)$/;
const TO_SHELL =
  /^(\s*)(\w+\s*=\s*)?(?:!!?|%(?:sx|system)\s|%(?=(?:pip|conda|mamba|micromamba|uv|cat|cd|cp|ls|mkdir|mv|rm)\b))/;
const BEFORE_PYTHON = /^(\s*)%(?:time|timeit|prun)\s+(?:-\w+\s+(?:\d+\s+)?)*/;
const OTHER_MAGIC = /^(\s*)(?:%[a-z]|\?|[\w.]+\?+\s*$)/;

export function lowerNotebookWith(loweringOf: (language: Language) => Lower): Lower {
  const lowerCell = (lines: Written[], kernel: string, parse: Parse): Form => {
    const start = lines.findIndex(({ text }) => text.trim() !== "");
    const magic = CELL_MAGIC.exec(lines[start]?.text ?? "")?.[1];
    const code = magic ? lines.slice(start + 1) : lines;
    if (code.length === 0 || HOLDS_NO_CODE.test(magic ?? "")) return combined([]);

    const language = languageNamed(nameOfCode(magic, lines[start]?.text ?? "") ?? kernel);
    if (!language || language === "notebook") return unreadForm(code[0] as Extent);
    if (language === "python") return lowerIPython(code, parse);
    const excerpt = new Excerpt();
    for (const line of code) excerpt.add(line.text, line);
    return excerpt.lower(loweringOf(language), parse, false);
  };

  return (source, parse) =>
    lowerJson(source, (root, offset) => {
      const cells = fieldAt(root, "cells")?.children;
      if (!cells) return [unreadForm(source.within)];
      return cells
        .filter((cell) => fieldAt(cell, "cell_type")?.value === "code")
        .map((cell) => stringsOf(fieldAt(cell, "source"), offset))
        .map((strings) => lowerCell(linesOf(strings), kernelOf(root), parse));
    });
}

function kernelOf(root: Json): string {
  const named =
    fieldAt(root, "metadata", "kernelspec", "language") ??
    fieldAt(root, "metadata", "language_info", "name");
  return String(named?.value ?? "python");
}

/** What a cell's magic calls its language. Undefined leaves it the kernel's. */
function nameOfCode(magic: string | undefined, line: string): string | undefined {
  if (magic === undefined || WRAPS_CELL.test(magic)) return undefined;
  if (magic === "writefile" || magic === "file") return /(\w*)["']?\s*$/.exec(line.slice(-50))?.[1];
  return /^(?:!|sx|system)$/.test(magic) ? "shell" : magic;
}

/** A cell's strings are joined as they are, so one may hold several lines or a part of one. */
function linesOf(strings: readonly Written[]): Written[] {
  const lines: Written[] = [];
  let open: Written | undefined;
  for (const { text, from, to } of strings) {
    for (const { 0: part, index } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
      const end = index + part.length === text.length ? to : from + index + part.length;
      // Editors on Windows keep their line endings in the strings.
      const line = part.replace(/\r\n$/, "\n");
      if (open) Object.assign(open, { text: open.text + line, to: end });
      else lines.push({ text: line, from: from + index, to: end });
      open = /(?<!\\)\n$/.test(line) ? undefined : lines.at(-1);
    }
  }
  return lines;
}

function lowerIPython(lines: readonly Written[], parse: Parse): Form {
  const python = new Excerpt();
  const commands: Form[] = [];
  for (const line of lines) {
    const { text } = line;
    const toShell = TO_SHELL.exec(text);
    const magic = toShell ?? (BEFORE_PYTHON.test(text) ? null : OTHER_MAGIC.exec(text));
    // A statement takes its place, so that the block around it stays whole.
    python.add(
      magic ? `${magic[1]}${magic[2] ?? ""}...\n` : text.replace(BEFORE_PYTHON, "$1"),
      line,
    );
    if (toShell) {
      const command = new Excerpt().add(text.slice(toShell[0].length), line);
      commands.push(command.lower(lowerShell, parse, false));
    }
  }
  const form = combined([python.lower(lowerPython, parse, false), ...commands]);
  form.body.sort((left, right) => left.from - right.from);
  return form;
}
