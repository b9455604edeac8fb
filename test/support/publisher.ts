// Certificates from OpenSSL, and OpenSSF Model Signing bundles made with them.
import { execFileSync } from "node:child_process";
import { createHash, sign, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { needed } from "./programs.js";
import { scratch, skillMd } from "./sandbox.js";

type Files = Record<string, string>;
export type Holder = ReturnType<typeof certify>;

const TYPE = "application/vnd.in-toto+json";
const sha256 = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** Valid from now. Without an issuer it is a root. */
export function certify(
  name: string,
  {
    issuer = null as { pem: string; key: string } | null,
    ca = false,
    days = 3650,
    bits = 256,
    purpose = "",
  } = {},
) {
  const cwd = scratch({
    "issuer.pem": issuer?.pem ?? "",
    "issuer.key": issuer?.key ?? "",
    "empty.cnf": "",
  });
  const args = [
    ...`req -x509 -config empty.cnf -nodes -keyout key -out pem -days ${days}`.split(" "),
    ...["-newkey", "ec", "-pkeyopt", `ec_paramgen_curve:P-${bits}`, "-subj", `/CN=${name}`],
    ...["-addext", `basicConstraints=critical,CA:${ca || !issuer}`],
    ...(purpose ? ["-addext", `extendedKeyUsage=${purpose}`] : []),
    ...(issuer ? ["-CA", "issuer.pem", "-CAkey", "issuer.key"] : []),
  ];
  execFileSync(needed("openssl"), args, { cwd, stdio: "pipe" });
  const [pem, key] = ["pem", "key"].map((file) => readFileSync(join(cwd, file), "utf8"));
  const der = new X509Certificate(pem).raw;
  return { pem, key, der, id: `x509:${sha256(der)}`, hash: `sha${bits === 521 ? 512 : bits}` };
}

/** A root, an intermediate, and a signer whose certificate lasts 30 days. */
export function publisher(name = "Example") {
  const root = certify(`${name} Root`);
  const intermediate = certify(`${name} Intermediate`, { issuer: root, ca: true });
  const signer = certify(`${name} Signer`, { issuer: intermediate, days: 30 });
  return { root, intermediate, signer, chain: [signer, intermediate, root] };
}

/** The files with their bundle. With no chain, it names a bare key. `edit` changes what is signed. */
export function signed(files: Files, chain: Holder[], edit = (_statement) => {}): Files {
  const resources = Object.keys(files)
    .sort()
    .map((name) => ({ name, algorithm: "sha256", digest: sha256(files[name]) }));
  const whole = sha256(Buffer.from(resources.map(({ digest }) => digest).join(""), "hex"));
  const statement = {
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: "demo", digest: { sha256: whole } }],
    predicateType: "https://model_signing/signature/v1.0",
    predicate: {
      resources,
      serialization: { method: "files", hash_type: "sha256", allow_symlinks: false },
    },
  };
  edit(statement);
  const payload = JSON.stringify(statement);
  const message = `DSSEv1 ${TYPE.length} ${TYPE} ${Buffer.byteLength(payload)} ${payload}`;
  const [signer] = chain;
  const sig = signer ? sign(signer.hash, Buffer.from(message), signer.key).toString("base64") : "";
  const certificates = chain.map(({ der }) => ({ rawBytes: der.toString("base64") }));
  const bundle = {
    mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
    verificationMaterial: signer
      ? { x509CertificateChain: { certificates } }
      : { publicKey: { hint: "00" } },
    dsseEnvelope: {
      payload: Buffer.from(payload).toString("base64"),
      payloadType: TYPE,
      signatures: [{ sig }],
    },
  };
  return { ...files, "skill.oms.sig": JSON.stringify(bundle, null, 2) };
}

/** A skill whose bundle lists its files, and needs no certificate. `later` came after that. */
export function listing(files: Files, later: Files = {}) {
  return { ...signed({ "SKILL.md": skillMd("demo"), ...files }, []), ...later };
}
