import { X509Certificate } from "node:crypto";
import { sha256 } from "../tree.js";

export interface Certificate {
  /** `x509:` and its SHA-256 fingerprint. */
  id: string;
  /** `spki:` and the SHA-256 of its public key, which outlives a renewal or a re-encoding. */
  keyId: string;
  /** What it calls its holder. That is only a claim, until a listed root bears it out. */
  name: string;
  x509: X509Certificate;
}

const CODE_SIGNING = "1.3.6.1.5.5.7.3.3";
const ANY_PURPOSE = "2.5.29.37.0";

/** From PEM or DER. Null for anything else. */
export function readCertificate(content: Buffer | string): Certificate | null {
  try {
    const x509 = new X509Certificate(content);
    const key = x509.publicKey.export({ type: "spki", format: "der" });
    const { subject = "" } = x509;
    const name = /^CN=(.*)$/m.exec(subject)?.[1] ?? subject.replaceAll("\n", ", ");
    return { id: `x509:${sha256(x509.raw)}`, keyId: `spki:${sha256(key)}`, name, x509 };
  } catch {
    return null;
  }
}

export function hasIssued({ x509: issuer }: Certificate, { x509 }: Certificate): boolean {
  return issuer.ca && x509.checkIssued(issuer) && x509.verify(issuer.publicKey);
}

/** A company's root also issues for servers and mail. One that names no purpose serves for any. */
export function maySignCode({ x509: { keyUsage: purposes } }: Certificate): boolean {
  return !purposes || purposes.includes(CODE_SIGNING) || purposes.includes(ANY_PURPOSE);
}

/** From the signer's upward, each issued by the next. Null if the others do not join on. */
export function chainFrom(
  signer: Certificate,
  others: readonly Certificate[],
): Certificate[] | null {
  const chain = [signer];
  const unused = (): Certificate[] => others.filter(({ id }) => !chain.some((it) => it.id === id));
  for (let top = signer; unused().length > 0; ) {
    const issuer = unused().find((one) => hasIssued(one, top));
    if (!issuer) return top.x509.checkIssued(top.x509) ? chain : null;
    chain.push(issuer);
    top = issuer;
  }
  return chain;
}
