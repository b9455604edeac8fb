import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { devNull } from "node:os";
import { unsafe } from "@skillberth/schema";
import type { ParsedSource } from "@skillberth/workspace";
import { deadlineFor } from "../deadline.js";
import { withoutUserInfo } from "../http/credentials.js";
import type { SourceOptions } from "../sources/source.js";

/** One cached repository, and the remote that it mirrors. */
export interface Repository {
  folder: string;
  source: ParsedSource;
  options: SourceOptions;
}

/** Inside a git hook these point at the user's repository, which must not be touched. */
const REPOSITORY_VARIABLES =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|NAMESPACE|PREFIX|\w*OBJECT_DIRECTOR\w+|(SHALLOW|GRAFT)_FILE|QUARANTINE_PATH)$/;
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "protocol.ext.allow=never",
];
/** A credential helper that answers with the token in the environment. */
export const TOKEN_HELPER =
  '!f() { echo username=x-access-token; echo "password=$SKILLBERTH_GIT_TOKEN"; }; f';
/** Asked after the user's own helpers. git offers it no host but this one. */
const GITHUB_TOKEN_HELPER = `credential.https://github.com.helper=${TOKEN_HELPER}`;
/** A repository on disk serves part of itself only when told that it may. */
const PARTIAL_UPLOADS =
  "remote.origin.uploadpack=git -c uploadpack.allowFilter=true -c uploadpack.allowAnySHA1InWant=true upload-pack";
export const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;
const PASSWORD_SECONDS = 120;

interface Watch {
  input?: string;
  maxBytes?: number;
  /** How long git may stay silent. A slow transfer keeps reporting progress. */
  silentSeconds?: number;
  deadline?: { milliseconds: number; error(): Error };
}

/** Starts git on the cache alone: it cannot reach for a missing object behind our back. */
export function startGit(repository: Repository, args: string[]): ChildProcessWithoutNullStreams {
  return start(repository, args, { GIT_ALLOW_PROTOCOL: "none" });
}

export function localGit(repository: Repository, args: string[]): Promise<Buffer> {
  return finish(startGit(repository, args), {}, (stderr) =>
    unsafe(
      "git-failed",
      `git could not read ${repository.source.location}: ${causeIn(stderr, repository)}`,
      `Delete the cached copy, ${repository.folder}, and try again.`,
    ),
  );
}

/**
 * Runs git against the remote `origin`. Its URL travels in the environment, so it is never read
 * as an option, and a password in it reaches neither the process list nor the disk.
 */
export function remoteGit(
  repository: Repository,
  args: string[],
  input = "",
  /** The size of the one file that git prints, in silence until it has all of it. */
  fileBytes?: number,
): Promise<Buffer> {
  const { source, options } = repository;
  const { env } = options.workspace;
  const token = env.GH_TOKEN || env.GITHUB_TOKEN;
  const settings = [
    ...(token ? ["-c", GITHUB_TOKEN_HELPER] : []),
    ...(source.id.startsWith("file:") ? ["-c", PARTIAL_UPLOADS] : []),
    "--config-env=remote.origin.url=SKILLBERTH_GIT_URL",
  ];
  const noPrompts = {
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    // Makes ssh fail where it would ask, without replacing the user's ssh command.
    SSH_ASKPASS_REQUIRE: "force",
    SSH_ASKPASS: env.SSH_ASKPASS ?? "false",
  };
  const child = start(repository, [...settings, ...args], {
    SKILLBERTH_GIT_URL: source.authorised ?? source.location,
    SKILLBERTH_GIT_TOKEN: token,
    GIT_LFS_SKIP_SMUDGE: undefined,
    ...(!options.interactive && noPrompts),
  });
  child.stderr.on("data", (text: Buffer | string) => {
    const progress = String(text).match(/[A-Z][a-z]+ [a-z]+: +\d+%[^\r\n]*/g);
    if (progress) options.onFetch?.(source.location, progress.at(-1) as string);
  });
  const { network } = options.config;
  const forPassword = options.interactive ? PASSWORD_SECONDS : 0;
  const seconds = network.timeoutSeconds + forPassword;
  const { milliseconds, missed } = deadlineFor(network, forPassword);
  const watch: Watch = {
    input,
    deadline: { milliseconds, error: () => missed(source.location) },
    ...(fileBytes === undefined
      ? { silentSeconds: seconds }
      : { maxBytes: Math.max(fileBytes, MAX_OUTPUT_BYTES) }),
  };
  return finish(child, watch, (stderr) => remoteFailure(repository, stderr, seconds));
}

function start(
  { folder, options }: Repository,
  args: string[],
  variables: Record<string, string | undefined>,
): ChildProcessWithoutNullStreams {
  const inherited = Object.entries(options.workspace.env).filter(
    ([name]) => !REPOSITORY_VARIABLES.test(name),
  );
  const settings = SETTINGS.flatMap((setting) => ["-c", setting]);
  return spawn("git", [`--git-dir=${folder}`, "--no-replace-objects", ...settings, ...args], {
    // Not the project: Windows would run a git.exe that lies there.
    cwd: folder,
    env: { ...Object.fromEntries(inherited), LC_ALL: "C", GIT_NO_LAZY_FETCH: "1", ...variables },
    windowsHide: true,
  });
}

/** `failure` gets null when git was silent for too long. */
function finish(
  child: ChildProcessWithoutNullStreams,
  { input = "", maxBytes = MAX_OUTPUT_BYTES, silentSeconds: seconds, deadline }: Watch,
  failure: (stderr: string | null) => Error,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    const stop = (error: Error): void => {
      clearTimeout(timer);
      clearTimeout(end);
      child.kill();
      // ssh or a credential helper may outlive git, and hold the pipes open.
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      child.unref();
      reject(error);
    };
    const timer = seconds ? setTimeout(() => stop(failure(null)), seconds * 1000) : undefined;
    const end = deadline && setTimeout(() => stop(deadline.error()), deadline.milliseconds);

    child.stdout.on("data", (chunk: Buffer) => {
      timer?.refresh();
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) stop(failure("fatal: it lists too many files or refs"));
    });
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      timer?.refresh();
      stderr = (stderr + text).slice(-16_384);
    });
    child.on("error", (cause) => stop(gitMissing(cause)));
    child.on("close", (status) => {
      clearTimeout(timer);
      clearTimeout(end);
      if (status === 0) resolve(Buffer.concat(chunks));
      else reject(failure(stderr));
    });
    // git may stop reading early; its exit status says why.
    child.stdin.on("error", () => {}).end(input);
  });
}

function remoteFailure(repository: Repository, stderr: string | null, seconds: number): Error {
  const subject = `${repository.source.location} could not be fetched`;
  if (stderr === null) {
    return unsafe(
      "source-unreachable",
      `${subject}: git timed out after ${seconds} s of silence.`,
      "If it waits for a password, set up a credential helper or an SSH key. On a slow network, raise network.timeoutSeconds in config.json.",
    );
  }
  if (stderr.includes("unknown option: --config-env")) return gitMissing(null);
  if (stderr.includes("'lfs' is not a git command")) {
    return unsafe("git-missing", "git-lfs is not installed.", "Install git-lfs, and try again.");
  }
  const message = `${subject}: ${causeIn(stderr, repository)}`;
  if (/could not read (User|Pass)|Authentication failed|denied \(|Host key|: 40[13]/.test(stderr)) {
    const hint =
      "Check the address. If it is private, make `git ls-remote` work for it without a prompt: a credential helper, an SSH key, or GITHUB_TOKEN for GitHub.";
    return unsafe("git-denied", message, hint);
  }
  const hint = repository.source.id.startsWith("file:")
    ? "file:// names a git repository. For a plain folder or an archive, write its path."
    : "Check the address, and that git can reach it.";
  return unsafe("source-unreachable", message, hint);
}

/** git's own words, without progress lines and credentials. */
function causeIn(stderr: string | null, { source }: Repository): string {
  const lines = withoutUserInfo(stderr ?? "")
    .split(/[\r\n]+/)
    .filter((line) => !/^\s*$|\d+% \(|done\.|askpass response/.test(line));
  const end = lines.findIndex((line) => line.startsWith("fatal:"));
  const cause = lines
    .slice(0, end < 0 ? undefined : end + 1)
    .slice(-3)
    .join(" ")
    .replaceAll("fatal: ", "");
  const password = source.authorised && new URL(source.authorised).password;
  return (password ? cause.replaceAll(password, "***") : cause) || "git gave no reason.";
}

function gitMissing(cause: unknown): Error {
  return unsafe(
    "git-missing",
    "This source needs git 2.31 or later, and none could be started.",
    "Install git and put it on the PATH, or name an archive of the repository.",
    cause,
  );
}
