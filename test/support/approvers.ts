import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateSigningKey } from "@skillberth/bundle";
import { needed } from "./programs.js";
import { scratch } from "./sandbox.js";

/** `listed` is the entry for `approvers`, and `file` what `--key` takes. */
export function keygenApprover(name: string) {
  const { privateKey, publicKey } = generateSigningKey();
  const file = join(scratch(), "key.pem");
  writeFileSync(file, privateKey, { mode: 0o600 });
  return { file, listed: { name, key: publicKey } };
}

/** The same with an OpenSSH key. `options` go to ssh-keygen, and replace the defaults. */
export function sshApprover(name: string, ...options: string[]) {
  const file = join(scratch(), "id");
  sshKeygen(["-q", "-t", "ed25519", "-N", "", "-C", name, "-f", file, ...options]);
  return { file, listed: { name, key: readFileSync(`${file}.pub`, "utf8").trim() } };
}

export function sshKeygen(args: string[], input = "") {
  const options = { input, env: { PATH: process.env.PATH }, stdio: "pipe" } as const;
  return execFileSync(needed("ssh-keygen", ["-?"]), args, options).toString();
}
