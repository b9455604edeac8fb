import { resolve } from "node:path";
import { readCertificate } from "@skillberth/bundle";
import { decodeText, usage } from "@skillberth/schema";
import { readIfPresent, type Workspace } from "@skillberth/workspace";
import type { StoredKey } from "../policy/formats.js";

const OPENING = /-----BEGIN CERTIFICATE-----/g;

/** The entry for a certificate that is given as PEM text or as a file. Null for any other text. */
export function certificateEntry(text: string, { cwd }: Workspace): StoredKey | null {
  const isText = text.includes(OPENING.source);
  if (!isText && !/\.(pem|crt|cer|der)$/i.test(text)) return null;
  const label = isText ? "That text" : text;
  const invalid = (problem: string): Error =>
    usage(
      "certificate-invalid",
      `${label} ${problem}.`,
      "Save the publisher's root certificate by itself, as PEM or DER, and name that file.",
    );

  const content = isText ? Buffer.from(text) : readIfPresent(resolve(cwd, text));
  if (!content) throw invalid("is not a file on this machine");
  const pem = decodeText(content).text;
  const count = pem.match(OPENING)?.length ?? 0;
  if (count > 1) throw invalid(`holds ${count} certificates`);
  const certificate = readCertificate(count === 1 ? pem.replace(/^[ \t]+/gm, "") : content);
  if (!certificate) throw invalid("is not a certificate");
  const { id, name, x509 } = certificate;
  return { key: id, name, certificate: x509.raw.toString("base64") };
}
