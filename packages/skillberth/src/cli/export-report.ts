import { dirname } from "node:path";
import type { ExportedFile, ExportResult } from "@skillberth/export";
import { formatBytes } from "@skillberth/schema";
import type { Context } from "./command.js";
import { diagnosticLines } from "./diagnostics.js";
import { oneLine, plural, style, table } from "./terminal.js";

const REASONS: Record<ExportedFile["reason"], string> = {
  own: "the skill's own",
  note: "lists what linked documents refer on to",
  tool: "tool declared by",
  service: "service declared by",
  workflow: "workflow declared by",
  link: "linked from",
  path: "named in",
  import: "imported by",
  symlink: "behind a symbolic link, needed by",
};
const MAX_SHOWN = 20;

/** One skill's export: what was said of it, what was added to it, and where it went. */
export function exportLines(
  result: ExportResult,
  signer: string | null,
  context: Context,
): string[] {
  const { name, version, file, digest, files, requirements } = result;
  const gathered = files.filter(({ reason }) => reason !== "own");
  const listed = context.dryRun ? files : file === null ? [] : gathered.slice(0, MAX_SHOWN);
  const lines = [...remarks(result, context), ...table(listed.map(fileRow), "  ")];
  if (file === null) return lines;

  const needs = Object.entries(requirements ?? {}).filter(([, names]) => names.length > 0);
  const size = formatBytes(files.reduce((total, { size }) => total + size, 0));
  const contents = `${plural(files.length, "file")}${gathered.length > 0 ? `, ${gathered.length} gathered` : ""}, ${size}`;
  return [
    ...lines,
    ...(listed.length < gathered.length
      ? [`  and ${gathered.length - listed.length} more; --dry-run lists all`]
      : []),
    `${verb(context)} ${style.bold(oneLine(`${name} ${version ?? ""}`))} to ${context.display(file)} (${contents})`,
    ...table(
      [
        ["digest", digest ?? ""],
        ...(signer ? [["signed by", signer]] : []),
        ...needs.map(([kind, names]) => [`needs ${kind}`, oneLine(names.join(", "))]),
      ],
      "  ",
    ),
  ];
}

export function batchLines(results: readonly ExportResult[], context: Context): string[] {
  const files = results.flatMap(({ file }) => file ?? []);
  const [first] = files;
  const where =
    first && context.display(files.length > 1 && files[1] !== first ? dirname(first) : first);
  return [
    ...results.flatMap((result) => [
      ...(context.dryRun ? exportLines(result, null, context) : remarks(result, context)),
      ...(result.error
        ? [
            `${style.red("failed")} ${oneLine(context.display(result.path))}: ${oneLine(result.error.message)}`,
          ]
        : []),
    ]),
    where
      ? `${verb(context)} ${plural(files.length, "skill")} to ${where}`
      : "Nothing was exported.",
  ];
}

function verb({ dryRun }: Context): string {
  return dryRun ? "Would export" : "Exported";
}

function remarks({ path, diagnostics, backups }: ExportResult, context: Context): string[] {
  const isOneFile = /\.md$/i.test(path);
  const folder = context.display(path);
  // Only broken links come by the hundred.
  const hidden = new Set(
    diagnostics
      .filter(({ code, severity }) => code === "reference-broken" && severity === "warning")
      .slice(MAX_SHOWN),
  );
  return [
    ...diagnostics.flatMap((found) => {
      if (hidden.has(found)) return [];
      if (found.code === "file-left-out") return style.dim(oneLine(`${folder}: ${found.message}`));
      return isOneFile && found.file === "SKILL.md"
        ? diagnosticLines({ ...found, file: folder })
        : diagnosticLines(found, folder);
    }),
    ...(hidden.size > 0
      ? [`${oneLine(folder)}: ${hidden.size} more are broken; --json lists all`]
      : []),
    ...backups.map(
      (backup) =>
        `What was in the way ${context.dryRun ? "would move to" : "is now at"} ${context.display(backup)}`,
    ),
  ];
}

function fileRow({
  path,
  size,
  reason,
  source,
  version,
  neededBy = [],
  rewritten,
}: ExportedFile): string[] {
  const users =
    neededBy.length > 2 ? `${neededBy[0]} and ${neededBy.length - 1} more` : neededBy.join(" and ");
  const why = [
    `${REASONS[reason]} ${users}`.trim(),
    source && `from ${source} ${version ?? ""}`.trim(),
    rewritten && "references rewritten",
  ];
  return [oneLine(path), formatBytes(size), style.dim(oneLine(why.filter(Boolean).join("; ")))];
}
