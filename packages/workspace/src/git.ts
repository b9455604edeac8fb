// Questions to the repository that a scope lies in. None of them writes or uses the network.

import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import type { Environment } from "./workspace.js";

const MAX_OUTPUT_BYTES = 512 * 1024 * 1024;

/** @internal */
export class Git {
  constructor(
    private readonly cwd: string,
    private readonly env?: Environment,
  ) {}

  /** Null outside a repository, without git, and when git has no such thing. */
  output(args: readonly string[], input?: string): Buffer | null {
    // A partial clone would otherwise fetch each old lock that it lacks.
    const settings = ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never"];
    const line = ["-C", resolve(this.cwd), "--no-optional-locks", ...settings, ...args];
    const { status, stdout } = spawnSync("git", line, {
      // Not the project: Windows would run a git.exe that lies there.
      cwd: dirname(process.execPath),
      env: this.env,
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    return status === 0 ? stdout : null;
  }

  /** The words of the answer, such as commits. */
  words(args: readonly string[]): string[] {
    return this.output(args)?.toString().match(/\S+/g) ?? [];
  }

  /** Each object's bytes, or null where there is none, from one process. */
  read(objects: readonly string[]): (Buffer | null)[] {
    const output = objects.length > 0 && this.output(["cat-file", "--batch"], objects.join("\n"));
    let at = 0;
    return objects.map(() => {
      if (!output) return null;
      const start = output.indexOf("\n", at) + 1;
      const size = / blob (\d+)\n$/.exec(output.toString("utf8", at, start))?.[1];
      at = size === undefined ? start : start + Number(size) + 1;
      return size === undefined ? null : output.subarray(start, at - 1);
    });
  }

  /** The names in `folder` below which git tracks a file. */
  trackedIn(folder: string): Set<string> {
    const paths = new Git(folder, this.env).output(["ls-files", "-z"])?.toString().split("\0");
    return new Set(paths?.map((path) => path.replace(/\/.*/s, "")));
  }

  /** Those of the paths that git would ignore. They need not exist. */
  ignored(paths: readonly string[]): Set<string> {
    const answer = this.output(["check-ignore", "-z", "--stdin"], paths.join("\0"));
    return new Set(answer?.toString().split("\0"));
  }
}
