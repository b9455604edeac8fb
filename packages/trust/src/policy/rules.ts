// Turns rules as people type them into the forms that are compared.
import { basename, dirname, isAbsolute } from "node:path";
import { readCertificate } from "@skillberth/bundle";
import { advise, type Hint, hintOf, next, SkillberthError } from "@skillberth/schema";
import { type ParsedSource, parseSource, realPath, type Workspace } from "@skillberth/workspace";
import minVersion from "semver/ranges/min-version.js";
import validRange from "semver/ranges/valid.js";
import { type PublicKey, readPublicKey } from "../signing/keys.js";
import { readDate } from "../stored/dates.js";
import type { BlacklistEntry, StoredKey } from "./formats.js";
import {
  type Ban,
  type Citation,
  describeCitation,
  type KeyRule,
  type SourcePattern,
} from "./model.js";
import { isUrl } from "./reader.js";

export const CONDITIONS = [
  "name",
  "versions",
  "source",
  "digest",
  "file",
  "key",
  "fingerprint",
] as const;

/** What people give as a name and is none, with what to do instead. */
const NOT_NAMES: readonly [RegExp, string][] = [
  [/^(sha256:)?[0-9a-f]{64}$|^(sha256|ed25519|x509|spki):/i, "Ban it as a digest or a key."],
  [/[/\\]|\.(zip|tgz|tar\.gz)$/i, "Ban it as a path or a source."],
  [/[,;?|]/, "Name one skill in full in each ban."],
  [
    /[@<>=^~#]|[:\s]v?\d+\.\d/,
    "Write versions as in demo@1.0.0 or demo@<2, or give the name alone.",
  ],
  [/^\p{Default_Ignorable_Code_Point}+$|(?!\s)\p{Cc}/u, "Type the name again."],
];

/** `cite` is null for a rule that was typed on the command line. */
export function sourcePattern(
  text: string,
  base: string,
  { home, env }: Workspace,
  cite: Citation | null,
): SourcePattern {
  if (text.includes("*")) {
    throw invalidRule(cite, `${text} holds a wildcard`, "Name each source in full.");
  }
  let parsed: ParsedSource;
  try {
    parsed = parseSource(text.trim(), { cwd: isUrl(base) ? home : base, home, env });
  } catch (error) {
    if (!(error instanceof SkillberthError)) throw error;
    throw invalidRule(cite, error.message.replace(/\.$/, ""), hintOf(error));
  }
  if (parsed.kind === "registry") {
    throw invalidRule(cite, `${text} is a name, not a source`, `For a folder, write ./${text}.`);
  }
  if (parsed.ref || parsed.skill) {
    const hint = "Name the source alone. To single out one version or skill, use its digest.";
    throw invalidRule(cite, `${text} names a ref or a skill, not only a source`, hint);
  }
  if (isUrl(base) && isAbsolute(parsed.id) && !isAbsolute(text) && !text.startsWith("~")) {
    const problem = `${text} is a relative path, in a policy that is not on this machine`;
    throw invalidRule(cite, problem, "Use a URL or an absolute path.");
  }
  const { orGit, subpath, location } = parsed;
  // As for install, the path of a SKILL.md means the skill around it.
  const isEntry = parsed.kind === "archive" && /^skill\.md$/i.test(basename(location));
  const id = isEntry ? realPath(dirname(location)) : parsed.id;
  return { id, ...(orGit && { gitId: orGit.id }), subpath };
}

export function toKeyRule(stored: StoredKey, cite: Citation): KeyRule {
  const { certificate, name = null } = stored;
  const key = canonicalKey(stored.key);
  if (
    certificate !== undefined &&
    readCertificate(Buffer.from(certificate, "base64"))?.id !== key
  ) {
    const hint = "Delete the entry, and add the certificate's file again.";
    throw invalidRule(cite, "its certificate is not the one that its key names", hint);
  }
  return { key, class: stored.class ?? "trusted", name, ...(certificate && { certificate }), cite };
}

export function toBan(
  stored: BlacklistEntry,
  base: string,
  workspace: Workspace,
  cite: Citation,
): Ban {
  const entry = normaliseEntry(stored, cite);
  const source = entry.source ? sourcePattern(entry.source, base, workspace, cite) : null;
  // A ban's date decides nothing, so one that cannot be read stays as it was typed.
  const read = entry.date === undefined ? null : readDate(entry.date);
  return { entry: read && "date" in read ? { ...entry, ...read } : entry, source, cite };
}

/** Refuses an entry that could never match, or that would match everything. */
export function normaliseEntry(typed: BlacklistEntry, cite: Citation | null): BlacklistEntry {
  const entry = withVersionsApart(typed, cite);
  const { versions, digest, file, key } = entry;
  if (CONDITIONS.every((condition) => entry[condition] === undefined)) {
    throw invalidRule(cite, "it bans nothing", "Give it a name, source, digest, file or key.");
  }
  const blank = CONDITIONS.find((condition) => entry[condition]?.trim() === "");
  if (blank) throw invalidRule(cite, `its ${blank} is empty`, "Fill it in, or leave it out.");
  if (entry.name?.includes("*")) {
    const hint = "Name each skill in full, or ban their source.";
    throw invalidRule(cite, `${entry.name} holds a wildcard`, hint);
  }
  if (versions !== undefined && entry.name === undefined) {
    throw invalidRule(
      cite,
      "it has versions, but no name",
      "Say which skill's versions these are.",
    );
  }
  if (versions !== undefined && validRange(versions) === null) {
    throw invalidRule(cite, `${versions} is not a version range`, 'Write one such as "<2.1.0".');
  }
  return {
    ...entry,
    ...(digest !== undefined && { digest: canonicalDigest(digest) }),
    ...(file !== undefined && { file: canonicalDigest(file) }),
    ...(key !== undefined && { key: canonicalBannedKey(key, cite) }),
  };
}

/** `demo@1.0.0` and `demo@<2` are a name and its versions. */
function withVersionsApart(entry: BlacklistEntry, cite: Citation | null): BlacklistEntry {
  const [, name, versions] = /^(.*?\S)\s*@\s*([^@]*\S)\s*$/.exec(entry.name ?? "") ?? [];
  if (versions === undefined || validRange(versions) === null) return entry;
  const { name: _, versions: given = versions, ...rest } = entry;
  if (validRange(given) === validRange(versions)) return { name, versions, ...rest };
  // Earlier releases stored this, so the file has to open. `doubtAbout` reports it.
  if (cite) return entry;
  throw invalidRule(cite, `${entry.name} has versions already`, "Give the versions once.");
}

/** Why a well-formed entry is unlikely ever to match, if it is. */
export function doubtAbout({
  name,
  versions,
}: BlacklistEntry): { problem: string; hint: string } | null {
  if (versions !== undefined && minVersion(versions) === null) {
    return { problem: `no version is in ${versions}`, hint: "Join ranges that are apart with ||." };
  }
  const hint = NOT_NAMES.find(([form]) => name !== undefined && form.test(name.trim()))?.[1];
  return hint ? { problem: `${name} is not a skill's name`, hint } : null;
}

/** `sha256:` and lower-case hex, from either spelling. */
export function canonicalDigest(text: string): string {
  const hex = /^(?:sha256:)?([0-9a-f]{64})$/i.exec(text.trim())?.[1];
  if (hex) return `sha256:${hex.toLowerCase()}`;
  const hint = advise`Copy all 64 hex digits from ${next("vet")} or sha256sum.`;
  throw invalidRule(null, `${text} is not a SHA-256 digest`, hint);
}

/** The last character of a key has two spare bits, so four spellings name one key. */
export function canonicalKey(text: string): string {
  // OpenSSL and browsers print a fingerprint in capitals, with colons.
  const [, kind, hex] = /^(x509|spki):((?:[0-9a-f]{2}:?){32})$/i.exec(text.trim()) ?? [];
  if (hex) return `${kind}:${hex.replaceAll(":", "")}`.toLowerCase();
  const body = /^ed25519:([A-Za-z0-9_-]{43})$/.exec(text.trim())?.[1];
  if (body) return `ed25519:${Buffer.from(body, "base64url").toString("base64url")}`;
  // Not echoed: what is pasted by mistake here is often the private key.
  const hint = advise`Use the ed25519:… line that ${next("keygen")} or ${next("verify")} prints, or x509: and a certificate's SHA-256 fingerprint.`;
  throw invalidRule(null, "that is not a public key", hint);
}

function canonicalBannedKey(text: string, cite: Citation | null): string {
  const isCertificate = /^(x509|spki):/i.test(text.trim());
  return isCertificate ? canonicalKey(text) : publicKeyAt(text, cite).canonical;
}

/** A reviewer's key, which may also be an SSH key. */
export function publicKeyAt(text: string, cite: Citation | null): PublicKey {
  const key = readPublicKey(text);
  if (key) return key;
  const hint = advise`Use the whole line of an OpenSSH .pub file (Ed25519, ECDSA, a security key, or RSA of 2048 bits or more), or the ed25519:… line that ${next("keygen")} prints.`;
  throw invalidRule(cite, cite ? "its key is not a public key" : "that is not a public key", hint);
}

export function invalidRule(cite: Citation | null, problem: string, hint: Hint): SkillberthError {
  return new SkillberthError({
    kind: cite ? "unsafe" : "usage",
    code: "policy-invalid",
    message: `${cite ? describeCitation(cite) : "The value"} cannot be used: ${problem}.`,
    hint,
  });
}
