// Git changes line endings on checkout, file by file, and that is no edit.
import { posix } from "node:path";
import { createFile, digestOf, type SkillFile, type SkillTree } from "@skillberth/bundle";
import { isBinary } from "@skillberth/schema";

type Spellings = Map<SkillFile, SkillFile>;

/** Every mix of this many groups of files is tried, so it bounds the work at 2^n digests. */
const MAX_GROUPS = 8;

/**
 * The tree with the line endings that give it this digest; null when none do. The digest alone
 * decides, so the bytes that come back are exactly those that it was taken of.
 */
export function withEndingsOf(tree: SkillTree, digest: string): SkillTree | null {
  if (tree.digest === digest) return tree;
  const texts = tree.files.filter(({ bytes }) => !isBinary(bytes) && bytes.includes("\n"));
  const [lineFeeds, returns] = [respelled(texts, "\n"), respelled(texts, "\r\n")];

  for (const spellings of attempts(texts, lineFeeds, returns)) {
    const files = tree.files.map((file) => spellings.get(file) ?? file);
    if (digestOf(files) === digest) return { ...tree, files, digest };
  }
  return null;
}

/** All with LF, all with CRLF, and then each mix, as when a skill has a batch file among its scripts. */
function* attempts(
  texts: readonly SkillFile[],
  lineFeeds: Spellings,
  returns: Spellings,
): Generator<Spellings> {
  yield lineFeeds;
  yield returns;
  const groupOf = ({ path }: SkillFile): string =>
    texts.length <= MAX_GROUPS ? path : posix.extname(path);
  const groups = [...new Set(texts.map(groupOf))].slice(0, MAX_GROUPS);
  const flipped = (file: SkillFile): SkillFile => lineFeeds.get(file) ?? returns.get(file) ?? file;

  for (let mix = 1; mix < 2 ** groups.length; mix++) {
    const chosen = groups.filter((_, index) => mix & (1 << index));
    const files = texts.filter((file) => chosen.includes(groupOf(file)));
    yield new Map(files.map((file) => [file, flipped(file)]));
  }
}

/** Only the files that this changes. */
function respelled(texts: readonly SkillFile[], ending: string): Spellings {
  const spellings: Spellings = new Map();
  for (const file of texts) {
    const text = file.bytes.toString("latin1");
    const changed = text.replace(/\r?\n/g, ending);
    if (changed === text) continue;
    spellings.set(file, createFile(file.path, Buffer.from(changed, "latin1"), file.executable));
  }
  return spellings;
}
