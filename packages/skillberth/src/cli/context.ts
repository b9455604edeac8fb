import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import { contains, expandHome, openWorkspace } from "@skillberth/workspace";
import type { Context } from "./command.js";
import { clearProgress, startProgress } from "./progress.js";
import { oneLine, printLines, style } from "./terminal.js";

export interface CommonFlags {
  json?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

export function createContext({ json = false, yes = false, dryRun = false }: CommonFlags): Context {
  const workspace = openWorkspace({ cwd: process.cwd(), home: homedir(), env: process.env });
  const { cwd, home, project } = workspace;
  const note = (message: string): void => {
    clearProgress();
    printLines(process.stderr, message);
  };
  return {
    workspace,
    json,
    yes,
    dryRun,
    interactive: !json && Boolean(process.stderr.isTTY && process.stdin.isTTY),
    resolve: (path) => resolve(cwd, expandHome(path, home)),
    display(path) {
      if (contains(project?.root ?? cwd, path)) return relative(cwd, path) || ".";
      return contains(home, path) ? join("~", relative(home, path)) : path;
    },
    warn: (message) => note(`${style.yellow("warning:")} ${oneLine(message)}`),
    note,
    progress: startProgress,
  };
}
