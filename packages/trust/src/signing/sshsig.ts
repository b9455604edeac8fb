// OpenSSH's detached signatures (PROTOCOL.sshsig), which `ssh-keygen -Y` makes and checks.
import { createHash, type KeyObject, sign, verify } from "node:crypto";
import { algorithmOf, CURVES, keyInBlob, type PublicKey } from "./keys.js";
import { armour, Fields, pack, unarmour } from "./wire.js";

/** Keeps a signature that the same key made on a commit or a file from passing as a review's. */
export const NAMESPACE = "skillberth-review";

const LABEL = "SSH SIGNATURE";
const MAGIC = Buffer.from("SSHSIG");
const PREAMBLE = Buffer.concat([MAGIC, Buffer.from([0, 0, 0, 1])]);
/** `ssh-rsa`, which is SHA-1, is not among them. */
const RSA_HASHES = new Map([
  ["rsa-sha2-256", "sha256"],
  ["rsa-sha2-512", "sha512"],
]);

/** The key that signed `message` as a review. Null if none did. */
export function signerOf(message: string, signature: string): PublicKey | null {
  try {
    const fields = new Fields(unarmour(LABEL, signature) ?? Buffer.alloc(0));
    if (!fields.bytes(PREAMBLE.length).equals(PREAMBLE)) return null;
    const key = keyInBlob(fields.field());
    const [namespace, _reserved, hash] = [fields.text(), fields.field(), fields.text()];
    const proof = new Fields(fields.field());
    fields.end();
    if (!key || namespace !== NAMESPACE || !["sha256", "sha512"].includes(hash)) return null;
    return proves(proof, key, signedData(message, hash)) ? key : null;
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
}

export function signWithEd25519(message: string, secret: KeyObject, { blob }: PublicKey): string {
  const proof = pack("ssh-ed25519", sign(null, signedData(message, "sha512"), secret));
  return armour(LABEL, Buffer.concat([PREAMBLE, pack(blob, NAMESPACE, "", "sha512", proof)]));
}

function signedData(message: string, hash: string): Buffer {
  return Buffer.concat([MAGIC, pack(NAMESPACE, "", hash, digest(hash, message))]);
}

function proves(proof: Fields, { type, material, application }: PublicKey, data: Buffer): boolean {
  const [scheme, signature] = [proof.text(), proof.field()];
  // A security key signs its flags and its counter too, between two hashes.
  const signed = application
    ? Buffer.concat([digest("sha256", application), proof.bytes(5), digest("sha256", data)])
    : data;
  proof.end();

  if (type === "ssh-rsa") {
    const hash = RSA_HASHES.get(scheme);
    const size = Math.ceil((material.asymmetricKeyDetails?.modulusLength ?? 0) / 8);
    return hash !== undefined && verify(hash, signed, material, padded(signature, size));
  }
  if (scheme !== type) return false;
  const curve = CURVES.get(algorithmOf(type).replace("ecdsa-sha2-", ""));
  if (!curve) return verify(null, signed, material, signature);
  const pair = new Fields(signature);
  const joined = Buffer.concat([pair.integer(), pair.integer()].map((n) => padded(n, curve.size)));
  pair.end();
  return verify(curve.hash, signed, { key: material, dsaEncoding: "ieee-p1363" }, joined);
}

function padded(integer: Buffer, size: number): Buffer {
  if (integer.length > size) throw new RangeError("The number is too large");
  return Buffer.concat([Buffer.alloc(size - integer.length), integer]);
}

function digest(hash: string, data: string | Buffer): Buffer {
  return createHash(hash).update(data).digest();
}
