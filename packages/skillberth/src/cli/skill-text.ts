import { entryFileOf, type SkillTree } from "@skillberth/bundle";
import { decodeText, formatBytes, isBinary } from "@skillberth/schema";
import type { Finding } from "@skillberth/vet";
import { oneLine, style } from "./terminal.js";
import { severityWord } from "./vet-report.js";

/**
 * Every file of a skill, with each finding below its line. Nothing is masked, since this is the
 * text that is vouched for. The numbers keep a file's lines from passing for ours.
 */
export function skillTextLines(tree: SkillTree, findings: readonly Finding[]): string[] {
  const entry = entryFileOf(tree);
  const files = [...(entry ? [entry] : []), ...tree.files.filter((file) => file !== entry)];
  return files.flatMap(({ path, bytes, executable }) => {
    const isText = !isBinary(bytes);
    const facts = [formatBytes(bytes.length), executable && "executable", !isText && "binary"];
    const heading = `${style.bold(oneLine(path))} (${facts.filter(Boolean).join(", ")})`;
    if (!isText) return [heading];

    const flagged = findings.filter(({ file, severity }) => file === path && severity !== "note");
    const lines = decodeText(bytes)
      .text.replace(/\r?\n$/, "")
      .split(/\r?\n/);
    const width = String(lines.length).length;
    return [
      heading,
      ...lines.flatMap((text, index) => [
        `${style.dim(`${String(index + 1).padStart(width)}│`)} ${text}`,
        ...flagged
          .filter(({ line }) => line === index + 1)
          .map(
            ({ severity, message }) =>
              `${" ".repeat(width)}^ ${severityWord(severity)} ${oneLine(message)}`,
          ),
      ]),
    ];
  });
}
