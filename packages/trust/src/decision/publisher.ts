// What a policy makes of the signature that a publisher put among a skill's files. It is read from
// the bytes each time, so it holds for them wherever they lie, and ends with the first edit.

import {
  type Certificate,
  hasIssued,
  type PublisherSignature,
  publisherSignaturesIn,
  readCertificate,
  type SkillTree,
} from "@skillberth/bundle";
import type { Citation, Policy } from "../policy/model.js";
import { strongestKey } from "../policy/model.js";

type Keys = Policy["keys"];

export interface Signature {
  /** `partial` is `verified` with files in paths that the signature leaves out. */
  status:
    | "verified"
    | "partial"
    | "unknown-signer"
    | "out-of-date"
    | "mismatch"
    | "unchecked"
    | "damaged";
  /** A clause, such as "it is signed by …". */
  message: string;
  /** A clause for each file that is not as signed. The message names only the first few. */
  mismatches: string[];
  /** From the signer's upward. The names are claims, unless the status is `verified` or `partial`. */
  certificates: (Pick<Certificate, "id" | "keyId" | "name"> & { expires: string })[];
  /** The rule that lists its certificate, or what overrules that. */
  cite: Citation | null;
  /** What it confers: only a `verified` one confers anything. */
  class: "gold" | "trusted" | null;
}

const CHANGES = {
  changed: "changed",
  "line-endings": "has other line endings",
  missing: "is missing",
  added: "was added",
};
const MAX_NAMED = 5;

/** Null for a skill that carries none. */
export function signatureOf(keys: Keys, tree: SkillTree, now: Date): Signature | null {
  const found = ownSignature(tree);
  if (!found) return null;
  const chain = completed(found.chain, keys);
  const certificates = chain.map(({ id, keyId, name, x509 }) => {
    return { id, keyId, name, expires: new Date(x509.validTo).toISOString() };
  });
  return {
    certificates,
    mismatches: [],
    cite: null,
    class: null,
    ...judge(found, chain, keys, now),
  };
}

/** Whether a key, as a policy spells it, is one of those behind the skill's signature. */
export function isSignedUnder(key: string, tree: SkillTree, keys: Keys = []): boolean {
  if (!isCertificateKey(key)) return false;
  return completed(ownSignature(tree)?.chain ?? [], keys).some((one) => answersTo(one, key));
}

function isCertificateKey(key: string): boolean {
  return /^(x509|spki):/.test(key);
}

function judge(
  { fault, mismatches, unsigned }: PublisherSignature,
  chain: readonly Certificate[],
  keys: Keys,
  now: Date,
): Pick<Signature, "status" | "message"> & Partial<Signature> {
  if (fault) return { status: "damaged", message: `its signature cannot be checked: ${fault}` };
  if (mismatches.length > 0) {
    const changes = mismatches.map(({ file, change }) => `${file} ${CHANGES[change]}`);
    const message = `it no longer matches its signature: ${some(changes)}`;
    return { status: "mismatch", message, mismatches: changes };
  }
  const [signer, top] = [chain[0], chain.at(-1)];
  if (!signer || !top) {
    const message = "its files are those that its signature lists, but it has no certificate chain";
    return { status: "unchecked", message: `${message}, so the signer cannot be checked offline` };
  }

  const listed = keys.filter(({ key }) => chain.some((one) => answersTo(one, key)));
  const rule = strongestKey(listed);
  const anchor = rule && chain.find((one) => answersTo(one, rule.key));
  const relied = anchor ? chain.slice(0, chain.indexOf(anchor) + 1) : chain;
  const lapse = relied.map((one) => lapseOf(one, now)).find(Boolean);
  if (lapse) return { status: "out-of-date", message: `its signature is intact, but ${lapse}` };

  if (!rule || !anchor) {
    const objection = listed[0]?.overruled;
    const message = objection
      ? `its certificate ${listed[0]?.key} is listed, but ${objection.message}`
      : `its signature is intact, but under a certificate that no policy lists, ${top.id}, which calls itself "${top.name}"`;
    return { status: "unknown-signer", message, cite: objection?.cite ?? null };
  }
  const message = `it is signed by "${signer.name}" under the ${rule.class} certificate "${rule.name ?? anchor.name}"`;
  const { cite } = rule;
  return unsigned.length > 0
    ? { status: "partial", message: `${message}, which leaves out ${some(unsigned)}`, cite }
    : { status: "verified", message, cite, class: rule.class };
}

function ownSignature(tree: SkillTree): PublisherSignature | undefined {
  return publisherSignaturesIn(tree).find(({ file }) => !file.includes("/"));
}

/** A bundle may stop short of its root, which the policy then supplies. */
function completed(chain: readonly Certificate[], keys: Keys): Certificate[] {
  const roots = keys
    .filter(({ key }) => chain.length > 0 && !chain.some(({ id }) => id === key))
    .flatMap(
      ({ certificate }) =>
        (certificate && readCertificate(Buffer.from(certificate, "base64"))) || [],
    );
  const issuesAny = (root: Certificate): boolean => chain.some((one) => hasIssued(root, one));
  return [...chain, ...roots.filter(issuesAny)];
}

function answersTo({ id, keyId }: Certificate, key: string): boolean {
  return key === id || key === keyId;
}

/** With no timestamp in a bundle, nothing shows that it was made while a certificate was good. */
function lapseOf({ name, x509 }: Certificate, now: Date): string | null {
  const [from, to] = [new Date(x509.validFrom), new Date(x509.validTo)];
  const day = (date: Date): string => date.toISOString().slice(0, 10);
  if (now < from) return `the certificate "${name}" is not valid before ${day(from)}`;
  return now > to ? `the certificate "${name}" expired on ${day(to)}` : null;
}

function some(items: readonly string[]): string {
  const more = items.length - MAX_NAMED;
  return items.slice(0, MAX_NAMED).join(", ") + (more > 0 ? `, and ${more} more` : "");
}
