import { type Check, type Level, levelOf, messageOf } from "./check.js";
import { plainText } from "./plain.js";

interface Annotation {
  level: Level;
  message: string;
  place: Record<string, string | number | undefined>;
}

const COMMANDS: Record<Level, string> = { error: "error", warning: "warning", note: "notice" };

/** Workflow commands, which GitHub Actions shows beside the lines of a pull request. */
export function toAnnotations({ results, notices }: Check): string {
  const annotations: Annotation[] = [
    ...notices.map((notice) => ({ ...notice, place: {} })),
    ...results.map((result) => {
      const { rule, file, line, column } = result;
      const place = { file: file.replaceAll("\\", "/"), line, col: column, title: rule.id };
      return { level: levelOf(result), message: messageOf(result), place };
    }),
  ];
  const worstFirst = Object.keys(COMMANDS).flatMap((wanted) =>
    annotations.filter(({ level }) => level === wanted),
  );
  return worstFirst.map(command).join("");
}

function command({ level, message, place }: Annotation): string {
  const properties = Object.entries(place)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}=${escaped(String(value), /[%\n:,]/g)}`);
  const head = [COMMANDS[level], properties.join(",")].filter(Boolean).join(" ");
  // A line break would let a skill's text start a command of its own.
  return `::${head}::${escaped(message, /[%\n]/g)}\n`;
}

function escaped(text: string, special: RegExp): string {
  return plainText(text).replace(special, encodeURIComponent);
}
