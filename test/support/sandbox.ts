import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = join(REPOSITORY, "bin", "skillberth.js");

/** Text or bytes; `{ executable }` for a script; `{ link }` for a symbolic link. */
export type FileSpec = string | Uint8Array | { executable: string } | { link: string };

/** A folder that is removed when the current test ends. */
export function scratch(files: Record<string, FileSpec> = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "skillberth-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return write(folder, files);
}

export function write(folder: string, files: Record<string, FileSpec>) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [path, spec] of Object.entries(files)) {
    const target = join(folder, path);
    fs.mkdirSync(dirname(target), { recursive: true });
    if (typeof spec === "string" || spec instanceof Uint8Array) fs.writeFileSync(target, spec);
    else if ("link" in spec) fs.symlinkSync(spec.link, target);
    else fs.writeFileSync(target, spec.executable, { mode: 0o755 });
  }
  return folder;
}

/** Every file below a folder, in the shape that `write` takes. Latin-1 keeps every byte. */
export function snapshot(folder: string) {
  const files: Record<string, FileSpec> = {};
  const walk = (current: string) => {
    for (const entry of fs.readdirSync(current, { withFileTypes: true })) {
      const path = join(current, entry.name);
      const key = relative(folder, path).split(sep).join("/");
      if (entry.isDirectory()) walk(path);
      else if (entry.isSymbolicLink()) files[key] = { link: fs.readlinkSync(path) };
      else {
        const content = fs.readFileSync(path, "latin1");
        files[key] = fs.statSync(path).mode & 0o100 ? { executable: content } : content;
      }
    }
  };
  if (fs.existsSync(folder)) walk(folder);
  return files;
}

/** `snapshot` without the files of this checkout that git ignores. */
export function tracked(folder: string) {
  const files = Object.entries(snapshot(folder));
  return Object.fromEntries(files.filter(([path]) => !path.startsWith(".skillberth/local/")));
}

/** A valid SKILL.md. `header` holds further lines of YAML. */
export function skillMd(name: string, { header = "", body = `# ${name}\n` } = {}) {
  const more = header === "" ? "" : `${header.trimEnd()}\n`;
  return `---\nname: ${name}\ndescription: Does the ${name} job.\n${more}---\n${body}`;
}

export interface RunOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
}

/** An empty project and home folder, and the built CLI pointed at them. */
export function sandbox(files: Record<string, FileSpec> = {}) {
  const root = scratch();
  const home = write(join(root, "home"), {});
  const project = write(join(root, "project"), files);
  fs.mkdirSync(join(project, ".skillberth"), { recursive: true });
  const { PATH, SystemRoot } = process.env;
  const env = { PATH, SystemRoot, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: "1" };

  const start = (args: string[], options: RunOptions = {}) =>
    spawn(process.execPath, [CLI, ...args], {
      cwd: options.cwd ?? project,
      env: { ...env, ...options.env },
    });

  const run = (args: string[], options: RunOptions = {}) =>
    new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve, reject) => {
      const child = start(args, options);
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"] as const) {
        child[name].setEncoding("utf8").on("data", (chunk) => {
          output[name] += chunk;
        });
      }
      child.on("error", reject).on("close", (status) => resolve({ status, ...output }));
      child.stdin.on("error", () => {}).end(options.input);
    });

  /** Runs with `--json`, and fails unless stdout is exactly one document. */
  const json = async (args: string[], options: RunOptions = {}) => {
    const result = await run([...args, "--json"], options);
    return { ...result, data: JSON.parse(result.stdout) };
  };

  return { root, home, project, env, surroundings: { cwd: project, home, env }, start, run, json };
}

const GIT_SETTINGS = [
  ...["user.name=Test", "user.email=test@example.com", "init.defaultBranch=main"],
  // Each commit and fetch would start one more process.
  "maintenance.auto=false",
];

/** Runs git with an identity and no configuration of the machine's. */
export function git(cwd: string, ...args: string[]) {
  return execFileSync("git", [...GIT_SETTINGS.flatMap((it) => ["-c", it]), ...args], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    env: { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" },
  }).trim();
}

/** Writes files into a repository, which is made if need be, and returns the new commit. */
export function commit(folder: string, files: Record<string, FileSpec>) {
  write(folder, files);
  if (!fs.existsSync(join(folder, ".git"))) git(folder, "init", "--quiet");
  git(folder, "add", "--all");
  const said = git(folder, "-c", "core.abbrev=no", "commit", "--allow-empty", "--message=Change");
  return /([0-9a-f]{40,})\]/.exec(said)?.[1] as string;
}
