// The names in a policy folder. A file that was meant as policy must not be passed over in silence.
import { type Dirent, readdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { closestMatch, isMissing, type SkillberthError, unsafe } from "@skillberth/schema";
import { realPath } from "@skillberth/workspace";

export const RECORDS_FOLDER = "reviews";

/** What people call each file, and the stem of its real name. */
const STEMS = new Map([
  ["sources", "sources"],
  ["blacklist", "blacklist"],
  ["blocklist", "blacklist"],
  ["denylist", "blacklist"],
  ["banlist", "blacklist"],
  ["reviews", "reviews"],
]);
const POLICY_FILES = new Set([...STEMS.values()].map((stem) => `${stem}.json`));

/** The endings of data. One of an editor's or git's, such as `.orig` or `~`, is not among them. */
const DATA_ENDINGS = /(?:[.,_ ]+(?:json[cl5]?|jsno|josn|jso|jsn|ya?ml|toml|txt|rtf))*[. ]*$/;
const COPY_MARK = /(?: ?\(\d+\)| \d+|(?: -)? copy(?: \d+)?)$/;
const RECORD_NAME = /-[0-9a-f]{12}\.json$/;
const MERGE_TOOL_COPY = /_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\./;

/** Throws if `folder` holds a near miss of a policy file, unless the policy imports that file. */
export function refuseLookalikes(folder: string, isImported: (path: string) => boolean): void {
  const entries = entriesOf(folder);
  const names = new Set(entries.map(({ name }) => name));
  for (const entry of entries) {
    const path = join(folder, entry.name);
    const meant = entry.isDirectory()
      ? folderMeantBy(path, entry.name)
      : fileMeantBy(entry.name, names);
    if (meant && !isImported(realPath(path))) throw misnamed(path, join(folder, meant));
  }
}

/** The records in a `reviews/` folder and below it, in order of name, and the folders searched. */
export function findRecords(folder: string): { files: string[]; folders: string[] } {
  const folders: string[] = [];
  return { files: recordFilesIn(folder, folders), folders };
}

function recordFilesIn(folder: string, searched: string[]): string[] {
  searched.push(folder);
  const files = entriesOf(folder).flatMap((entry) => {
    const { name } = entry;
    const path = folder + sep + name;
    if (name.startsWith(".") || MERGE_TOOL_COPY.test(name)) return [];
    if (entry.isDirectory()) return recordFilesIn(path, searched);
    if (RECORD_NAME.test(name)) return path;
    const meant = fileMeantBy(name, new Set());
    if (meant || POLICY_FILES.has(name)) throw misnamed(path, join(folder, "..", meant || name));
    if (name.endsWith(".json")) return path;

    const [ending = ""] = DATA_ENDINGS.exec(name.toLowerCase()) ?? [];
    const renamed = `${name.slice(0, name.length - ending.length)}.json`;
    const mayBeNotes = /^(\.txt|\.rtf)?$/.test(ending) && !RECORD_NAME.test(renamed);
    if (mayBeNotes) return [];
    throw misnamed(path, join(folder, renamed));
  });
  return files.sort();
}

function fileMeantBy(name: string, beside: ReadonlySet<string>): string | null {
  if (POLICY_FILES.has(name) || name === RECORDS_FOLDER || name.startsWith("._")) return null;
  const stem = name.toLowerCase().replace(DATA_ENDINGS, "").replace(/^[. ]/, "");
  const near = stemNear(stem.replace(COPY_MARK, ""));
  const meant = near && `${near}.json`;
  return meant && COPY_MARK.test(stem) && beside.has(meant) ? null : meant;
}

function folderMeantBy(path: string, name: string): string | null {
  const isNear = name !== RECORDS_FOLDER && stemNear(name.toLowerCase()) === RECORDS_FOLDER;
  const holdsRecords = isNear && entriesOf(path).some((entry) => entry.name.endsWith(".json"));
  return holdsRecords ? RECORDS_FOLDER : null;
}

/** One slip away: a letter added, lost or wrong, or letters swapped. `previews` is another word. */
function stemNear(typed: string): string | null {
  if (!/^[a-z][a-z _-]+$/.test(typed)) return null;
  const word = typed.replace(/[ _-]/g, "");
  const lettersOf = (text: string): string => [...text].sort().join("");
  const candidates = [...STEMS.keys()].filter((stem) => stem[0] === word[0]);
  const near =
    closestMatch(word, candidates, 1) ??
    candidates.find((stem) => lettersOf(stem) === lettersOf(word));
  return STEMS.get(near ?? "") ?? null;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

function misnamed(path: string, meant: string): SkillberthError {
  // By listing, since a file system that ignores letter case would find the misnamed file itself.
  const isTaken = entriesOf(dirname(meant)).some(({ name }) => name === basename(meant));
  const asJson = /\.(ya?ml|toml|rtf)$/i.test(path) ? ", written as JSON" : "";
  const mend = isTaken
    ? `Move what it holds into ${meant}${asJson}, and delete it.`
    : `Rename it to ${meant}${asJson}.`;
  return unsafe(
    "policy-misnamed",
    `${path} looks like policy, but is not read under that name.`,
    `${mend} If it is something else, give it another name.`,
  );
}
