import {
  below,
  type FileSource,
  findSkills,
  type LoadedSkill,
  MANIFEST_FILE,
  type Manifest,
  manifestMismatch,
  omissionReason,
  openPath,
  README_FILE,
  SIGNATURE_FILE,
  SKILL_FOLDER,
  sha256,
} from "@skillberth/bundle";
import { advise, type Limits, next, SkillberthError } from "@skillberth/schema";

export interface VerifiedBundle extends LoadedSkill {
  manifest: Manifest;
  /** What an operating system or a run of the skill added, and install would leave out. */
  ignored: string[];
}

const PARTS = [MANIFEST_FILE, README_FILE, SIGNATURE_FILE, SKILL_FOLDER];

/**
 * Checks a bundle, zipped or unpacked, against its manifest and signature. Throws unless every
 * file is accounted for. Whether `signer` is to be trusted is for a policy to say.
 */
export async function verifyBundle(
  path: string,
  { limits }: { limits?: Limits } = {},
): Promise<VerifiedBundle> {
  const source = await openPath(path, { limits });
  const ignored: string[] = [];
  const namesIn = (folder: string): string[] =>
    source.list(folder).flatMap(({ name }) => {
      if (omissionReason(name) !== "os-litter") return name;
      ignored.push(below(folder, name));
      return [];
    });

  // Zipping an unpacked bundle again wraps it in a folder.
  let root = "";
  let names = namesIn(root);
  while (
    names.length === 1 &&
    names[0] !== SKILL_FOLDER &&
    source.kindOf(below(root, names[0] as string)) === "folder"
  ) {
    root = below(root, names[0] as string);
    names = namesIn(root);
  }
  const folder = below(root, SKILL_FOLDER);
  const found = names.includes(MANIFEST_FILE)
    ? findSkills(source, { limits, within: folder }).skills.find((skill) => skill.folder === folder)
    : null;
  if (found === undefined) throw manifestMismatch(path, [`${SKILL_FOLDER}/SKILL.md is missing`]);
  const skill = found?.load();
  if (!skill?.manifest) throw notABundle(path, found?.packaging === "bach");

  // Python runs what it finds in __pycache__, so in an archive not even a cache is let pass.
  const harmless = source.kind === "folder" ? ["os-litter", "cache"] : ["os-litter"];
  const strays = names.filter((name) => !PARTS.includes(name));
  for (const { path, reason } of skill.tree.omitted)
    (harmless.includes(reason) ? ignored : strays).push(below(SKILL_FOLDER, path));
  const differences = [
    ...strays.map((stray) => `${stray} is not listed`),
    ...readmeFaults(source, root, skill.manifest),
  ];
  if (names.includes(SIGNATURE_FILE) && !skill.seal)
    differences.push(`${SIGNATURE_FILE} is not a file`);
  if (differences.length > 0) throw manifestMismatch(path, differences);
  return { ...skill, manifest: skill.manifest, ignored };
}

function readmeFaults(source: FileSource, root: string, { readmeSha256 }: Manifest): string[] {
  const path = below(root, README_FILE);
  if (source.kindOf(path) !== "file") return [`${README_FILE} is missing`];
  return readmeSha256 === undefined || sha256(source.read(path)) === readmeSha256
    ? []
    : [`${README_FILE} was changed`];
}

function notABundle(path: string, isBach: boolean): SkillberthError {
  return new SkillberthError({
    kind: "unsafe",
    code: "manifest-missing",
    message: `${path} cannot be verified: ${isBach ? "it is a BACH export, whose manifest lists no hashes" : "it has no manifest of its files"}.`,
    hint: advise`Only a bundle from ${next("export")} has one. ${next("vet")} shows any skill's digest and what it does.`,
  });
}
