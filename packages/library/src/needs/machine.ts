// Whether this machine has a program, a package or a variable. Nothing of a skill's is run.
import { spawnSync } from "node:child_process";
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, parse } from "node:path";
import { type Environment, realPath } from "@skillberth/workspace";
import type { Requirement } from "./needs.js";

/** Prints what Python could import, and the distributions that are installed. It imports neither. */
const PYTHON_INVENTORY = `import sys
sys.path = [path for path in sys.path if path]
import importlib.metadata, pkgutil
for one in importlib.metadata.distributions(): print(one.metadata["Name"])
for one in pkgutil.iter_modules(): print(one.name)
for one in getattr(importlib.metadata, "packages_distributions", dict)(): print(one)`;
const PYTHON_TIMEOUT_MS = 20_000;

export class Machine {
  /** What could not be found out. */
  readonly notes = new Set<string>();
  readonly #programs = new Map<string, string | null>();
  #python: Set<string> | null | undefined;

  constructor(private readonly env: Environment) {}

  /** For the skill in `folder`. What cannot be found out is not said to be lacking. */
  lacks({ kind, name }: Requirement, folder: string): boolean {
    switch (kind) {
      case "variable":
        return !this.env[name];
      case "program":
        return (name === "python3" ? this.#interpreter() : this.#find(name)) === null;
      case "npm":
        return !this.#moduleFolders(folder).some((one) => existsSync(join(one, name)));
      case "pypi":
        if (this.#python === undefined) this.#python = this.#askPython();
        return this.#python?.has(normalised(name)) === false;
    }
  }

  #find(program: string): string | null {
    if (!this.#programs.has(program)) {
      const { PATH, Path, PATHEXT = "" } = this.env;
      const names = ["", ...PATHEXT.split(";")].map((ending) => program + ending);
      // A relative entry would mean the working folder, which may be a skill's.
      const folders = (PATH ?? Path ?? "").split(delimiter).filter(isAbsolute);
      const paths = folders.flatMap((folder) => names.map((name) => join(folder, name)));
      this.#programs.set(program, paths.find(isExecutable) ?? null);
    }
    return this.#programs.get(program) ?? null;
  }

  #interpreter(): string | null {
    return this.#find("python3") ?? this.#find("python");
  }

  #askPython(): Set<string> | null {
    const python = this.#interpreter();
    if (python === null) return new Set();
    const { status, stdout } = spawnSync(python, ["-B", "-c", PYTHON_INVENTORY], {
      cwd: parse(python).root,
      env: this.env,
      encoding: "utf8",
      timeout: PYTHON_TIMEOUT_MS,
    });
    if (status === 0) return new Set(stdout.split(/\s+/).map(normalised));
    this.notes.add(`${python} did not say which packages it has, so none was checked.`);
    return null;
  }

  /** Where Node looks from a folder, and where `npm install -g` usually puts things. */
  #moduleFolders(folder: string): string[] {
    const node = this.#find("node");
    const prefixes = [
      this.env.npm_config_prefix,
      node && dirname(dirname(realPath(node))),
      node && dirname(node),
    ];
    const above = [folder];
    for (let at = folder; dirname(at) !== at; at = dirname(at)) above.push(dirname(at));
    return [
      ...[...above, ...prefixes.flatMap((one) => (one ? [one, join(one, "lib")] : []))].map((one) =>
        join(one, "node_modules"),
      ),
      ...(this.env.NODE_PATH ?? "").split(delimiter).filter(isAbsolute),
    ];
  }
}

function normalised(name: string): string {
  return name.toLowerCase().replace(/[_.-]+/g, "-");
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
