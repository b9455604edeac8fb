// Mutated SSH keys and signatures, and publishers' signatures.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { sign, X509Certificate } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { createFile, createTree, publisherSignaturesIn, sha256 } from "@skillberth/bundle";
import { unsafe } from "@skillberth/schema";
import { readPublicKey } from "../../packages/trust/src/signing/keys.js";
import { NAMESPACE, signerOf } from "../../packages/trust/src/signing/sshsig.js";
import { armour, unarmour } from "../../packages/trust/src/signing/wire.js";
import { mutateBytes, mutateJson, mutateText, pick } from "./mutate.mjs";

const MESSAGE = "What was reviewed";
const LABEL = "SSH SIGNATURE";
const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const ENTRY = createFile("SKILL.md", "---\nname: demo\ndescription: A demo.\n---\n");

/** These readers answer null or a fault where others throw. */
function refuseUnless(isAccepted) {
  if (!isAccepted) throw unsafe("refused", "It was not accepted.", "");
}

/** Keys are new in each run, so a case's number repeats its mutation but not its every byte. */
export function signatureTargets(cwd) {
  const run = (program, args, input) =>
    execFileSync(program, args, { cwd, input, stdio: "pipe", encoding: "utf8" });
  const textOf = (name) => fs.readFileSync(join(cwd, name), "utf8");

  const holders = ["ed25519", "ecdsa", "rsa"].map((type) => {
    run("ssh-keygen", ["-q", "-t", type, "-N", "", "-C", "fuzz", "-f", type]);
    const signature = run("ssh-keygen", ["-Y", "sign", "-n", NAMESPACE, "-f", type], MESSAGE);
    return { line: textOf(`${type}.pub`), signature };
  });

  const request = "req -x509 -nodes -keyout key -out pem -subj /CN=Fuzz -newkey ec -pkeyopt";
  run("openssl", [...request.split(" "), "ec_paramgen_curve:P-256"]);
  const [key, certificate] = [textOf("key"), new X509Certificate(textOf("pem")).raw];
  const digest = sha256(ENTRY.bytes);
  const statement = JSON.stringify({
    _type: "https://in-toto.io/Statement/v1",
    subject: [{ name: "demo", digest: { sha256: sha256(Buffer.from(digest, "hex")) } }],
    predicateType: "https://model_signing/signature/v1.0",
    predicate: {
      resources: [{ name: ENTRY.path, algorithm: "sha256", digest }],
      serialization: { method: "files", hash_type: "sha256", ignore_paths: ["notes"] },
    },
  });
  const bundleOf = (payload, der) => {
    const opening = `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `;
    const sig = sign("sha256", Buffer.concat([Buffer.from(opening), payload]), key);
    const certificates = [der, certificate].map((one) => ({ rawBytes: one.toString("base64") }));
    return JSON.stringify({
      mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
      verificationMaterial: { x509CertificateChain: { certificates } },
      dsseEnvelope: {
        payload: payload.toString("base64"),
        payloadType: PAYLOAD_TYPE,
        signatures: [{ sig: sig.toString("base64") }],
      },
    });
  };

  return {
    "ssh key"(random) {
      const { line } = pick(random, holders);
      const [type, base64] = line.split(" ");
      const blob = mutateBytes(random, Buffer.from(base64, "base64")).toString("base64");
      refuseUnless(readPublicKey(random(4) === 0 ? mutateText(random, line) : `${type} ${blob}`));
    },
    "ssh signature"(random) {
      const { line, signature } = pick(random, holders);
      const mutated =
        random(4) === 0
          ? mutateText(random, signature)
          : armour(LABEL, mutateBytes(random, unarmour(LABEL, signature)));
      assert.equal(signerOf("Something else", mutated), null);
      const signer = signerOf(MESSAGE, mutated);
      refuseUnless(signer);
      assert.ok(signer.material.equals(readPublicKey(line).material), "it names another signer");
    },
    // The statement is signed after it is mutated, or no case would get past the signature.
    "publisher's signature"(random) {
      const bundle = pick(random, [
        () => mutateJson(random, bundleOf(Buffer.from(statement), certificate)),
        () => bundleOf(mutateJson(random, statement), certificate),
        () => bundleOf(Buffer.from(statement), mutateBytes(random, certificate)),
      ])();
      const tree = createTree([ENTRY, createFile("skill.oms.sig", bundle)]);
      refuseUnless(publisherSignaturesIn(tree)[0].fault === null);
    },
  };
}
