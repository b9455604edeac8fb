// Public keys as OpenSSH writes them. One that `keygen` made is an `ssh-ed25519` key by another name.
import { createHash, createPublicKey, type JsonWebKey, type KeyObject } from "node:crypto";
import { Fields, pack } from "./wire.js";

export interface PublicKey {
  /** Such as `ssh-ed25519`. */
  type: string;
  blob: Buffer;
  /** `SHA256:…`, as `ssh-keygen -l` prints it. */
  fingerprint: string;
  /** The one spelling that bans are compared in. */
  canonical: string;
  material: KeyObject;
  /** What a security key binds its signatures to. */
  application: Buffer | null;
}

/** For each of SSH's curves: its name in a JWK, its hash, and the bytes of a coordinate. */
export const CURVES = new Map([
  ["nistp256", { crv: "P-256", hash: "sha256", size: 32 }],
  ["nistp384", { crv: "P-384", hash: "sha384", size: 48 }],
  ["nistp521", { crv: "P-521", hash: "sha512", size: 66 }],
]);

const MIN_RSA_BYTES = 256;
const KEYGEN_LINE = /^(?:Public key: *)?ed25519:([\w-]{43})$/;
/** What precedes the type in `allowed_signers` is left out on purpose: we would not honour it. */
const OPENSSH_LINE = /^([\w@.-]+)\s+([A-Za-z0-9+/]+=*)(?:[ \t].*)?$/;

/** Null for anything but one public key of a kind that can be checked. */
export function readPublicKey(line: string): PublicKey | null {
  const raw = KEYGEN_LINE.exec(line.trim())?.[1];
  if (raw) return keyInBlob(pack("ssh-ed25519", Buffer.from(raw, "base64url")));
  const [, type, base64 = ""] = OPENSSH_LINE.exec(line.trim()) ?? [];
  const key = keyInBlob(Buffer.from(base64, "base64"));
  return key && key.type === type ? key : null;
}

export function keyInBlob(blob: Buffer): PublicKey | null {
  try {
    const fields = new Fields(blob);
    const type = fields.text();
    const jwk = jwkOf(algorithmOf(type), fields);
    const application = type.startsWith("sk-") ? fields.field() : null;
    fields.end();
    const material = createPublicKey({ format: "jwk", key: jwk });
    const hash = createHash("sha256").update(blob).digest("base64").replace(/=+$/, "");
    const canonical =
      type === "ssh-ed25519" ? `ed25519:${jwk.x}` : `${type} ${blob.toString("base64")}`;
    return { type, blob, fingerprint: `SHA256:${hash}`, canonical, material, application };
  } catch {
    return null;
  }
}

/** A security key uses the algorithm of the ordinary key that it is named after. */
export function algorithmOf(type: string): string {
  return /^sk-(ssh-ed25519|ecdsa-sha2-nistp256)@openssh\.com$/.exec(type)?.[1] ?? type;
}

function jwkOf(algorithm: string, fields: Fields): JsonWebKey {
  const spell = (bytes: Buffer): string => bytes.toString("base64url");
  if (algorithm === "ssh-ed25519") return { kty: "OKP", crv: "Ed25519", x: spell(fields.field()) };
  if (algorithm === "ssh-rsa") {
    const [e, n] = [fields.integer(), fields.integer()];
    if (n.length < MIN_RSA_BYTES) throw new RangeError("The key is too short");
    return { kty: "RSA", e: spell(e), n: spell(n) };
  }
  const name = fields.text();
  const curve = CURVES.get(name);
  if (!curve || algorithm !== `ecdsa-sha2-${name}`) throw new RangeError("The type is unknown");
  // A byte that says "uncompressed", then both coordinates.
  const point = fields.field();
  const [x, y] = [point.subarray(1, 1 + curve.size), point.subarray(1 + curve.size)];
  return { kty: "EC", crv: curve.crv, x: spell(x), y: spell(y) };
}
