import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { writeFiles } from "@skillberth/bundle";
import { needed } from "../../../test/support/programs.js";
import { type FileSpec, scratch } from "../../../test/support/sandbox.js";
import { type ExportOptions, planExport } from "../src/index.js";

/** Exports `skills/demo` of a new project. `files` has the export's content as text. */
export async function exported(
  project: Record<string, FileSpec>,
  options: Partial<ExportOptions> & { skill?: string } = {},
) {
  const root = scratch(project);
  const prepared = await planExport(join(root, options.skill ?? "skills/demo"), {
    root,
    ...options,
  });
  const files = Object.fromEntries(
    prepared.tree.files.map(({ path, bytes }) => [path, bytes.toString()]),
  );
  const codes = prepared.diagnostics.map(({ severity, code }) => `${severity} ${code}`);

  /** A copy of the export, with nothing around it. */
  const unpack = () => {
    const folder = join(scratch(), prepared.name);
    writeFiles(prepared.tree.files, folder);
    return folder;
  };
  const run = (program: string, script: string) =>
    execFileSync(needed(program), [join(unpack(), script)], {
      cwd: scratch(),
      encoding: "utf8",
    }).trim();
  return { ...prepared, root, files, paths: Object.keys(files), codes, unpack, run };
}
