import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { generateSigningKey, publicKeyOf } from "@skillberth/bundle";
import { advise, blank, decodeText, next, SkillberthError, usage } from "@skillberth/schema";
import { readIfPresent, type Workspace } from "@skillberth/workspace";

export interface SigningKey {
  /** PEM. */
  privateKey: string;
  /** As `sources.json` and `blacklist.json` spell it. */
  publicKey: string;
}

const KEY_VARIABLE = "SKILLBERTH_SIGNING_KEY";

export function defaultKeyFile({ user }: Workspace): string {
  return join(user.stateDir, "signing-key.pem");
}

/** Whether the environment asks for a signature. An empty value does, and then fails. */
export function isSigningKeySet({ env }: Workspace): boolean {
  return env[KEY_VARIABLE] !== undefined;
}

/**
 * The key in `file`; without one, in `SKILLBERTH_SIGNING_KEY` (the PEM text, or a file's path);
 * failing that, the one that `keygen` made for this user.
 */
export function loadSigningKey(workspace: Workspace, file?: string): SigningKey {
  const variable = file === undefined ? workspace.env[KEY_VARIABLE] : undefined;
  // A CI secret that is missing, as on a fork, arrives as empty text.
  if ((file ?? variable)?.trim() === "") {
    const what = file === undefined ? KEY_VARIABLE : "The name of the key's file";
    const hint = `Give this run the key; CI hands no secret to a fork. To publish unsigned, do not set ${KEY_VARIABLE} at all.`;
    throw usage("signing-key-missing", `${what} is empty, so nothing can be signed.`, hint);
  }
  if (variable?.includes("-----BEGIN"))
    return { privateKey: variable, publicKey: publicKeyOf(variable) };

  const path = resolve(workspace.cwd, file ?? variable ?? defaultKeyFile(workspace));
  // The variable may hold a mangled key, so its value stays out of every message.
  const bytes = variable && variable.length > 255 ? null : readIfPresent(path);
  if (!bytes) {
    throw new SkillberthError({
      kind: "usage",
      code: "signing-key-missing",
      message: variable
        ? `${KEY_VARIABLE} holds neither a PEM key nor the path of one.`
        : `There is no signing key at ${path}.`,
      hint: advise`Make one with ${next("keygen")}, name one with ${next("repeat", { key: blank("file") })}, or put its text in ${KEY_VARIABLE}.`,
    });
  }
  const privateKey = decodeText(bytes).text;
  return { privateKey, publicKey: publicKeyOf(privateKey) };
}

/** Writes a new private key that only its owner can read. An existing key is never replaced. */
export function createSigningKey(file: string, { dryRun = false } = {}): SigningKey {
  if (existsSync(file)) {
    throw new SkillberthError({
      kind: "unsafe",
      code: "signing-key-exists",
      message: `${file} already exists, and a key that is replaced cannot be brought back.`,
      hint: advise`Print its public key with ${next("show-key")}, or choose another file.`,
    });
  }
  const key = generateSigningKey();
  if (dryRun) return key;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, key.privateKey, { flag: "wx", mode: 0o600 });
  return key;
}
