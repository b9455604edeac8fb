import { basename, join } from "node:path";
import { type LibraryOptions, openLibrary } from "@skillberth/library";
import { openWorkspace } from "@skillberth/workspace";
import { onTestFinished } from "vitest";
import { type FileSpec, sandbox, skillMd, write } from "./sandbox.js";

type Files = Record<string, FileSpec>;

/** A project and a home folder. Paths that start with `~/` lie in the home folder. */
export function place(files: Files = {}, env: Record<string, string> = {}) {
  const box = sandbox();
  const pathOf = (path: string) =>
    path.startsWith("~/") ? join(box.home, path.slice(2)) : join(box.project, path);
  const add = (more: Files) => {
    for (const [path, spec] of Object.entries(more)) {
      if (path.startsWith("~/")) write(box.home, { [path.slice(2)]: spec });
      else write(box.project, { [path]: spec });
    }
  };
  add(files);
  return { ...box, add, pathOf, workspace: openWorkspace({ ...box.surroundings, env }) };
}

/** The same, with its library open until the test ends. */
export function shelve(files: Files = {}, options: LibraryOptions = {}) {
  const box = place(files);
  const clock = { now: new Date("2026-03-01T12:00:00Z") };
  const open = (more: LibraryOptions = {}) => {
    const library = openLibrary({ ...box.workspace, now: () => clock.now }, more);
    onTestFinished(() => library.close());
    return library;
  };
  return { ...box, clock, open, library: open(options) };
}

/** A valid SKILL.md in each folder, named for it. */
export function skillsAt(...folders: string[]) {
  return Object.fromEntries(
    folders.map((folder) => [`${folder}/SKILL.md`, skillMd(basename(folder))]),
  );
}
