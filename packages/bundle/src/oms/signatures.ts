// Holds a skill's files against the signature that its publisher put among them.
import { compareText } from "@skillberth/schema";
import { below, isWithin, parentOf } from "../paths.js";
import { omissionReason } from "../selection.js";
import { type SkillFile, type SkillTree, sha256 } from "../tree.js";
import type { Certificate } from "./certificates.js";
import { type Envelope, EnvelopeFault, openEnvelope, verifyAhead } from "./envelope.js";

export interface Mismatch {
  file: string;
  change: "changed" | "line-endings" | "missing" | "added";
}

/** What the bytes alone show. It depends on no clock and no policy. */
export interface PublisherSignature {
  /** The bundle's path, in the folder that it signs. */
  file: string;
  /** Why it could not be checked. The lists are then empty. */
  fault: string | null;
  /** From the signer's certificate upward. Empty if it was signed in another way. */
  chain: Certificate[];
  mismatches: Mismatch[];
  /** The files in paths that it leaves out, but for git's own settings. */
  unsigned: string[];
}

/** The second is what the signing tool writes by default. */
const BUNDLE_NAME = /(?:^|\/)(?:skill\.oms|model)\.sig$/i;
const GIT_SETTINGS = [".gitattributes", ".gitignore"];

const checked = new WeakMap<SkillTree["files"], PublisherSignature[]>();

/** Those at the top of a tree and beside the SKILL.md of any skill inside it. */
export function publisherSignaturesIn({ files }: SkillTree): PublisherSignature[] {
  let signatures = checked.get(files);
  if (!signatures) {
    signatures = bundlesAmong(files).map((bundle) => check(bundle, files));
    checked.set(files, signatures);
  }
  return signatures;
}

/**
 * Lets another core do the arithmetic that `publisherSignaturesIn` is about to need. That is a
 * millisecond for each signature, and as much as all the rest of checking a skill again.
 *
 * @internal
 */
export async function verifySignaturesAhead({ files }: SkillTree): Promise<void> {
  if (checked.has(files)) return;
  await Promise.all(bundlesAmong(files).map(({ bytes }) => verifyAhead(bytes)));
}

function bundlesAmong(files: readonly SkillFile[]): SkillFile[] {
  return files.filter(({ path }) => BUNDLE_NAME.test(path) && isSkill(parentOf(path), files));
}

function check(bundle: SkillFile, files: readonly SkillFile[]): PublisherSignature {
  const file = bundle.path;
  try {
    const envelope = openEnvelope(bundle.bytes);
    const others = files.filter((one) => one !== bundle);
    const comparison = compare(envelope, parentOf(file), others);
    return { file, fault: null, chain: envelope.chain, ...comparison };
  } catch (error) {
    if (!(error instanceof EnvelopeFault)) throw error;
    return { file, fault: error.message, chain: [], mismatches: [], unsigned: [] };
  }
}

function compare(
  { hashes, ignored }: Envelope,
  folder: string,
  files: readonly SkillFile[],
): Pick<PublisherSignature, "mismatches" | "unsigned"> {
  const mismatches: Mismatch[] = [];
  const unsigned: string[] = [];
  const leftOut = new Set(ignored);
  const absent = new Set(hashes.keys());
  for (const file of files.filter(({ path }) => isWithin(folder, path))) {
    const name = file.path.slice(folder === "" ? 0 : folder.length + 1);
    const hash = hashes.get(name);
    absent.delete(name);
    if (hash === file.sha256) continue;
    if (hash) mismatches.push({ file: file.path, change: changeFrom(hash, file) });
    else if (!liesIn(leftOut, name)) mismatches.push({ file: file.path, change: "added" });
    else if (!isGitSettings(name, file)) unsigned.push(file.path);
  }
  for (const name of absent) {
    // Caches and litter are part of no tree, whether they were signed or not.
    if (name.split("/").some(omissionReason)) continue;
    mismatches.push({ file: below(folder, name), change: "missing" });
  }
  mismatches.sort((left, right) => compareText(left.file, right.file));
  return { mismatches, unsigned };
}

function changeFrom(hash: string, { bytes }: SkillFile): Mismatch["change"] {
  const text = bytes.toString("latin1");
  const hashWith = (ending: string): string =>
    sha256(Buffer.from(text.replace(/\r?\n/g, ending), "latin1"));
  return hashWith("\n") === hash || hashWith("\r\n") === hash ? "line-endings" : "changed";
}

function liesIn(paths: ReadonlySet<string>, name: string): boolean {
  return name !== "" && (paths.has(name) || liesIn(paths, parentOf(name)));
}

function isGitSettings(name: string, { bytes }: SkillFile): boolean {
  return GIT_SETTINGS.includes(name) && !bytes.includes("#!") && !bytes.includes(0);
}

function isSkill(folder: string, files: readonly SkillFile[]): boolean {
  const entry = below(folder, "skill.md").toLowerCase();
  return folder === "" || files.some(({ path }) => path.toLowerCase() === entry);
}
