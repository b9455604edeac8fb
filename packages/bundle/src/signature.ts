import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import {
  advise,
  type DocumentFormat,
  formatDocument,
  next,
  parseDocument,
  SkillberthError,
  unsafe,
} from "@skillberth/schema";

interface SignatureDocument {
  formatVersion: 1;
  key: string;
  signature: string;
}

/** A manifest with its signature, byte for byte, so that it can be stored and checked again. */
export interface Seal {
  manifest: Buffer;
  signature: Buffer;
}

const SIGNATURE: DocumentFormat<SignatureDocument> = { name: "signature", version: 1 };
const KEY_PREFIX = "ed25519:";
// Keeps a signature that the same key made for another purpose from passing as one of ours.
const CONTEXT = Buffer.from("skillberth manifest v1\n");

/** A PKCS #8 PEM private key, and its public key as policy files spell it. */
export function generateSigningKey(): { privateKey: string; publicKey: string } {
  const { privateKey } = generateKeyPairSync("ed25519");
  return {
    privateKey: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    publicKey: spellKey(privateKey),
  };
}

export function publicKeyOf(privateKey: string): string {
  return spellKey(loadPrivateKey(privateKey));
}

/** The content of `signature.json` for these manifest bytes. */
export function signManifest(manifest: Buffer, privateKey: string): Buffer {
  const key = loadPrivateKey(privateKey);
  const signature = sign(null, Buffer.concat([CONTEXT, manifest]), key).toString("base64url");
  return Buffer.from(formatDocument({ formatVersion: 1, key: spellKey(key), signature }));
}

/** Returns the signer's public key, or throws. Whether that key is trusted is policy's question. */
export function verifySeal(seal: Seal, label: string): string {
  const { key, signature } = parseDocument(SIGNATURE, seal.signature, `The signature of ${label}`);
  const x = key.slice(KEY_PREFIX.length);
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  const signed = Buffer.concat([CONTEXT, seal.manifest]);
  if (!verify(null, signed, publicKey, Buffer.from(signature, "base64url"))) {
    throw unsafe(
      "signature-invalid",
      `${label} is damaged: its signature does not match its manifest.`,
      "It was altered after signing. Get a fresh copy from its author.",
    );
  }
  // Base64 has several spellings of one key; a blacklist must see the canonical one.
  return spellKey(publicKey);
}

function spellKey(key: KeyObject): string {
  return KEY_PREFIX + key.export({ format: "jwk" }).x;
}

function loadPrivateKey(pem: string): KeyObject {
  try {
    // CI secret stores often flatten line breaks to a literal \n.
    const key = createPrivateKey(pem.replaceAll("\\n", "\n").trim());
    if (key.asymmetricKeyType === "ed25519") return key;
  } catch {
    // OpenSSL's wording helps nobody; the error below covers both cases.
  }
  throw new SkillberthError({
    kind: "usage",
    code: "signing-key-invalid",
    message: "The signing key is not an unencrypted Ed25519 private key in PEM form.",
    hint: advise`Make one with ${next("keygen")}.`,
  });
}
