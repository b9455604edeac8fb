// Signatures against OpenSSH's own programs, in both directions.
import { execFileSync, spawn } from "node:child_process";
import { createHash, generateKeyPairSync, sign } from "node:crypto";
import fs from "node:fs";
import { join } from "node:path";
import { addBans, recordReview } from "@skillberth/trust";
import { openWorkspace } from "@skillberth/workspace";
import { expect, onTestFinished, test, vi } from "vitest";
import { keygenApprover, sshApprover, sshKeygen } from "../../../test/support/approvers.js";
import { git, scratch, write } from "../../../test/support/sandbox.js";
import { readPublicKey } from "../src/signing/keys.js";
import { signerOf } from "../src/signing/sshsig.js";
import { armour, pack } from "../src/signing/wire.js";
import { NOW, policies, subject } from "./support.js";

const PURPOSE = "skillberth-review";
const skill = subject();

function under(approver: { listed: object }) {
  const box = policies({ project: { sources: { approvers: [approver.listed] } } });
  const approveIn = async (env: object, key?: string) => {
    const surroundings = { ...box.surroundings, env: { ...box.env, ...env }, now: () => NOW };
    const where = { workspace: openWorkspace(surroundings), scope: box.scope };
    return recordReview(await box.load(), skill, { reason: "Read it", key }, where);
  };
  return { ...box, approveIn };
}

/** What `ssh-keygen -Y verify` prints. It throws for a bad signature. */
function verifyWithOpenSsh(publicLine: string, message: string, signature: string) {
  const folder = scratch({ allowed: `approver ${publicLine}\n`, signature });
  const files = ["-f", join(folder, "allowed"), "-s", join(folder, "signature")];
  return sshKeygen(["-Y", "verify", "-n", PURPOSE, "-I", "approver", ...files], message);
}

/** As the manual describes it, and not by the code under test. */
function statementIn({ review: { signature: _, ...fields } }) {
  const sorted = (_key: string, value: unknown) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  return `${JSON.stringify(fields, sorted)}\n`;
}

test("a signature made with keygen's key verifies with ssh-keygen, and takes no program", async () => {
  const approver = keygenApprover("Security");
  const box = under(approver);
  await box.approveIn({ PATH: "" }, approver.file);
  const [record] = box.records().values();
  const line = `ssh-ed25519 ${readPublicKey(approver.listed.key).blob.toString("base64")}`;
  const { key, signature } = record.review;
  expect(verifyWithOpenSsh(line, statementIn(record), signature)).toContain(key);
  expect(() => verifyWithOpenSsh(line, `${statementIn(record)} `, signature)).toThrow();

  await addBans(box.workspace, box.scope, [{ key: line }]);
  expect((await box.judge(skill)).reason).toContain("is banned");
});

test.each([
  "-t ed25519",
  "-t ecdsa -b 256",
  "-t ecdsa -b 384",
  "-t ecdsa -b 521 -m PEM",
  "-t rsa -b 2048",
])("a signature made by ssh-keygen with a key of %s verifies here", async (kind) => {
  const approver = sshApprover("Security", ...kind.split(" "));
  const box = under(approver);
  await box.approve(skill, { key: approver.file, reason: 'Größe, "quotes" and\na line' });
  expect((await box.judge(skill)).review.reviewer).toBe("Security");

  const [record] = box.records().values();
  const { key, signature } = record.review;
  expect(verifyWithOpenSsh(approver.listed.key, statementIn(record), signature)).toContain(key);
  const command = ["-Y", "sign", "-n", PURPOSE, "-O", "hashalg=sha256", "-f", approver.file];
  const byHand = sshKeygen(command, "A message");
  expect(signerOf("A message", byHand).fingerprint).toBe(key);
  expect(signerOf("Another", byHand)).toBeNull();
});

test("a security key's signature, built as a token builds it, verifies with both", () => {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const hash = (name: string, data: string | Buffer) => createHash(name).update(data).digest();
  const type = "sk-ssh-ed25519@openssh.com";
  const blob = pack(type, Buffer.from(publicKey.export({ format: "jwk" }).x, "base64url"), "ssh:");
  const magic = Buffer.from("SSHSIG");
  const data = Buffer.concat([magic, pack(PURPOSE, "", "sha512", hash("sha512", "A message"))]);
  const touchedAndCount = Buffer.of(1, 0, 0, 0, 7);
  const signed = Buffer.concat([hash("sha256", "ssh:"), touchedAndCount, hash("sha256", data)]);
  const signatureWith = (trailer: Buffer) => {
    const proof = Buffer.concat([pack(type, sign(null, signed, privateKey)), trailer]);
    const fields = pack(blob, PURPOSE, "", "sha512", proof);
    return armour("SSH SIGNATURE", Buffer.concat([magic, Buffer.of(0, 0, 0, 1), fields]));
  };

  const signature = signatureWith(touchedAndCount);
  const said = verifyWithOpenSsh(`${type} ${blob.toString("base64")}`, "A message", signature);
  expect(said).toContain(signerOf("A message", signature).fingerprint);
  expect(signerOf("A message", signatureWith(Buffer.of(1, 0, 0, 0, 8)))).toBeNull();
});

test("no damaged byte makes a signature throw, or pass for another key's", () => {
  const approver = sshApprover("Security", "-t", "ecdsa");
  const signature = sshKeygen(["-Y", "sign", "-n", PURPOSE, "-f", approver.file], "A message");
  const bytes = Buffer.from(signature.replace(/-----.*/g, ""), "base64");
  const { fingerprint } = readPublicKey(approver.listed.key);
  for (let at = 0; at < bytes.length; at++) {
    const flipped = Buffer.from(bytes).fill(bytes[at] ^ 0x81, at, at + 1);
    for (const damaged of [flipped, bytes.subarray(0, at)]) {
      const signer = signerOf("A message", armour("SSH SIGNATURE", damaged));
      expect(signer?.fingerprint, `byte ${at}`).not.toBe(fingerprint);
    }
  }
});

test("git's signing key is used where approvers are named, and only there", async () => {
  const approver = sshApprover("Security");
  const setUp = (box, ...settings: string[][]) => {
    git(box.project, "init", "--quiet");
    for (const setting of settings) git(box.project, "config", ...setting);
    return box;
  };
  const ssh = [
    ["gpg.format", "ssh"],
    ["user.signingkey", `${approver.file}.pub`],
  ];
  expect((await setUp(under(approver), ...ssh).approve(skill)).review.signature).toBeDefined();
  expect((await setUp(policies(), ...ssh).approve(skill)).review.signature).toBeUndefined();
  const gpg = setUp(under(approver), ["user.signingkey", "3AA5C34371567BD2"]);
  await expect(gpg.approve(skill)).rejects.toMatchObject({ code: "key-required" });
});

test("a key that only an agent holds signs, given as git gives it", async () => {
  const approver = sshApprover("Security");
  const box = under(approver);
  const env = { PATH: process.env.PATH, SSH_AUTH_SOCK: join(box.root, "agent") };
  const agent = spawn("ssh-agent", ["-D", "-a", env.SSH_AUTH_SOCK], { stdio: "ignore" });
  onTestFinished(() => void agent.kill());
  await vi.waitFor(() => execFileSync("ssh-add", [approver.file], { env, stdio: "pipe" }), 10_000);
  fs.rmSync(approver.file);
  write(box.home, { ".gitconfig": `[user]\nsigningkey = key::${approver.listed.key}\n` });

  await expect(box.approveIn({})).rejects.toMatchObject({ code: "signing-failed" });
  await box.approveIn(env);
  expect((await box.judge(skill)).class).toBe("trusted");
});

test("a key that was written out from a secret says what is wrong with its file", async () => {
  const approver = sshApprover("Security");
  const box = under(approver);
  const hint = () => box.approveIn({}, approver.file).catch((error) => error.hint);
  if (process.platform !== "win32") {
    fs.chmodSync(approver.file, 0o644);
    expect(await hint()).toContain("chmod 600");
    fs.chmodSync(approver.file, 0o600);
  }
  fs.writeFileSync(approver.file, fs.readFileSync(approver.file, "utf8").trimEnd());
  expect(await hint()).toContain("final newline");
});

test("a key that cannot sign records nothing, and says why", async () => {
  const locked = sshApprover("Security", "-N", "a passphrase", "-a", "1");
  const box = under(locked);
  const failure = (key: string, env = {}) => box.approveIn(env, key).catch((error) => error);
  expect((await failure(locked.file)).hint).toContain("passphrase");
  expect((await failure(locked.file, { PATH: box.root })).hint).toContain("Install OpenSSH");
  expect((await failure("absent")).code).toBe("signing-key-missing");
  expect((await failure(".skillberth/sources.json")).code).toBe("signing-key-invalid");
  const weak = sshApprover("Security", "-t", "rsa", "-b", "1024");
  expect((await failure(weak.file)).code).toBe("signing-key-invalid");
  const pasted = await failure(fs.readFileSync(locked.file, "utf8"));
  expect(pasted.message).toBe("The key was given as text, not as a file.");
  expect(fs.readdirSync(box.folders.project)).toEqual(["sources.json"]);
});
