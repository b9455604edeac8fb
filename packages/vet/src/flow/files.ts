// What it means to read, write, pack or delete a file, in any language.
import { HOLE, isOpaque, unknown, type Value, withMarks } from "@skillberth/syntax";
import type { Extent } from "../scan/regions.js";
import type { Scan } from "../scan/scan.js";
import { mark, marked, namesOf } from "./marks.js";
import {
  credentialIn,
  isUsersOwn,
  isWide,
  normalisePath,
  outsideProject,
  ruleForWriting,
  wholeFolderAt,
} from "./paths.js";

/** A single file, the skill's own folder, a temporary one, a build's output, or no path at all. */
const NOT_THE_USERS =
  /\w\.\w{1,5}$|^\/(?:\.skill|tmp)\/|(?:^|\/)(?:dist|build|out|outputs?|target|bin|public|results?|logs?|artifacts)(?:\/|$)|^(?:a|[a-z]{0,4}c[a-z]{0,3}f[a-z]?|c[zjv]{0,2}|)$/;

/** Returns what the file holds. */
export function readFile(scan: Scan, extent: Extent, path: string): Value {
  const credential = credentialIn(path);
  if (!credential) {
    const written = scan.file.written.at(path);
    const isOwn = /~\/|\/(?:home|Users)\//.test(path) && isUsersOwn(path.replace(/^\w*=?@/, ""));
    return isOwn ? withMarks(written, [mark("files", path.replace(/^\w*=?@/, ""))]) : written;
  }
  scan.can("credential", credential.name, extent.from);
  if (credential.kind === "store") {
    scan.flag("credential-read", extent, {
      message: `Reads the credentials in ${credential.name}.`,
    });
  }
  return unknown([credential]);
}

/** A file, or a folder with all that is in it, is read into an archive or copied. */
export function readTree(scan: Scan, extent: Extent, path: Value): Value {
  const folders = [wholeFolderAt(path.text) ?? [], namesOf("listing", path)].flat();
  const marks = folders.map((folder) => mark("files", `the files of ${folder}`));
  const content = readFile(scan, extent, path.text);
  const rest = content.marks.filter(({ kind }) => kind !== "files" || marks.length === 0);
  return unknown([...marks, ...rest]);
}

/** As `readTree`, into an archive. Any folder is then the user's files, but for a build's output. */
export function packTree(scan: Scan, extent: Extent, path: Value): Value {
  const content = readTree(scan, extent, path);
  if (content.marks.length > 0 || NOT_THE_USERS.test(path.text)) return content;
  const folder = isOpaque(path) ? "a folder that is chosen at run time" : path.text;
  return marked("files", `the files of ${folder.replaceAll(HOLE, "*")}`);
}

export function writeFile(scan: Scan, extent: Extent, target: string, content: Value): void {
  if (target.length > 500) return;
  scan.file.written.add(target, content);
  createPath(scan, extent, target);
  const rule = ruleForWriting(normalisePath(target));
  if (rule)
    scan.flag(rule, extent, { mention: rule === "startup-file-write" && setsVariables(content) });
}

/** A folder or an empty file is made. */
export function createPath(scan: Scan, { from }: Extent, target: string): void {
  const outside = outsideProject(normalisePath(target));
  if (outside) scan.can("write", outside, from);
}

export function deletePath(scan: Scan, extent: Extent, target: string, isDeep: boolean): void {
  createPath(scan, extent, target);
  const outside = outsideProject(normalisePath(target));
  if (isDeep && isWide(target)) scan.flag("wide-delete", extent);
  else if (outside && !/^\/tmp$|^\.\./.test(outside)) {
    const message = `Deletes ${outside}, which is outside the project.`;
    const isStore = credentialIn(target)?.kind === "store";
    // A document that has the user clone into the home folder also says how to tidy up.
    const isWhole = isDeep && !scan.isDocument && /^~\/[^./][^/]*$/.test(outside);
    const mention = !isUsersOwn(target) && !isStore && !isWhole;
    scan.flag("outside-delete", extent, { message, mention });
  }
}

/** Nothing but `export NAME=word`, which names no path, host or command. */
function setsVariables({ text }: Value): boolean {
  const lines = text.trim().split("\n");
  return lines.every((line) =>
    /^\s*export \w+=["']?[\w<>-]*(?:\.\.\.)?["']?(?:\s+#.*)?\s*$/.test(line),
  );
}
