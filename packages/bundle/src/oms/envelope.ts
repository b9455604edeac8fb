// An OpenSSF Model Signing bundle: a Sigstore bundle around a DSSE envelope around an in-toto
// statement, which lists the files.
import { type KeyObject, verify } from "node:crypto";
import { promisify } from "node:util";
import { checkAgainstSchema, decodeText } from "@skillberth/schema";
import { pathProblem } from "../paths.js";
import { type Certificate, chainFrom, maySignCode, readCertificate } from "./certificates.js";

interface Bundle {
  verificationMaterial: { x509CertificateChain?: { certificates: { rawBytes: string }[] } };
  dsseEnvelope: { payload: string; payloadType: string; signatures: { sig: string }[] };
}

interface Statement {
  predicate: {
    resources: { name: string; digest: string }[];
    serialization: { ignore_paths?: string[] };
  };
}

type Proof = [hash: string, signed: Buffer, key: KeyObject, signature: Buffer];

/** A bundle before its signature is verified. One good proof is enough. */
interface Sealed {
  chain: Certificate[];
  payload: Buffer;
  proofs: Proof[];
}

export interface Envelope {
  /** Empty where a bare key or Sigstore's log vouches for the signer: neither is at hand offline. */
  chain: Certificate[];
  /** Each signed path's SHA-256. */
  hashes: Map<string, string>;
  ignored: string[];
}

/** Its message completes "The signature cannot be checked: …". */
export class EnvelopeFault extends Error {}

const MAX_BYTES = 16 * 1024 * 1024;
const ALWAYS_IGNORED = [".git", ".gitattributes", ".github", ".gitignore"];
const HASH_OF_CURVE: Record<string, string> = {
  prime256v1: "sha256",
  secp384r1: "sha384",
  secp521r1: "sha512",
};

/** A publisher's skills share one chain, which takes longer to check than all the rest. */
let lastChain: { text: string; chain: Certificate[] } | undefined;

/** By a bundle's bytes, those that `verifyAhead` found to be signed. */
const verified = new WeakMap<Buffer, Sealed>();

/** Checks the chain's links and the signature. Dates, and whom to trust, are the policy's part. */
export function openEnvelope(content: Buffer): Envelope {
  const { chain, payload, proofs } = verified.get(content) ?? readSealed(content);
  if (chain.length > 0 && !verified.has(content) && !proofs.some((proof) => verify(...proof))) {
    throw new EnvelopeFault("its list of files is not the one that its certificate signed");
  }

  const statement = parse<Statement>("oms-statement", payload, "its list of files");
  const { resources, serialization } = statement.predicate;
  const hashes = new Map(resources.map(({ name, digest }) => [name.normalize("NFC"), digest]));
  if (hashes.size < resources.length) throw new EnvelopeFault("it lists a path twice");
  const problem = [...hashes.keys()].map(pathProblem).find(Boolean);
  if (problem) throw new EnvelopeFault(`it lists a path that ${problem}`);
  const ignored = (serialization.ignore_paths ?? []).map((path) => path.normalize("NFC"));
  return { chain, hashes, ignored: [...ALWAYS_IGNORED, ...ignored] };
}

/** Does the costly part of `openEnvelope` on Node's thread pool, and leaves any fault to that. */
export async function verifyAhead(content: Buffer): Promise<void> {
  if (verified.has(content)) return;
  try {
    const sealed = readSealed(content);
    const [proof] = sealed.proofs;
    if (proof && (await promisify(verify)(...proof))) verified.set(content, sealed);
  } catch (error) {
    if (!(error instanceof EnvelopeFault)) throw error;
  }
}

function readSealed(content: Buffer): Sealed {
  if (content.length > MAX_BYTES) throw new EnvelopeFault("it is over 16 MiB");
  const { verificationMaterial, dsseEnvelope } = parse<Bundle>("oms-bundle", content, "it");
  const certificates = verificationMaterial.x509CertificateChain?.certificates;
  const chain = certificates ? chainOf(certificates.map(({ rawBytes }) => rawBytes)) : [];
  const payload = Buffer.from(dsseEnvelope.payload, "base64");
  return { chain, payload, proofs: chain[0] ? proofsOf(dsseEnvelope, payload, chain[0]) : [] };
}

function parse<Document>(schema: string, content: Buffer, label: string): Document {
  let value: unknown;
  try {
    value = JSON.parse(decodeText(content).text);
  } catch {
    throw new EnvelopeFault(`${label} is not JSON`);
  }
  const [problem] = checkAgainstSchema(schema, value);
  if (problem) throw new EnvelopeFault(`${label} has an unknown form (${problem.message})`);
  return value as Document;
}

function chainOf(encoded: readonly string[]): Certificate[] {
  const text = JSON.stringify(encoded);
  if (lastChain?.text === text) return lastChain.chain;
  const [signer, ...others] = encoded.map((one) => {
    const certificate = readCertificate(Buffer.from(one, "base64"));
    if (!certificate) throw new EnvelopeFault("one of its certificates is damaged");
    return certificate;
  });
  const chain = signer && chainFrom(signer, others);
  if (!chain) throw new EnvelopeFault("its certificates do not form a chain");
  if (!chain.every(maySignCode)) throw new EnvelopeFault("its certificate is not for signing code");
  lastChain = { text, chain };
  return chain;
}

function proofsOf(
  { payloadType, signatures }: Bundle["dsseEnvelope"],
  payload: Buffer,
  { x509: { publicKey } }: Certificate,
): Proof[] {
  const hash = HASH_OF_CURVE[publicKey.asymmetricKeyDetails?.namedCurve ?? ""];
  if (!hash) throw new EnvelopeFault("its key is not on the curve P-256, P-384 or P-521");
  const opening = `DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} `;
  const signed = Buffer.concat([Buffer.from(opening), payload]);
  return signatures.map(({ sig }) => [hash, signed, publicKey, Buffer.from(sig, "base64")]);
}
