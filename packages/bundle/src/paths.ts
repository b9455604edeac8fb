import { unsafe } from "@skillberth/schema";

const MAX_NAME_BYTES = 255;
/** As nearly all are. */
const PLAIN_PATH = /^(?:\w[\w.-]*\/)*\w[\w.-]*$/;
const REPACK = "Ask the author to rename the file and pack the skill again.";

/** Why a relative path must never be written, or null. */
export function pathProblem(path: string): string | null {
  if (path.length <= MAX_NAME_BYTES && PLAIN_PATH.test(path)) return null;
  if (/\p{Cc}/u.test(path)) return "holds a control character";
  if (/^(?:\/|[a-z]:[/\\])/i.test(path)) return "is absolute, so it leaves the skill";
  if (/^[a-z]:/i.test(path))
    return `holds a colon, which Windows cannot store: it would take ${path.slice(0, 2)} for a drive`;
  if (path.includes("\\")) return "holds a backslash, which Windows reads as a folder";
  const names = path.split("/");
  if (names.includes("..")) return "leaves the skill's folder";
  if (names.some((name) => name === "" || name === ".")) return "has an empty part";
  if (names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
    return "has a name too long to store";
  return null;
}

/** Refuses unsafe paths, and any two that would be one on a file system that ignores case. */
export function checkPaths(paths: Iterable<string>): void {
  const seen = new Map<string, { spelling: string; isFile: boolean }>();
  const claim = (spelling: string, isFile: boolean): void => {
    const key = spelling.toLowerCase();
    const earlier = seen.get(key);
    seen.set(key, { spelling, isFile });
    if (!earlier) return;
    if (earlier.spelling !== spelling) {
      const message = `"${earlier.spelling}" and "${spelling}" clash: they differ only in letter case.`;
      throw unsafe("path-case-clash", message, REPACK);
    }
    if (isFile !== earlier.isFile) {
      throw unsafe("path-clash", `"${spelling}" is both a file and a folder.`, REPACK);
    }
    if (isFile) throw unsafe("path-duplicate", `"${spelling}" is a duplicate entry.`, REPACK);
  };

  for (const path of paths) {
    checkPath(path);
    for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", end + 1)) {
      claim(path.slice(0, end), false);
    }
    claim(path, true);
  }
}

export function checkPath(path: string): void {
  const problem = pathProblem(path);
  if (problem) throw unsafe("path-unsafe", `The path ${JSON.stringify(path)} ${problem}.`, REPACK);
}

/** Joins paths within a source, whose root is the empty string. */
export function below(folder: string, name: string): string {
  return folder === "" ? name : name === "" ? folder : `${folder}/${name}`;
}

/** The folder that a path lies in; "" for one at the root. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}
