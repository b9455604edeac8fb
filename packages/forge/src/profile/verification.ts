import { type Outline, sectionOf } from "./sections.js";

export type Language = "sh" | "bash" | "javascript" | "python" | "powershell";

export interface Check {
  language: Language;
  code: string;
}

const LANGUAGES: ReadonlyMap<string, Language> = new Map([
  ["", "sh"],
  ["sh", "sh"],
  ["shell", "sh"],
  ["console", "sh"],
  ["bash", "bash"],
  ["js", "javascript"],
  ["javascript", "javascript"],
  ["node", "javascript"],
  ["py", "python"],
  ["python", "python"],
  ["python3", "python"],
  ["powershell", "powershell"],
  ["pwsh", "powershell"],
]);

/** The runnable code blocks under "Verification test". A forged skill has exactly one. */
export function checksIn(outline: Outline): Check[] {
  const section = sectionOf(outline, "Verification test");
  return outline.blocks.flatMap(({ from, text, info }) => {
    const [label = ""] = info.toLowerCase().split(/\s/);
    const language = LANGUAGES.get(label);
    if (!section || from < section.from || from >= section.to || !language) return [];

    // In a list or an indented block, every line but the first still has the margin.
    const margin = from - outline.text.lastIndexOf("\n", from - 1) - 1;
    let lines = text.split("\n").map((line, index) => (index === 0 ? line : line.slice(margin)));
    if (lines[0]?.startsWith("$ "))
      lines = lines.flatMap((line) => (line.startsWith("$ ") ? line.slice(2) : []));
    // A block of nothing but comments would always pass.
    const runs = lines.some((line) => !/^\s*(#|\/\/|$)/.test(line));
    return runs ? { language, code: `${lines.join("\n")}\n` } : [];
  });
}
