import type { AnnotateResult, DeletedSkill, SyncOptions } from "@skillberth/library";
import { shellWord } from "@skillberth/schema";
import type { Context, Outcome } from "../cli/command.js";
import { withLibrary } from "../cli/library.js";
import { misuse } from "../cli/misuse.js";
import { oneLine, plural, style } from "../cli/terminal.js";

interface Input extends Pick<SyncOptions, "prefer"> {
  names: string[];
  restore?: boolean;
  forget?: boolean;
}

export function run(
  { names, restore = false, forget = false, prefer }: Input,
  context: Context,
): Promise<Outcome> {
  if (names.length > 0 ? restore === forget : forget) {
    throw misuse(
      "Names go with either --restore or --forget, and --forget needs names.",
      "See `skillberth sync --help`.",
    );
  }
  return withLibrary(context, async (library) => {
    const result = await library.sync({
      restore: restore ? (names.length > 0 ? names : true) : [],
      forget: forget ? names : [],
      prefer,
    });
    const { skills, added, updated, removed, snapshots, headers, deleted } = result;
    const changes = `${added.length} added, ${updated.length} updated, ${removed.length} removed`;
    return {
      data: result,
      text: [
        ...(context.dryRun ? [style.dim("A dry run: nothing was written.")] : []),
        `${plural(skills, "skill")} in the index: ${changes}. ${plural(snapshots, "new snapshot")}.`,
        ...headers.map(headerLine),
        ...deleted.map((skill) => deletedLine(skill, context)),
      ],
      problems: headers.some(({ status }) => status === "conflict" || status === "failed"),
      error: deleted.find(({ error }) => error)?.error ?? undefined,
    };
  });
}

function headerLine({ name, status, changes, reason }: AnnotateResult): string {
  const change = oneLine(`${name}: ${JSON.stringify(changes)}`);
  if (status === "written") return `${style.green("written")} ${change}`;
  if (status === "dropped") return `${style.yellow("dropped")} ${change}`;
  const next = status === "conflict" ? " Choose with --prefer file or --prefer index." : "";
  return `${style.red(status)} ${change} is not in its header. ${oneLine(reason ?? "")}${next}`;
}

function deletedLine(
  { name, entry, takenAt, status, error }: DeletedSkill,
  context: Context,
): string {
  const subject = oneLine(
    `${name} (${context.display(entry)}, snapshot of ${takenAt.slice(0, 10)})`,
  );
  if (status !== "missing") return `${style.green(status)} ${subject}`;
  const next = error?.message ?? `\`skillberth sync --restore ${shellWord(name)}\` brings it back.`;
  return `${style.yellow("deleted")} ${subject}. ${oneLine(next)}`;
}
