import { decodeText, holdsText } from "@skillberth/schema";

const ENV_FILE = /^\.env(?:rc|[._-].*)?$|\.env$/i;
const SAMPLE = /(?:^|[._-])(?:example|sample|template|dist)(?:$|[._-])/i;
const KEY_FILE = /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$|\.(?:p12|pfx|ppk|jks|keystore)$/i;
const KEY_BLOCK = "-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----";
const STARTS_WITH_KEY = new RegExp(`^\\s*${KEY_BLOCK}`);
const HOLDS_KEY = new RegExp(`^${KEY_BLOCK}`, "m");
const SERVICE_ACCOUNT = new RegExp(`"private_key"\\s*:\\s*"${KEY_BLOCK}\\\\n[\\w+/]{40}`);
const MAX_KEY_FILE_BYTES = 64 * 1024;

/** What kind of secret a file is, or null. A document that only shows a key is none. */
export function secretIn(
  path: string,
  bytes: Buffer,
): "an environment file" | "a private key" | null {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (ENV_FILE.test(name) && !SAMPLE.test(name)) return "an environment file";
  if (KEY_FILE.test(name)) return "a private key";
  if (bytes.length > MAX_KEY_FILE_BYTES || !holdsText(bytes, "PRIVATE KEY")) return null;
  const pattern = /\.json$/i.test(name)
    ? SERVICE_ACCOUNT
    : /\.(?:pem|key|asc|crt)$|^[^.]*$/i.test(name)
      ? HOLDS_KEY
      : STARTS_WITH_KEY;
  return pattern.test(decodeText(bytes).text) ? "a private key" : null;
}
