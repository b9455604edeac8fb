// `--format` and `--output`, for every command that writes a report.

import { writeAtomically } from "@skillberth/workspace";
import type { Context, Outcome } from "../cli/command.js";
import { misuse } from "../cli/misuse.js";
import { jsonText, plainText } from "./plain.js";

export interface ReportInput<Format extends string> {
  format?: Format | "text" | "json";
  output?: string;
}

/** A command's formats besides text and JSON, each made from what it `Found`. */
type Formats<Found, Name extends string> = Record<Name, (found: Found) => string | Promise<string>>;

export interface Destination<Found> {
  format: string;
  /** Absent for text and JSON, which are the command's outcome. */
  write?(found: Found): string | Promise<string>;
  /** Absent for stdout. */
  file?: string;
}

export interface Report extends Pick<Outcome, "data" | "problems" | "error"> {
  text(): string[];
  /** What the terminal gets when the report goes to a file. */
  summary: string;
}

const BY_ENDING: [RegExp, string][] = [
  [/(?:\.cdx|(?:^|[/\\.])s?bom)\.json$/i, "cyclonedx"],
  [/\.json$/i, "json"],
  [/\.sarif$/i, "sarif"],
  [/\.md$/i, "markdown"],
  [/\.html?$/i, "html"],
  [/\.xml$/i, "junit"],
];

/** Call it before the work, so that wrong usage costs nothing. */
export function destinationOf<Found, Name extends string>(
  { format: asked, output = "-" }: ReportInput<Name>,
  formats: Formats<Found, Name>,
  context: Context,
): Destination<Found> {
  const file = output === "-" ? undefined : context.resolve(output);
  const known = ["json", ...Object.keys(formats)];
  const implied = BY_ENDING.find(
    ([ending, name]) => known.includes(name) && ending.test(file ?? ""),
  );
  const format = asked ?? implied?.[1] ?? (context.json ? "json" : "text");
  if (context.json && format !== "json" && !file) {
    throw misuse(
      `--json and --format ${format} both ask for stdout.`,
      "Drop one, or add -o FILE to get both.",
    );
  }
  return { format, write: formats[format as Name], file };
}

export async function deliver<Found>(
  found: Found,
  { text, summary, ...outcome }: Report,
  { format, write, file }: Destination<Found>,
  { dryRun, display }: Context,
): Promise<Outcome> {
  const plain = (): string =>
    format === "json" ? jsonText(outcome.data) : plainText(`${text().join("\n")}\n`);
  if (file) {
    if (!dryRun) writeAtomically(file, write ? await write(found) : plain());
    const wrote = `${dryRun ? "Would write" : "Wrote"} ${display(file)}`;
    return { ...outcome, data: { ...outcome.data, file }, text: [summary, wrote] };
  }
  if (format === "text") return { ...outcome, text };
  return { ...outcome, text: write ? await write(found) : plain, verbatim: true };
}
