// The key that a reviewer signs with.

import { createPrivateKey } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { publicKeyOf } from "@skillberth/bundle";
import { advise, decodeText, next, type SkillberthError, unsafe, usage } from "@skillberth/schema";
import { expandHome, Git, type Workspace } from "@skillberth/workspace";
import type { Review } from "../policy/formats.js";
import { statementOf } from "../stored/records.js";
import { keyInBlob, type PublicKey, readPublicKey } from "./keys.js";
import { type KeyPlace, publicLineOf, type Session, signWithSshKeygen } from "./ssh-keygen.js";
import { signerOf, signWithEd25519 } from "./sshsig.js";
import { Fields, unarmour } from "./wire.js";

export interface Signer {
  fingerprint: string;
  /** The same reviews, each with its signature. A passphrase is asked for once. */
  sign(reviews: readonly Review[]): Promise<Review[]>;
}

type Sign = (messages: string[]) => Promise<string[]>;

const PRIVATE_KEY_MAGIC = "openssh-key-v1\0";
const USE_A_KEY = advise`Name an OpenSSH key (Ed25519, ECDSA, a security key, or RSA of 2048 bits or more), or one from ${next("keygen")}.`;

/** `file` is a private key, or the `.pub` file of one that lies beside it or in an agent. */
export async function signerIn(file: string, session: Session): Promise<Signer> {
  const { cwd, home } = session.workspace;
  const path = resolve(cwd, expandHome(file, home));
  // Not echoed: what is pasted in place of a path is the key itself.
  if (/\n|-----BEGIN/.test(file)) throw unusable("The key was given as text, not as a file");
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) {
    throw usage("signing-key-missing", `There is no signing key at ${path}.`, USE_A_KEY);
  }
  const { text } = decodeText(readFileSync(path));
  const ours = keygenKeyIn(text);
  if (ours) {
    const secret = createPrivateKey(text.trim());
    return signerWith(ours, async (all) => all.map((one) => signWithEd25519(one, secret, ours)));
  }
  const key = await publicKeyIn(text, path, session);
  if (!key) throw unusable(`${path} is not a key that can sign a review`);
  return throughSshKeygen(key, { file: path }, session);
}

/** The SSH key that git signs commits with. Null when it has none, or one for GPG. */
export async function gitSigner(session: Session): Promise<Signer | null> {
  const { workspace } = session;
  const setting = gitSetting(workspace, "user.signingkey");
  const line = setting.replace(/^key::/, "");
  const literal = readPublicKey(line);
  if (literal) return throughSshKeygen(literal, { line }, session);
  const isFile = gitSetting(workspace, "gpg.format") === "ssh" || /[/\\]/.test(setting);
  if (setting === "" || !isFile) return null;
  // git runs from the top of its work tree.
  const top = { ...workspace, cwd: workspace.project?.root ?? workspace.cwd };
  return signerIn(setting, { ...session, workspace: top });
}

function gitSetting({ cwd, env }: Workspace, name: string): string {
  return new Git(cwd, env).output(["config", name])?.toString().trim() ?? "";
}

function keygenKeyIn(text: string): PublicKey | null {
  try {
    return readPublicKey(publicKeyOf(text));
  } catch {
    return null;
  }
}

async function publicKeyIn(
  text: string,
  path: string,
  session: Session,
): Promise<PublicKey | null> {
  if (!text.includes("PRIVATE KEY-----")) return readPublicKey(text);
  const container = unarmour("OPENSSH PRIVATE KEY", text);
  if (!container) return readPublicKey(await publicLineOf(path, session));
  // The public half is not encrypted, so it takes no passphrase to learn whose key this is.
  try {
    const fields = new Fields(container.subarray(PRIVATE_KEY_MAGIC.length));
    for (const _ of ["cipher", "derivation", "its options"]) fields.field();
    fields.bytes(4);
    return keyInBlob(fields.field());
  } catch {
    return null;
  }
}

function throughSshKeygen(key: PublicKey, place: KeyPlace, session: Session): Signer {
  return signerWith(key, (messages) => signWithSshKeygen(messages, place, session));
}

function signerWith({ fingerprint }: PublicKey, sign: Sign): Signer {
  return {
    fingerprint,
    async sign(reviews) {
      if (reviews.length === 0) return [];
      const signatures = await sign(reviews.map(statementOf));
      return reviews.map((review, index) => {
        const signature = signatures[index] ?? "";
        if (signerOf(statementOf(review), signature)?.fingerprint === review.key) {
          return { ...review, signature };
        }
        throw unsafe(
          "signing-failed",
          `The signature that was made is not one by the key ${review.key}, and no review was recorded.`,
          "Check that the .pub file beside the private key belongs to it.",
        );
      });
    },
  };
}

function unusable(problem: string): SkillberthError {
  return usage("signing-key-invalid", `${problem}.`, USE_A_KEY);
}
