// Signing is left to ssh-keygen, which knows passphrases, agents and hardware keys.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import {
  advise,
  type Hint,
  messageOf,
  next,
  type SkillberthError,
  unsafe,
} from "@skillberth/schema";
import type { Workspace } from "@skillberth/workspace";
import { NAMESPACE } from "./sshsig.js";

export interface Session {
  workspace: Workspace;
  /** Whether ssh-keygen may ask for a passphrase or a PIN on the terminal. */
  interactive?: boolean;
}

/** A private key's file, or the public line of a key that an agent holds. */
export type KeyPlace = { file: string } | { line: string };

/** One run asks for the passphrase once. Windows has room for this many names on a command line. */
const FILES_PER_RUN = 4000;

export async function signWithSshKeygen(
  messages: readonly string[],
  key: KeyPlace,
  session: Session,
): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "skillberth-sign-"));
  try {
    if ("line" in key) writeFileSync(join(folder, "key.pub"), `${key.line}\n`);
    for (const [index, message] of messages.entries()) {
      writeFileSync(join(folder, `${index}`), message);
    }
    const names = messages.map((_, index) => `${index}`);
    const command = [
      "-q",
      "-Y",
      "sign",
      "-n",
      NAMESPACE,
      "-f",
      "file" in key ? key.file : "key.pub",
    ];
    for (let at = 0; at < names.length; at += FILES_PER_RUN) {
      await run([...command, ...names.slice(at, at + FILES_PER_RUN)], folder, session);
    }
    return names.map((name) => readFileSync(join(folder, `${name}.sig`), "utf8"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** It does not run in the project, where Windows would look for the program first. */
export function publicLineOf(file: string, session: Session): Promise<string> {
  return run(["-y", "-f", file], dirname(process.execPath), session);
}

async function run(
  args: readonly string[],
  cwd: string,
  { workspace, interactive = false }: Session,
): Promise<string> {
  // Detached, it has no terminal on which to ask.
  const child = spawn("ssh-keygen", args, {
    cwd,
    env: workspace.env,
    detached: !interactive,
    windowsHide: !interactive,
    stdio: interactive ? ["inherit", "pipe", "inherit"] : ["ignore", "pipe", "pipe"],
  });
  const said = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ""));
  const [[status], output = "", complaint = ""] = await Promise.all([
    once(child, "close"),
    ...said,
  ]).catch((error: unknown) => {
    const hint = advise`Install OpenSSH 8.2 or later, or sign with a key from ${next("keygen")}.`;
    throw failed(`it could not be started (${messageOf(error)})`, hint);
  });
  if (status === 0) return output;
  const cause = complaint.trim().split("\n").at(-1) || `it ended with status ${status}`;
  throw failed(cause, remedyFor(complaint));
}

/** The first two befall a key that a CI job writes out from a secret. */
function remedyFor(complaint: string): string {
  if (/too open|bad permissions/.test(complaint)) {
    return "Let only its owner read the key's file (chmod 600).";
  }
  if (/No private key|Couldn't load|invalid format|error in libcrypto/.test(complaint)) {
    return "Have an agent hold the key (ssh-add), or save its file as OpenSSH wrote it: with LF line ends, a final newline and no added spaces.";
  }
  return "A key with a passphrase needs a terminal, or an agent that holds it (ssh-add). A hardware key must be plugged in.";
}

function failed(cause: string, hint: Hint): SkillberthError {
  const message = `ssh-keygen could not sign, and no review was recorded: ${cause.replace(/\.$/, "")}.`;
  return unsafe("signing-failed", message, hint);
}
