import { omissionReason, pathProblem } from "@skillberth/bundle";
import { advise, blank, next, suggestName, unsafe } from "@skillberth/schema";

const UNPORTABLE = /[/<>:"|?*\p{Cf}]|^[-. ]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu;

/** Whether a name is one visible folder on every system. Only such a name is joined to a path. */
export function isFolderName(name: string): boolean {
  return pathProblem(name) === null && !UNPORTABLE.test(name) && omissionReason(name) === null;
}

/** The folder for a skill's declared name. An awkward name is mended; one that aims elsewhere is refused. */
export function folderNameFor(declared: string): string {
  const name = declared.normalize("NFC");
  if (isFolderName(name)) return name;
  const aimsElsewhere = /^([/\\~]|[a-z]:[/\\])|(^|[/\\])\.\.($|[/\\])|\p{Cc}/iu.test(name);
  const mended = aimsElsewhere ? null : suggestName(name);
  if (mended) return isFolderName(mended) ? mended : `${mended}-skill`;
  throw unsafe(
    "name-unsafe",
    `The skill's name ${JSON.stringify(declared)} cannot be a folder: ${aimsElsewhere ? "it is a path that leaves the agent's folder, or holds a control character" : "it has no letter or digit"}.`,
    advise`Ask the author to rename it, or choose a folder yourself with ${next("repeat", { as: blank("name") })}.`,
  );
}

/** Names with one key are one folder on macOS and Windows. */
export function folderKey(name: string): string {
  return name.normalize("NFC").toLowerCase();
}
