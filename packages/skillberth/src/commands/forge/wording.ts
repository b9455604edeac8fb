import { entryFileOf } from "@skillberth/bundle";
import type { LedgerEntry, Review } from "@skillberth/forge";
import { decodeText, formatBytes, isBinary } from "@skillberth/schema";
import type { Context } from "../../cli/command.js";
import { diagnosticLines } from "../../cli/diagnostics.js";
import { diffLines } from "../../cli/diff.js";
import { oneLine, style, table } from "../../cli/terminal.js";

/** The draft, or for a revision its diff and the runs to check it against; then its faults. */
export function reviewLines(review: Review, context: Context): string[] {
  const { draft, tree, version, revision, diagnostics, warnings } = review;
  const folder = context.display(draft.path);
  const entry = entryFileOf(tree);
  const shown = revision
    ? [
        oneLine(
          `Revision of ${draft.name}, ${revision.skill.header.version ?? "unversioned"} to ${version}, in ${folder}`,
        ),
        oneLine(`Step ${draft.grounds.revision?.step} failed: ${draft.grounds.trigger}`),
        "",
        ...diffLines(revision.changes),
        ...(revision.runs.length > 0
          ? ["", "Check it against the last recorded runs:", ...entryLines(revision.runs, "  ")]
          : []),
      ]
    : [
        oneLine(`Draft of ${draft.name}, in ${folder}`),
        ...tree.files.flatMap((file) => [
          "",
          style.bold(
            `${oneLine(file.path)}${file === entry ? "" : ` (${formatBytes(file.bytes.length)})`}`,
          ),
          ...(isBinary(file.bytes) ? [] : [decodeText(file.bytes).text.trimEnd()]),
        ]),
      ];
  return [
    ...shown,
    "",
    ...diagnostics
      .filter(({ severity }) => severity !== "info")
      .flatMap((item) => diagnosticLines(item, folder)),
    ...warnings.map((warning) => `${style.yellow("warning:")} ${oneLine(warning)}`),
  ];
}

export function nextStep({ draft, obstacle }: Review): string {
  return obstacle
    ? oneLine(`Not ready. ${obstacle.message} ${obstacle.hint}`)
    : `It is ready for \`skillberth forge commit ${oneLine(draft.name)}\`.`;
}

export function entryLines(entries: readonly LedgerEntry[], indent = ""): string[] {
  const rows = entries.map((entry) => {
    const {
      time,
      event,
      name,
      version,
      outcome,
      trigger,
      step,
      note,
      successor,
      evidence = [],
    } = entry;
    const facts = [
      outcome,
      step && `step ${step}`,
      trigger,
      note,
      entry.formerly && `formerly ${entry.formerly}`,
      successor && `succeeded by ${successor}`,
      ...evidence.map(({ path, sha256 }) => `${path} (${sha256.slice(0, 12)})`),
      `scored by ${entry.scored_by}`,
    ];
    const cells = [
      time.slice(0, 16).replace("T", " "),
      version ? `${name}@${version}` : name,
      event,
      facts.filter(Boolean).join("; "),
    ];
    return cells.map((cell) => oneLine(cell));
  });
  return table(rows, indent);
}
